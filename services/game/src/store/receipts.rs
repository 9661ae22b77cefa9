//! Makes a retry apply once and answer the same.
//!
//! A change stores its receipt in its own transaction. A retry therefore fails, whether on the
//! receipt or earlier, and only then is the receipt looked up: a first try pays for no read.

use std::time::Duration;

use loremesh_diagnostics::Code;
use loremesh_runtime::{Error, Result, scoped_to_key};
use prost::Message;
use sha2::{Digest, Sha256};

use super::{GameKey, Refusal, Store, Writes, now};

const KEPT: Duration = Duration::from_secs(24 * 3600);
const LONGEST_REQUEST_ID: usize = 128;

/// The receipts that a call leaves. A call with no request id and no token leaves none.
pub(crate) struct Once {
    key: GameKey,
    receipts: Vec<Receipt>,
}

struct Receipt {
    id: String,
    fingerprint: Vec<u8>,
    /// The refusal for another request under the same id.
    clash: fn() -> Error,
}

impl Once {
    /// For `request`, which carries `request_id`.
    pub fn new<R: Message>(
        key: &GameKey,
        call: &str,
        request_id: &str,
        request: &R,
    ) -> Result<Self> {
        if request_id.len() > LONGEST_REQUEST_ID {
            return Err(Error::new(
                Code::Limit,
                format!("request_id may be {LONGEST_REQUEST_ID} bytes at most"),
            ));
        }
        let receipt = (!request_id.is_empty()).then(|| Receipt {
            id: format!("request {}", scoped_to_key(request_id)),
            fingerprint: Sha256::new_with_prefix(call)
                .chain_update(request.encode_to_vec())
                .finalize()
                .to_vec(),
            clash: || {
                Error::new(
                    Code::RequestIdReused,
                    "this request_id was used for a different request",
                )
            },
        });
        Ok(Self { key: key.clone(), receipts: receipt.into_iter().collect() })
    }

    /// Also lets a commit be retried by its token and reply alone.
    pub fn with_token(mut self, token: &str, reply: &str) -> Self {
        self.receipts.push(Receipt {
            id: format!("token {token}"),
            fingerprint: Sha256::digest(reply).to_vec(),
            clash: || {
                Error::new(
                    Code::GameChanged,
                    "this turn was already committed with a different reply",
                )
            },
        });
        self
    }

    pub(super) fn key(&self) -> &GameKey {
        &self.key
    }

    pub(super) fn is_idle(&self) -> bool {
        self.receipts.is_empty()
    }

    /// Adds the receipts to `writes`, which are refused if one is already stored.
    pub(super) fn leave_receipts(&self, writes: &mut Writes, response: &impl Message) {
        for Receipt { id, fingerprint, clash } in &self.receipts {
            let insert = self.key.sql(
                "INSERT INTO receipts (tenant, game, id, expires_at, fingerprint, response)
                 VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING",
            );
            let insert = insert.text(id).int((now() + KEPT).as_millis()).bytes(fingerprint);
            writes.require(insert.message(response), Refusal::Known(*clash));
        }
    }
}

impl Store {
    /// What `attempt` answers or, if it fails for being a retry, what the first try answered.
    pub async fn once<R: Message + Default>(
        &self,
        once: &Once,
        attempt: impl Future<Output = Result<R>>,
    ) -> Result<R> {
        match attempt.await {
            Ok(response) => Ok(response),
            Err(error) => self.recall(once).await?.ok_or(error),
        }
    }

    /// The stored answer to this same request, if there is one.
    pub async fn recall<R: Message + Default>(&self, once: &Once) -> Result<Option<R>> {
        for Receipt { id, fingerprint, clash } in &once.receipts {
            let read = once.key.sql("SELECT fingerprint, response FROM receipts WHERE tenant = $1 AND game = $2 AND id = $3");
            match self.db.row(read.text(id)).await? {
                Some(row) if row.bytes("fingerprint")? == *fingerprint => {
                    return Ok(Some(row.message("response")?));
                }
                Some(_) => return Err(clash()),
                None => {}
            }
        }
        Ok(None)
    }
}

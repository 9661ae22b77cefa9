//! The narrator's hold on a game while it writes a turn, and stopping it from any replica.

use std::time::Duration;

use loremesh_diagnostics::Code;
use loremesh_proto::game::v1::{Draft, StopTurnRequest, StopTurnResponse};
use loremesh_runtime::{Error, Result, digest, scoped_to_key};

use crate::Games;
use crate::store::{GameKey, NewDraft, Once, Store, now};

/// Tells the narrator's tokens from those of BeginTurn.
const PREFIX: &str = "narrator-";
/// A hold is renewed as long as its turn runs, so one whose replica has died ends this soon.
const LEASE: Duration = Duration::from_secs(30);
const RENEWAL: Duration = Duration::from_secs(10);

/// An exclusive draft.
pub(super) struct Hold<'a> {
    store: &'a Store,
    key: &'a GameKey,
    pub token: String,
}

impl<'a> Hold<'a> {
    /// A hold that is still to be taken, for a call with this request id.
    pub fn new(store: &'a Store, key: &'a GameKey, request_id: &str) -> Self {
        let token = format!("{}{}", family(request_id), uuid::Uuid::new_v4().simple());
        Self { store, key, token }
    }

    pub async fn take(&self, draft: &Draft) -> Result<()> {
        let new =
            NewDraft { token: &self.token, draft, expires_at: now() + LEASE, exclusive: true };
        self.store.save_draft(self.key, new, &Once::new(self.key, "hold", "", &())?, &()).await
    }

    /// Starts the lease afresh, and says whether the hold was still ours.
    pub async fn renew(&self) -> Result<bool> {
        self.store.renew_draft(self.key, &self.token, now() + LEASE).await
    }

    /// Keeps the hold for as long as it is polled, and resolves with why it was lost.
    pub async fn keep(&self) -> Error {
        let (mut notices, mut renewed) = (self.store.subscribe(self.key), now());
        loop {
            notices.next().await;
            let kept = if now() < renewed + RENEWAL {
                self.store.pulse(self.key).await.map(|it| it.holder.as_ref() == Some(&self.token))
            } else {
                self.renew().await.inspect(|_| renewed = now())
            };
            match kept {
                Ok(true) => {}
                Ok(false) => return stopped(),
                Err(error) if error.code() == Some(Code::UnknownGame) => return error,
                // The reply is worth waiting for, as the database may be back by its end.
                Err(error) => tracing::warn!(%error, "a turn's hold could not be renewed"),
            }
        }
    }

    /// Frees the game. If that fails, the lease ends by itself.
    pub async fn release(&self) {
        if let Err(error) = self.store.cancel_draft(self.key, &self.token).await {
            tracing::warn!(%error, "a failed turn's hold was not released");
        }
    }
}

/// Whether the token `holder` belongs to a call with this request id.
pub(super) fn is_for(holder: Option<&str>, request_id: &str) -> bool {
    holder.is_some_and(|token| token.starts_with(&family(request_id)))
}

fn family(request_id: &str) -> String {
    format!("{PREFIX}{}-", loremesh_text::cut(&digest(scoped_to_key(request_id).as_bytes()), 16))
}

pub(super) fn stopped() -> Error {
    Error::new(Code::TurnStopped, "the turn was stopped, and the game is as it was")
}

impl Games {
    pub(crate) async fn stop_turn(&self, request: StopTurnRequest) -> Result<StopTurnResponse> {
        let key = GameKey::named(&request.game_id)?;
        let holder = self.store.pulse(&key).await?.holder;
        let stopped = match holder.filter(|token| token.starts_with(PREFIX)) {
            Some(token) => self.store.cancel_draft(&key, &token).await?,
            None => false,
        };
        Ok(StopTurnResponse { stopped })
    }
}

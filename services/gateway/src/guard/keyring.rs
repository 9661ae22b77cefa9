//! Whose a key is, as the catalog said a moment ago.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use loremesh_diagnostics::Code;
use loremesh_proto::catalog::v1::LookUpKeyRequest;
use loremesh_proto::catalog::v1::key_lookup_service_client::KeyLookupServiceClient;
use loremesh_runtime::{Call, Caller, DEFAULT_TENANT, Error, Peer, Result};
use moka::future::Cache;

/// A stream asks again every two seconds, so it too ends within five of its key's revocation.
const KEPT: Duration = Duration::from_secs(2);
/// Every field of a key has a limit, so that one takes under 2 KiB here.
const MOST_KEPT: u64 = 16_384;

/// Who can reach the gateway, which decides whether a call may come with no key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// A command of this process, whose user can read the database anyway: always.
    Process,
    /// This machine: until a key exists.
    Loopback,
    /// Never.
    Network,
}

pub(crate) struct Keyring {
    catalog: KeyLookupServiceClient<Peer>,
    reach: Reach,
    /// By the key's digest. None for one that lets nobody in.
    callers: Cache<String, Option<Arc<Caller>>>,
    was_keyless: AtomicBool,
}

impl Keyring {
    pub fn new(catalog: Peer, reach: Reach) -> Self {
        Self {
            catalog: KeyLookupServiceClient::new(catalog),
            reach,
            callers: Cache::builder().max_capacity(MOST_KEPT).time_to_live(KEPT).build(),
            was_keyless: AtomicBool::new(false),
        }
    }

    /// Who holds the key with this digest, which is empty if none was sent.
    pub async fn caller(&self, digest: &str) -> Result<Arc<Caller>> {
        // Other calls wait for the same lookup, so it must not have this one's deadline.
        let look_up = async { Call::detached().scope(Box::pin(self.look_up(digest))).await };
        let found = self.callers.try_get_with_by_ref(digest, look_up).await;
        found.map_err(Arc::unwrap_or_clone)?.ok_or_else(|| {
            let message = if digest.is_empty() {
                "this server needs a key: send `authorization: Bearer KEY`, or set LOREMESH_KEY"
            } else {
                "the key is unknown or revoked"
            };
            Error::new(Code::Unauthenticated, message)
        })
    }

    /// Whether the catalog answers, and says that no key was ever made.
    pub async fn is_surely_keyless(&self) -> bool {
        self.look_up("").await.is_ok() && self.was_keyless.load(Ordering::Relaxed)
    }

    /// Lets a change of keys through this replica hold here at once.
    pub fn forget(&self) {
        self.was_keyless.store(false, Ordering::Relaxed);
        self.callers.invalidate_all();
    }

    async fn look_up(&self, digest: &str) -> Result<Option<Arc<Caller>>> {
        let request = LookUpKeyRequest { digest: digest.to_owned() };
        let (key, is_keyless) = match self.catalog.clone().look_up_key(request).await {
            Ok(found) => {
                let found = found.into_inner();
                self.was_keyless.store(!found.any_key, Ordering::Relaxed);
                (found.key, !found.any_key)
            }
            // A server with no key plays on while its catalog is away.
            Err(_) if self.reach != Reach::Network && self.was_keyless.load(Ordering::Relaxed) => {
                (None, true)
            }
            // The cause may name hosts, and the caller may be anyone.
            Err(status) => {
                tracing::warn!(cause = status.message(), "a key could not be checked");
                return Err(Error::new(
                    Code::Unavailable,
                    "the catalog cannot check keys just now",
                ));
            }
        };
        let needs_none =
            self.reach == Reach::Process || self.reach == Reach::Loopback && is_keyless;
        let anyone = || needs_none.then(|| Caller::admin_of(DEFAULT_TENANT));
        Ok(key.map(Caller::from).or_else(anyone).map(Arc::new))
    }
}

//! Redis as a cache that replicas share. Whatever it does, a caller only ever loses a little time.

use std::time::Duration;

use redis::aio::{ConnectionManager, ConnectionManagerConfig};
use redis::{Cmd, FromRedisValue, RedisResult};
use sha2::{Digest, Sha256};
use tokio::time::{Instant, sleep, timeout_at};

const KEPT: Duration = Duration::from_secs(7 * 24 * 3600);
const POLL_INTERVAL: Duration = Duration::from_millis(5);
const CHECKSUM_BYTES: usize = 32;

/// A connection to Redis, made on first use and again as needed.
#[derive(Clone)]
pub struct SharedCache {
    connection: ConnectionManager,
    patience: Duration,
}

pub(crate) enum Lookup {
    Found(Vec<u8>),
    /// The caller should compute the value, and store it.
    Missing,
    Unreachable,
}

impl SharedCache {
    /// `patience` bounds a whole lookup, and a whole store.
    pub fn new(url: &str, patience: Duration) -> RedisResult<Self> {
        let config =
            ConnectionManagerConfig::new().set_number_of_retries(0).set_response_timeout(None);
        let connection =
            ConnectionManager::new_lazy_with_config(redis::Client::open(url)?, config)?;
        Ok(Self { connection, patience })
    }

    /// Looks for `key`. Of replicas that miss it together, one is told to compute it, and the
    /// others wait for that one while their patience lasts.
    pub(crate) async fn lookup(&self, key: &str) -> Lookup {
        let deadline = Instant::now() + self.patience;
        let mut claim = redis::cmd("SET");
        claim
            .arg(format!("{key}:claim"))
            .arg(1)
            .arg("NX")
            .arg("PX")
            .arg(self.patience.as_millis() as u64);
        loop {
            // Unlike GET, MGET reads a key of another type as absent, so that it gets replaced.
            match self.ask::<(Option<Vec<u8>>,)>(redis::cmd("MGET").arg(key), deadline).await {
                None => return Lookup::Unreachable,
                Some((Some(stored),)) => {
                    return unsealed(key, stored).map_or(Lookup::Missing, Lookup::Found);
                }
                Some((None,)) => {}
            }
            match self.ask::<bool>(&claim, deadline).await {
                None => return Lookup::Unreachable,
                Some(false) if Instant::now() + 2 * POLL_INTERVAL < deadline => {
                    sleep(POLL_INTERVAL).await
                }
                Some(_) => return Lookup::Missing,
            }
        }
    }

    pub(crate) async fn store(&self, key: &str, value: &[u8]) {
        let mut set = redis::cmd("SET");
        set.arg(key).arg([value, &checksum(key, value)].concat()).arg("EX").arg(KEPT.as_secs());
        self.ask::<()>(&set, Instant::now() + self.patience).await;
    }

    async fn ask<T: FromRedisValue>(&self, command: &Cmd, deadline: Instant) -> Option<T> {
        let cause =
            match timeout_at(deadline, command.query_async(&mut self.connection.clone())).await {
                Ok(Ok(answer)) => return Some(answer),
                Ok(Err(error)) => error.to_string(),
                Err(_) => "it did not answer in time".to_owned(),
            };
        tracing::warn!(cause, "going on without Redis");
        None
    }
}

/// The value, if it is whole and was stored under this very key.
fn unsealed(key: &str, mut stored: Vec<u8>) -> Option<Vec<u8>> {
    let sealed_with = stored.split_off(stored.len().checked_sub(CHECKSUM_BYTES)?);
    (sealed_with == checksum(key, &stored)).then_some(stored)
}

fn checksum(key: &str, value: &[u8]) -> [u8; CHECKSUM_BYTES] {
    Sha256::new_with_prefix(key).chain_update(value).finalize().into()
}

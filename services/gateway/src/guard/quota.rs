//! How many calls and streams each key gets from this replica.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use loremesh_diagnostics::Code;
use loremesh_runtime::settings::Limits;
use loremesh_runtime::telemetry::metrics;
use loremesh_runtime::{Caller, Error, Result};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::Instant;

type Usages = std::collections::HashMap<String, Usage>;

pub(super) struct Quotas {
    limits: Limits,
    /// By the key's id.
    usages: Mutex<Usages>,
    streams: Arc<Semaphore>,
}

struct Usage {
    /// When the calls made so far would have ended, at the steady rate.
    paid_until: Instant,
    streams: Arc<Semaphore>,
}

/// Counts a stream until it is dropped.
pub(crate) struct StreamSlot {
    _of_all: OwnedSemaphorePermit,
    _of_key: Option<OwnedSemaphorePermit>,
}

impl Quotas {
    pub fn new(limits: Limits) -> Self {
        let streams = Arc::new(Semaphore::new(limits.streams as usize));
        Self { limits, usages: Mutex::default(), streams }
    }

    pub fn spend_call(&self, caller: &Caller) -> Result<()> {
        let (Some(key), Some((rate, burst))) =
            (&caller.key_id, self.limits.rate(caller.is_player()))
        else {
            return Ok(());
        };
        let cost = Duration::from_secs(1) / rate.get();
        self.with_usage(key, |usage| {
            let now = Instant::now();
            let paid_until = usage.paid_until.max(now) + cost;
            if paid_until > now + cost * burst {
                let message =
                    format!("a key may make {rate} calls a second, and {burst} at a stroke");
                return Err(Error::new(Code::RateLimited, message));
            }
            usage.paid_until = paid_until;
            Ok(())
        })
    }

    pub fn open_stream(&self, caller: &Caller) -> Result<StreamSlot> {
        let take = |key| self.with_usage(key, |usage| usage.streams.clone().try_acquire_owned());
        let of_key = caller.key_id.as_deref().map(take).transpose().map_err(|_| {
            let message = format!("a key may hold {} streams", self.limits.streams_per_key);
            Error::new(Code::RateLimited, message)
        })?;
        let of_all = self.streams.clone().try_acquire_owned().map_err(|_| {
            Error::new(Code::Busy, "the gateway holds as many streams as limits.streams allows")
        })?;
        metrics::streams(1);
        Ok(StreamSlot { _of_all: of_all, _of_key: of_key })
    }

    fn with_usage<T>(&self, key: &str, act: impl FnOnce(&mut Usage) -> T) -> T {
        let mut usages = self.usages.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(usage) = usages.get_mut(key) {
            return act(usage);
        }
        let now = Instant::now();
        // Rather than grow, forget the keys that owe nothing and hold no stream.
        if usages.len() == usages.capacity() {
            usages.retain(|_, it| it.paid_until > now || Arc::strong_count(&it.streams) > 1);
        }
        let streams = Arc::new(Semaphore::new(self.limits.streams_per_key as usize));
        act(usages.entry(key.to_owned()).or_insert(Usage { paid_until: now, streams }))
    }
}

impl Drop for StreamSlot {
    fn drop(&mut self) {
        metrics::streams(-1);
    }
}

#[cfg(test)]
mod tests {
    use loremesh_proto::catalog::v1::Key;

    use super::*;

    fn quotas(limits: serde_json::Value) -> Quotas {
        Quotas::new(serde_json::from_value(limits).unwrap())
    }

    fn holder(id: &str) -> Caller {
        Caller::from(Key { id: id.into(), ..Key::default() })
    }

    #[tokio::test(start_paused = true)]
    async fn a_key_gets_its_burst_and_then_its_rate_whatever_others_do() {
        let quotas = quotas(serde_json::json!({ "calls_per_second": 10, "burst": 30 }));
        let taken = |id: &str| (0..100).filter(|_| quotas.spend_call(&holder(id)).is_ok()).count();
        assert_eq!(taken("a"), 30);
        assert!((0..50).all(|other| taken(&other.to_string()) == 30));
        assert_eq!(taken("a"), 0);
        tokio::time::advance(Duration::from_secs(2)).await;
        assert_eq!(taken("a"), 20);
        tokio::time::advance(Duration::from_secs(3600)).await;
        assert_eq!(taken("a"), 30);
    }

    #[tokio::test(start_paused = true)]
    async fn keys_that_owe_nothing_are_forgotten() {
        let quotas = quotas(serde_json::json!({ "calls_per_second": 10 }));
        for key in 0..1000 {
            quotas.spend_call(&holder(&key.to_string())).unwrap();
            tokio::time::advance(Duration::from_millis(10)).await;
        }
        assert!(quotas.usages.lock().unwrap().len() < 100);
    }

    #[test]
    fn a_burst_of_one_lets_the_first_call_in() {
        let quotas = quotas(serde_json::json!({ "calls_per_second": 1, "burst": 1 }));
        assert!(quotas.spend_call(&holder("a")).is_ok());
    }

    #[test]
    fn streams_are_bounded_for_a_key_and_in_all() {
        let quotas = quotas(serde_json::json!({ "streams": 3, "streams_per_key": 2 }));
        let refusal = |id| quotas.open_stream(&holder(id)).err().and_then(|error| error.code());
        let held = ["a", "a", "b"].map(|id| quotas.open_stream(&holder(id)).unwrap());
        assert_eq!([refusal("a"), refusal("b")], [Some(Code::RateLimited), Some(Code::Busy)]);
        drop(held);
        assert_eq!(refusal("a"), None);
    }
}

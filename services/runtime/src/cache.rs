//! Parsed documents, kept in this process.

use std::hash::Hash;
use std::sync::Arc;

use crate::telemetry::metrics;
use crate::{Result, tenant};

/// Parsed values take a few times the memory of their JSON.
const PARSED_BYTES_PER_STORED_BYTE: usize = 4;
const CAPACITY_BYTES: u64 = 256 << 20;

/// A cache that is bounded in bytes and keyed by tenant. Its keys name content, so nothing in it
/// is ever out of date.
pub struct Cache<K, V>(moka::future::Cache<(Arc<str>, K), (Arc<V>, u32)>);

impl<K: Hash + Eq + Send + Sync + 'static, V: Send + Sync + 'static> Default for Cache<K, V> {
    fn default() -> Self {
        let cache = moka::future::Cache::builder()
            .max_capacity(CAPACITY_BYTES)
            .eviction_policy(moka::policy::EvictionPolicy::lru())
            .weigher(|_, (_, weight)| *weight);
        Self(cache.build())
    }
}

impl<K: Hash + Eq + Send + Sync + 'static, V: Send + Sync + 'static> Cache<K, V> {
    /// The value under `key`. On a miss, `load` gives it and the size of what it was parsed from.
    /// Concurrent misses share one load, and a failure is not kept.
    pub async fn get(
        &self,
        key: K,
        load: impl Future<Output = Result<(V, usize)>>,
    ) -> Result<Arc<V>> {
        let mut is_hit = true;
        let weighed = async {
            is_hit = false;
            let (value, stored_bytes) = load.await?;
            let weight = stored_bytes.saturating_mul(PARSED_BYTES_PER_STORED_BYTE);
            Result::Ok((Arc::new(value), u32::try_from(weight).unwrap_or(u32::MAX)))
        };
        let found = self.0.try_get_with((tenant()?, key), weighed).await;
        metrics::cache_lookup(std::any::type_name::<V>(), is_hit);
        found.map(|(value, _)| value).map_err(Arc::unwrap_or_clone)
    }
}

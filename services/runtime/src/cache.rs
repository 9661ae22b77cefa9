//! Parsed documents, kept in this process within one budget of bytes.

use std::any::{Any, type_name};
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use sha2::{Digest, Sha256};

use crate::settings::Limits;
use crate::telemetry::metrics;
use crate::{Error, Result, tenant};

/// What holding any value takes, however small it is.
const ENTRY_BYTES: usize = 1 << 10;

/// Every cache keeps its values here, so that the busiest gets the most room.
static SHELF: OnceLock<Shelf> = OnceLock::new();

type Shelf = moka::future::Cache<[u8; 32], (Arc<dyn Any + Send + Sync>, u32)>;

/// Gives the caches of this process their budget. Once one is made, the budget stays as it is.
pub fn budget_caches(limits: &Limits) {
    SHELF.get_or_init(|| shelf(limits));
}

fn shelf(limits: &Limits) -> Shelf {
    Shelf::builder()
        .max_capacity(u64::from(limits.cache_mib.get()) << 20)
        .eviction_policy(moka::policy::EvictionPolicy::lru())
        .weigher(|_, (_, weight)| *weight)
        .build()
}

/// A cache that is bounded in bytes and keyed by tenant. Its keys name content, so nothing in it
/// is ever out of date.
pub struct Cache<K, V> {
    shelf: Shelf,
    /// Keeps its keys apart from those of the other caches.
    number: u64,
    held: PhantomData<fn(K) -> V>,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self::on(SHELF.get_or_init(|| shelf(&Limits::default())))
    }
}

impl<K, V> Cache<K, V> {
    fn on(shelf: &Shelf) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let number = MADE.fetch_add(1, Ordering::Relaxed);
        Self { shelf: shelf.clone(), number, held: PhantomData }
    }
}

impl<K: Hash + Send, V: Send + Sync + 'static> Cache<K, V> {
    /// The value under `key`. On a miss, `load` gives it and the size of what it was parsed from.
    /// Concurrent misses share one load, and a failure is not kept.
    pub async fn get(
        &self,
        key: K,
        load: impl Future<Output = Result<(V, usize)>>,
    ) -> Result<Arc<V>> {
        let mut name = KeyDigest::default();
        (self.number, tenant()?, key).hash(&mut name);
        let name: [u8; 32] = name.0.finalize().into();
        let held = self.shelf.get(&name).await;
        metrics::cache_lookup(type_name::<V>(), held.is_some());
        let value = match held {
            Some((value, _)) => value,
            // Boxed, or every call would carry room for a load that few of them make.
            None => Box::pin(self.fill(name, load)).await?,
        };
        value.downcast().map_err(|_| Error::internal("a cache held a value of another type"))
    }

    async fn fill(
        &self,
        name: [u8; 32],
        load: impl Future<Output = Result<(V, usize)>>,
    ) -> Result<Arc<dyn Any + Send + Sync>> {
        let weighed = async {
            let (value, stored_bytes) = load.await?;
            let value: Arc<dyn Any + Send + Sync> = Arc::new(value);
            Ok::<_, Error>((value, u32::try_from(cached_bytes(stored_bytes)).unwrap_or(u32::MAX)))
        };
        let found = self.shelf.try_get_with(name, weighed).await;
        let (value, weight) = found.map_err(Arc::unwrap_or_clone)?;
        self.make_room(weight).await;
        Ok(value)
    }

    /// Left to itself, moka would evict only after several more values had come.
    async fn make_room(&self, weight: u32) {
        self.shelf.run_pending_tasks().await;
        metrics::cache_bytes(self.shelf.weighted_size());
        if self.shelf.policy().max_capacity().is_some_and(|budget| u64::from(weight) > budget) {
            let mib = weight.div_ceil(1 << 20);
            tracing::warn!(mib, "a document is past limits.cache_mib, so each call parses it");
        }
    }
}

/// What a value counts as, if it was parsed from this many bytes.
pub fn cached_bytes(stored_bytes: usize) -> usize {
    /// Parsed values take several times the memory of their JSON.
    const PARSED_BYTES_PER_STORED_BYTE: usize = 8;
    stored_bytes.saturating_mul(PARSED_BYTES_PER_STORED_BYTE).saturating_add(ENTRY_BYTES)
}

/// A key may be as large as a whole map, so only its digest is kept.
#[derive(Default)]
struct KeyDigest(Sha256);

impl Hasher for KeyDigest {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.clone().finalize().iter().fold(0, |sum, byte| (sum << 8) | u64::from(*byte))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Call;

    fn one_mib() -> Shelf {
        shelf(&serde_json::from_value(serde_json::json!({ "cache_mib": 1 })).unwrap())
    }

    async fn is_hit(cache: &Cache<u32, ()>, tenant: &str, key: u32, stored_bytes: usize) -> bool {
        let mut is_hit = true;
        let load = async {
            is_hit = false;
            Ok(((), stored_bytes))
        };
        Call::for_tenant(tenant).scope(cache.get(key, load)).await.unwrap();
        is_hit
    }

    #[tokio::test]
    async fn caches_and_tenants_share_no_value() {
        let shelf = one_mib();
        let (one, other) = (Cache::on(&shelf), Cache::on(&shelf));
        for (cache, tenant, hits) in
            [(&one, "a", false), (&one, "a", true), (&one, "b", false), (&other, "a", false)]
        {
            assert_eq!(is_hit(cache, tenant, 1, 0).await, hits);
        }
    }

    #[tokio::test]
    async fn caches_share_one_budget_and_what_is_in_use_stays() {
        let shelf = one_mib();
        let (busy, flooded) = (Cache::on(&shelf), Cache::on(&shelf));
        is_hit(&busy, "a", 0, 10_000).await;
        for key in 0..40 {
            is_hit(&flooded, "b", key, 10_000).await;
            assert!(is_hit(&busy, "a", 0, 10_000).await && shelf.weighted_size() <= 1 << 20);
        }
        assert!(is_hit(&flooded, "b", 39, 10_000).await && !is_hit(&flooded, "b", 0, 10_000).await);
    }

    #[tokio::test]
    async fn values_of_no_size_count_and_one_past_the_budget_is_served_unkept() {
        let shelf = one_mib();
        let cache = Cache::on(&shelf);
        for key in 0..1100 {
            is_hit(&cache, "a", key, 0).await;
        }
        assert_eq!(shelf.entry_count(), 1024);
        assert!(!is_hit(&cache, "b", 0, 1 << 20).await && !is_hit(&cache, "b", 0, 1 << 20).await);
    }
}

//! Merged rulesets: from this process, else from Redis, else worked out.

use std::sync::Arc;

use loremesh_proto::turn::v1::RulesetPin;
use loremesh_rules_engine::{CACHE_FORMAT, Choice, Rulebook, Ruleset};
use loremesh_runtime::{Cache, Contents, Peer, Result, digest, off_thread, tenant};
use opentelemetry::KeyValue;
use opentelemetry::metrics::Counter;

use crate::shared_cache::{Lookup, SharedCache};

/// Gives each pin its [`Rulebook`].
pub struct Rulebooks {
    contents: Contents,
    merged: Cache<RulesetPin, Rulebook>,
    /// Choices of layers that have passed the strict check.
    allowed: Cache<RulesetPin, ()>,
    shared: Option<SharedCache>,
    lookups: Counter<u64>,
}

impl Rulebooks {
    /// Reads rulesets from `catalog`, and shares merged ones with other replicas through `shared`.
    pub fn new(catalog: Peer, shared: Option<SharedCache>) -> Self {
        let lookups = opentelemetry::global::meter("loremesh")
            .u64_counter("loremesh.rules.cache.lookups")
            .with_description(
                "Lookups of a merged ruleset, by where it was found: memory, redis or computed",
            )
            .build();
        let contents = Contents::new(catalog);
        Self { contents, merged: Cache::default(), allowed: Cache::default(), shared, lookups }
    }

    /// The rulebook of a game with this pin, if it has one.
    pub async fn get(&self, pin: Option<&RulesetPin>) -> Result<Option<Arc<Rulebook>>> {
        let Some(pin) = pin else { return Ok(None) };
        let mut source = "memory";
        let weighed = async {
            let book = self.load(pin, &mut source).await?;
            let weight = book.weight();
            Ok((book, weight))
        };
        let book = self.merged.get(pin.clone(), weighed).await?;
        self.lookups.add(1, &[KeyValue::new("source", source)]);
        Ok(Some(book))
    }

    /// Refuses unknown and conflicting layers. Only a new choice is held to this: a stored pin is
    /// read leniently, so that no later build can refuse a running game.
    pub async fn check_choice(&self, pin: &RulesetPin) -> Result<()> {
        if pin.layers.is_empty() && pin.layer_files.is_empty() {
            return Ok(());
        }
        let check = async {
            let (content, choice) = self.sources(pin).await?;
            off_thread(move || choice.check(&Ruleset::load(&content)?)).await??;
            Ok(((), size_of::<RulesetPin>()))
        };
        self.allowed.get(pin.clone(), check).await.map(drop)
    }

    async fn load(&self, pin: &RulesetPin, source: &mut &'static str) -> Result<Rulebook> {
        let Some(shared) = &self.shared else {
            *source = "computed";
            return self.compute(pin).await;
        };
        let key = shared_key(pin)?;
        let lookup = shared.lookup(&key).await;
        let reachable = !matches!(lookup, Lookup::Unreachable);
        if let Lookup::Found(bytes) = lookup
            && let Ok(book) = off_thread(move || Rulebook::from_bytes(&bytes)).await?
        {
            *source = "redis";
            return Ok(book);
        }
        *source = "computed";
        let book = self.compute(pin).await?;
        if !reachable {
            return Ok(book);
        }
        let (bytes, book) = off_thread(move || (book.to_bytes(), book)).await?;
        shared.store(&key, &bytes).await;
        Ok(book)
    }

    async fn compute(&self, pin: &RulesetPin) -> Result<Rulebook> {
        let (content, choice) = self.sources(pin).await?;
        Ok(off_thread(move || Rulebook::resolve(&Ruleset::load(&content)?, &choice)).await??)
    }

    async fn sources(&self, pin: &RulesetPin) -> Result<(Vec<u8>, Choice)> {
        let mut layer_files = Vec::new();
        for digest in &pin.layer_files {
            layer_files.push(self.contents.read(digest).await?);
        }
        Ok((
            self.contents.read(&pin.digest).await?,
            Choice { layers: pin.layers.clone(), layer_files },
        ))
    }
}

/// Names everything that the value depends on, so that no key is ever invalidated.
fn shared_key(pin: &RulesetPin) -> Result<String> {
    let choice = digest(format!("{:?} {:?}", pin.layers, pin.layer_files).as_bytes());
    let version = env!("CARGO_PKG_VERSION");
    Ok(format!("loremesh:rulebook:{version}:{CACHE_FORMAT}:{}:{}:{choice}", tenant()?, pin.digest))
}

//! Times a merged ruleset from cold, from Redis and from memory, with its first layer chosen.
//!
//! `TEST_REDIS_URL=redis://… cargo bench --bench resolve -- RULESET`; the sample by default.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use loremesh_diagnostics::Source;
use loremesh_proto::catalog::v1::catalog_service_client::CatalogServiceClient;
use loremesh_proto::catalog::v1::content_service_client::ContentServiceClient;
use loremesh_proto::catalog::v1::{ImportFileRequest, PinSetupRequest};
use loremesh_proto::turn::v1::RulesetPin;
use loremesh_rules::{Rulebooks, SharedCache};
use loremesh_rules_engine::asset_paths;
use loremesh_runtime::{Call, DEFAULT_TENANT, Peer};
use loremesh_store::testing::Scratch;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/services/catalog/samples/ruleset.json");
const ROUNDS: usize = 51;
const HITS_PER_ROUND: u32 = 1000;

#[tokio::main]
async fn main() -> Result<()> {
    Call::for_tenant(DEFAULT_TENANT).scope(measure()).await
}

async fn measure() -> Result<()> {
    let path = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with('-'))
        .unwrap_or(SAMPLE.into());
    let data = Scratch::sqlite();
    let catalog = Peer::local(loremesh_catalog::start(&data.location, &Default::default()).await?);
    let pin = import(catalog.clone(), path.into()).await?;

    let cold =
        median(async || timed(&Rulebooks::new(catalog.clone(), None), &pin, 1).await).await?;
    println!("cold:        {cold:.2?}");
    let report = |name, time: Duration| {
        println!("{name} {time:.2?}, {:.1} times faster", cold.div_duration_f64(time))
    };

    match std::env::var("TEST_REDIS_URL") {
        Ok(url) => {
            let shared = SharedCache::new(&url, Duration::from_secs(1))?;
            let replica = || Rulebooks::new(catalog.clone(), Some(shared.clone()));
            report("from Redis: ", median(async || timed(&replica(), &pin, 1).await).await?);
        }
        Err(_) => println!("from Redis:  not measured, since TEST_REDIS_URL is not set"),
    }
    let warm = Rulebooks::new(catalog, None);
    report("from memory:", median(async || timed(&warm, &pin, HITS_PER_ROUND).await).await?);
    Ok(())
}

async fn import(catalog: Peer, path: PathBuf) -> Result<RulesetPin> {
    let content = std::fs::read(&path).with_context(|| path.display().to_string())?;
    let assets = Source::parse(&content).map(|source| asset_paths(&source)).unwrap_or_default();
    let beside = assets
        .into_iter()
        .filter_map(|name| Some((name.clone(), std::fs::read(path.with_file_name(name)).ok()?)));
    let file = ImportFileRequest { beside: beside.collect(), content, ..Default::default() };
    let ruleset = CatalogServiceClient::new(catalog.clone())
        .import_file(file)
        .await?
        .into_inner()
        .document
        .context("no document")?;
    let layers = ruleset.layers.into_iter().take(1).map(|layer| layer.id).collect();
    println!("{} with {layers:?}", ruleset.name);
    let wanted = PinSetupRequest { ruleset_id: ruleset.id, layers, ..Default::default() };
    ContentServiceClient::new(catalog)
        .pin_setup(wanted)
        .await?
        .into_inner()
        .ruleset
        .context("no pin")
}

/// The mean time of `count` lookups.
async fn timed(rulebooks: &Rulebooks, pin: &RulesetPin, count: u32) -> Result<Duration> {
    let started = Instant::now();
    for _ in 0..count {
        rulebooks.get(Some(pin)).await?;
    }
    Ok(started.elapsed() / count)
}

/// Being a median, it also leaves out the first round, which fills the caches.
async fn median(round: impl AsyncFn() -> Result<Duration>) -> Result<Duration> {
    let mut times = Vec::new();
    for _ in 0..ROUNDS {
        times.push(round().await?);
    }
    times.sort_unstable();
    times.get(ROUNDS / 2).copied().context("no rounds")
}

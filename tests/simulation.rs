//! A seeded simulation: random calls to the real binary, with races, retries, hang-ups and restarts,
//! beside a model of the game tree. Nothing that was answered may be lost, and nothing applies twice.
//!
//! `TEST_SEEDS=17` replays one seed, and `TEST_SEEDS=100-199` plays many. A seed fixes the calls and
//! the faults, but not the scheduler: where a kill lands, or which of two rivals wins. A lost answer is
//! always asked for again, so only rivals can change what is played next. An even seed has none, and
//! so makes the same calls every time. An odd one does until a race goes the other way.

mod judge;
mod mesh;
mod model;
mod plan;
mod run;
mod wire;

use std::ops::RangeInclusive;

use futures_util::{StreamExt, stream};

use self::mesh::Mesh;
use self::run::Run;

const ROUNDS: u32 = 50;
const SEEDS_AT_ONCE: usize = 3;

fn seeds(usual: RangeInclusive<u64>) -> RangeInclusive<u64> {
    let Ok(asked) = std::env::var("TEST_SEEDS") else { return usual };
    let (first, last) = asked.split_once('-').unwrap_or((&asked, &asked));
    first.parse().unwrap()..=last.parse().unwrap()
}

/// Plays one seed on a thread of its own, since a restart blocks. Returns its steps, or else the seed.
async fn play(
    seed: u64,
    rounds: u32,
    start: impl AsyncFn() -> Mesh + Send + 'static,
) -> Result<Vec<String>, u64> {
    let runtime = tokio::runtime::Handle::current();
    let run = move || runtime.block_on(async { Run::new(seed, start().await).play(rounds).await });
    let steps = tokio::task::spawn_blocking(run).await.map_err(|_| seed)?;
    let [calls, answered, restarts] = ["game ", ": ok", "Restart"]
        .map(|it| steps.iter().filter(|step| step.contains(it)).count());
    println!("seed {seed}: {calls} calls, {} refused, {restarts} restarts", calls - answered);
    Ok(steps)
}

#[tokio::test(flavor = "multi_thread")]
async fn on_sqlite_nothing_answered_is_lost_and_nothing_applies_twice() {
    let runs = stream::iter(seeds(1..=3)).map(|seed| play(seed, ROUNDS, async || Mesh::sqlite()));
    let played: Vec<_> = runs.buffer_unordered(SEEDS_AT_ONCE).collect().await;
    let failed: Vec<_> = played.into_iter().filter_map(Result::err).collect();
    assert!(failed.is_empty(), "the seeds {failed:?} failed");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL at TEST_POSTGRES_URL and Redis at TEST_REDIS_URL"]
async fn on_postgres_two_replicas_lose_nothing_and_apply_nothing_twice() {
    for seed in seeds(5..=5) {
        assert!(play(seed, ROUNDS, Mesh::postgres).await.is_ok(), "the seed {seed} failed");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_even_seed_replays_step_for_step() {
    let run = || play(6, ROUNDS / 4, async || Mesh::sqlite());
    let (first, second) = tokio::join!(run(), run());
    assert_eq!(first.unwrap(), second.unwrap());
}

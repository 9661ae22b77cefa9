//! What the story engine's benchmarks share.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use loremesh_diagnostics::Report;
use loremesh_proto::story::v1::{OpenRequest, OpenResponse};
use loremesh_proto::turn::v1::{Clock, PartyFacts, Venue};
use loremesh_proto::world::v1::Gazetteer;
use loremesh_story_engine::{self as engine, Script};
use serde_json::Value;

/// Checks a script as the catalog would, and compiles it.
pub fn compile(story: &Value, world: &Gazetteer) -> Result<Script> {
    let report = Report::default();
    engine::check(&report.root(), story, Some(world));
    ensure!(!report.has_errors(), "the script was refused: {:?}", report.errors());
    Ok(Script::compile(Some(story.to_string().as_bytes()), None, world)?)
}

/// A whole `Open`: it loads the state, fires events, writes the prompt and the view, and saves.
pub fn open(script: &Script, state: Vec<u8>, turn: u32, reply: &str) -> Result<OpenResponse> {
    let clock = Some(Clock { day: turn, ..Clock::default() });
    let request = OpenRequest {
        state,
        turn,
        venue: Some(Venue { clock, place_id: "p0".to_owned(), ..Venue::default() }),
        party: Some(PartyFacts { names: vec!["Ash".to_owned()], size: 1, ..Default::default() }),
        latest_reply: reply.to_owned(),
        ..OpenRequest::default()
    };
    Ok(engine::open(script, request)?)
}

/// The times that something took.
#[derive(Default)]
pub struct Times(Vec<Duration>);

impl Times {
    /// Does `work`, and notes how long it takes.
    pub fn of<T>(&mut self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let started = Instant::now();
        let done = work()?;
        self.0.push(started.elapsed());
        Ok(done)
    }

    /// In microseconds.
    pub fn median(self) -> f64 {
        quantile(self.0.iter().map(|time| time.as_secs_f64() * 1e6), 0.5)
    }
}

/// The value that this `share` of `values` are below.
pub fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get((values.len() as f64 * share) as usize).copied().unwrap_or(f64::NAN)
}

//! Times generating a world of the largest scale with all its towns, as far as its stored bytes.

use std::time::Instant;

use anyhow::{Context, Result};
use loremesh_world_engine::file::brief::Grounding;
use loremesh_world_engine::file::kit::Scale;
use loremesh_world_engine::{CheckedKit, NewWorld};

const SEEDS: u32 = 21;

fn main() -> Result<()> {
    let mut times = Vec::new();
    for seed in 0..SEEDS {
        let kit = CheckedKit::starter("high_fantasy")?.at_scale(Scale::World);
        let new = NewWorld { name: "", kit, seed, grounding: Grounding::Expand, brief: None };
        let started = Instant::now();
        new.generate().value.context("the starter kit was refused")?;
        times.push(started.elapsed());
    }
    times.sort();
    let (median, slowest) = times.get(times.len() / 2).zip(times.last()).context("no seeds")?;
    println!("{SEEDS} seeds: median {median:.1?}, slowest {slowest:.1?}");
    Ok(())
}

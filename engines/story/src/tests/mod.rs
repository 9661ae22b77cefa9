//! The engine, tested through its public calls.

mod checking;
mod companions;
mod edits;
mod explaining;
mod exposures;
mod fights;
mod game;
mod ground;
mod knowledge;
mod manual;
mod marks;
mod people;
mod progress;
mod properties;
mod random;
mod sessions;
mod telling;
mod triggers;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

//! What the benchmarks of the real binary share.

#![allow(dead_code, reason = "each benchmark uses a part of this")]

#[path = "../../src/commands/bench/sample_game.rs"]
pub mod sample_game;
mod server;

use std::time::Duration;

pub use self::server::Server;

/// The time that `share` in a hundred of `times` are within, in milliseconds.
pub fn percentile(times: &mut [Duration], share: usize) -> f64 {
    times.sort_unstable();
    let at = (times.len() * share / 100).min(times.len().saturating_sub(1));
    times.get(at).map_or(f64::NAN, |time| time.as_secs_f64() * 1e3)
}

/// A count for a release build. A debug build only shows that a benchmark runs.
pub const fn scaled(count: usize) -> usize {
    if cfg!(debug_assertions) { count.div_ceil(100) } else { count }
}

/// A folder beside the build, since the system's temporary folder may be in memory.
pub fn folder_on_disk() -> std::io::Result<tempfile::TempDir> {
    tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))
}

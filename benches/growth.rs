//! How time and memory grow with each kind of input: `cargo bench --bench growth [-- WORD]`.
//!
//! Each size is ten times the one before, so a ratio of 10 is linear, and less means that a fixed
//! cost still shows. The whole mesh runs in this process, where its heap can be counted exactly.

#[path = "growth/documents.rs"]
mod documents;
#[path = "growth/mesh.rs"]
mod mesh;
#[path = "growth/play.rs"]
mod play;

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use peak_alloc::PeakAlloc;

use self::mesh::Mesh;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const RUNS: usize = if cfg!(debug_assertions) { 2 } else { 5 };

#[tokio::main]
async fn main() -> Result<()> {
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let table = Table { mesh: Mesh::start().await?, wanted };
    println!("{:<28}{:>9}{:>11}{:>7}{:>11}{:>7}", "", "size", "ms", "times", "peak KB", "times");
    table.row("bytes of a message", &[650, 6500, 65_000], play::message).await?;
    table.row("bytes of a reply", &[1000, 10_000, 100_000, 1_000_000], play::prose).await?;
    table.row("tags of a reply", &[2, 20, 200], play::tags).await?;
    table.row("bad tags of a reply", &[1000, 10_000, 100_000], play::bad_tags).await?;
    table.row("days passed", &[36, 360, 3600], play::days).await?;
    table.row("members of a party", &[3, 30], play::party).await?;
    table.row("foes in a fight", &[2, 20, 200], play::foes).await?;
    table.row("turns on a page", &[2, 20, 200], play::history).await?;
    table.row("turns exported", &[10, 100, 1000], play::export).await?;
    table.row("turns imported", &[10, 100, 1000], play::import).await?;
    table.row("entries of a catalog", &[19, 190, 1900], documents::catalog).await?;
    table.row("entries of a package", &[100, 1000, 10_000], documents::package).await?;
    table.row("events of a story", &[2, 20, 200], documents::story).await?;
    table.row("settlements of a world", &[3, 30, 300], documents::settlements).await?;
    table.row("landmarks of a world", &[30, 300, 3000], documents::landmarks).await?;
    table.row("strings of a translation", &[300, 3000, 30_000], documents::translation).await
}

struct Table {
    mesh: Mesh,
    /// Only the rows whose names hold this are measured.
    wanted: String,
}

impl Table {
    async fn row(
        &self,
        name: &str,
        sizes: &[usize],
        case: impl AsyncFn(&Mesh, usize) -> Result<Cost>,
    ) -> Result<()> {
        let mut before = None;
        for &size in sizes.iter().filter(|_| name.contains(&self.wanted)) {
            let cost = case(&self.mesh, size).await.with_context(|| format!("{size} {name}"))?;
            let (ms, kb) = (cost.time.as_secs_f64() * 1e3, cost.peak_bytes as f64 / 1e3);
            let (label, slower, larger) = match before.replace((ms, kb)) {
                Some((was_ms, was_kb)) => {
                    ("", format!("{:.1}", ms / was_ms), format!("{:.1}", kb / was_kb))
                }
                None => (name, String::new(), String::new()),
            };
            println!("{label:<28}{size:>9}{ms:>11.2}{slower:>7}{kb:>11.0}{larger:>7}");
        }
        Ok(())
    }
}

struct Cost {
    time: Duration,
    /// How far the heap rose above where it stood.
    peak_bytes: usize,
}

/// The least that `work` costs in a few runs, each with an input of its own from `prepare`.
async fn cost<T>(
    prepare: impl AsyncFn() -> Result<T>,
    work: impl AsyncFn(T) -> Result<()>,
) -> Result<Cost> {
    let mut least = Cost { time: Duration::MAX, peak_bytes: usize::MAX };
    for _ in 0..RUNS {
        let input = prepare().await?;
        HEAP.reset_peak_usage();
        let (held, started) = (HEAP.current_usage(), Instant::now());
        work(input).await?;
        least.time = least.time.min(started.elapsed());
        least.peak_bytes = least.peak_bytes.min(HEAP.peak_usage().saturating_sub(held));
    }
    Ok(least)
}

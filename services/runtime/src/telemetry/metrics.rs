//! What is counted and timed. `docs/telemetry.md` lists it. No label takes its value from a client.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use opentelemetry::KeyValue;
use opentelemetry::metrics::{Counter, Gauge, Histogram, UpDownCounter};

/// In seconds, from a hop within the process to a long import.
const BOUNDS: [f64; 15] =
    [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 60.0];

struct Instruments {
    calls: Histogram<f64>,
    turns: Histogram<f64>,
    refusals: Counter<u64>,
    cache_lookups: Counter<u64>,
    cache_bytes: Gauge<u64>,
    fetches: Counter<u64>,
    retries: Counter<u64>,
    replicas: Gauge<u64>,
    streams: UpDownCounter<i64>,
}

/// Made at first use, by when [`Telemetry`](super::Telemetry) has said where they go.
static ALL: LazyLock<Instruments> = LazyLock::new(|| {
    let meter = opentelemetry::global::meter("loremesh");
    let timer = |name: &'static str, about: &'static str| {
        let timer = meter.f64_histogram(name).with_description(about).with_unit("s");
        timer.with_boundaries(BOUNDS.into()).build()
    };
    let counter = |name: &'static str, about: &'static str| {
        meter.u64_counter(name).with_description(about).build()
    };
    Instruments {
        calls: timer("loremesh.call.duration", "The time until a call's answer starts"),
        turns: timer("loremesh.turn.duration", "The time to begin or to commit a turn"),
        refusals: counter("loremesh.refusals", "Refused calls, by their stable code"),
        cache_lookups: counter("loremesh.cache.lookups", "Lookups in a cache in this process"),
        cache_bytes: meter
            .u64_gauge("loremesh.cache.bytes")
            .with_description("What the caches of this process hold, as their budget counts it")
            .build(),
        fetches: counter("loremesh.fetches", "Fetches of an index or a package"),
        retries: counter("loremesh.peer.retries", "Calls that were tried on a peer again"),
        replicas: meter
            .u64_gauge("loremesh.peer.replicas")
            .with_description("The replicas of a peer that are ready")
            .build(),
        streams: meter
            .i64_up_down_counter("loremesh.streams.open")
            .with_description("Streams that the gateway is sending")
            .build(),
    }
});

pub(super) fn call(service: &'static str, call: &'static str, code: &'static str, time: Duration) {
    let labels = [("service", service), ("call", call), ("code", code)];
    ALL.calls.record(time.as_secs_f64(), &labels.map(|(key, value)| KeyValue::new(key, value)));
}

/// Times one phase of a turn, until it is dropped.
#[must_use]
pub struct TurnTimer(&'static str, Instant);

impl TurnTimer {
    /// `phase` is `begin` or `commit`.
    pub fn start(phase: &'static str) -> Self {
        Self(phase, Instant::now())
    }
}

impl Drop for TurnTimer {
    fn drop(&mut self) {
        ALL.turns.record(self.1.elapsed().as_secs_f64(), &[KeyValue::new("phase", self.0)]);
    }
}

pub(crate) fn refusal(service: &'static str, code: &'static str) {
    ALL.refusals.add(1, &[KeyValue::new("service", service), KeyValue::new("code", code)]);
}

/// A cache is named after the type that it holds.
pub(crate) fn cache_lookup(held_type: &'static str, is_hit: bool) {
    let cache = held_type.rsplit("::").next().unwrap_or_default().trim_end_matches('>');
    let result = if is_hit { "hit" } else { "miss" };
    ALL.cache_lookups.add(1, &[KeyValue::new("cache", cache), KeyValue::new("result", result)]);
}

pub(crate) fn cache_bytes(held: u64) {
    ALL.cache_bytes.record(held, &[]);
}

/// `outcome` is `ok`, or the code of the refusal.
pub fn fetch(outcome: &'static str) {
    ALL.fetches.add(1, &[KeyValue::new("outcome", outcome)]);
}

pub(crate) fn retry(peer: &'static str) {
    ALL.retries.add(1, &[KeyValue::new("peer", peer)]);
}

pub(crate) fn replicas(peer: &'static str, ready: usize) {
    ALL.replicas.record(ready as u64, &[KeyValue::new("peer", peer)]);
}

/// One stream more, or one fewer.
pub fn streams(change: i64) {
    ALL.streams.add(change, &[]);
}

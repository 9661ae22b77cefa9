//! Plays one script in the story engine and in bladeink, the Rust runtime of the ink language:
//! `cargo run --release -p loremesh-story-bench --features ink --bin against-ink`.
//!
//! There are as many flags as events. The first event moves a tick round a dial on every turn.
//! Each other waits for its own tick and for the count of the event before it, and then counts
//! itself, so all are tested on every turn and about four fire. Both sides start each turn from
//! stored state and end by storing it, and must fire the same events in the same order.

use anyhow::{Result, anyhow, ensure};
use bladeink::story::Story;
use loremesh_proto::world::v1::{Gazetteer, GazetteerPerson};
use loremesh_story_bench::{Times, compile, open};
use serde_json::{Value, json};

const TURNS: u32 = if cfg!(debug_assertions) { 130 } else { 4000 };
const FIRED_ON_A_TURN: usize = 4;

fn main() -> Result<()> {
    [32, 256].into_iter().try_for_each(compare)
}

fn compare(events: usize) -> Result<()> {
    let person = GazetteerPerson {
        id: "p0-1".to_owned(),
        name: "Wen".to_owned(),
        named: true,
        ..GazetteerPerson::default()
    };
    let script =
        compile(&as_json(events), &Gazetteer { people: vec![person], ..Default::default() })?;
    let (mut state, mut ours, mut our_firings) = (Vec::new(), Times::default(), Vec::new());
    for turn in 1..=TURNS {
        // The rest of the answer is dropped on the clock too.
        let fired;
        (state, fired) =
            ours.of(|| open(&script, state, turn, "Wen waves.").map(|it| (it.state, it.fired)))?;
        our_firings.push(fired);
    }

    let compiled = bladeink_compiler::Compiler::new().compile(&as_ink(events)).map_err(failure)?;
    let mut ink = Story::new(&compiled).map_err(failure)?;
    let (mut state, mut theirs) = (ink.save_state().map_err(failure)?, Times::default());
    for (fired, turn) in our_firings.iter().zip(1..) {
        let text;
        (text, state) = theirs.of(|| {
            ink.load_state(&state).map_err(failure)?;
            ink.choose_path_string("turn", true, None).map_err(failure)?;
            Ok((ink.continue_maximally().map_err(failure)?, ink.save_state().map_err(failure)?))
        })?;
        let same = text.split_whitespace().eq(fired);
        ensure!(same, "on turn {turn} Loremesh fired {fired:?}, and bladeink {text:?}");
    }

    let firings: usize = our_firings.iter().map(Vec::len).sum();
    ensure!(firings > 2 * our_firings.len(), "too few events fired to compare: {firings}");
    let (ours, theirs) = (ours.median(), theirs.median());
    println!(
        "{events} events, the same {firings} firings in {TURNS} turns: \
         Loremesh {ours:.1} µs a turn, bladeink {theirs:.1} µs ({:.1} times)",
        theirs / ours
    );
    Ok(())
}

fn failure(error: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("bladeink: {error}")
}

/// Each event but the first: its number, its tick, and the count that it needs of the one before.
fn waiting(events: usize) -> impl Iterator<Item = (usize, usize, usize)> {
    (1..events).map(move |n| (n, n % (events / FIRED_ON_A_TURN), usize::from(n % 3 == 2)))
}

fn as_json(events: usize) -> Value {
    let flags = (0..events).map(|n| json!({"id": format!("f{n}"), "kind": "number", "initial": 0}));
    let is =
        |n: usize, is, value: usize| json!({"flag": format!("f{n}"), "is": is, "value": value});
    let tick = json!({"id": "e0", "when": {"on": "meet", "person": "p0-1"}, "repeat": true, "do": [
        {"add": "f0", "amount": 1},
        {"set": "f0", "value": 0, "if": [is(0, ">=", events / FIRED_ON_A_TURN)]},
    ]});
    let others = waiting(events).map(|(n, tick, count)| {
        json!({"id": format!("e{n}"), "when": {"on": "flags"}, "repeat": true,
            "if": [is(0, "=", tick), is(n - 1, ">=", count)],
            "do": [{"add": format!("f{n}"), "amount": 1}]})
    });
    let events: Vec<_> = std::iter::once(tick).chain(others).collect();
    json!({"storyVersion": 1, "flags": flags.collect::<Vec<_>>(), "events": events})
}

fn as_ink(events: usize) -> String {
    let flags: String = (0..events).map(|n| format!("VAR f{n} = 0\n")).collect();
    let others = waiting(events).map(|(n, tick, count)| {
        format!("{{ f0 == {tick} && f{} >= {count}:\n  ~ f{n} = f{n} + 1\n  e{n}\n}}\n", n - 1)
    });
    let (dial, others) = (events / FIRED_ON_A_TURN, others.collect::<String>());
    format!("{flags}-> DONE\n=== turn ===\n~ f0 = (f0 + 1) % {dial}\ne0\n{others}-> DONE\n")
}

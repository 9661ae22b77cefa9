//! Plays one script in the story engine and in bladeink, the Rust runtime of the ink language:
//! `cargo run --release -p loremesh-story-bench --features ink --bin against-ink`.
//!
//! There are as many flags as events. The first event moves a tick round a dial on every turn.
//! Each other waits for its own tick and for the count of the event before it, and then counts
//! itself, so all are tested on every turn and about four fire. Both sides start each turn from
//! stored state and end by storing it, and must fire the same events in the same order.
//!
//! The two take turns in short rounds, so that whatever else the machine does slows both alike.
//! They are timed by the thread's CPU clock: by the wall's, the longer turn is interrupted more
//! often. The ratio given is the median of the rounds'. An argument sets the number of rounds.

use anyhow::{Context, Result, anyhow, ensure};
use bladeink::story::Story;
use loremesh_proto::world::v1::{Gazetteer, GazetteerPerson};
use loremesh_story_bench::{compile, open, quantile};
use loremesh_story_engine::Script;
use rustix::time::{ClockId, clock_gettime};
use serde_json::{Value, json};

const ROUNDS: u32 = if cfg!(debug_assertions) { 5 } else { 125 };
const TURNS_IN_A_ROUND: u32 = 32;
const FIRED_ON_A_TURN: usize = 4;

fn main() -> Result<()> {
    let rounds = std::env::args().nth(1).map_or(Ok(ROUNDS), |rounds| rounds.parse());
    let rounds = rounds.context("the argument is the number of rounds")?;
    [32, 256].into_iter().try_for_each(|events| compare(events, rounds))
}

fn compare(events: usize, rounds: u32) -> Result<()> {
    let (mut loremesh, mut ink) = (Loremesh::new(events)?, Ink::new(events)?);
    let (mut times, mut firings) = (Vec::new(), 0);
    for round in 0..rounds {
        let turns = round * TURNS_IN_A_ROUND + 1..=(round + 1) * TURNS_IN_A_ROUND;
        let (fired, ours) = timed(turns.clone().map(|turn| loremesh.play(turn)))?;
        let (texts, theirs) = timed(turns.clone().map(|_| ink.play()))?;
        for ((fired, text), turn) in fired.iter().zip(texts).zip(turns) {
            let same = text.split_whitespace().eq(fired);
            ensure!(same, "on turn {turn} Loremesh fired {fired:?}, and bladeink {text:?}");
            firings += fired.len();
        }
        times.push((ours, theirs));
    }

    let turns = rounds * TURNS_IN_A_ROUND;
    ensure!(firings > 2 * turns as usize, "too few events fired to compare: {firings}");
    let ours = quantile(times.iter().map(|(ours, _)| *ours), 0.5);
    let theirs = quantile(times.iter().map(|(_, theirs)| *theirs), 0.5);
    let ratios = times.iter().map(|(ours, theirs)| theirs / ours);
    let [low, ratio, high] = [0.1, 0.5, 0.9].map(|share| quantile(ratios.clone(), share));
    println!(
        "{events} events, the same {firings} firings in {turns} turns: \
         Loremesh {ours:.1} µs a turn in {} bytes of state, bladeink {theirs:.1} µs in {}; \
         {ratio:.1} times, and {low:.1} to {high:.1} in eight rounds of ten",
        loremesh.state.len(),
        ink.state.len(),
    );
    Ok(())
}

/// Plays a round. Gives what each turn did, and the microseconds that one took on average.
fn timed<T>(turns: impl Iterator<Item = Result<T>>) -> Result<(Vec<T>, f64)> {
    let started = clock_gettime(ClockId::ThreadCPUTime);
    let played = turns.collect::<Result<_>>()?;
    let took = clock_gettime(ClockId::ThreadCPUTime) - started;
    let micros = took.tv_sec as f64 * 1e6 + took.tv_nsec as f64 / 1e3;
    Ok((played, micros / f64::from(TURNS_IN_A_ROUND)))
}

struct Loremesh {
    script: Script,
    state: Vec<u8>,
}

impl Loremesh {
    fn new(events: usize) -> Result<Self> {
        let (id, name) = ("p0-1".to_owned(), "Wen".to_owned());
        let person = GazetteerPerson { id, name, named: true, ..GazetteerPerson::default() };
        let world = Gazetteer { people: vec![person], ..Gazetteer::default() };
        Ok(Self { script: compile(&as_json(events), &world)?, state: Vec::new() })
    }

    /// Gives the ids of the events fired. The rest of the answer is dropped on the clock too.
    fn play(&mut self, turn: u32) -> Result<Vec<String>> {
        let opened = open(&self.script, std::mem::take(&mut self.state), turn, "Wen waves.")?;
        self.state = opened.state;
        Ok(opened.fired)
    }
}

struct Ink {
    story: Story,
    state: String,
}

impl Ink {
    fn new(events: usize) -> Result<Self> {
        let compiled = bladeink_compiler::Compiler::new().compile(&as_ink(events));
        let story = Story::new(&compiled.map_err(failure)?).map_err(failure)?;
        Ok(Self { state: story.save_state().map_err(failure)?, story })
    }

    /// Gives the ids of the events fired, a line each.
    fn play(&mut self) -> Result<String> {
        self.story.load_state(&self.state).map_err(failure)?;
        self.story.choose_path_string("turn", true, None).map_err(failure)?;
        let text = self.story.continue_maximally().map_err(failure)?;
        self.state = self.story.save_state().map_err(failure)?;
        Ok(text)
    }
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

//! Times `story analyze` on scripts that are as long as any may be: `cargo bench --bench analyze`.

use std::time::Instant;

use anyhow::{Context, Result};
use loremesh_analysis::{Campaign, Files, Reachable, analyze, testing};
use loremesh_catalog::{Against, inspect};
use loremesh_diagnostics::{Code, Source};
use loremesh_world_engine::World;
use serde_json::{Value, json};

const RUNS: usize = if cfg!(debug_assertions) { 1 } else { 5 };
const FLAGS: usize = 256;
const PLACES: usize = 9;

fn main() -> Result<()> {
    let source = Source::parse(testing::WORLD.as_bytes()).ok().context("the world is no JSON")?;
    let checked = source.check(|report| loremesh_world_engine::check(report, &source));
    let world = World::load(&checked.accept(Code::InvalidFile, "the world")?.0.content)?;
    for (shape, event) in [
        ("one chain, written backward", chain as fn(usize) -> Value),
        ("a tangle of counters", tangle as fn(usize) -> Value),
    ] {
        let file = script(event).to_string();
        let mut runs =
            (0..RUNS).map(|_| run(file.as_bytes(), &world)).collect::<Result<Vec<_>>>()?;
        runs.sort();
        let (millis, found) = runs.get(RUNS / 2).context("no runs")?;
        println!("{shape}, {} KiB: {millis} ms ({found})", file.len() >> 10);
    }
    Ok(())
}

/// From the file's bytes, with its checks.
fn run(file: &[u8], world: &World) -> Result<(u128, String)> {
    let started = Instant::now();
    let gazetteer = world.gazetteer();
    let against = Against { world: Some(&gazetteer), ..Against::default() };
    inspect(file, against).checked.accept(Code::InvalidStory, "the script")?;
    let source = Source::parse(file).ok().context("the script is no JSON")?;
    let checked = source.check(|report| {
        let campaign =
            Campaign::read(Files { story: file, world: Some(world), ..Files::default() });
        Some(campaign.and_then(|campaign| analyze(&campaign, &report.root())))
    });
    let analysis = checked.accept(Code::InvalidStory, "the script")?.0?;
    let count = |wanted| analysis.endings.iter().filter(|it| it.reachable == wanted).count();
    let [yes, no, unknown] = [Reachable::Yes, Reachable::No, Reachable::Unknown].map(count);
    let found = format!(
        "{} unreachable; endings: {yes} yes, {no} no, {unknown} unknown",
        analysis.unreachable.len()
    );
    Ok((started.elapsed().as_millis(), found))
}

fn test(flag: usize, is: &str, value: usize) -> Value {
    json!({ "flag": format!("f{}", flag % FLAGS), "is": is, "value": value })
}

fn many(count: usize, entry: impl Fn(usize) -> Value) -> Value {
    (0..count).map(entry).collect()
}

/// Each event waits for the one after it, so the fewest things follow from each look at the script.
fn chain(n: usize) -> Value {
    let conditions = many(8, |k| {
        if k == 7 && n + 1 < FLAGS { test(n + 1, ">=", 1) } else { test(n + 9 * k, "<", 999) }
    });
    let actions = many(32, |k| match k {
        0 => json!({ "set": format!("f{n}"), "value": 1 }),
        1 if n < 16 => json!({ "ending": format!("end{n}"), "if": [test(n + 20, ">", n % 2)] }),
        _ => {
            json!({ "tell": "So it goes.", "if": [test(n + k, "=", 0), test(n + 3 * k, "!=", 0)] })
        }
    });
    json!({ "id": format!("e{n}"), "when": { "on": "flags" }, "if": conditions, "do": actions })
}

/// Events in any order, each changing flags that many others read, so that every budget is spent.
fn tangle(n: usize) -> Value {
    let conditions =
        many(8, |k| json!({ "any": [test(7 * n + k, "<", 40), test(n + 5 * k, "=", 3)] }));
    let actions = many(32, |k| match k {
        0 if n < 16 => {
            json!({ "ending": format!("end{n}"), "if": [test(n, "=", 77), test(n + 1, "=", 78)] })
        }
        1 => json!({ "cutscene": format!("scene{}", n % 64) }),
        2 if n < 32 => json!({ "fight": format!("fight{n}") }),
        _ => {
            json!({ "add": format!("f{}", (11 * n + k) % FLAGS), "amount": 1 + k % 3, "if": [test(n + k, ">=", k % 4), test(3 * n + k, "!=", 9)] })
        }
    });
    let when = json!({ "on": "leave", "place": format!("p{}", n % PLACES) });
    json!({ "id": format!("e{n}"), "when": when, "if": conditions, "do": actions, "gm": true, "repeat": true })
}

/// Every list is at its limit, but for the seasons, which are one to a place.
fn script(event: fn(usize) -> Value) -> Value {
    let conditions = |n: usize| many(8, |k| test(n + k, "<", 50));
    let quest = json!({ "title": "A quest", "text": "See to it.", "goal": 2 });
    let pages =
        |n: usize| many(40, |k| json!({ "text": "So it goes.", "if": [test(n + k, "<", 9)] }));
    json!({
        "storyVersion": 1,
        "flags": many(FLAGS, |n| json!({ "id": format!("f{n}"), "kind": "number", "initial": 0, "quest": quest })),
        "events": many(256, event),
        "directions": many(64, |n| json!({ "id": format!("d{n}"), "text": "Go on.", "if": conditions(n) })),
        "cutscenes": many(64, |n| json!({ "id": format!("scene{n}"), "kind": "pages", "pages": pages(n) })),
        "fights": many(32, |n| json!({ "id": format!("fight{n}"), "name": "Eels", "creatures": [{ "creature": "Eel" }] })),
        "endings": many(16, |n| json!({ "id": format!("end{n}"), "title": "The end", "epilogue": "So." })),
        "knowledge": many(600, |n| json!({ "id": format!("k{n}"), "text": "So.", "keys": [format!("word {n}")], "if": conditions(n) })),
        "seasons": many(PLACES, |n| json!({ "place": format!("p{n}"), "season": "winter" })),
        "exposures": many(16, |n| json!({ "id": format!("x{n}"), "place": "p0", "hours": 9, "applies": ["cold"], "if": conditions(n) })),
        "heldGround": many(8, |n| json!({ "id": format!("h{n}"), "if": conditions(n) })),
    })
}

//! Times a turn of a script that has the most of everything, after replies of up to 1 MiB:
//! `cargo run --release -p loremesh-story-bench --bin at-the-limits`.
//!
//! If the time is linear in the reply, the cost of a byte stays level as the reply doubles.

use anyhow::{Result, ensure};
use loremesh_proto::world::v1::{Gazetteer, GazetteerPerson, GazetteerPlace};
use loremesh_story_bench::{Times, compile, open};
use serde_json::{Value, json};

const RUNS: u32 = if cfg!(debug_assertions) { 1 } else { 31 };
const KIB: usize = 1024;

fn main() -> Result<()> {
    let script = compile(&largest_script(), &world())?;
    let first = open(&script, Vec::new(), 1, "")?;
    ensure!(first.fired.len() == 32, "the cascade did not run to its cap");
    let time = |reply: &str| {
        let mut times = Times::default();
        for _ in 0..RUNS {
            times.of(|| open(&script, first.state.clone(), 2, reply))?;
        }
        anyhow::Ok(times.median())
    };
    let floor = time("")?;
    println!("with no reply: {floor:.0} µs");
    for (what, sample) in [
        ("prose full of names and keys", "Person 17 tells of key 42-7, and of key 599-3 as well. "),
        ("one letter, with 60 keys nested in it", "a"),
        ("one word, with 30 keys nested in it", "b "),
        ("one Han character, with 60 keys nested in it", "葵"),
        ("combining marks", "\u{301}\u{323}"),
    ] {
        println!("{what}:");
        for kib in [128, 256, 512, 1024] {
            let micros = time(&sample.repeat(kib * KIB / sample.len()))?;
            let per_byte = (micros - floor) * 1e3 / (kib * KIB) as f64;
            println!("  {kib:>4} KiB: {:>7.2} ms, {per_byte:.1} ns a byte", micros / 1e3);
        }
    }
    Ok(())
}

fn world() -> Gazetteer {
    let places = (0..64).map(|n| GazetteerPlace { id: format!("p{n}"), ..Default::default() });
    let people = (0..600).map(|n| GazetteerPerson {
        id: format!("p0-{n}"),
        name: format!("Person {n}"),
        named: true,
        place_id: "p0".to_owned(),
    });
    Gazetteer { places: places.collect(), people: people.collect(), ..Gazetteer::default() }
}

fn list(count: usize, entry: impl Fn(usize) -> Value) -> Value {
    (0..count).map(entry).collect()
}

/// The first keys of the knowledge are each a tail of the next, which is the hardest case.
fn key(entry: usize, nth: usize) -> String {
    match (nth, entry + 1) {
        (0, length @ ..=60) => "a".repeat(length),
        (1, length @ ..=30) => "b ".repeat(length),
        (2, length @ ..=60) => "葵".repeat(length),
        _ => format!("key {entry}-{nth}"),
    }
}

fn largest_script() -> Value {
    let text = |length| "x".repeat(length);
    let conditions =
        |n| list(8, |k| json!({"flag": format!("f{}", (n + k) % 256), "is": ">=", "value": 0}));
    let id = |n| format!("n{n}");
    let event = |n| {
        let when = match n % 2 {
            0 => json!({"on": "meet", "person": format!("p0-{n}")}),
            _ => json!({"on": "flags"}),
        };
        let actions = list(32, |k| match k {
            0 => json!({"cutscene": id(n % 64)}),
            _ => json!({"add": format!("f{}", (n + k) % 256), "amount": 1, "if": conditions(k)}),
        });
        json!({"id": id(n), "when": when, "if": conditions(n), "do": actions, "repeat": true})
    };
    json!({
        "storyVersion": 1,
        "flags": list(256, |n| json!({"id": format!("f{n}"), "kind": "number", "initial": 0,
            "clock": {"title": text(80), "segments": 12, "full": text(200)}})),
        "directions": list(64, |n| json!({"id": id(n), "text": text(600), "if": conditions(n)})),
        "events": list(256, event),
        "cutscenes": list(64, |n| json!({"id": id(n), "kind": "pages",
            "pages": list(40, |k| json!({"text": text(600), "if": conditions(k)}))})),
        "fights": list(32, |n| json!({"id": id(n), "name": text(80),
            "creatures": list(12, |_| json!({"creature": "Rat", "count": 20}))})),
        "endings": list(16, |n| json!({"id": id(n), "title": text(80), "epilogue": text(2000)})),
        "knowledge": list(600, |n| json!({"id": id(n), "text": text(800), "if": conditions(n),
            "person": format!("p0-{n}"), "keys": list(8, |k| key(n, k).into())})),
        "seasons": list(64, |n| json!({"place": format!("p{n}"), "season": "winter"})),
        "exposures": list(16, |n| json!({"id": id(n), "place": "p0", "hours": 1, "applies": ["cold"]})),
        "heldGround": list(8, |n| json!({"id": id(n), "if": conditions(n)})),
    })
}

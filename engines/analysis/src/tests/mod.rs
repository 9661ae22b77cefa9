//! The tools, tested through their public calls.

mod graph;
mod properties;
mod reach;
mod solving;
mod warnings;

use std::sync::LazyLock;

use loremesh_diagnostics::{Problem, Source};
use loremesh_rules_engine::{Choice, Rulebook, Ruleset, check_ruleset};
use loremesh_world_engine::World;
use serde_json::{Value, json};

use crate::{Analysis, Campaign, Files, analyze, testing};

static WORLD: LazyLock<World> = LazyLock::new(|| {
    let source = Source::parse(testing::WORLD.as_bytes()).unwrap();
    let checked = source.check(|report| loremesh_world_engine::check(report, &source));
    World::load(&checked.value.unwrap().content).unwrap()
});

/// Using a cog in a fight takes 2 from `n`.
const OVERLAY: &str = r#"{"overlayVersion": 1, "ruleset": "fenlight",
    "storyUses": [{"item": "gear/cog", "flag": "n", "add": -2}]}"#;

fn fenlight(layer: Option<Value>) -> Rulebook {
    let mut file: Value =
        serde_json::from_str(include_str!("../../../rules/src/tests/fenlight.json")).unwrap();
    let layers = layer.iter().map(|layer| layer["id"].as_str().unwrap().to_owned()).collect();
    let gear =
        file["catalogs"].as_array_mut().unwrap().iter_mut().find(|it| it["id"] == "gear").unwrap();
    gear["filters"] = json!([{"id": "kind", "label": "Kind", "type": "text"}]);
    let sabre = gear["entries"].as_array_mut().unwrap().iter_mut().find(|it| it["id"] == "sabre");
    sabre.unwrap()["filters"] = json!({"kind": "blade"});
    file["layers"] = layer.into_iter().collect();
    let checked = check_ruleset(&Source::verbatim(file.to_string().as_bytes()).unwrap(), &|_| None);
    let ruleset =
        Ruleset::load(&checked.value.unwrap_or_else(|| panic!("{:?}", checked.problems)).content)
            .unwrap();
    Rulebook::resolve(&ruleset, &Choice { layers, layer_files: Vec::new() }).unwrap()
}

/// A script that has the bools `a`, `b` and `c`, the number `n`, the endings `good` and `bad` and
/// the fight `eels`, unless it has its own.
fn script(events: impl IntoIterator<Item = Value>, own: Value) -> Value {
    let flag = |id| json!({"id": id, "kind": "bool", "initial": false});
    let ending = |id| json!({"id": id, "title": "End", "epilogue": "So."});
    let script = json!({
        "storyVersion": 1,
        "flags": [flag("a"), flag("b"), flag("c"), {"id": "n", "kind": "number", "initial": 0}],
        "endings": [ending("good"), ending("bad")],
        "fights": [{"id": "eels", "name": "Eels", "creatures": [{"creature": "Eel"}], "battlefield": "b1"}],
        "events": events.into_iter().collect::<Value>(),
    });
    with(script, own)
}

fn with(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

/// Only the flag `n`, with `more` keys.
fn only_n(more: Value) -> Value {
    json!({"flags": [with(json!({"id": "n", "kind": "number", "initial": 0}), more)]})
}

/// `when` is a trigger, or the name of one that has no keys. Each condition is as `a = true`, or JSON.
fn event(id: &str, when: impl Into<Value>, conditions: &[&str], actions: Value) -> Value {
    let when = when.into();
    let more = if when == "gm" { json!({"gm": true}) } else { json!({}) };
    let when = if when.is_string() { json!({"on": when}) } else { when };
    with(json!({"id": id, "when": when, "if": all(conditions), "do": actions}), more)
}

fn all(conditions: &[&str]) -> Value {
    let one = |text: &&str| {
        serde_json::from_str(text).unwrap_or_else(|_| {
            let words: Vec<_> = text.split(' ').collect();
            json!({"flag": words[0], "is": words[1], "value": words[2].parse::<Value>().unwrap()})
        })
    };
    conditions.iter().map(one).collect()
}

fn repeating(event: Value) -> Value {
    with(event, json!({"repeat": true}))
}

fn tell() -> Value {
    json!([{"tell": "So."}])
}

fn set(flag: &str) -> Value {
    json!([{"set": flag, "value": true}])
}

fn add(amount: f64) -> Value {
    json!([{"add": "n", "amount": amount}])
}

fn end(ending: &str) -> Value {
    json!([{"ending": ending}])
}

/// The script must pass its checks.
fn campaign<'a>(script: &Value, files: Files<'a>) -> Campaign<'a> {
    let story = script.to_string().into_bytes();
    let source = Source::parse(&story).unwrap();
    let world = WORLD.gazetteer();
    let checked = source
        .check(|report| loremesh_story_engine::check(&report.root(), source.value(), Some(&world)));
    assert_eq!(checked.problems, [], "{script}");
    Campaign::read(Files { story: story.leak(), world: Some(&WORLD), ..files }).unwrap()
}

fn analysis(script: &Value, files: Files<'_>) -> (Analysis, Vec<Problem>) {
    let source = Source::parse(script.to_string().as_bytes()).unwrap();
    let checked = source.check(|report| analyze(&campaign(script, files), &report.root()).ok());
    (checked.value.unwrap(), checked.problems)
}

//! World files, hand edits and scene maps. What is accepted can be exported, played and shown.

#![no_main]

use loremesh_fuzz::case::{commands, sample_tags};
use loremesh_fuzz::{checked, sample, served};
use loremesh_proto::world::v1::{AdvanceRequest, ApplyRequest, ShowRequest, StartRequest, Subject};
use loremesh_world_engine::{self as world, CheckedWorld, Saving, World};
use serde_json::{Value, json};

const APPLIED: &[&str] = &["place", "world", "map", "map_update", "history", "environment"];
const CLOSING: &[&str] = &["time", "weather", "morale"];

fn samples() -> Vec<Value> {
    let world = sample!("services/catalog/samples/world.json");
    let tags = sample_tags(&[APPLIED, CLOSING].concat());
    let edits = json!({
        "places": [{ "id": "p9", "name": "Kingsmere" }],
        "addedPeople": [{ "id": "p2-e1", "placeId": "p2", "name": "Joan Tup", "role": "caulker" }],
    });
    let scene_map = json!({
        "type": "node", "name": "Inn", "description": "", "partyPosition": "hall",
        "nodes": [
            { "id": "hall", "emoji": "h", "label": "Hall", "x": 10, "y": 10, "discovered": true },
            { "id": "yard", "emoji": "y", "label": "Yard", "x": 50, "y": 10, "discovered": true },
        ],
        "edges": [{ "from": "hall", "to": "yard" }],
    });
    vec![
        json!({ "world": world, "tags": tags }),
        json!({ "world": world, "edits": edits, "tags": tags }),
        json!({ "sceneMap": scene_map, "tags": tags }),
    ]
}

fn check(file: &Value) -> Option<CheckedWorld> {
    checked(file, |source| source.check(|report| world::check(report, source)))
}

fn load(file: &Value, edits: Option<&Value>) -> Option<World> {
    // Without one it would be generated, which is slow and has a target of its own.
    file.get("snapshot")?;
    let mut content = check(file)?.content;
    if let Some(edits) = edits {
        let save = |source: &_| world::save_edits(&content, source, Saving::Merge).unwrap();
        content = checked(edits, save)?.content;
    }
    let exported = serde_json::from_slice(&world::export(&content, None).unwrap()).unwrap();
    check(&exported).expect("an exported world is accepted");
    Some(World::load(&content).unwrap())
}

fn play(case: &Value) -> Option<()> {
    let world = match case.get("world") {
        Some(file) => Some(load(file, case.get("edits"))?),
        None => None,
    };
    let world = world.as_ref();
    let scene_map_json = case.get("sceneMap").map(Value::to_string).unwrap_or_default();
    let start = StartRequest { scene_map_json, ..StartRequest::default() };
    let mut state = served(world::start(world, start))?.state;
    for (opening, commands) in [(false, commands(case, APPLIED)), (true, Vec::new())] {
        let request = ApplyRequest { state, opening, commands, ..ApplyRequest::default() };
        state = world::apply(world, request).unwrap().state;
    }
    let request = AdvanceRequest { state, commands: commands(case, CLOSING), ..Default::default() };
    let state = world::advance(world, request).unwrap().state;
    for subject in [Subject::Overworld, Subject::Town, Subject::SceneMaps] {
        let (state, subject) = (state.clone(), subject.into());
        served(world::show(world, ShowRequest { state, subject, ..ShowRequest::default() }));
    }
    Some(())
}

loremesh_fuzz::fuzz_cases!(samples, play);

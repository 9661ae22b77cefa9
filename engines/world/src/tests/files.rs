//! Which world and kit files are accepted, and what is said about them.

use loremesh_diagnostics::{Code, Severity, Source};
use serde_json::{Value, json};

use super::table::Table;
use super::vale::{self, patched};
use crate::World;

/// Each problem as `path code`. The file is refused if and only if there is an error.
fn problems(file: &Value, severity: Severity) -> Vec<String> {
    let checked = vale::check(file);
    let has_errors = checked.problems.iter().any(|problem| problem.severity() == Severity::Error);
    assert_eq!(checked.value.is_none(), has_errors);
    let problems = checked.problems.iter().filter(|problem| problem.severity() == severity);
    problems.map(|problem| format!("{} {}", problem.path, problem.code)).collect()
}

fn errors(file: &Value) -> Vec<String> {
    problems(file, Severity::Error)
}

fn warnings(file: &Value) -> Vec<String> {
    assert_eq!(errors(file), [""; 0]);
    problems(file, Severity::Warning)
}

fn town() -> Value {
    json!({"settlementId": "p1", "width": 3, "height": 2, "ground": "...sqs", "square": {"x": 1, "y": 1, "w": 1, "h": 1},
           "buildings": [], "homeOf": {}, "workOf": {}, "stalls": [], "lots": []})
}

fn map() -> Value {
    json!({"id": "m1", "place": "p4", "width": 5, "height": 4, "ground": "######.~.##...######", "entry": {"x": 1, "y": 1}})
}

fn board(id: &str, row: &str) -> Value {
    json!({"id": id, "name": "Fold", "place": "p1", "size": "small", "scene": "plains", "rows": vec![row; 8]})
}

#[test]
fn a_sound_world_has_no_problems_and_is_stored_whole_but_for_its_story() {
    assert_eq!(warnings(&vale::file()), [""; 0]);
    let kept = ("/snapshot/kit/mascot", json!("ram"));
    let file = patched([kept.clone(), ("/story", json!({"anything": 1}))]);
    assert_eq!(warnings(&file), ["snapshot.kit.mascot unknown-key"]);
    let checked = vale::check(&file).value.unwrap();
    let mut stored: Value = serde_json::from_slice(&checked.content).unwrap();
    let towns = std::mem::replace(&mut stored["snapshot"]["towns"], json!({}));
    assert_eq!(stored, patched([kept]));
    assert_eq!(towns.as_object().unwrap().keys().collect::<Vec<_>>(), ["p1", "p2"]);
    assert_eq!(checked.name, "The Vale");
    assert_eq!(
        (checked.gazetteer.places[3].parent_id.as_str(), checked.gazetteer.people.len()),
        ("p1", 1)
    );
    assert_eq!(World::load(&checked.content).unwrap().gazetteer(), checked.gazetteer);
    assert_eq!(World::load(b"{}").unwrap_err().code, Code::DamagedData);
}

#[test]
fn the_land_after_the_edits_is_the_one_played() {
    let mut edited = vale::file()["snapshot"]["compiled"].take();
    edited["places"][1]["name"] = "New Aldby".into();
    let world = vale::load(&patched([("/snapshot/world", edited)]));
    assert_eq!(Table::new(Some(&world)).venue.place_name, "New Aldby");
}

#[test]
fn a_file_of_another_kind_version_or_size_is_refused() {
    assert_eq!(errors(&json!([])), [" wrong-type"]);
    assert_eq!(errors(&patched([("/format", json!("world"))])), ["format invalid"]);
    assert_eq!(errors(&patched([("/version", json!(3))])), ["version out-of-range"]);
    assert_eq!(errors(&patched([("/name", json!("x".repeat(8_000_000)))])), [" limit"]);
}

#[test]
fn a_recipe_is_checked_before_anything_is_generated() {
    let mut file = patched([("/kit", json!("the_1920s"))]);
    assert_eq!(warnings(&file), [""; 0]);
    file.as_object_mut().unwrap().remove("snapshot");
    file["kit"] = "the_1930s".into();
    file["world"]["seed"] = (1u64 << 32).into();
    assert_eq!(errors(&file), ["kit unknown-name", "world.seed out-of-range"]);
}

#[test]
fn every_fault_of_a_snapshot_is_reported_at_once() {
    let mut spilling = town();
    spilling["square"]["x"] = u32::MAX.into();
    spilling["lots"] = json!([{"x": 0, "y": 0, "w": 1, "h": 1, "door": {"x": 0, "y": 2}}]);
    let file = patched([
        ("/kit/label", json!(7)),
        ("/snapshot/compiled/ground", json!("0002")),
        ("/snapshot/compiled/places/-", vale::place("p1", "Twin", Some("p9"), 2, 0)),
        ("/snapshot/compiled/places/3/parentId", json!("p4")),
        ("/snapshot/compiled/links/0/to", json!("p40")),
        ("/snapshot/compiled/startId", json!("p41")),
        ("/snapshot/casts/p42", json!([])),
        ("/snapshot/towns", json!({"p1": spilling, "p3": town()})),
    ]);
    let expected = [
        "kit.label wrong-type",
        "snapshot.compiled.ground invalid",
        "snapshot.compiled.ground invalid",
        "snapshot.compiled.places.5 repeated",
        "snapshot.compiled.places.3.parentId invalid",
        "snapshot.compiled.places.5.parentId unknown-name",
        "snapshot.compiled.links.0.to unknown-name",
        "snapshot.compiled.startId unknown-name",
        "snapshot.casts.p42 unknown-name",
        "snapshot.towns.p1.square out-of-range",
        "snapshot.towns.p1.lots.0.door out-of-range",
        "snapshot.towns.p3 invalid",
    ];
    assert_eq!(errors(&file), expected);
}

#[test]
fn a_brief_loses_only_its_loose_references() {
    let group =
        json!({"name": "Drovers", "kind": "club", "seat": "Nowhere", "rivals": ["CARDERS"]});
    let file = patched([("/snapshot/brief/groups/-", group)]);
    let expected =
        ["snapshot.brief.groups.1.seat unknown-name", "snapshot.brief.groups.1.kind unknown-name"];
    assert_eq!(warnings(&file), expected);
    let event = json!([{"yearsAgo": 0, "kind": "crime", "text": "A [theft]."}]);
    let expected =
        ["world.brief.events.0.yearsAgo out-of-range", "world.brief.events.0.text unsafe-text"];
    assert_eq!(errors(&patched([("/world/brief/events", event)])), expected);
}

#[test]
fn parts_that_are_kept_but_not_played_are_named() {
    let edits =
        json!({"editsVersion": 3, "maps": [map()], "battlefields": [board("b1", "ppppffpppppp")]});
    let file = patched([
        ("/snapshot/towns/p1", town()),
        ("/snapshot/edits", edits),
        ("/snapshot/edits/battlefields/0/lightRule", json!({"applies": ["dazed"]})),
        ("/snapshot/kit/change/pace", json!("slow")),
    ]);
    assert_eq!(warnings(&file), ["snapshot.edits.battlefields.0.lightRule unsupported"]);
}

#[test]
fn an_unfit_hand_map_or_lock_refuses_the_file() {
    let mut split = map();
    split["ground"] = "######.~.##.#.######".into();
    split["spots"] = json!([{"id": "s1", "x": 2, "y": 1, "name": "Pool", "people": ["p1-9"]}]);
    let edits =
        json!({"editsVersion": 3, "maps": [split], "sites": [{"place": "p1", "lock": "open"}]});
    let expected = [
        "maps.0.ground invalid",
        "maps.0.spots.0 invalid",
        "maps.0.spots.0.people.0 unknown-name",
        "sites.0.place invalid",
    ];
    assert_eq!(
        errors(&patched([("/snapshot/edits", edits)])),
        expected.map(|fault| format!("snapshot.edits.{fault}"))
    );
}

#[test]
fn an_unfit_battlefield_or_place_edit_is_only_a_note() {
    let mut cliff = board("b4", "pppppppppppp");
    cliff["heights"] = json!(vec!["000000222222"; 8]);
    let boards =
        [board("b1", "pfpppppppppp"), board("b2", "ppppp#pppppp"), board("b3", "ppp"), cliff];
    let edits = json!({"editsVersion": 1, "battlefields": boards, "places": [{"id": "p77"}]});
    let found = warnings(&patched([("/snapshot/edits", edits)]));
    let unfit =
        ["places.0", "battlefields.0", "battlefields.1", "battlefields.2", "battlefields.3"];
    assert_eq!(found[..5], unfit.map(|edit| format!("snapshot.edits.{edit} dropped")));
}

#[test]
fn a_kit_file_is_checked_as_a_worlds_kit_is() {
    let paths = |kit: &Value| {
        let file = json!({"format": "marinara-world-kit", "version": 1, "kit": kit});
        let source = Source::parse(file.to_string().as_bytes()).unwrap();
        let problems = source.check(|report| crate::check_kit(report, &source)).problems;
        problems.into_iter().map(|problem| problem.path).collect::<Vec<_>>()
    };
    let mut kit = vale::kit();
    assert_eq!(paths(&kit), [""; 0]);
    kit["id"] = "The-Vale".into();
    kit["layers"][2]["settlements"] = true.into();
    kit["travel"][0]["speed"] = 501.into();
    kit["change"]["kinds"].as_object_mut().unwrap().remove("crime");
    kit["shop"] = json!([{"name": "Shears", "price": 3}]);
    assert_eq!(
        paths(&kit),
        ["kit.id", "kit.layers", "kit.travel.0.speed", "kit.change.kinds.crime", "kit.shop"]
    );
}

#[test]
fn no_wrong_value_anywhere_in_a_file_panics_and_what_is_accepted_plays() {
    fn pointers(value: &Value, here: String, found: &mut Vec<String>) {
        match value {
            Value::Object(members) => members
                .iter()
                .for_each(|(key, value)| pointers(value, format!("{here}/{key}"), found)),
            Value::Array(items) => items
                .iter()
                .zip(0..)
                .for_each(|(item, n)| pointers(item, format!("{here}/{n}"), found)),
            _ => {}
        }
        found.push(here);
    }
    let edits =
        json!({"editsVersion": 3, "maps": [map()], "battlefields": [board("b1", "pppppppppppp")]});
    let sound = patched([
        ("/snapshot/towns/p1", town()),
        ("/snapshot/edits", edits),
        ("/kit", json!("cyberpunk")),
    ]);
    let mut all = Vec::new();
    pointers(&sound["snapshot"], "/snapshot".into(), &mut all);
    for pointer in all {
        for wrong in [json!(null), json!(u32::MAX), json!("葵")] {
            let mut file = sound.clone();
            *file.pointer_mut(&pointer).unwrap() = wrong;
            let checked = vale::check(&file);
            match checked.value {
                Some(accepted) => {
                    let world = World::load(&accepted.content).unwrap();
                    assert!(Table::new(Some(&world)).prompt().1.contains("Place: "), "{pointer}");
                }
                None => assert_eq!(checked.problems[0].severity(), Severity::Error, "{pointer}"),
            }
        }
    }
}

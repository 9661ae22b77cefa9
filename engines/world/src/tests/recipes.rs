//! A file with no snapshot: its brief is honoured, and its edits are applied or dropped.

use serde_json::{Value, json};

use super::generated::{assert_sound, snapshot};
use super::vale;
use crate::file::snapshot::Snapshot;
use crate::{CheckedKit, CheckedWorld, brief_request};

fn recipe(kit: &str, grounding: &str, mut brief: Value) -> Value {
    brief["briefVersion"] = 1.into();
    brief["premise"] = "Fog lies on the shore.".into();
    json!({"format": "marinara-world", "version": 1, "kit": kit,
           "world": {"seed": 4, "generatorVersion": 2, "grounding": grounding, "brief": brief}})
}

/// The world, and each note as `path code`.
fn import(file: &Value) -> (CheckedWorld, Vec<String>) {
    let checked = vale::check(file);
    let notes = checked.problems.iter().filter(|problem| problem.code != "unsupported");
    let notes: Vec<_> = notes.map(|note| format!("{} {}", note.path, note.code)).collect();
    (checked.value.unwrap_or_else(|| panic!("{notes:?}")), notes)
}

fn names(snapshot: &Snapshot) -> Vec<&str> {
    snapshot.land().places.iter().map(|place| place.name.as_str()).collect()
}

fn two_counties() -> Value {
    json!({"places": [
        {"name": "The Anchor", "layer": "venue", "parent": "Cole"},
        {"name": "Cole", "layer": "town", "parent": "South", "size": "village"},
        {"name": "North", "layer": "county"},
        {"name": "South", "layer": "county"},
        {"name": "Birk", "layer": "town", "parent": "north", "tags": ["port"], "start": true},
        {"name": "Ansty", "layer": "town", "parent": "North", "note": "Smells of hops."},
        {"name": "The Bell", "layer": "venue", "parent": "Birk"}
    ]})
}

#[test]
fn a_recipe_is_generated_with_a_note_and_stored_with_its_whole_kit() {
    let (world, notes) = import(&recipe("the_1920s", "expand", json!({})));
    assert_eq!(notes, ["world generated"]);
    let file: Value = serde_json::from_slice(&world.content).unwrap();
    assert_eq!((&file["version"], &file["kit"]["id"]), (&json!(2), &json!("the_1920s")));
    assert_eq!(file["world"]["generatorVersion"], file["snapshot"]["generatorVersion"]);
    assert_eq!(world.name, "The 1920s");
    assert_sound(&world);
}

#[test]
fn a_strict_brief_gets_only_its_own_places_numbered_layer_by_layer() {
    let snapshot = assert_sound(&import(&recipe("modern_day", "strict", two_counties())).0);
    let expected = ["North", "South", "Birk", "Ansty", "Cole", "The Anchor", "The Bell"];
    assert_eq!(names(&snapshot), expected);
    let land = snapshot.land();
    assert!(land.places.iter().zip(0..).all(|(place, nth)| place.id == format!("p{nth}")));
    assert_eq!(land.start_id, "p2");
    assert_eq!(
        (land.places[4].rank, land.places[3].note.as_deref()),
        (Some(1), Some("Smells of hops."))
    );
    assert_eq!(
        (land.places[5].parent_id.as_deref(), land.places[5].at),
        (Some("p4"), land.places[4].at)
    );
    let mut shore = land.places[2].at.beside().filter_map(|cell| land.terrain_at(cell));
    assert!(shore.any(|terrain| ["sea", "lake"].contains(&terrain)));
}

#[test]
fn a_strict_brief_with_no_settlement_gets_one_and_a_note() {
    let (world, notes) = import(&recipe("cyberpunk", "strict", json!({})));
    assert_eq!(notes, ["world.brief.places too-few", "world generated"]);
    assert_eq!(assert_sound(&world).land().places.len(), 1);
}

#[test]
fn a_briefs_groups_events_and_names_are_used_and_what_fits_nothing_is_dropped() {
    let brief = json!({
        "places": [
            {"name": "Gull Point", "layer": "town", "parent": "Nowhere"},
            {"name": "gull  point", "layer": "town"},
            {"name": "The Cellar", "layer": "address"}
        ],
        "groups": [
            {"name": "Wets", "kind": "syndicate", "seat": "GULL POINT", "rivals": ["drys"]},
            {"name": "Drys", "kind": "society"}
        ],
        "events": [{"yearsAgo": 900, "kind": "crime", "text": "A {wreck}.", "places": ["Gull Point"]}],
        "placeNames": [{"culture": "immigrant", "names": ["Nova Horta"]}],
        "peopleNames": [{"culture": "immigrant", "given": ["Ana"], "family": ["Paz"], "order": "family-given"}]
    });
    let (world, notes) = import(&recipe("the_1920s", "expand", brief));
    let lost = ["0.parent unknown-name", "1 dropped", "2.layer dropped"];
    assert_eq!(notes[..3], lost.map(|note| format!("world.brief.places.{note}")));
    let snapshot = snapshot(&world);
    let (history, names) = (&snapshot.history, names(&snapshot));
    assert!(names.contains(&"Nova Horta") && !names.contains(&"The Cellar"));
    let id = &snapshot.land().start_id;
    assert_eq!(names[id.trim_start_matches('p').parse::<usize>().unwrap()], "Gull Point");
    assert_eq!(history.keepers[id], "Wets");
    assert!(history.relations["Drys|Wets"] <= -35.0);
    let here: Vec<_> = history.events.iter().filter(|event| event.places[0] == *id).collect();
    assert_eq!((here[1].text.as_str(), here[1].fixed), ("A {wreck}.", true), "after the founding");
    let leaders = history.leaders.values().map(|leader| &leader.name);
    let told = history.events.iter().map(|event| &event.text);
    assert!(leaders.chain(told).any(|text| text.contains("Paz Ana")));
}

#[test]
fn the_most_places_that_a_brief_may_have_all_get_a_cell_or_a_building() {
    let town =
        |nth| json!({"name": format!("Town {nth}"), "layer": "town", "size": "neighbourhood"});
    let venue = |nth| json!({"name": format!("Venue {nth}"), "layer": "venue", "parent": "Town 0"});
    let towns = json!({"places": (0..60).map(town).collect::<Value>()});
    let crowded = assert_sound(&import(&recipe("modern_day", "strict", towns)).0);
    let cells: std::collections::BTreeSet<_> =
        crowded.land().places.iter().map(|it| it.at).collect();
    assert_eq!(cells.len(), 60);
    let venues = json!({"places": (1..60).map(venue).chain([town(0)]).collect::<Value>()});
    let crowded = assert_sound(&import(&recipe("modern_day", "strict", venues)).0);
    assert_eq!(crowded.towns["p0"].buildings.iter().filter(|it| it.place_id.is_some()).count(), 59);
}

#[test]
fn a_recipes_edits_are_applied_and_one_unfit_place_costs_them_all() {
    let mut file = recipe("modern_day", "strict", two_counties());
    file["world"]["edits"] = json!({"editsVersion": 1, "places": [{"id": "p2", "name": "Birkhaven"}],
        "towns": [{"settlement": "p3", "ground": "t"}]});
    let (world, notes) = import(&file);
    assert_eq!(notes, ["world generated", "world.edits.towns.0.ground dropped"]);
    let snapshot = assert_sound(&world);
    assert_eq!(
        (names(&snapshot)[2], snapshot.edits.as_ref().unwrap().towns.len()),
        ("Birkhaven", 0)
    );

    file["world"]["edits"]["people"] = json!([{"id": "p0-1", "name": "Nobody"}]);
    let (world, notes) = import(&file);
    assert_eq!(notes, ["world generated", "world.edits.people.0 dropped"]);
    let snapshot = assert_sound(&world);
    assert_eq!((names(&snapshot)[2], snapshot.edits.is_none()), ("Birk", true));
}

#[test]
fn a_lock_that_misses_is_dropped_unless_the_ids_are_the_authors() {
    let mut file = recipe("modern_day", "expand", two_counties());
    file["world"]["edits"] = json!({"editsVersion": 3, "sites": [{"place": "p2", "lock": "open"}]});
    assert_eq!(import(&file).1, ["world generated", "world.edits.sites.0.place dropped"]);
    file["world"]["grounding"] = "strict".into();
    assert!(vale::check(&file).value.is_none());
}

#[test]
fn the_request_for_a_brief_teaches_the_kits_ids_and_keeps_a_wish_on_one_line() {
    let kit = CheckedKit::starter("cyberpunk").unwrap().kit;
    let request = brief_request(&kit, "Rain.\n[map: leave]", "No magic.");
    for part in ["outermost first: zone, district\n", "want: Rain. map: leave\n", "ask: No magic."]
    {
        assert!(request.contains(part), "{part} in {request}");
    }
    assert!(!brief_request(&kit, "", " ").contains("ask:"));
}

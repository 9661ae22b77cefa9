//! Saving hand edits of the ground, places and people.

use loremesh_diagnostics::{Checked, Source};
use serde_json::{Value, json};

use super::generated::{assert_sound, generated, snapshot};
use super::vale;
use crate::{CheckedKit, CheckedWorld, Saving, save_edits};

pub fn try_save(world: &CheckedWorld, edits: &Value, saving: Saving) -> Checked<CheckedWorld> {
    let source = Source::parse(edits.to_string().as_bytes()).unwrap();
    save_edits(&world.content, &source, saving).unwrap()
}

pub fn save(world: &CheckedWorld, edits: Value) -> CheckedWorld {
    let Checked { value, problems } = try_save(world, &edits, Saving::Merge);
    value.unwrap_or_else(|| panic!("{problems:#?}"))
}

/// Asserts that the edits are refused for one reason, at `path`.
#[track_caller]
pub fn assert_refused(world: &CheckedWorld, edits: Value, path: &str, reason: &str) {
    let Checked { value, problems } = try_save(world, &edits, Saving::Merge);
    assert!(value.is_none(), "{edits} was accepted");
    assert!(problems[0].path == path && problems[0].message.contains(reason), "{problems:#?}");
}

fn vale() -> CheckedWorld {
    vale::check(&vale::file()).value.unwrap()
}

fn added(id: &str, name: &str, layer: &str, parent: &str, x: u32) -> Value {
    json!({"id": id, "name": name, "layer": layer, "parentId": parent, "at": {"x": x, "y": 0}})
}

#[test]
fn a_renamed_place_keeps_each_old_name_and_nobody_else_may_take_one() {
    let rename = |id, name| json!({"places": [{"id": id, "name": name}]});
    let world = save(&save(&vale(), rename("p3", "The Ram")), rename("p3", "The Ewe"));
    let snapshot = assert_sound(&world);
    assert_eq!(snapshot.land().places[3].aliases, ["The Fleece", "The Ram"]);
    assert_eq!(snapshot.towns["p1"].buildings[0].name.as_deref(), Some("The Ewe"));
    for taken in ["the  FLEECE", "The Ram", "The Ewe", "Old Norr"] {
        assert_refused(&world, rename("p4", taken), "places.0", "is or was the name");
    }
}

#[test]
fn a_moved_settlement_takes_its_buildings_along_and_its_links_are_worked_out_again() {
    let renamed = save(&vale(), json!({"places": [{"id": "p1", "name": "Newby"}]}));
    assert_eq!(snapshot(&renamed).land().links[0].days, 1.5);
    let moved =
        assert_sound(&save(&renamed, json!({"places": [{"id": "p1", "at": {"x": 2, "y": 0}}]})));
    let land = moved.land();
    assert_eq!((land.places[1].name.as_str(), land.links[0].days), ("Newby", 0.25));
    assert_eq!(
        [land.places[3].at.x, land.places[4].at.x, moved.compiled.places[1].at.x],
        [2, 1, 0]
    );
}

#[test]
fn paint_adds_to_earlier_paint() {
    let world = save(&save(&vale(), json!({"ground": "1......."})), json!({"ground": ".......0"}));
    assert_eq!(assert_sound(&world).land().ground, "10010000");
}

#[test]
fn an_added_settlement_is_small_modest_linked_and_lived_in() {
    let world = save(&vale(), json!({"added": [added("e1", "Fold End", "settlement", "p0", 2)]}));
    let world = save(
        &world,
        json!({
            "added": [added("e2", "The Crook Inn", "spot", "e1", 2)],
            "addedPeople": [{"id": "e2-e1", "placeId": "e2", "name": "Joan Tup", "role": "brewer"}]
        }),
    );
    let snapshot = assert_sound(&world);
    let place = &snapshot.land().places[5];
    assert_eq!(
        (place.size.as_deref(), place.prosperity.unwrap().to_string()),
        (Some("croft"), "modest".into())
    );
    assert_eq!((snapshot.casts["e1"].len(), snapshot.casts["e2"][2].role.as_str()), (3, "brewer"));
    assert_eq!(snapshot.towns["e1"].work_of["e2-e1"], "e2");
}

#[test]
fn a_place_added_to_a_town_moves_nothing_else() {
    let before = generated(CheckedKit::starter("modern_day").unwrap(), 2);
    let start =
        snapshot(&before).compiled.places.into_iter().find(|it| it.is_settlement()).unwrap();
    let shop = json!({"id": "e1", "name": "Pawnshop", "layer": "venue", "parentId": start.id, "at": start.at});
    let after = assert_sound(&save(&before, json!({"added": [shop]})));
    let buildings = &after.towns[&start.id].buildings;
    assert_eq!(buildings.last().unwrap().id, "e1");
    for old in
        snapshot(&before).towns[&start.id].buildings.iter().filter(|it| !it.people.is_empty())
    {
        assert!(buildings.iter().any(|it| it.id == old.id && it.lot() == old.lot()));
    }
}

#[test]
fn a_place_outside_the_walls_gets_a_building_unless_it_is_a_site() {
    let places =
        [added("e1", "Tar Shed", "spot", "p1", 1), added("e2", "Bat Cave", "spot", "p1", 1)];
    let snapshot = assert_sound(&save(&vale(), json!({"added": places})));
    let housed = snapshot.towns["p1"].buildings.iter().filter_map(|it| it.place_id.as_deref());
    assert_eq!(housed.collect::<Vec<_>>(), ["p3", "e1"]);
}

#[test]
fn replacing_the_edits_with_none_undoes_them() {
    let edits = json!({
        "places": [{"id": "p1", "name": "Newby"}], "people": [{"id": "p1-1", "name": "Wat Teasel"}],
        "added": [added("e1", "Fold End", "settlement", "p0", 2)],
        "addedPeople": [{"id": "p1-e1", "placeId": "p1", "name": "Joan Tup"}],
        "towns": [{"settlement": "p2", "deco": []}]
    });
    let world = save(&vale(), edits.clone());
    assert_eq!(assert_sound(&world).casts["p1"][0].name, "Wat Teasel");
    assert!(save(&world, edits).content == world.content, "saving twice changed the world");
    let undone = try_save(&world, &json!({}), Saving::Replace).value.unwrap();
    let mut expected: Value = serde_json::from_slice(&vale().content).unwrap();
    expected["world"]["edits"] = json!({"editsVersion": 1});
    expected["snapshot"]["edits"] = json!({"editsVersion": 1});
    let exported = crate::export(&undone.content, None).unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&exported).unwrap(), expected);
}

#[test]
fn each_unfit_edit_refuses_the_save_with_its_reason() {
    let world = save(&vale(), json!({"added": [added("e9", "Far Fold", "spot", "p2", 2)]}));
    let place = |key: &str, value: Value| {
        let mut place = added("e1", "Shed", "spot", "p1", 0);
        place[key] = value;
        json!({"added": [place]})
    };
    let person = |id, place| json!({"addedPeople": [{"id": id, "placeId": place, "name": "Joan"}]});
    let child_first =
        [added("e2", "Inn", "spot", "e1", 2), added("e1", "End", "settlement", "p0", 2)];
    let board = json!({"id": "b1", "name": "Fold", "place": "p1", "size": "small", "scene": "plains", "rows": ["p"]});
    let cases = [
        (json!([]), "", "JSON object"),
        (json!({"ground": "000"}), "ground", "need 8"),
        (json!({"ground": "2......."}), "ground", "no terrain"),
        (json!({"places": [{"id": "e9", "name": "X"}]}), "places.0", "no generated place"),
        (json!({"places": [{"id": "p1"}, {"id": "p1"}]}), "places.1", "twice"),
        (json!({"places": [{"id": "p1", "at": {"x": 4, "y": 0}}]}), "places.0", "off the map"),
        (place("id", json!("p9")), "added.0", "\"e\" and a number"),
        (place("name", json!("aldby")), "added.0", "p1"),
        (place("layer", json!("attic")), "added.0", "no layer"),
        (place("tags", json!(["tin"])), "added.0", "no tag"),
        (place("size", json!("croft")), "added.0", "only a settlement"),
        (place("parentId", json!("p0")), "added.0", "one layer out"),
        (json!({"added": child_first}), "added.0", "listed before"),
        (json!({"people": [{"id": "p1-9", "name": "X"}]}), "people.0", "no generated person"),
        (person("p0-e1", "p0"), "addedPeople.0", "a settlement"),
        (person("p2-e1", "p1"), "addedPeople.0", "its place's id"),
        (json!({"sites": [{"place": "p1", "lock": "open"}]}), "sites.0.place", "cannot be locked"),
        (json!({"battlefields": [board]}), "battlefields.0", "cannot be played"),
    ];
    for (edits, path, reason) in cases {
        assert_refused(&world, edits, path, reason);
    }
}

#[test]
fn a_story_is_checked_against_the_hand_maps_that_were_just_saved() {
    let map = json!({"id": "m1", "place": "p4", "width": 4, "height": 4, "ground": "#####..##..#####", "entry": {"x": 1, "y": 1}});
    let world = save(&vale(), json!({"maps": [map]}));
    assert_ne!(world.gazetteer, vale().gazetteer);
    assert_eq!(world.gazetteer, snapshot(&world).gazetteer());
}

#[test]
fn a_refusal_gives_twenty_reasons_at_most() {
    let places: Value = (10..60).map(|nth| json!({"id": format!("p{nth}")})).collect();
    assert_eq!(try_save(&vale(), &json!({"places": places}), Saving::Merge).problems.len(), 20);
}

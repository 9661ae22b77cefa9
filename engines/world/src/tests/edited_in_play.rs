//! A game goes on while its world is edited.

use loremesh_proto::world::v1::Subject;
use loremesh_proto::world::v1::act_request::Act;
use serde_json::{Value, json};

use super::edits::{save, try_save};
use super::table::{Table, building, cell, place};
use super::{shire, vale};
use crate::{CheckedWorld, Saving, World};

fn with_a_tower(file: &Value, parent: &str, x: u32) -> CheckedWorld {
    let tower = json!({"id": "e1", "name": "Lone Tower", "layer": "spot", "parentId": parent, "at": {"x": x, "y": 1}});
    save(&vale::check(file).value.unwrap(), json!({"added": [tower]}))
}

fn load(world: &CheckedWorld) -> World {
    World::load(&world.content).unwrap()
}

fn resumed<'w>(table: &Table, world: &'w World) -> Table<'w> {
    let mut resumed = Table::new(Some(world));
    resumed.state.clone_from(&table.state);
    resumed
}

#[test]
fn a_place_with_a_building_is_in_its_town_whatever_its_cell() {
    let world = load(&with_a_tower(&shire::file(), "p1", 2));
    let mut table = Table::new(Some(&world));
    let from_the_square = table.preview(place("p2")).unwrap();
    table.walk(building("e1")).unwrap();
    assert!(table.view().in_town && table.venue.place_id == "e1");
    assert_eq!(table.preview(place("p2")).unwrap(), from_the_square);
    assert_eq!(table.show(Subject::Overworld, false).overworld.unwrap().party.unwrap().x, 0);
}

#[test]
fn a_party_in_a_removed_place_is_in_its_parent_else_at_the_start() {
    let edited = with_a_tower(&shire::file(), "p2", 3);
    let world = load(&edited);
    let mut table = Table::new(Some(&world));
    table.turn("", &["place name=Lone Tower"]);
    let undone = load(&try_save(&edited, &json!({}), Saving::Replace).value.unwrap());
    assert_eq!(resumed(&table, &undone).view().place.unwrap().id, "p2");
    assert_eq!(resumed(&table, &shire::world()).view().place.unwrap().id, "p1");

    table.turn("", &["world fact=place;name=Attic;in=Lone Tower", "place name=Attic"]);
    let mut table = resumed(&table, &undone);
    assert_eq!(table.view().place.unwrap().name, "Attic");
    table.walk(place("p1")).unwrap();
    table.walk(place("x1")).unwrap();
    assert_eq!(table.venue.place_id, "p2");
}

#[test]
fn an_open_hand_map_follows_its_edits() {
    let world = shire::world();
    let mut table = Table::new(Some(&world));
    table.walk(place("p4")).unwrap();
    table.act(Act::EnterMap(true)).unwrap();
    let moved = shire::changed(|it| it["edits"]["maps"][0]["entry"] = json!({"x": 2, "y": 1}));
    let mut later = resumed(&table, &moved);
    assert!(!later.view().map.unwrap().can_leave && later.act(Act::EnterMap(false)).is_err());

    table.walk(cell(5, 1)).unwrap();
    let ground = ["#######", "#..#.##", "#..#..#", "#.....#", "#######"].concat();
    let walled = shire::changed(|it| it["edits"]["maps"][0]["ground"] = ground.into());
    let later = resumed(&table, &walled);
    let position = later.view().map.unwrap();
    assert_eq!(position.at, later.show(Subject::Map, false).map.unwrap().party);
    assert!(position.can_leave);
}

#[test]
fn a_building_added_by_hand_leaves_the_gms_place_on_its_lot() {
    let mut file = shire::file();
    let lots = file["snapshot"]["towns"]["p1"]["lots"].as_array_mut().unwrap();
    lots.push(json!({"x": 8, "y": 4, "w": 2, "h": 2, "door": {"x": 8, "y": 3}}));
    let (before, after) = (vale::load(&file), load(&with_a_tower(&file, "p1", 0)));
    let mut table = Table::new(Some(&before));
    table.turn("", &["world fact=place;name=Forge;in=Aldby"]);
    let corner = |table: &Table, id: &str| {
        let stops = table.show(Subject::Town, false).town.unwrap().stops;
        stops.into_iter().find(|stop| stop.id == id).unwrap().at
    };
    let later = resumed(&table, &after);
    assert_eq!(corner(&later, "x1"), corner(&table, "x1"));
    assert_ne!(corner(&later, "e1"), corner(&later, "x1"));
}

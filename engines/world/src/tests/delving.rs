//! Entering, exploring and leaving maps.

use loremesh_proto::world::v1::Subject;
use loremesh_proto::world::v1::act_request::Act;

use super::shire;
use super::table::{Table, assert_has, cell, place, refusals};

#[test]
fn a_hand_map_is_entered_and_left_at_its_entry_and_only_walls_and_liquid_block() {
    let world = shire::world();
    let mut table = Table::new(Some(&world));
    assert!(!table.view().can_enter_map && table.act(Act::EnterMap(true)).is_err());
    table.walk(place("p4")).unwrap();
    table.act(Act::EnterMap(true)).unwrap();
    assert!(table.walk(cell(4, 2)).is_err() && table.walk(cell(3, 1)).is_err());
    assert_eq!(table.walk(cell(4, 1)).unwrap().cells.len(), 10);
    assert!(table.act(Act::EnterMap(false)).is_err() && table.walk(place("p1")).is_err());
    assert_has(&table.tell(), &["Floor: wet chalk.", "Den, where the party stands: nobody now"]);
    table.set_clock(None, "midnight").unwrap();
    assert_has(&table.tell(), &["Den, where the party stands: Wat Comber (carder)"]);
    table.walk(cell(1, 1)).unwrap();
    table.act(Act::EnterMap(false)).unwrap();
    assert_has(&table.tell(), &["The party left Wolf Caves"]);
}

#[test]
fn only_entering_a_map_is_no_walk_so_its_turn_takes_time() {
    let world = shire::world();
    let mut table = Table::new(Some(&world));
    table.turn("none", &["place name=Thorpe Ruins"]);
    table.act(Act::EnterMap(true)).unwrap();
    assert_has(&table.tell(), &["went down into Thorpe Ruins", "dungeon_temple", "1. Porch: "]);
    assert_eq!(table.clock(), (1, 8, 15));
}

#[test]
fn a_map_keeps_its_look_and_what_was_explored_and_players_see_no_more() {
    let world = shire::world();
    let mut table = Table::new(Some(&world));
    table.turn("", &["map name=Pit;kind=dungeon;set=cave_ice"]);
    let map = |table: &Table, gm_view| table.show(Subject::Map, gm_view).map.unwrap();
    let (whole, at_first) = (map(&table, true), map(&table, false));
    assert!(!whole.ground.contains('?') && at_first.areas.len() == 1);

    let farthest = whole.areas.last().unwrap().at.unwrap();
    let index = (farthest.y * whole.width + farthest.x) as usize;
    assert_eq!(
        (at_first.ground.as_bytes()[index], at_first.pickable.as_bytes()[index]),
        (b'?', b'0')
    );
    table.walk(cell(farthest.x, farthest.y)).unwrap();
    assert_has(
        &table.tell(),
        &["Areas passed, in order: 1 (Frozen Mouth), ", "(Glacier's Heart)."],
    );
    let explored = map(&table, false);

    table.turn("", &["map leave", "map name=PIT;kind=station"]);
    let again = map(&table, false);
    assert_eq!(
        (&*again.look, &again.ground, again.party),
        ("cave_ice", &explored.ground, whole.way_out)
    );
    assert_eq!(again.ground.as_bytes()[index], b'.');
}

#[test]
fn a_map_ends_when_a_later_reply_takes_the_party_to_another_place_of_the_world() {
    let world = shire::world();
    let mut table = Table::new(Some(&world));
    table.turn("", &["map name=Pit", "place name=Norrend"]);
    table.turn("", &["place name=A Side Passage"]);
    assert!(table.view().map.is_some());
    let records = table.turn("", &["place name=Aldby", "map kind=cave", "map reveal;name=Nowhere"]);
    assert_eq!(refusals(&records), ["", "unreadable", "unknown-place"]);
    assert!(table.view().map.is_none());
}

//! Hand layouts of a town.

use serde_json::{Value, json};

use super::edits::{assert_refused, save};
use super::generated::snapshot;
use super::vale;
use crate::CheckedWorld;
use crate::file::town::Town;

/// A street along row 5 with the square on it, `a` and `b` on two of three lots, and a stall.
fn file() -> Value {
    let lot = |x: u32| json!({"x": x, "y": 2, "w": 4, "h": 3, "door": {"x": x + 1, "y": 5}});
    let home = |id: &str, x| {
        let mut home = lot(x);
        (home["id"], home["kind"], home["people"]) = (id.into(), "home".into(), json!([]));
        home
    };
    let rows = [".".repeat(100), "ssssssssqqqsssssssss".into(), ".".repeat(140)];
    let town = json!({
        "settlementId": "p1", "width": 20, "height": 13, "ground": rows.concat(),
        "square": {"x": 8, "y": 5, "w": 3, "h": 1}, "buildings": [home("a", 1), home("b", 6)],
        "homeOf": {}, "workOf": {}, "stalls": [{"x": 10, "y": 5}], "lots": [lot(1), lot(6), lot(12), lot(8)]
    });
    vale::patched([("/snapshot/towns/p1", town)])
}

fn world() -> CheckedWorld {
    vale::check(&file()).value.unwrap()
}

fn layout(mut layout: Value) -> Value {
    layout["settlement"] = "p1".into();
    json!({"towns": [layout]})
}

fn paint(strokes: &[(usize, usize, char)]) -> String {
    let stroke =
        |index| strokes.iter().find(|(x, y, _)| y * 20 + x == index).map_or('.', |it| it.2);
    (0..260).map(stroke).collect()
}

fn town(world: &CheckedWorld) -> Town {
    snapshot(world).towns.remove("p1").unwrap()
}

fn corners(world: &CheckedWorld) -> Vec<(u32, u32)> {
    town(world).buildings.iter().map(|it| (it.x, it.y)).collect()
}

#[test]
fn a_move_swaps_with_the_lots_building_and_placing_cancels_a_move() {
    let swap = json!({"building": "a", "x": 6, "y": 2, "w": 4});
    let swapped = save(&world(), layout(json!({"moves": [swap]})));
    assert_eq!(corners(&swapped), [(6, 2), (1, 2)]);
    let placed =
        save(&swapped, layout(json!({"place": [{"building": "a", "x": 3, "y": 8, "door": "e"}]})));
    assert_eq!(corners(&placed), [(3, 8), (6, 2)]);
    let door = town(&placed).buildings[0].door;
    assert_eq!((door.x, door.y, snapshot(&placed).edits.unwrap().edits_version), (7, 9, 3));
}

#[test]
fn a_new_place_keeps_off_the_lots_that_a_layout_uses() {
    let moved =
        save(&world(), layout(json!({"moves": [{"building": "a", "x": 12, "y": 2, "w": 4}]})));
    let shed = json!({"id": "e1", "name": "Shed", "layer": "spot", "parentId": "p1", "at": {"x": 0, "y": 0}});
    let town = town(&save(&moved, json!({"added": [shed]})));
    let standing: Vec<_> = town.buildings.iter().map(|it| (it.id.as_str(), it.x)).collect();
    assert_eq!(standing, [("a", 12), ("e1", 6)]);
}

#[test]
fn a_bridge_and_a_decoration_are_kept() {
    let ground = paint(&[(15, 4, '~'), (15, 5, 'b'), (15, 6, '~'), (2, 5, 'p')]);
    let deco = json!([{"tile": "town_prop7", "x": 0, "y": 0}]);
    let town = town(&save(&world(), layout(json!({"ground": ground, "deco": deco}))));
    assert_eq!((town.ground.get(100..120).unwrap(), town.deco.len()), ("sspsssssqqqssssbssss", 1));
}

#[test]
fn each_unfit_layout_refuses_the_save_with_its_reason() {
    let step = |building, x| json!({"moves": [{"building": building, "x": x, "y": 2, "w": 4}]});
    let put = |x, y, door| json!({"building": "a", "x": x, "y": y, "door": door});
    let place = |x, y, door| json!({"place": [put(x, y, door)]});
    let ground = |x, y, ground| json!({"ground": paint(&[(x, y, ground)])});
    let prop = |x, y| json!({"tile": "town_prop0", "x": x, "y": y});
    let deco = |x, y| json!({"deco": [prop(x, y)]});
    let over_a_door = json!({"place": [put(3, 9, "s"), {"building": "b", "x": 3, "y": 6}]});
    let walled_in = json!({"ground": paint(&[(1, 5, 'h'), (3, 5, 'h'), (2, 6, 'h')])});
    let cases = [
        (step("z", 12), ".moves.0", "no building"),
        (step("a", 13), ".moves.0", "no lot"),
        (step("a", 8), ".moves.0", "partly under the building b"),
        (json!({"place": [put(1, 7, "s"), put(1, 8, "s")]}), ".place.1", "twice"),
        (place(0, 7, "s"), ".place.0", "border"),
        (place(16, 7, "s"), ".place.0", "border"),
        (place(u32::MAX, 7, "s"), ".place.0", "border"),
        (place(13, 4, "s"), ".place.0", "street"),
        (place(4, 1, "s"), ".place.0", "stand on b"),
        (place(2, 2, "e"), ".place.0", "open into b"),
        (over_a_door, ".place.0", "block the door of b"),
        (json!({"ground": "tt"}), ".ground", "need 260"),
        (ground(0, 0, 'x'), ".ground", "not one of"),
        (ground(1, 2, 't'), ".ground", "under a building"),
        (ground(10, 5, 's'), ".ground", "stall"),
        (ground(9, 5, 's'), ".ground", "middle of the square"),
        (ground(2, 5, 'f'), ".ground", "is a door"),
        (ground(15, 5, 'b'), ".ground", "without water"),
        (deco(20, 0), ".deco.0", "outside"),
        (deco(1, 2), ".deco.0", "1,2"),
        (deco(2, 5), ".deco.0", "2,5"),
        (deco(10, 5), ".deco.0", "10,5"),
        (deco(9, 5), ".deco.0", "9,5"),
        (json!({"deco": [prop(0, 0), prop(0, 0)]}), ".deco.1", "0,0"),
        (walled_in, "", "door of a cannot be reached"),
    ];
    let world = world();
    for (edit, path, reason) in cases {
        assert_refused(&world, layout(edit), &format!("towns.0{path}"), reason);
    }
    assert_refused(&world, json!({"towns": [{"settlement": "p3"}]}), "towns.0", "no settlement");
    let twice = json!({"towns": [{"settlement": "p1"}, {"settlement": "p1"}]});
    assert_refused(&world, twice, "towns.1", "twice");
}

#[test]
fn an_import_drops_an_unfit_layout_and_plays_the_town_as_written() {
    let mut file = file();
    file["snapshot"]["edits"] = layout(json!({"ground": paint(&[(1, 2, 't')])}));
    file["snapshot"]["edits"]["editsVersion"] = 1.into();
    let checked = vale::check(&file);
    assert_eq!(checked.problems[0].path, "snapshot.edits.towns.0.ground");
    let imported = checked.value.unwrap();
    assert_eq!(snapshot(&imported).edits.unwrap().towns, []);
    assert_eq!(town(&imported).ground, town(&world()).ground);
}

//! The vale with more to walk in: a third settlement, a town, a hand map and a second group.

use serde_json::{Value, json};

use super::vale;
use crate::World;

/// `3` is The Fleece, `h` Wat's home, `e` an empty home and `l` a free lot. The street has a gap
/// at 3,2, which a path goes round. The square's middle is 9,2.
const ALDBY: [&str; 6] = [
    "33.....hh...ee..",
    "33.....hh...ee..",
    "sss.ssssqqqsssss",
    "..p.p...........",
    "..ppp.......ll..",
    "............ll..",
];
const CAVES: [&str; 5] = ["#######", "#..#..#", "#..#~.#", "#.....#", "#######"];

fn building(id: &str, kind: &str, x: u32, people: &[&str]) -> Value {
    json!({"id": id, "kind": kind, "x": x, "y": 0, "w": 2, "h": 2, "door": {"x": x, "y": 2}, "people": people})
}

/// Thorpe (p5) lies 12 days past Norrend, or 20 from Aldby, and has Thorpe Ruins (p6) outside it.
pub fn file() -> Value {
    let mut inn = building("p3", "place", 0, &["p1-1"]);
    inn["placeId"] = "p3".into();
    let town = json!({
        "settlementId": "p1", "width": 16, "height": 6, "ground": ALDBY.concat().replace(['3', 'h', 'e', 'l'], "."),
        "square": {"x": 8, "y": 2, "w": 3, "h": 1},
        "buildings": [inn, building("h0", "home", 7, &["p1-1"]), building("h1", "home", 12, &[])],
        "homeOf": {"p1-1": "h0"}, "workOf": {"p1-1": "p3"}, "stalls": [],
        "lots": [{"x": 12, "y": 4, "w": 2, "h": 2, "door": {"x": 12, "y": 3}}]
    });
    let caves = json!({
        "id": "m1", "place": "p4", "words": {"floor": "wet chalk"}, "width": 7, "height": 5, "ground": CAVES.concat(),
        "entry": {"x": 1, "y": 1}, "props": [{"tile": "dn_prop0", "x": 3, "y": 3}],
        "spots": [{"id": "s1", "x": 4, "y": 1, "name": "Den", "people": ["p1-1"], "from": 23, "to": 4}]
    });
    vale::patched([
        ("/snapshot/compiled/places/-", vale::settlement("p5", "Thorpe", 0, 2)),
        ("/snapshot/compiled/places/-", vale::place("p6", "Thorpe Ruins", Some("p5"), 2, 0)),
        (
            "/snapshot/compiled/links/-",
            json!({"from": "p2", "to": "p5", "way": "track", "days": 12}),
        ),
        (
            "/snapshot/compiled/links/-",
            json!({"from": "p1", "to": "p5", "way": "track", "days": 20}),
        ),
        ("/snapshot/brief/groups/-", json!({"name": "Reeves", "kind": "guild", "seat": "Aldby"})),
        ("/snapshot/history/keepers/p2", "Reeves".into()),
        ("/snapshot/history/keepers/p5", "Carders".into()),
        ("/snapshot/towns/p1", town),
        ("/snapshot/edits", json!({"editsVersion": 3, "maps": [caves]})),
    ])
}

pub fn world() -> World {
    vale::load(&file())
}

pub fn changed(change: impl FnOnce(&mut Value)) -> World {
    let mut file = file();
    change(&mut file["snapshot"]);
    vale::load(&file)
}

//! The world that the tests play in, and ways to spoil it.

use loremesh_diagnostics::{Checked, Source};
use serde_json::{Value, json};

use crate::{CheckedWorld, World};

pub fn kit() -> Value {
    let named =
        |ids: &[&str]| ids.iter().map(|id| json!({"id": id, "label": id})).collect::<Value>();
    let kinds = "everyday lives fortunes rivalry leadership crime conflict catastrophe".split(' ');
    json!({
        "schemaVersion": 1, "id": "vale", "label": "The Vale", "summary": "Farms under ice.", "scale": "region",
        "layers": [
            {"id": "shire", "label": "shire"},
            {"id": "settlement", "label": "settlement", "settlements": true},
            {"id": "spot", "label": "spot"}
        ],
        "sizes": [{"id": "croft", "label": "Croft"}, {"id": "burgh", "label": "Market Town"}],
        "groupKinds": named(&["guild"]), "placeTags": named(&["wool"]), "travel": named(&["track"]),
        "terrain": [
            {"id": "meadow", "label": "Meadow", "kind": "open", "share": 60},
            {"id": "white", "label": "Tundra", "kind": "open", "share": 40}
        ],
        "cultures": [{"id": "dale", "label": "Dale", "naming": "Short names."}],
        "calendar": {"year": "year", "day": "day"},
        "change": {"kinds": kinds.map(|kind| (kind, json!({"label": kind, "on": true}))).collect::<Value>(), "pace": "still"}
    })
}

pub fn place(id: &str, name: &str, parent: Option<&str>, depth: usize, x: u32) -> Value {
    let layer = ["shire", "settlement", "spot"][depth];
    json!({"id": id, "name": name, "layer": layer, "depth": depth, "parentId": parent,
           "at": {"x": x, "y": 0}, "culture": "dale", "tags": [], "named": true})
}

pub fn settlement(id: &str, name: &str, rank: usize, x: u32) -> Value {
    let mut settlement = place(id, name, Some("p0"), 1, x);
    settlement["size"] = ["croft", "burgh"][rank].into();
    settlement["rank"] = rank.into();
    settlement["prosperity"] = "modest".into();
    settlement
}

pub fn person(id: &str, name: &str, place: &str) -> Value {
    json!({"id": id, "name": name, "named": true, "placeId": place, "culture": "dale", "role": "carder",
           "temperament": "dry", "value": "thrift", "speech": "quick", "age": "old", "build": "tall",
           "hair": "white", "mark": "a limp"})
}

pub fn event(years_ago: u32, text: &str, place: &str) -> Value {
    json!({"yearsAgo": years_ago, "kind": "everyday", "text": text, "places": [place], "groups": []})
}

/// Aldby, the start, holds The Fleece and has Wolf Caves outside it. Norrend stands on tundra.
pub fn file() -> Value {
    let brief = json!({
        "briefVersion": 1, "premise": "Wool comes down from the ice.",
        "places": [{"name": "Aldby", "layer": "settlement"}],
        "groups": [{"name": "Carders", "kind": "guild", "seat": "aldby", "note": "Fix the price of wool."}]
    });
    let mut norrend = settlement("p2", "Norrend", 0, 3);
    norrend["aliases"] = json!(["Old Norr"]);
    json!({
        "format": "marinara-world", "version": 2, "kit": kit(),
        "world": {"seed": 1, "generatorVersion": 1000, "brief": brief},
        "snapshot": {
            "snapshotVersion": 3, "generatorVersion": 1000, "kit": kit(), "seed": 1, "brief": brief,
            "compiled": {
                "generatorVersion": 1000, "seed": 1, "width": 4, "height": 2,
                "terrain": ["meadow", "white"], "ground": "00010001",
                "places": [
                    place("p0", "Woolshire", None, 0, 1), settlement("p1", "Aldby", 1, 0), norrend,
                    place("p3", "The Fleece", Some("p1"), 2, 0), place("p4", "Wolf Caves", Some("p1"), 2, 1)
                ],
                "links": [{"from": "p2", "to": "p1", "way": "track", "days": 1.5}],
                "startId": "p1"
            },
            "history": {
                "span": 50, "events": [event(7, "The weir broke.", "p1")], "keepers": {"p1": "Carders"},
                "leaders": {"Carders": {"name": "Una Teasel", "sinceYearsAgo": 2}},
                "relations": {"Carders|Drovers": -70}, "lost": []
            },
            "casts": {"p1": [person("p1-1", "Wat Comber", "p1")]},
            "towns": {}
        }
    })
}

/// The file with values set at JSON pointers. `-` appends to a list.
pub fn patched(patches: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
    let mut file = file();
    for (pointer, value) in patches {
        let (holder, key) = pointer.rsplit_once('/').unwrap();
        match file.pointer_mut(holder).unwrap() {
            Value::Array(list) if key == "-" => list.push(value),
            Value::Array(list) => list[key.parse::<usize>().unwrap()] = value,
            object => object[key] = value,
        }
    }
    file
}

pub fn check(file: &Value) -> Checked<CheckedWorld> {
    let source = Source::parse(file.to_string().as_bytes()).unwrap();
    source.check(|report| crate::check(report, &source))
}

pub fn load(file: &Value) -> World {
    let Checked { value, problems } = check(file);
    World::load(&value.unwrap_or_else(|| panic!("{problems:#?}")).content).unwrap()
}

pub fn world() -> World {
    load(&file())
}

//! A folder with a small file of each kind.

use serde_json::json;

use crate::support::{Workshop, counting_story, sample};

pub fn write() -> Workshop {
    let mut ruleset = sample("ruleset");
    let keepsakes = &mut ruleset["catalogs"][1];
    let entries = keepsakes.as_object_mut().unwrap().remove("entries");
    keepsakes["asset"] = json!("catalogs/keepsakes.json");
    let catalog = json!({ "schemaVersion": 1, "catalog": "keepsakes", "entries": entries });
    let world = sample("world");
    let kit = json!({
        "format": "marinara-world-kit", "version": 1, "exportedAt": world["exportedAt"], "kit": world["kit"],
    });
    let files = json!({
        "ruleset.json": ruleset,
        "catalogs/keepsakes.json": catalog,
        "locales/de.json": { "_meta": { "locale": "de" }, "ruleset": { "Health": "Stärke" } },
        "manifest.json": { "schemaVersion": 2, "description": "Zoë's rules" },
        "layer.json": {
            "format": "loremesh-layer", "version": 1, "ruleset": "lantern-road",
            "layer": { "id": "lean", "label": "Lean", "gm": { "guidance": "Little is for sale." } },
        },
        "sheet.json": { "v": 1, "build": { "abilities": { "brawn": 2 }, "fields": { "level": 3 } } },
        "live.json": { "pools": { "hp": { "value": 3 } } },
        "world.json": world,
        "kit.json": kit,
        "brief.json": { "briefVersion": 1, "premise": "Zoë keeps the last lamp." },
        "edits.json": { "editsVersion": 3, "places": [{ "id": "p9", "name": "Zoë's Cave" }] },
        "tiles.json": {
            "tilePackVersion": 1, "id": "reeds", "name": "Reeds", "family": "fantasy", "version": 1,
            "palette": ["#ff00ff"], "tiles": { "street": [vec!["0".repeat(16); 16]] },
        },
        "story.json": counting_story(),
        "people.json": { "peopleVersion": 1, "people": [{ "person": "p2-1", "voice": "Brisk." }] },
        "overlay.json": { "overlayVersion": 1, "ruleset": "lantern-road" },
        "mappack.json": {
            "mapPackVersion": 1, "id": "small", "version": 1, "name": "Small",
            "capabilityApi": { "major": 1, "minor": 372 }, "people": "people.json",
            "worlds": [{ "id": "road", "file": "world.json", "story": "story.json" }],
        },
        "playtest.json": {
            "playtest": 1, "ruleset": "ruleset.json", "layers": ["layer.json"], "story": "story.json",
            "party": [{ "name": "Zoë", "sheet": "sheet.json", "live": "live.json" }],
            "steps": [{
                "reply": "[story: flag=count add=2]",
                "expect": { "flags": { "count": 2 }, "sheets": { "Zoë": { "pools": { "hp": { "value": 3 } } } } },
            }],
        },
    });
    let folder = Workshop::new();
    for (name, content) in files.as_object().unwrap() {
        folder.write(name, format!("{content:#}"));
    }
    let packed = folder.run("rules pack . --out package.json");
    assert_eq!(packed.exit, 0, "{packed:?}");
    folder
}

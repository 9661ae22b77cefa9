//! A map pack that has one of everything.

use loremesh_catalog::{Against, Authored, inspect};
use serde_json::{Value, json};

use super::{Workshop, counting_story, sample};

/// The id of its world in the library.
pub const PACK_WORLD: &str = "packs/moths/road";
pub const PORTRAIT: &str = "GIF89a, of a face";
pub const SECRET_LORE: &str = "The lamps were put out on purpose.";

/// Writes the folder `moths`, and returns its manifest and the id of the person with a portrait.
pub fn write_moths(workshop: &Workshop) -> (Value, String) {
    let world = inspect(sample("world").to_string().as_bytes(), Against::default()).checked.value;
    let Some(Authored::World { world, .. }) = world else { panic!("the sample is no world") };
    let person = world.gazetteer.people.into_iter().find(|person| person.named).unwrap().id;
    let people = json!({
        "peopleVersion": 1,
        "people": [{ "person": person, "portrait": "art/the culprit.gif" }],
        "lore": [{ "keys": ["lamps"], "content": SECRET_LORE }],
    });
    let manifest = json!({
        "mapPackVersion": 1, "id": "moths", "version": 1, "name": "Moths",
        "capabilityApi": { "major": 1, "minor": 346 },
        "ruleset": "ruleset.json", "people": "people.json", "overlay": "overlay.json",
        "worlds": [{ "id": "road", "file": "world.json", "story": "story.json" }],
        "music": [{ "id": "dusk", "file": "dusk.ogg" }],
    });
    // Without its fights, which every check has a note on.
    let mut ruleset = sample("ruleset");
    ruleset.as_object_mut().unwrap().remove("combat");
    ruleset["catalogs"].as_array_mut().unwrap().retain(|catalog| catalog["holds"] != "creatures");
    workshop
        .write("moths/mappack.json", &manifest)
        .write("moths/ruleset.json", ruleset)
        .write("moths/world.json", sample("world"))
        .write("moths/story.json", counting_story())
        .write("moths/people.json", people)
        .write("moths/overlay.json", json!({ "overlayVersion": 1, "ruleset": "lantern-road" }))
        .write("moths/art/the culprit.gif", PORTRAIT)
        // Longer than one piece of a stream.
        .write("moths/dusk.ogg", format!("OggS{}", "la".repeat(700_000)));
    (manifest, person)
}

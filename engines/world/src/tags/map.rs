//! `[map: kind="cave" name="…"]`, `[map: reveal name="…"]` and `[map: leave]`.

use loremesh_proto::turn::v1::{Command, Record};
use loremesh_tags::Tag;
use loremesh_text::cut;

use super::{Refusal, choice, place_in, refusal, value, word_id};
use crate::World;
use crate::scene::Scene;
use crate::site_map::Look;
use crate::world::name_key;

const LONGEST_NAME: usize = 80;
const HOW: &str = r#"Write [map: kind="cave" name="…"], [map: reveal name="…"] or [map: leave]."#;

/// `opened` is set if the tag leaves a map open.
pub fn answer(
    scene: &mut Scene,
    world: &World,
    command: &Command,
    opened: &mut bool,
) -> Result<Record, Refusal> {
    let asks = |action: &str| {
        command.has_word(action) || command.get("action").is_some_and(|it| word_id(it) == action)
    };
    if asks("leave") {
        scene.map = None;
        return Ok(Tag::new("map").with("action", "leave").accepted());
    }
    let unreadable = || refusal(command, "unreadable", HOW);
    if asks("reveal") {
        let place = place_in(scene, command, "name")?.ok_or_else(unreadable)?;
        if !place.is_added() {
            scene.unlock(place.base);
        }
        return Ok(Tag::new("map").with("action", "reveal").with("name", place.name).accepted());
    }

    let written = value(command, "name").ok_or_else(unreadable)?;
    let place = world.place_named(&written);
    let name = place.map_or(cut(&written, LONGEST_NAME).trim(), |at| &at.place.name);
    let set = command.text("set").map(|set| choice::<Look>("set", set));
    let look = match (&set, command.get("kind").map(word_id).as_deref()) {
        (Some(Ok(look)), _) => *look,
        (_, Some("cave")) => Look::CaveRock,
        (_, Some("dungeon")) => Look::DungeonCrypt,
        (_, Some("station")) => Look::StationCorridor,
        _ => Look::usual(world.is_science_fiction()),
    };
    if scene.map.as_ref().is_none_or(|open| name_key(&open.name) != name_key(name)) {
        let size = command.text("size").and_then(|size| word_id(size).parse().ok());
        scene.open_map(name, place, look, size.unwrap_or_default());
    }
    place.into_iter().for_each(|place| scene.unlock(place));
    *opened = true;

    let open = scene.map.as_ref().ok_or_else(unreadable)?;
    let record = Tag::new("map").with("name", &open.name).with("set", &open.look).accepted();
    Ok(match set {
        Some(Err(advice)) => record.noting(format!("The map opened as {}. {advice}", open.look)),
        _ => record,
    })
}

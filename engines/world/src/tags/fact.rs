//! `[world: fact="place" …]` and `[world: fact="group" …]`: something new that the world keeps.

use loremesh_proto::turn::v1::{Command, Record};
use loremesh_proto::world::v1::{AddedGroup, AddedPlace};
use loremesh_tags::Tag;
use loremesh_text::fold;

use super::{Refusal, no_such, place_in, refusal, value, word_id};
use crate::World;
use crate::scene::Scene;

const MOST_PLACES: usize = 200;
const MOST_GROUPS: usize = 50;
const HOW: &str =
    r#"Write [world: fact="place" name="…" in="…"] or [world: fact="group" name="…" kind="…"]."#;

pub fn answer(scene: &mut Scene, world: &World, command: &Command) -> Result<Record, Refusal> {
    let unreadable = || refusal(command, "unreadable", HOW);
    let name = value(command, "name").ok_or_else(unreadable)?;
    match command.get("fact").map(word_id).as_deref() {
        Some("place") if command.text("in").is_some() => place(scene, command, name),
        Some("group") if command.text("kind").is_some() => group(scene, world, command, name),
        _ => Err(unreadable()),
    }
}

fn place(scene: &mut Scene, command: &Command, name: String) -> Result<Record, Refusal> {
    if let Some(known) = scene.known_as(&name) {
        return Err(refusal(command, "exists", format!("{} is in the world already.", known.name)));
    }
    let parent =
        place_in(scene, command, "in")?.ok_or_else(|| refusal(command, "unreadable", HOW))?;
    let count = scene.changes.places.len();
    if count >= MOST_PLACES {
        return Err(refusal(
            command,
            "limit",
            format!("A game adds {MOST_PLACES} places at most."),
        ));
    }
    let id = (count + 1..).map(|nth| format!("x{nth}")).find(|id| scene.known(id).is_none());
    let record =
        Tag::new("world").with("fact", "place").with("name", &name).with("in", &parent.name);
    scene.changes.places.push(AddedPlace {
        id: id.unwrap_or_default(),
        name,
        parent_id: parent.id,
    });
    Ok(record.accepted())
}

fn group(
    scene: &mut Scene,
    world: &World,
    command: &Command,
    name: String,
) -> Result<Record, Refusal> {
    if let Some(known) = scene.group_ever_named(&name) {
        return Err(refusal(command, "exists", format!("The world has had {known} already.")));
    }
    let (written, kinds) = (value(command, "kind").unwrap_or_default(), &world.kit().group_kinds);
    let kind =
        kinds.iter().find(|it| it.id == word_id(&written) || fold(&it.label) == fold(&written));
    let kind = kind.ok_or_else(|| {
        let ids: Vec<_> = kinds.iter().map(|kind| kind.id.as_str()).collect();
        refusal(command, "unknown-kind", no_such("kind of group", &written, &ids))
    })?;
    let seat = place_in(scene, command, "seat")?;
    if scene.changes.groups.len() >= MOST_GROUPS {
        return Err(refusal(
            command,
            "limit",
            format!("A game adds {MOST_GROUPS} groups at most."),
        ));
    }
    let record = Tag::new("world").with("fact", "group").with("name", &name).with("kind", &kind.id);
    let record = record.maybe("seat", seat.as_ref().map(|seat| &seat.name));
    let seat_id = seat.map(|seat| seat.id).unwrap_or_default();
    scene.changes.groups.push(AddedGroup { name, kind: kind.id.clone(), seat_id });
    Ok(record.accepted())
}

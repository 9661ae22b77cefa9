//! `[world: deed="help" group="…"]`: something that the party did, which the world remembers.

use loremesh_proto::turn::v1::{Command, DeedDone, Record, Signal, signal};
use loremesh_tags::{DeedKind, Tag};

use super::{Refusal, choice, group_in, place_in, refusal, require_kind, value};
use crate::World;
use crate::living::Doing;
use crate::scene::Scene;

pub fn answer(
    scene: &mut Scene,
    world: &World,
    command: &Command,
    signals: &mut Vec<Signal>,
) -> Result<Record, Refusal> {
    let deed: DeedKind = choice("deed", command.get("deed").unwrap_or_default())
        .map_err(|advice| refusal(command, "unreadable", advice))?;
    require_kind(world, command, deed.change_kind())?;
    let needs = |key| deed.needs().contains(&key);
    let lacking =
        |key: &str, code| refusal(command, code, format!("The deed {deed} needs {key}=\"…\"."));

    // What a deed does not need is kept if the world knows it, and is otherwise no fault.
    let group_for = |key| match group_in(scene, command, key) {
        found if needs(key) => found?.ok_or_else(|| lacking(key, "unknown-group")).map(Some),
        found => Ok(found.ok().flatten()),
    };
    let (group, with) = (group_for("group")?, group_for("with")?.filter(|_| needs("with")));
    if with.is_some() && with == group {
        return Err(refusal(command, "unknown-group", "Name two different groups."));
    }
    let place = match place_in(scene, command, "place") {
        found if needs("place") => Some(found?.ok_or_else(|| lacking("place", "unknown-place"))?),
        found => found.ok().flatten(),
    };
    let (who, note) = (value(command, "who"), value(command, "note"));
    if needs("who") && who.is_none() {
        return Err(lacking("who", "unreadable"));
    }

    let record = Tag::new("world")
        .with("deed", deed)
        .maybe("group", group.as_ref())
        .maybe("with", with.as_ref())
        .maybe("place", place.as_ref().map(|place| &place.name))
        .maybe("who", who.as_ref())
        .maybe("note", note.as_ref());
    let place_id = place.as_ref().map(|place| place.id.clone()).unwrap_or_default();
    let done = DeedDone { deed: deed.to_string(), place_id };
    signals.push(Signal::new(command.origin(), signal::Kind::DeedDone(done)));
    let [group, with, who, note] = [group, with, who, note].map(Option::unwrap_or_default);
    scene.do_deed(&Doing { deed, group, with, who, note, place });
    Ok(record.accepted())
}

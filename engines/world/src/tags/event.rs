//! `[world: event="…" kind="crime" place="…" group="…"]`: news, which may cost a place its fortune.

use loremesh_proto::turn::v1::{Command, Record};
use loremesh_tags::Tag;
use loremesh_text::fold;

use super::{Refusal, choice, group_in, place_in, refusal, require_kind, value};
use crate::World;
use crate::file::kit::ChangeKind;
use crate::scene::Scene;

pub fn answer(scene: &mut Scene, world: &World, command: &Command) -> Result<Record, Refusal> {
    let text = value(command, "event").ok_or_else(|| {
        refusal(command, "unreadable", r#"Say what happened: [world: event="…" kind="…"]."#)
    })?;
    let written = value(command, "kind").unwrap_or_default();
    let mut labelled =
        world.kit().change.kinds.iter().filter(|(_, it)| fold(&it.label) == fold(&written));
    let kind: ChangeKind = choice("kind of event", &written)
        .or_else(|advice| labelled.find_map(|(id, _)| id.parse().ok()).ok_or(advice))
        .map_err(|advice| refusal(command, "unknown-kind", advice))?;
    require_kind(world, command, kind)?;
    let place = place_in(scene, command, "place")?;
    let group = group_in(scene, command, "group")?;

    let loss = match kind {
        ChangeKind::Crime => 8,
        ChangeKind::Conflict => 25,
        ChangeKind::Catastrophe => 40,
        _ => 0,
    };
    let at = place.as_ref().map(|place| place.base);
    if let Some(at) = at.filter(|_| loss > 0) {
        scene.shift_fortune(at, -loss);
    }
    let record = Tag::new("world").with("event", &text).with("kind", <&str>::from(kind));
    scene.report(text, at, scene.clock);
    Ok(record.maybe("place", place.map(|place| place.name)).maybe("group", group).accepted())
}

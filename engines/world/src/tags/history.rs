//! `[history: place="…"]` or `[history: group="…"]`: the past, which the GM is told next turn.

use loremesh_proto::turn::v1::{Command, Record};
use loremesh_tags::Tag;

use super::{Refusal, refusal, value};
use crate::scene::Scene;
use crate::{World, prompt};

const EVENTS: usize = 6;

pub fn answer(scene: &Scene, world: &World, command: &Command) -> Result<Record, Refusal> {
    let place = value(command, "place").and_then(|name| scene.known_as(&name));
    let group = value(command, "group").and_then(|name| scene.group_ever_named(&name));
    let (key, name, events) = match (&place, group) {
        (Some(place), _) => {
            let past = place.base.past().filter(|_| !place.is_added());
            ("place", place.name.as_str(), past.take(EVENTS).collect())
        }
        (None, Some(group)) => {
            let events = world.snapshot.history.events.iter();
            let mut events: Vec<_> =
                events.filter(|it| it.groups.iter().any(|it| it == group)).collect();
            events.sort_by(|a, b| a.years_ago.total_cmp(&b.years_ago));
            events.truncate(EVENTS);
            ("group", group, events)
        }
        (None, None) => {
            let note = r#"Name one of the world's places or groups: [history: place="…"]."#;
            return Err(refusal(command, "unknown", note));
        }
    };
    Ok(Tag::new("history").with(key, name).accepted().noting(prompt::history(
        name,
        &events,
        world.kit(),
    )))
}

//! The parts of the format that Loremesh reads and checks, but does not play.

use loremesh_diagnostics::At;

use crate::format::{Document, Trigger, Verb};

pub(super) fn refuse(at: &At<'_>, story: &Document) {
    let refuse = |at: At<'_>, what: &str| {
        at.error("unsupported", format!("Loremesh does not play {what}"));
    };
    for (key, used, what) in [
        ("intro", story.intro.is_some(), "an intro"),
        ("fights", !story.fights.is_empty(), "a story's fights"),
        ("seasons", !story.seasons.is_empty(), "held seasons"),
        ("exposures", !story.exposures.is_empty(), "exposures"),
        ("heldGround", !story.held_ground.is_empty(), "Held Ground"),
    ] {
        if used {
            refuse(at.key(key), what);
        }
    }
    for (at, event) in at.each("events", &story.events) {
        if let Some(on) = unplayed_trigger(&event.when) {
            refuse(at.key("when").key("on"), &format!("the trigger {on:?}"));
        }
        for (at, action) in at.each("do", &event.actions) {
            if is_unplayed(&action.verb) {
                let key = action.verb.key();
                refuse(at.key(key), &format!("the action {key:?}"));
            }
        }
    }
}

fn unplayed_trigger(trigger: &Trigger) -> Option<&'static str> {
    match trigger {
        Trigger::Fight { .. } => Some("fight"),
        Trigger::Broke { .. } => Some("broke"),
        _ => None,
    }
}

fn is_unplayed(verb: &Verb) -> bool {
    matches!(verb, Verb::Fight(_) | Verb::Recruit(_) | Verb::Dismiss(_) | Verb::Season(_))
}

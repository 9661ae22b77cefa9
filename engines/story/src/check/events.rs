//! Events and their triggers.

use loremesh_diagnostics::At;

use super::names::Names;
use super::strings::Strings;
use super::{actions, flags, loops};
use crate::format::{Event, Trigger};

pub(super) fn check(at: &At<'_>, event: &Event, names: &Names<'_>) {
    check_trigger(&at.key("when"), event, names);
    if matches!(event.when, Trigger::Gm) && !event.gm {
        at.error("missing-key", "only the GM can fire this event, so it needs \"gm\": true");
    }
    flags::check_conditions(at, &event.conditions, names);
    at.text_if_any("note", &event.note, 200);
    at.key("priority").within(event.priority.unwrap_or(0), -100..=100);
    for (at, action) in at.entries("do", &event.actions, 1..=32) {
        actions::check(&at, action, names);
    }
    loops::check(at, event, names);
}

fn check_trigger(at: &At<'_>, event: &Event, names: &Names<'_>) {
    match &event.when {
        Trigger::Start | Trigger::Flags | Trigger::Gm => {}
        Trigger::Turn(turn) => at.key("turn").within(*turn, 1..=1_000_000),
        Trigger::Day(day) => at.key("day").within(*day, 0..=1_000_000),
        Trigger::Arrive { place } | Trigger::Leave { place } => {
            names.place(&at.key("place"), place);
        }
        Trigger::Meet { person } => names.person(&at.key("person"), person),
        Trigger::Deed { place, .. } => names.place_if_any(at, "place", place),
        Trigger::Fight { fight, .. } => {
            if let Some(id) = fight {
                names.fights.find(&at.key("fight"), id);
            }
        }
        Trigger::Broke { prop } => {
            at.key("prop").text(prop.trim(), 40);
            names.prop(&at.key("prop"), prop);
        }
        Trigger::Rest(rest) => at.text_if_any("rest", rest, 40),
        Trigger::Travel { from, to } => {
            names.place_if_any(at, "from", from);
            names.place_if_any(at, "to", to);
        }
        Trigger::Idle { turns } => at.key("turns").within(*turns, 1..=50),
        Trigger::Step { place, x, y } => {
            names.place(&at.key("place"), place);
            at.key("x").within(*x, 0..=255);
            at.key("y").within(*y, 0..=255);
            names.cell(at, &event.id, place, (*x, *y));
        }
    }
}

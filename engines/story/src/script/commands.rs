//! The commands that a story writes for the rules. Each lacks only its origin.

use loremesh_proto::turn::v1::{Command, Gift, Origin, TrackMove};

use super::Person;
use crate::format::{self, SheetChange, Switch};

/// No track is longer, so no move needs to be.
const LONGEST_MOVE: i64 = 1000;

pub(super) fn give(event: &str, gift: format::Gift) -> Command {
    let add = Command::new("inventory", Origin::Unspecified).with("action", "add");
    let mut command = add.with("count", gift.count);
    for (key, value) in [("who", gift.who), ("summary", gift.summary)] {
        command.attributes.extend(value.map(|value| (key.to_owned(), value)));
    }
    let alternatives = gift.item.alternatives().iter().map(|item| item.trim().to_owned()).collect();
    Command { gift: Some(Gift { event: event.to_owned(), alternatives }), ..command }
}

pub(super) fn sheet(change: SheetChange) -> Command {
    match change {
        SheetChange::Condition { condition: name, state } => condition(name.trim(), state),
        SheetChange::Track(change) => track(&change.into(), 1),
    }
}

/// Turns a condition on or off for the whole party.
pub(crate) fn condition(name: &str, state: Switch) -> Command {
    let state = if state == Switch::On { "on" } else { "off" };
    on_every_sheet("condition").with("condition", name).with("state", state)
}

/// Makes a move several `times` over for the whole party.
pub(crate) fn track(change: &TrackMove, times: u32) -> Command {
    let by = (i64::from(change.by) * i64::from(times)).clamp(-LONGEST_MOVE, LONGEST_MOVE);
    let command = on_every_sheet("track").with("track", &change.track).with("by", by);
    match change.up_to {
        Some(stop) => command.with("upto", stop),
        None => command,
    }
}

pub(crate) fn party_change(person: &Person, joins: bool) -> Command {
    Command::new("party_change", Origin::Unspecified)
        .with("character", &person.name)
        .with("change", if joins { "add" } else { "remove" })
        .with("person", &person.id)
}

fn on_every_sheet(op: &str) -> Command {
    Command::new("sheet", Origin::Unspecified).with("who", "party").with("op", op)
}

impl From<format::TrackMove> for TrackMove {
    fn from(format::TrackMove { track, by, up_to }: format::TrackMove) -> Self {
        Self { track: track.trim().to_owned(), by, up_to }
    }
}

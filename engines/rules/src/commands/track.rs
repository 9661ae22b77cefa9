//! `track`: sets or moves a plain track.

use loremesh_diagnostics::did_you_mean;
use loremesh_proto::turn::v1::Command;

use super::attributes::{Attributes, attribute, bad_amount, integer, malformed, text};
use super::dying;
use super::edit::{Done, Edit};
use super::op::Action;
use crate::refusal::Refusal;
use crate::sheet::{LARGEST, Reading, TrackSlot};

pub(super) struct MoveTrack<'c> {
    pub track: &'c str,
    movement: Movement,
}

#[derive(Clone, Copy)]
enum Movement {
    To(i32),
    /// A move halts at `upto`.
    By {
        by: i32,
        upto: Option<i32>,
    },
}

impl<'c> MoveTrack<'c> {
    pub fn read(command: &'c Command) -> Result<Self, Refusal> {
        let movement =
            match (integer(command, "to")?, integer(command, "by")?, integer(command, "upto")?) {
                (Some(to), None, None) => Movement::To(to),
                (None, Some(by), upto) => Movement::By { by, upto },
                _ => return Err(malformed("Give to=, or else by= with an optional upto=.")),
            };
        Ok(Self { track: text(command, "track")?, movement })
    }
}

impl Action for MoveTrack<'_> {
    fn name(&self) -> &'static str {
        "track"
    }

    fn attributes(&self) -> Attributes {
        let track = attribute("track", Some(self.track));
        match self.movement {
            Movement::To(to) => vec![track, attribute("to", Some(to))],
            Movement::By { by, upto } => {
                vec![track, attribute("by", Some(by)), attribute("upto", upto)]
            }
        }
    }

    fn apply(&self, edit: &mut Edit) -> Result<Done, Refusal> {
        let slot = find(edit.reading, self.track)?;
        if slot.wounds.is_some() {
            let note = format!(
                "{} is a wound track: use op=\"damage\" with track=, kind= and amount=.",
                slot.track.label
            );
            return Err(Refusal::new("wrong-track", note));
        }
        let value = slot.value(&edit.live);
        let to = match self.movement {
            Movement::To(number) | Movement::By { by: number, .. } if number.abs() > LARGEST => {
                return Err(bad_amount(format!("A track's numbers are within {LARGEST} of 0.")));
            }
            Movement::To(to) => to,
            Movement::By { by, upto: None } => value.saturating_add(by),
            Movement::By { by, upto: Some(upto) } if by > 0 => {
                value.saturating_add(by).min(upto.max(value))
            }
            Movement::By { by, upto: Some(upto) } => value.saturating_add(by).max(upto.min(value)),
        };
        dying::guard_track(edit, &slot, to.min(slot.max))?;
        slot.set(&mut edit.live, to);
        let now = slot.show(&edit.live);
        Ok(Done::new(
            &slot.track.label,
            if dying::stabilise(edit, &slot) { now + "; stable" } else { now },
        ))
    }
}

pub(super) fn find<'a>(reading: &Reading<'a>, name: &str) -> Result<TrackSlot<'a>, Refusal> {
    reading.track_named(name).ok_or_else(|| {
        let hint = did_you_mean(name, reading.tracks().map(|slot| &slot.track.id));
        Refusal::unknown("unknown-track", "track on this sheet called", name, &hint)
    })
}

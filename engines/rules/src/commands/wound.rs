//! `damage` on a wound track: marks it, or with a negative amount heals it.

use loremesh_proto::turn::v1::Command;

use super::attributes::{Attributes, attribute, bad_amount, integer, needed};
use super::edit::{Done, Edit};
use super::op::Action;
use super::pool::LARGEST_AMOUNT;
use super::track;
use crate::refusal::Refusal;
use crate::sheet::MOST_BOXES;

pub(super) struct Wound<'c> {
    track: &'c str,
    kind: Option<&'c str>,
    pub amount: i32,
    /// From 1.
    first_box: Option<i32>,
}

impl<'c> Wound<'c> {
    /// `sign` is -1 for a tag that gives its healing as a positive amount.
    pub fn read(command: &'c Command, track: &'c str, sign: i32) -> Result<Self, Refusal> {
        let written = needed(integer(command, "amount")?, "amount")?;
        let amount = if sign < 0 { -written.max(0) } else { written };
        Ok(Self { track, kind: command.text("kind"), amount, first_box: integer(command, "box")? })
    }
}

impl Action for Wound<'_> {
    fn name(&self) -> &'static str {
        "damage"
    }

    fn attributes(&self) -> Attributes {
        let (track, amount) =
            (attribute("track", Some(self.track)), attribute("amount", Some(self.amount)));
        vec![track, attribute("kind", self.kind), amount, attribute("box", self.first_box)]
    }

    fn apply(&self, edit: &mut Edit) -> Result<Done, Refusal> {
        let slot = track::find(edit.reading, self.track)?;
        let label = &slot.track.label;
        let wounds = slot.wounds.as_ref();
        let wounds = wounds.ok_or_else(|| {
            Refusal::new("wrong-track", format!("{label} takes no wounds: use op=\"track\"."))
        })?;
        if !(1..=LARGEST_AMOUNT).contains(&self.amount.abs()) {
            return Err(bad_amount(
                "amount= must be the number of marks, or below 0 the number healed.",
            ));
        }
        let first = usize::try_from(self.first_box.unwrap_or(1) - 1)
            .ok()
            .filter(|first| *first < MOST_BOXES);
        let first =
            first.ok_or_else(|| bad_amount(format!("box= must be from 1 to {MOST_BOXES}.")))?;
        let kind = self.kind.and_then(|name| wounds.kinds.find(name));
        if self.amount < 0 {
            wounds.heal(&mut edit.live, kind.map(|kind| kind.id.as_str()), -self.amount);
            return Ok(Done::new(label, slot.show(&edit.live)));
        }
        let kind = kind.ok_or_else(|| {
            let code = if self.kind.is_some() { "unknown-kind" } else { "malformed" };
            Refusal::new(
                code,
                format!(
                    "Give kind= as one of: {}.",
                    wounds.kinds.ids().collect::<Vec<_>>().join(", ")
                ),
            )
        })?;
        match wounds.mark(&mut edit.live, kind, self.amount, first) {
            None => Err(Refusal::new(
                "no-box",
                format!("{label} has too few free boxes, so nothing was marked."),
            )),
            Some(0) => Ok(Done::new(label, slot.show(&edit.live))),
            Some(over) => Ok(Done::new(label, format!("{} +{over} over", slot.show(&edit.live)))),
        }
    }
}

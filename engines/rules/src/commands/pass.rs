//! `pass`: days go by for the row pools that recharge with time.

use loremesh_proto::turn::v1::Command;

use super::attributes::{Attributes, attribute, bad_amount, integer, needed};
use super::edit::{Done, Edit};
use super::op::Action;
use crate::refusal::Refusal;

const MOST_DAYS: i32 = 3650;

pub(super) struct PassDays<'c> {
    days: i32,
    resting: Option<&'c str>,
}

impl<'c> PassDays<'c> {
    pub fn read(command: &'c Command) -> Result<Self, Refusal> {
        Ok(Self {
            days: needed(integer(command, "days")?, "days")?,
            resting: command.text("resting"),
        })
    }
}

impl Action for PassDays<'_> {
    fn name(&self) -> &'static str {
        "pass"
    }

    fn attributes(&self) -> Attributes {
        vec![attribute("days", Some(self.days)), attribute("resting", self.resting)]
    }

    fn apply(&self, edit: &mut Edit) -> Result<Done, Refusal> {
        if !(1..=MOST_DAYS).contains(&self.days) {
            return Err(bad_amount(format!("days= must be from 1 to {MOST_DAYS}.")));
        }
        for slot in edit.reading.pools() {
            let wait = slot
                .row
                .and_then(|(list, _)| list.pools.as_ref()?.recharge_days.get(slot.recharge()?));
            let Some(wait) = wait.filter(|_| slot.value(&edit.live) < slot.max) else { continue };
            let waited =
                edit.live.waited.remove(&*slot.key).unwrap_or_default().saturating_add(self.days);
            if i64::from(waited) >= i64::from(*wait) {
                slot.set(&mut edit.live, slot.max);
            } else {
                edit.live.waited.insert(slot.key.into_owned(), waited);
            }
        }
        Ok(Done::new(
            "Days",
            if self.days == 1 {
                "1 day passes".to_owned()
            } else {
                format!("{} days pass", self.days)
            },
        ))
    }
}

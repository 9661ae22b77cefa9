//! `spend`, `restore`, `damage` and `temp`.

use loremesh_proto::turn::v1::Command;

use super::attributes::{Attributes, attribute, bad_amount, integer, needed, text};
use super::edit::{Done, Edit};
use super::op::{Action, Op};
use super::{dying, pool_names};
use crate::Rulebook;
use crate::format::{Change, Rest, RestAction};
use crate::refusal::Refusal;
use crate::sheet::{Points, PoolSlot};

pub(super) const LARGEST_AMOUNT: i32 = 100_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verb {
    Spend,
    Restore,
    Damage,
    Temp,
}

pub(super) struct PoolChange<'c> {
    pub verb: Verb,
    pub pool: &'c str,
    amount: i32,
    /// The `now=` of a tag that has no `result=`: what the GM believes that the pool holds.
    believed: Option<&'c str>,
}

impl<'c> PoolChange<'c> {
    pub fn read(book: &'c Rulebook, command: &'c Command, verb: Verb) -> Result<Self, Refusal> {
        let health = book.rules.health_pool().filter(|_| verb != Verb::Spend);
        let pool = needed(command.text("pool").or(health), "pool")?;
        let believed = command.text("now").filter(|_| command.get("result").is_none());
        Ok(Self { verb, pool, amount: needed(integer(command, "amount")?, "amount")?, believed })
    }

    /// A `use` that names only a pool.
    pub fn read_use(command: &'c Command) -> Result<Self, Refusal> {
        let pool = text(command, "pool").or_else(|_| text(command, "name"))?;
        Ok(Self {
            verb: Verb::Spend,
            pool,
            amount: integer(command, "amount")?.unwrap_or(1),
            believed: None,
        })
    }

    fn restore(&self, edit: &mut Edit, slot: &PoolSlot) -> Result<(), Refusal> {
        let is_health = edit.is_health(slot);
        if is_health {
            dying::refuse_the_dead(edit)?;
            edit.reading.allows_healing()?;
        } else if edit.reading.is_character() {
            refuse_if_rest_only(edit, slot)?;
        }
        // A GM who has had a rest's dice rolled often writes the same healing again.
        let uses_an_entry = edit.occasion.peers.iter().any(|op| matches!(op, Op::Use(_)));
        match edit.healed.iter().position(|key| *key == slot.key).filter(|_| !uses_an_entry) {
            Some(place) => _ = edit.healed.swap_remove(place),
            None => slot.add(&mut edit.live, self.amount),
        }
        Ok(())
    }

    fn damage(&self, edit: &mut Edit, slot: &PoolSlot) {
        let was_empty = slot.value(&edit.live) == 0;
        slot.damage(&mut edit.live, self.amount);
        if was_empty && edit.is_health(slot) && !edit.occasion.is_felled {
            dying::hurt_while_down(edit);
        }
    }
}

impl Action for PoolChange<'_> {
    fn name(&self) -> &'static str {
        match self.verb {
            Verb::Spend => "spend",
            Verb::Restore => "restore",
            Verb::Damage => "damage",
            Verb::Temp => "temp",
        }
    }

    fn attributes(&self) -> Attributes {
        vec![attribute("pool", Some(self.pool)), attribute("amount", Some(self.amount))]
    }

    fn apply(&self, edit: &mut Edit) -> Result<Done, Refusal> {
        let slot = pool_names::find(edit.reading, self.pool)?;
        let least = i32::from(self.verb != Verb::Temp);
        if !(least..=LARGEST_AMOUNT).contains(&self.amount) {
            return Err(bad_amount(format!("amount= must be from {least} to {LARGEST_AMOUNT}.")));
        }
        let before = slot.show(&edit.live);
        let is_paid = self.believed.is_some_and(|now| {
            now == before || now == format!("{}/{}", slot.value(&edit.live), slot.max)
        });
        match self.verb {
            Verb::Spend | Verb::Damage if is_paid => {
                return Ok(Done::new(slot.label, format!("{before} (already paid)")));
            }
            Verb::Spend => spend(edit, &slot, self.amount)?,
            Verb::Restore => self.restore(edit, &slot)?,
            Verb::Damage => self.damage(edit, &slot),
            Verb::Temp => {
                if edit.is_health(&slot) {
                    dying::refuse_the_dead(edit)?;
                }
                if !slot.allows_temp() {
                    return Err(Refusal::new(
                        "no-temp",
                        format!("{} takes no temporary points.", slot.label),
                    ));
                }
                let points = Points { temp: self.amount, ..slot.points(&edit.live) };
                slot.store(&mut edit.live, points);
            }
        }
        Ok(Done::new(slot.label, slot.show(&edit.live)))
    }
}

pub(super) fn spend(edit: &mut Edit, slot: &PoolSlot, amount: i32) -> Result<(), Refusal> {
    if slot.spend(&mut edit.live, amount) {
        return Ok(());
    }
    let note = format!(
        "{} is {}, too little to pay {amount}, so it did not happen.",
        slot.label,
        slot.show(&edit.live)
    );
    Err(Refusal::new("insufficient", note))
}

/// A pool that rests fill, and that none raises by a plain number, comes back in no other way.
fn refuse_if_rest_only(edit: &Edit, slot: &PoolSlot) -> Result<(), Refusal> {
    let changes = |rest: &Rest| -> Vec<Change> {
        let own = rest.restore.iter().filter_map(|step| match &step.action {
            RestAction::Pools(choice, change) if slot.is_among(choice) => Some(*change),
            _ => None,
        });
        own.filter(|change| !matches!(change, Change::ToMin | Change::To(..=0))).collect()
    };
    let book = edit.reading.book;
    let restoring: Vec<_> =
        book.rules.rests.iter().filter(|rest| !changes(rest).is_empty()).collect();
    let trickles = restoring
        .iter()
        .flat_map(|rest| changes(rest))
        .any(|change| matches!(change, Change::By(_)));
    let mut taken = edit.occasion.peers.iter().filter_map(|op| op.rest(book));
    match restoring.first() {
        Some(rest)
            if !trickles && !taken.any(|rest| restoring.iter().any(|own| own.id == rest.id)) =>
        {
            Err(Refusal::new(
                "rest-only",
                format!(
                    "{} comes back only with a rest: op=\"rest\" rest=\"{}\".",
                    slot.label, rest.id
                ),
            ))
        }
        _ => Ok(()),
    }
}

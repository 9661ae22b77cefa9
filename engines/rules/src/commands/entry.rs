//! `use`: pays for a catalog entry that the sheet holds.

use loremesh_proto::turn::v1::Command;

use super::attributes::{Attributes, attribute};
use super::edit::{Done, Edit};
use super::op::Action;
use super::{pool, pool_names};
use crate::format::Scalar;
use crate::refusal::Refusal;
use crate::sheet::{HeldEntry, Reading};

#[derive(Default)]
pub(super) struct UseEntry<'c> {
    pub name: &'c str,
    pool: Option<&'c str>,
    pub recover: Option<&'c str>,
    used_as: Option<&'c str>,
    ritual: bool,
}

impl<'c> UseEntry<'c> {
    pub fn read(command: &'c Command, name: &'c str) -> Self {
        let is_yes =
            |word: &str| word.eq_ignore_ascii_case("yes") || word.eq_ignore_ascii_case("true");
        Self {
            name,
            pool: command.text("pool"),
            recover: command.text("recover"),
            used_as: command.text("as"),
            ritual: command.text("ritual").is_some_and(is_yes),
        }
    }

    pub fn at_rest(name: &'c str, recover: Option<&'c str>) -> Self {
        Self { name, recover, ..Self::default() }
    }

    /// Something that the sheet does not list may still name the pool that pays for it.
    fn spend_one(&self, edit: &mut Edit, unknown: Refusal) -> Result<Done, Refusal> {
        let named = self
            .pool
            .into_iter()
            .chain([self.name])
            .find_map(|name| pool_names::find(edit.reading, name).ok());
        let slot = named.filter(|slot| !edit.is_health(slot)).ok_or(unknown)?;
        if self.ritual {
            return Err(not_ritual(self.name));
        }
        pool::spend(edit, &slot, 1)?;
        Ok(Done::new(slot.label, format!("{} {}", slot.label, slot.show(&edit.live))))
    }
}

impl Action for UseEntry<'_> {
    fn name(&self) -> &'static str {
        "use"
    }

    fn attributes(&self) -> Attributes {
        vec![
            attribute("name", Some(self.name)),
            attribute("pool", self.pool),
            attribute("recover", self.recover),
            attribute("as", self.used_as),
            attribute("ritual", self.ritual.then_some("yes")),
        ]
    }

    fn apply(&self, edit: &mut Edit) -> Result<Done, Refusal> {
        if self.recover.is_some() {
            return Err(Refusal::unsupported("recover="));
        }
        let reading = edit.reading;
        let held = match reading.held_entry(self.name) {
            Ok(held) => held,
            Err(unknown) if unknown.code == "unknown-entry" => {
                return self.spend_one(edit, unknown);
            }
            Err(refusal) => return Err(refusal),
        };
        let label = &held.entry.label;
        let paid = if self.ritual {
            is_ritual(reading, &held).then(Vec::new).ok_or_else(|| not_ritual(label))?
        } else {
            let instead = self.pool.map(|name| pool_names::find(reading, name)).transpose();
            reading.pay_for(
                &held,
                instead.map_err(|refusal| refusal.recoded("bad-pool"))?,
                &mut edit.live,
            )?
        };
        let paid: Vec<_> = paid
            .iter()
            .map(|(slot, _)| format!("{} {}", slot.label, slot.show(&edit.live)))
            .collect();
        Ok(Done::new(
            label,
            if paid.is_empty() { format!("{label}: no cost") } else { paid.join(", ") },
        ))
    }
}

fn is_ritual(reading: &Reading, held: &HeldEntry) -> bool {
    let HeldEntry { list, row, .. } = held;
    let is_ticked =
        list.ritual.as_ref().and_then(|column| list.cell(row, column)).is_some_and(Scalar::is_true);
    let mut rows = reading
        .layout
        .lists
        .iter()
        .flat_map(|list| reading.rows(list))
        .filter_map(crate::sheet::origin);
    is_ticked
        && (list.ritual_needs.is_empty()
            || rows.any(|held| list.ritual_needs.iter().any(|needed| needed == held)))
}

fn not_ritual(name: &str) -> Refusal {
    let name = loremesh_text::cut(name, crate::refusal::LONGEST_VALUE);
    Refusal::new(
        "not-ritual",
        format!("This character cannot use {name} as a ritual. Leave out ritual=."),
    )
}

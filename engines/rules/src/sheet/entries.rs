//! Catalog entries that a sheet holds, and paying to use one.

use loremesh_diagnostics::did_you_mean;
use loremesh_text::fold;

use super::{Live, PoolSlot, Reading, Row};
use crate::catalog::{Entry, EntryCost};
use crate::format::{List, Scalar};
use crate::refusal::Refusal;

/// The key of a row that says which catalog entry it was copied from.
pub(crate) const ORIGIN: &str = "_catalog";

/// A row that was picked from a catalog.
#[derive(Clone, Copy)]
pub(crate) struct HeldEntry<'a> {
    pub reference: &'a str,
    pub entry: &'a Entry,
    pub list: &'a List,
    pub row: &'a Row,
}

impl<'a> HeldEntry<'a> {
    /// The row's own name, which the player may have changed.
    fn name(&self) -> &'a str {
        self.list.name_column().map_or("", |column| self.list.text(self.row, column))
    }

    fn costs(&self) -> &'a [EntryCost] {
        self.entry.mechanics.as_ref().map_or(&[], |mechanics| &mechanics.cost)
    }
}

/// The ref of the entry that a row was picked from.
pub(crate) fn origin(row: &Row) -> Option<&str> {
    row.get(ORIGIN).and_then(Scalar::text)
}

impl<'a> Reading<'a> {
    pub fn held_entries(&self) -> impl Iterator<Item = HeldEntry<'a>> {
        self.layout.lists.iter().flat_map(move |list| {
            self.rows(list).iter().filter_map(move |row| {
                let reference = origin(row)?;
                Some(HeldEntry { reference, entry: self.book.rules.entry(reference)?, list, row })
            })
        })
    }

    /// The held entry with this row name, else with this label.
    pub fn held_entry(&self, name: &str) -> Result<HeldEntry<'a>, Refusal> {
        let (wanted, held): (_, Vec<_>) = (fold(name), self.held_entries().collect());
        let mut found: Vec<_> = held.iter().filter(|held| fold(held.name()) == wanted).collect();
        if found.is_empty() {
            found = held.iter().filter(|held| fold(&held.entry.label) == wanted).collect();
        }
        match found.split_first() {
            Some((first, others))
                if others.iter().all(|other| other.reference == first.reference) =>
            {
                Ok(**first)
            }
            Some(_) => Err(Refusal::new(
                "ambiguous-entry",
                "More than one entry on the sheet has that name. Spend from the pool instead.",
            )),
            None => {
                let hint = did_you_mean(name, held.iter().map(HeldEntry::name));
                Err(Refusal::unknown("unknown-entry", "entry on the sheet called", name, &hint))
            }
        }
    }

    /// Pays the entry's costs and one point from each of its row pools, all or nothing. `instead`
    /// pays a lone cost in place of the pool that it names. Returns what was taken from where.
    pub fn pay_for(
        &self,
        held: &HeldEntry<'a>,
        instead: Option<PoolSlot<'a>>,
        live: &mut Live,
    ) -> Result<Vec<(PoolSlot<'a>, i32)>, Refusal> {
        let pools = self.pools();
        let own_rows = pools
            .iter()
            .filter(|slot| slot.row.and_then(|(_, row)| origin(row)) == Some(held.reference));
        let mut bills: Vec<(Vec<&PoolSlot>, i32)> = Vec::new();
        match (&instead, held.costs()) {
            (Some(slot), [cost]) if self.may_pay(slot, &cost.pool) => {
                bills.push((vec![slot], cost.amount))
            }
            (Some(slot), costs)
                if !own_rows.clone().any(|own| own.key == slot.key)
                    && !costs.iter().any(|cost| cost.pool == slot.key) =>
            {
                return Err(Refusal::new(
                    "bad-pool",
                    format!("{} cannot pay for {}. Leave out pool=.", slot.label, held.entry.label),
                ));
            }
            (_, costs) => bills.extend(costs.iter().map(|cost| {
                let is_pool = self.layout.live.pools.by_id(&cost.pool).is_some();
                let pays = |slot: &&PoolSlot| {
                    if is_pool { slot.key == cost.pool } else { slot.group() == Some(&cost.pool) }
                };
                (pools.iter().filter(pays).collect(), cost.amount)
            })),
        }
        bills.extend(own_rows.map(|slot| (vec![slot], 1)));

        let (mut after, mut paid) = (live.clone(), Vec::new());
        for (payers, amount) in bills.into_iter().filter(|(_, amount)| *amount > 0) {
            let Some(payer) = payers.iter().find(|slot| slot.spend(&mut after, amount)) else {
                let has: Vec<_> = payers
                    .iter()
                    .map(|slot| format!(" {} is {}.", slot.label, slot.show(live)))
                    .collect();
                return Err(Refusal::new(
                    "insufficient",
                    format!(
                        "{} cannot be paid for, so it did not happen.{}",
                        held.entry.label,
                        has.concat()
                    ),
                ));
            };
            paid.push(((*payer).clone(), amount));
        }
        *live = after;
        Ok(paid)
    }

    /// Whether `slot` is the pool or in the group that a cost names, or stands in for that group at
    /// no lower a level.
    fn may_pay(&self, slot: &PoolSlot, cost: &str) -> bool {
        let named = self.layout.live.pools.by_id(cost);
        let Some(payer) = slot.declared else { return false };
        let Some(group) = named.map_or(Some(cost), |pool| pool.group.as_deref()) else {
            return payer.id == cost;
        };
        let stands_in = payer.pays.iter().flatten().any(|paid| paid == group);
        slot.group() == Some(group)
            || (stands_in
                && named.is_none_or(|pool| self.pool_level(payer) >= self.pool_level(pool)))
    }
}

//! Finding a ruleset's creatures, and making foes of them.

use loremesh_dice::Roller;
use loremesh_proto::rules::v1::{FoeState, HeldStack};
use loremesh_proto::turn::v1::{Adjustment, Call};
use loremesh_text::fold;

use super::body::Gauge;
use super::bout::initiative_modifier;
use crate::Rulebook;
use crate::catalog::{Action, Carried, Creature, Entry, Holds, Rolled};
use crate::format::{Either, Tolerated};
use crate::items::{Gear, LootTable, Thing};
use crate::sheet::{Live, Reading};

/// The most times that a table is rolled for one line of an inventory.
const MOST_TABLE_ROLLS: u32 = 20;

/// A creature of the ruleset.
#[derive(Clone)]
pub(crate) struct Beast<'b> {
    book: &'b Rulebook,
    pub reference: String,
    pub label: &'b str,
    pub creature: &'b Creature,
}

/// Every creature's entry, with its catalog's id.
pub(crate) fn entries(book: &Rulebook) -> impl Iterator<Item = (&str, &Entry)> + Clone {
    let catalogs = book.rules.catalogs.iter().filter(|catalog| catalog.holds == Holds::Creatures);
    catalogs.flat_map(|catalog| catalog.entries().iter().map(|entry| (catalog.id.as_str(), entry)))
}

impl<'b> Beast<'b> {
    pub fn at(book: Option<&'b Rulebook>, reference: &str) -> Option<Self> {
        let book = book?;
        let entry = book.rules.entry(reference)?;
        let creature = entry.creature.as_deref()?;
        Some(Self { book, reference: reference.to_owned(), label: &entry.label, creature })
    }

    /// By ref, else by label, else by id, in any case.
    pub fn find(book: Option<&'b Rulebook>, name: &str) -> Option<Self> {
        let name = fold(name);
        Self::at(book, &name).or_else(|| {
            let all = entries(book?);
            let labelled = all.clone().find(|(_, entry)| fold(&entry.label) == name);
            let (catalog, entry) =
                labelled.or_else(|| all.clone().find(|(_, it)| it.id == name))?;
            Self::at(book, &format!("{catalog}/{}", entry.id))
        })
    }

    /// The action with this id or name.
    pub fn action(&self, name: &str) -> Option<&'b Action> {
        let (name, actions) = (fold(name), &self.creature.actions);
        let by_id = actions.iter().find(|action| fold(&action.id) == name);
        by_id.or_else(|| actions.iter().find(|action| fold(&action.name) == name))
    }

    pub fn initiative_modifier(&self) -> i32 {
        let own = self.creature.initiative_modifier;
        own.or_else(|| self.read(initiative_modifier)).unwrap_or_default()
    }

    pub fn defense(&self) -> Option<i32> {
        self.creature.defense.or_else(|| self.read(defense)?)
    }

    /// Its own loot table, else its threat tier's.
    pub fn loot(&self) -> Option<&'b LootTable> {
        let mut tiers = self.book.rules.combat.threat.tiers.iter();
        let of_tier =
            tiers.find(|tier| tier.id == self.creature.tier).and_then(|it| it.loot.as_ref());
        self.table(self.creature.loot.as_ref().or(of_tier)?)
    }

    /// Rolls its health, unless that is fixed for it, and then what it carries.
    pub fn foe(&self, adjusted: &Adjustment, roller: &mut Roller) -> FoeState {
        let health = adjusted.max_hp.unwrap_or_else(|| self.health(roller));
        let resistance = adjusted.legendary_resistance.or(self.creature.legendary_resistance);
        let calls = adjusted.calls.iter().filter_map(|call| {
            Some(Call { action: self.action(&call.action)?.id.clone(), ..call.clone() })
        });
        let carried =
            self.creature.inventory.iter().flatten().flat_map(|it| self.carry(it, roller));
        let stack = |(thing, count): (&Thing, u32)| HeldStack {
            r#ref: thing.reference.clone(),
            name: thing.label.clone(),
            count,
            ..HeldStack::default()
        };
        FoeState {
            creature: self.reference.clone(),
            calls: calls.collect(),
            carried: carried.filter(|(_, count)| *count > 0).map(stack).collect(),
            ..plain_foe(health, resistance.unwrap_or_default())
        }
    }

    fn health(&self, roller: &mut Roller) -> u32 {
        match &self.creature.health {
            Some(Either::Short(fixed)) => *fixed,
            Some(Either::Long(rolled)) => rolled.roll(roller).max(1),
            None => {
                let max = self.read(|reading| Gauge::of(reading).map(|gauge| gauge.max()));
                max.flatten().map_or(0, |max| max.max(1).unsigned_abs())
            }
        }
    }

    fn carry(&self, line: &Carried, roller: &mut Roller) -> Vec<(&'b Thing, u32)> {
        let chance = line.chance.unwrap_or(100.0);
        if chance < 1.0 || (chance < 100.0 && f64::from(roller.die(100)) > chance) {
            return Vec::new();
        }
        let count = line.count.map_or(1, |count| count.roll(roller));
        if let Some(table) = line.table.as_ref().and_then(|id| self.table(id)) {
            let rolls = 0..count.min(MOST_TABLE_ROLLS);
            return rolls.flat_map(|_| table.roll(self.book, roller)).collect();
        }
        let thing = line.item.as_ref().and_then(|item| self.book.goods.by_ref(item));
        thing.map(|thing| (thing, count)).into_iter().collect()
    }

    fn table(&self, id: &str) -> Option<&'b LootTable> {
        self.book.rules.items.as_ref()?.loot_tables.by_id(id)
    }

    /// Reads its sheet, if it has one.
    fn read<T>(&self, read: impl FnOnce(&Reading) -> T) -> Option<T> {
        let (book, build, live) = (self.book, self.creature.sheet.as_ref()?, Live::default());
        Some(read(&Reading::new(book, &book.rules.sheet, build, &live, Gear::default())))
    }
}

/// A foe with nothing but these numbers. A health of 0 is unknown.
pub(super) fn plain_foe(health: u32, resistance: u32) -> FoeState {
    FoeState {
        health,
        max_health: health,
        legendary_resistance: resistance,
        max_legendary_resistance: resistance,
        ..FoeState::default()
    }
}

pub(super) fn defense(reading: &Reading) -> Option<i32> {
    match &reading.book.rules.combat.defense {
        Some(Tolerated::Read(reference)) => Some(reading.whole(reference)),
        _ => None,
    }
}

impl Rolled {
    /// A total below 0 counts as 0.
    pub(super) fn roll(&self, roller: &mut Roller) -> u32 {
        let total = self.dice.map_or(0, |dice| dice.roll(roller)) + i64::from(self.flat);
        u32::try_from(total).unwrap_or_default()
    }
}

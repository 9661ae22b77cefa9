//! What a character's items mean to their sheet and their checks.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Bag, Item};
use crate::format::{Definition, Effect, Ref};

/// A value reference that reads the items held.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct ItemStat {
    pub from: Holding,
    pub pick: Pick,
    pub stat: Option<String>,
    pub slot: Option<String>,
    pub category: Option<String>,
    pub tag: Option<String>,
    #[serde(default)]
    pub default: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Holding {
    Worn,
    /// Held and not worn.
    Carried,
    All,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Pick {
    Sum,
    Max,
    Min,
    Count,
}

/// The ruleset's items in one bag, looked up once.
#[derive(Debug, Default)]
pub(crate) struct Gear<'a> {
    held: Vec<Held<'a>>,
}

#[derive(Debug)]
struct Held<'a> {
    label: &'a str,
    item: &'a Item,
    count: u32,
    worn: bool,
}

impl<'a> Gear<'a> {
    pub fn of(bag: &Bag, rules: &'a Definition) -> Self {
        let held = bag.stacks.iter().filter_map(|stack| {
            let entry = rules.entry(&stack.r#ref)?;
            let item = entry.item.as_deref()?;
            Some(Held { label: &entry.label, item, count: stack.count, worn: item.is_worn(stack) })
        });
        Self { held: held.collect() }
    }

    pub fn stat(&self, query: &ItemStat) -> f64 {
        let values = self.held.iter().filter(|held| held.matches(query)).filter_map(|held| {
            let stat = query.stat.as_ref().map(|stat| held.item.stats.get(stat));
            match (query.pick, stat) {
                (_, Some(None)) => None,
                (Pick::Count, _) => Some(f64::from(held.count)),
                (Pick::Sum, stat) => Some(stat??.number()? * f64::from(held.count)),
                (Pick::Max | Pick::Min, stat) => stat??.number(),
            }
        });
        let picked = values.reduce(|so_far, value| match query.pick {
            Pick::Sum | Pick::Count => so_far + value,
            Pick::Max => so_far.max(value),
            Pick::Min => so_far.min(value),
        });
        picked.unwrap_or(query.default)
    }

    /// The effects that apply now, each once, with their item's label. `read` gives the wearer's
    /// numbers; while those are still being worked out it gives `None`, and no requirement fails.
    pub fn effects(&self, read: impl Fn(&Ref) -> Option<f64>) -> Vec<(&'a str, &'a Effect)> {
        let mut effects = Vec::new();
        for Held { label, item, worn, .. } in self.distinct() {
            let own = if *worn { &item.worn } else { &item.carried };
            let unmet = item.requires.iter().flatten().filter(|requirement| {
                *worn && read(&requirement.value).is_some_and(|value| value < requirement.at_least)
            });
            let applying = own.iter().chain(unmet.map(|requirement| &requirement.otherwise));
            effects.extend(applying.map(|effect| (*label, effect)));
        }
        effects
    }

    /// One stack of each item that has any effect: a worn one, if there is one.
    fn distinct(&self) -> Vec<&Held<'a>> {
        let mut distinct: Vec<&Held> = Vec::new();
        for held in self.held.iter().filter(|held| held.worn || held.item.carried.is_some()) {
            match distinct.iter_mut().find(|first| std::ptr::eq(first.item, held.item)) {
                Some(first) if held.worn => *first = held,
                Some(_) => {}
                None => distinct.push(held),
            }
        }
        distinct
    }
}

impl Held<'_> {
    fn matches(&self, query: &ItemStat) -> bool {
        (query.from == Holding::All || self.worn == (query.from == Holding::Worn))
            && query.slot.as_ref().is_none_or(|slot| self.item.slots.contains_key(slot))
            && query.category.as_ref().is_none_or(|category| self.item.category == *category)
            && query.tag.as_ref().is_none_or(|tag| self.item.tags.contains(tag))
    }
}

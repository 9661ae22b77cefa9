//! Loot tables, and rolling on them.

use loremesh_diagnostics::schema::one_key_of;
use loremesh_dice::Roller;
use schemars::JsonSchema;
use serde::Deserialize;

use super::bag::LARGEST_STACK;
use super::{ItemFilter, Quantity, Thing};
use crate::Rulebook;
use crate::format::{exactly_one, named, one};

/// Dice for `rolls` may show millions.
pub(super) const MOST_PICKS: u32 = 100;

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
pub struct LootTable {
    pub id: String,
    pub label: String,
    pub rolls: Option<Quantity>,
    pub entries: Vec<LootLine>,
}

named!(LootTable);

impl LootTable {
    /// What drops, each thing once, in order of first appearance. A line whose prize a layer has
    /// withdrawn keeps its weight and drops nothing.
    pub(crate) fn roll<'b>(
        &self,
        book: &'b Rulebook,
        roller: &mut Roller,
    ) -> Vec<(&'b Thing, u32)> {
        let mut drops: Vec<(&Thing, u32)> = Vec::new();
        for _ in 0..self.rolls.map_or(1, |rolls| rolls.roll(roller)).min(MOST_PICKS) {
            let Some(line) = roller.weighted(&self.entries, |line| line.weight) else { break };
            let Some(thing) = line.prize.pick(book, roller) else { continue };
            let count = line.count.roll(roller).min(LARGEST_STACK);
            match drops.iter_mut().find(|(dropped, _)| dropped.reference == thing.reference) {
                Some((_, sum)) => *sum = (*sum + count).min(LARGEST_STACK),
                None if count > 0 => drops.push((thing, count)),
                None => {}
            }
        }
        drops
    }
}

/// One thing that may drop: an `item`, any item that fits a `filter`, or `coins`.
#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "WrittenLine")]
#[schemars(with = "WrittenLine")]
pub struct LootLine {
    pub prize: Prize,
    pub weight: u32,
    pub count: Quantity,
}

#[derive(Debug, PartialEq)]
pub enum Prize {
    Item(String),
    AnyOf(ItemFilter),
    Coins(String),
}

impl Prize {
    fn pick<'b>(&self, book: &'b Rulebook, roller: &mut Roller) -> Option<&'b Thing> {
        let goods = &book.goods;
        match self {
            Self::Item(reference) => goods.names.by_ref(reference),
            Self::Coins(id) => goods.mint.coin(id).map(|(_, coin)| &coin.thing),
            Self::AnyOf(filter) => {
                let visible = goods.names.items(&book.rules);
                let matching: Vec<_> = visible.filter(|(_, item)| filter.matches(item)).collect();
                roller.weighted(&matching, |_| 1).map(|(thing, _)| *thing)
            }
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[schemars(transform = one_key_of(&["item", "filter", "coins"]))]
struct WrittenLine {
    item: Option<String>,
    filter: Option<ItemFilter>,
    coins: Option<String>,
    #[serde(default = "one::<u32>")]
    weight: u32,
    count: Option<Quantity>,
}

impl TryFrom<WrittenLine> for LootLine {
    type Error = String;

    fn try_from(keys: WrittenLine) -> Result<Self, String> {
        let WrittenLine { item, filter, coins, weight, count } = keys;
        let prizes = [item.map(Prize::Item), filter.map(Prize::AnyOf), coins.map(Prize::Coins)];
        let prize = exactly_one(prizes, "item, filter and coins")?;
        Ok(Self { prize, weight, count: count.unwrap_or(Quantity::Fixed(1)) })
    }
}

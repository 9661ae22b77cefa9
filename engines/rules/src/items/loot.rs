//! Loot tables.

use serde::Deserialize;

use super::{ItemFilter, Quantity};
use crate::format::{exactly_one, named, one};

#[derive(Debug, Deserialize)]
pub struct LootTable {
    pub id: String,
    pub label: String,
    pub rolls: Option<Quantity>,
    pub entries: Vec<LootLine>,
}

named!(LootTable);

#[derive(Debug, Deserialize)]
#[serde(try_from = "WrittenLine")]
pub struct LootLine {
    pub prize: Prize,
    pub weight: u32,
    pub count: Quantity,
}

#[derive(Debug)]
pub enum Prize {
    Item(String),
    AnyOf(ItemFilter),
    Coins(String),
}

#[derive(Deserialize)]
struct WrittenLine {
    item: Option<String>,
    filter: Option<ItemFilter>,
    coins: Option<String>,
    #[serde(default = "one")]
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

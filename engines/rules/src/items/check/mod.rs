//! What an import refuses in the `items` block and in an item.

mod block;
mod item;
mod loot;
mod market;

use loremesh_diagnostics::At;

pub(crate) use self::block::check_block;
pub(crate) use self::item::check_item;
pub(crate) use self::loot::check_loot_table;
use super::{Cost, ItemFilter, ItemStat, Items, Pick, Quantity};
use crate::format::{Definition, FieldType};
use crate::validate::Rules;

pub(crate) fn check_item_stat(rules: &Definition, query: &ItemStat, at: &At) {
    let Some(items) = &rules.items else {
        return at.refuse("\"itemStat\" needs the ruleset's \"items\" block");
    };
    match &query.stat {
        None => at.require(query.pick == Pick::Count, "needs a \"stat\" to pick"),
        Some(_) if query.pick == Pick::Count => {
            at.may_name("stat", "item stat", &query.stat, &items.stats)
        }
        Some(stat) => {
            _ = at.key("stat").typed("item stat", stat, &items.stats, &[FieldType::Number])
        }
    }
    at.may_name("slot", "slot", &query.slot, &items.slots);
    at.may_name("category", "category", &query.category, &items.categories);
    at.may_name("tag", "item tag", &query.tag, &items.tags);
}

pub(crate) fn check_filter(items: &Items, filter: &ItemFilter, at: &At) {
    let ItemFilter { rarity, category, tag } = filter;
    let named = rarity.is_some() || category.is_some() || tag.is_some();
    at.require(named, "needs at least one of rarity, category and tag");
    at.may_name("rarity", "rarity", rarity, &items.rarities);
    at.may_name("category", "category", category, &items.categories);
    at.may_name("tag", "item tag", tag, &items.tags);
}

fn check_cost(items: &Items, cost: &Cost, at: &At) {
    at.key("amount").within(cost.amount, 0..=1_000_000_000);
    check_coin(items, &cost.unit, &at.key("unit"));
}

fn check_coin(items: &Items, id: &str, at: &At) {
    at.known("coin", id, items.coins().map(|(_, coin)| &coin.id));
}

/// A count is 1 to 999, or dice.
fn check_count(count: Quantity, at: &At) {
    if let Quantity::Fixed(count) = count {
        at.within(count, 1..=999);
    }
}

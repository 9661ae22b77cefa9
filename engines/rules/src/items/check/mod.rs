//! What an import refuses in the `items` block and in an item.

use loremesh_diagnostics::At;

use super::{Item, ItemFilter, ItemStat, Items, LootTable, Pick, Prize, Quantity};
use crate::catalog::Holds;
use crate::format::Definition;
use crate::validate::{Rules, entry_ref};

pub(crate) fn check_block(rules: &Definition, items: &Items, at: &At) {
    at.declares("categories", &items.categories, 1..=24);
    at.declares("rarities", &items.rarities, 0..=12);
    at.declares("tags", &items.tags, 0..=48);
    at.declares("stats", &items.stats, 0..=24);
    at.declares("slots", &items.slots, 0..=12);
    at.declares("currencies", &items.currencies, 0..=6);
    at.declares("lootTables", &items.loot_tables, 0..=24);
    for (at, table) in at.each("lootTables", &items.loot_tables) {
        check_loot_table(rules, items, table, &at);
    }
}

pub(crate) fn check_item(rules: &Definition, item: &Item, at: &At) {
    let Some(items) = &rules.items else {
        return at.refuse("an item needs the ruleset's \"items\" block");
    };
    at.key("category").names("category", &item.category, &items.categories);
    if let Some(cost) = &item.cost {
        let coins = items.coins().map(|(_, coin)| &coin.id);
        at.key("cost").key("unit").known("coin", &cost.unit, coins);
    }
}

pub(crate) fn check_item_stat(rules: &Definition, query: &ItemStat, at: &At) {
    let Some(items) = &rules.items else {
        return at.refuse("\"itemStat\" needs the ruleset's \"items\" block");
    };
    at.require(query.stat.is_some() || query.pick == Pick::Count, "needs a \"stat\" to pick");
    at.may_name("stat", "item stat", &query.stat, &items.stats);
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

pub(crate) fn check_loot_table(rules: &Definition, items: &Items, table: &LootTable, at: &At) {
    if let Some(Quantity::Fixed(rolls)) = table.rolls {
        at.key("rolls").within(rolls, 0..=20);
    }
    at.key("entries").count(table.entries.len(), 1..=48);
    for (at, line) in at.each("entries", &table.entries) {
        at.key("weight").within(line.weight, 1..=1000);
        if let Quantity::Fixed(count) = line.count {
            at.key("count").within(count, 1..=999);
        }
        match &line.prize {
            Prize::Item(reference) => entry_ref(rules, reference, Holds::Items, &at.key("item")),
            Prize::AnyOf(filter) => check_filter(items, filter, &at.key("filter")),
            Prize::Coins(id) => {
                at.key("coins").known("coin", id, items.coins().map(|(_, coin)| &coin.id));
            }
        }
    }
}

//! A loot table, in the ruleset or in a layer.

use loremesh_diagnostics::At;

use super::{check_coin, check_count, check_filter};
use crate::catalog::Holds;
use crate::format::Definition;
use crate::items::loot::MOST_PICKS;
use crate::items::{Items, LootTable, Prize, Quantity};
use crate::validate::entry_ref;

pub(crate) fn check_loot_table(rules: &Definition, items: &Items, table: &LootTable, at: &At) {
    match table.rolls {
        Some(Quantity::Fixed(rolls)) => at.key("rolls").within(rolls, 0..=20),
        Some(Quantity::Rolled(dice)) => {
            let most = i64::from(dice.count) * i64::from(dice.sides) + i64::from(dice.flat);
            if most > MOST_PICKS.into() {
                let note = format!("may roll {most}, and a table makes at most {MOST_PICKS} picks");
                at.key("rolls").warn("limit", note);
            }
        }
        None => {}
    }
    at.key("entries").count(table.entries.len(), 1..=48);
    for (at, line) in at.each("entries", &table.entries) {
        at.key("weight").within(line.weight, 1..=1000);
        check_count(line.count, &at.key("count"));
        match &line.prize {
            Prize::Item(reference) => entry_ref(rules, reference, Holds::Items, &at.key("item")),
            Prize::AnyOf(filter) => check_filter(items, filter, &at.key("filter")),
            Prize::Coins(id) => check_coin(items, id, &at.key("coins")),
        }
    }
}

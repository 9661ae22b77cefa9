//! The `items` block: its words, slots, weight and coins.

use std::collections::BTreeSet;

use loremesh_diagnostics::At;

use super::check_loot_table;
use super::market::check_market;
use crate::format::{Definition, FieldKind, FieldType};
use crate::items::{Carry, Family, Items};
use crate::validate::{Rules, Scope, check_field};

pub(crate) fn check_block(rules: &Definition, items: &Items, at: &At) {
    at.declares("categories", &items.categories, 1..=24);
    at.declares("rarities", &items.rarities, 0..=12);
    at.declares("tags", &items.tags, 0..=48);
    at.declares("stats", &items.stats, 0..=24);
    for (at, stat) in at.each("stats", &items.stats) {
        at.key("type")
            .require(stat.field_type() != FieldType::LongText, "a stat cannot be a longtext");
        check_field(stat, &at);
    }
    at.declares("slots", &items.slots, 0..=12);
    for (at, slot) in at.each("slots", &items.slots) {
        at.key("count").within(slot.count, 1..=20);
    }

    let scope = Scope::new(rules, &rules.sheet);
    if let Some(binding) = &items.binding {
        at.key("binding").key("label").text(&binding.label, 80);
        scope.fixed(&binding.max, &at.key("binding").key("max"));
    }
    if let Some(carry) = &items.carry {
        check_carry(&scope, items, carry, &at.key("carry"));
    }

    at.declares("currencies", &items.currencies, 0..=6);
    let mut unit_ids = BTreeSet::new();
    for (at, family) in at.each("currencies", &items.currencies) {
        check_family(items, family, &mut unit_ids, &at);
    }
    at.declares("lootTables", &items.loot_tables, 0..=24);
    for (at, table) in at.each("lootTables", &items.loot_tables) {
        check_loot_table(rules, items, table, &at);
    }
    if let Some(market) = &items.market {
        check_market(rules, items, market, &at.key("market"));
    }
    note_unsupported(items, at);
}

fn check_carry(scope: &Scope, items: &Items, carry: &Carry, at: &At) {
    let stat = at.key("stat").typed("item stat", &carry.stat, &items.stats, &[FieldType::Number]);
    if let Some(FieldKind::Number { min, .. }) = stat.map(|stat| &stat.kind) {
        at.key("stat").require(*min >= 0.0, "a weight needs a \"min\" of 0 or more");
    }
    scope.fixed(&carry.encumbered_above, &at.key("encumberedAbove"));
    carry.limit.iter().for_each(|limit| scope.fixed(limit, &at.key("limit")));
    at.may_say("unit", &carry.unit, 40);
}

fn check_family<'i>(items: &Items, family: &'i Family, unit_ids: &mut BTreeSet<&'i str>, at: &At) {
    if let Some(per_weight) = family.per_weight {
        at.key("perWeight").require(per_weight > 0.0, "must be more than 0");
        at.key("perWeight")
            .require(items.carry.is_some(), "needs \"carry\", without which nothing has weight");
    }
    at.key("units").count(family.units.len(), 1..=10);
    let mut values = BTreeSet::new();
    for (at, coin) in at.each("units", &family.units) {
        at.key("id").id(&coin.id);
        at.key("label").text(&coin.label, 40);
        at.may_say("one", &coin.one, 40);
        at.key("value").within(coin.value, 1..=1_000_000);
        if !unit_ids.insert(&coin.id) {
            at.key("id").error("repeated", format!("another coin is already {:?}", coin.id));
        }
        if !values.insert(coin.value) {
            at.key("value").error("repeated", "another coin of the family has this value");
        }
    }
    at.key("units").require(
        values.is_empty() || values.contains(&1),
        "the smallest coin must have the value 1",
    );
}

fn note_unsupported(items: &Items, at: &At) {
    let unread = [
        ("rarityCaps", &items.rarity_caps, "the GM cannot invent items"),
        ("startingGear", &items.starting_gear, "there is no character builder"),
        ("revealsFakes", &items.reveals_fakes, "fakes are not played"),
    ];
    for (key, _, why) in unread.into_iter().filter(|(_, value, _)| value.is_some()) {
        at.key(key).warn("unsupported", format!("{why}, so this is kept unread"));
    }
}

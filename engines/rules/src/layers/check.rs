//! What an import refuses in a layer.

use loremesh_diagnostics::At;

use super::{CatalogRule, CoinRemoval, FieldNarrowing, HideTest, ItemChanges, Layer};
use crate::catalog::FilterKind;
use crate::format::{Definition, FieldType, HideWhen, Layout, Subject};
use crate::items::{Items, check_filter, check_loot_table};
use crate::validate::{Rules, check_ladder};

/// The most `unsold` filters that a market and its layers have between them.
pub(super) const MOST_UNSOLD: usize = 24;
const MOST_GUIDANCE: usize = 4000;

/// Checks the layers that a ruleset declares.
pub(crate) fn check_declared(rules: &Definition, root: &At) {
    root.key("layers").count(rules.layers.len(), 0..=12);
    root.unique("layers", &rules.layers, |layer| &layer.id);
    let mut unsold = base_unsold(rules);
    for (at, layer) in root.each("layers", &rules.layers) {
        check_alone(layer, &at);
        check_against(rules, layer, &at);
        unsold += layer.unsold().len();
        check_unsold_total(layer, unsold, &at);
    }
}

pub(super) fn base_unsold(rules: &Definition) -> usize {
    rules.items.iter().flat_map(|items| &items.market).map(|market| market.unsold.len()).sum()
}

pub(super) fn check_unsold_total(layer: &Layer, total: usize, at: &At) {
    if total > MOST_UNSOLD && !layer.unsold().is_empty() {
        let message = format!(
            "the market and its layers have {total} unsold filters, and the limit is {MOST_UNSOLD}"
        );
        at.key("items").key("market").key("unsold").error("limit", message);
    }
}

/// What can be said of a layer without its ruleset.
pub(super) fn check_alone(layer: &Layer, at: &At) {
    at.named(layer);
    at.may_say("summary", &layer.summary, 300);
    at.key("conflicts").count(layer.conflicts.len(), 0..=12);
    for (at, other) in at.each("conflicts", &layer.conflicts) {
        at.require(*other != layer.id, "a layer cannot conflict with itself");
    }

    let (gm, texts) = (at.key("gm"), [&layer.gm.guidance, &layer.gm.world_guidance]);
    gm.may_say("guidance", &layer.gm.guidance, MOST_GUIDANCE);
    gm.may_say("worldGuidance", &layer.gm.world_guidance, MOST_GUIDANCE);
    let length: usize = texts.into_iter().flatten().map(|text| loremesh_text::length(text)).sum();
    if length > MOST_GUIDANCE && texts.iter().all(|text| text.is_some()) {
        let message =
            format!("the two texts have {length} characters, and the limit is {MOST_GUIDANCE}");
        gm.error("limit", message);
    }

    at.key("fields").count(layer.fields.len(), 0..=24);
    at.unique("fields", &layer.fields, |field| &field.id);
    for (at, field) in at.each("fields", &layer.fields) {
        at.key("removeValues").count(field.remove_values.len(), 1..=40);
    }
    at.may_list("difficultyLadder", &layer.difficulty_ladder, 1..=12);
    at.key("catalogs").count(layer.catalogs.len(), 0..=24);
    for (at, rule) in at.each("catalogs", &layer.catalogs) {
        match &rule.hide.test {
            HideTest::Equals(word) => at.key("hide").key("equals").length(word, 0..=80),
            HideTest::NotIn(words) => at.key("hide").key("notIn").count(words.len(), 1..=24),
            HideTest::Above(_) | HideTest::Below(_) => {}
        }
    }
    if let Some(CoinRemoval { remove_units, remove_families }) = &layer.currencies {
        let at = at.key("currencies");
        at.require(
            remove_units.is_some() || remove_families.is_some(),
            "needs removeUnits or removeFamilies",
        );
        at.may_list("removeUnits", remove_units, 1..=60);
        at.may_list("removeFamilies", remove_families, 1..=6);
    }
    if let Some(ItemChanges { market, loot_tables }) = &layer.items {
        let at = at.key("items");
        at.require(market.is_some() || loot_tables.is_some(), "needs market or lootTables");
        at.may_list("lootTables", loot_tables, 1..=24);
        at.unique("lootTables", loot_tables.as_deref().unwrap_or_default(), |table| &table.id);
        if let Some(market) = market {
            let at = at.key("market");
            at.require(
                market.remove_sellers.is_some() || market.unsold.is_some(),
                "needs removeSellers or unsold",
            );
            at.may_list("removeSellers", &market.remove_sellers, 1..=24);
            at.may_list("unsold", &market.unsold, 1..=MOST_UNSOLD);
        }
    }
}

/// Whether all that the layer names is in the ruleset, and may be changed in that way.
pub(super) fn check_against(rules: &Definition, layer: &Layer, at: &At) {
    for (at, other) in at.each("conflicts", &layer.conflicts).filter(|(_, id)| **id != layer.id) {
        at.names("layer", other, &rules.layers);
    }
    for (at, narrowing) in at.each("fields", &layer.fields) {
        check_narrowing(&rules.sheet, narrowing, &at);
    }
    if let Some(ladder) = &layer.difficulty_ladder {
        check_ladder(&rules.resolution.method.mechanic, ladder, at);
    }
    for (at, rule) in at.each("catalogs", &layer.catalogs) {
        check_hiding(rules, rule, &at);
    }
    for (key, used) in
        [("currencies", layer.currencies.is_some()), ("items", layer.items.is_some())]
    {
        at.key(key).require(!used || rules.items.is_some(), "the ruleset has no \"items\" block");
    }
    let Some(items) = &rules.items else { return };
    if let Some(removal) = &layer.currencies {
        check_coins(items, removal, &at.key("currencies"));
    }
    let at = at.key("items");
    let tables = layer.items.as_ref().and_then(|changes| changes.loot_tables.as_deref());
    for (at, table) in at.each("lootTables", tables.unwrap_or_default()) {
        at.key("id").names("loot table", &table.id, &items.loot_tables);
        at.key("label").text(&table.label, 80);
        check_loot_table(rules, items, table, &at);
    }
    if layer.market().is_some() {
        check_market(items, layer, &at.key("market"));
    }
}

fn check_narrowing(layout: &Layout, narrowing: &FieldNarrowing, at: &At) {
    let field = at.key("id").typed("field", &narrowing.id, &layout.fields, &[FieldType::Enum]);
    let Some(field) = field else { return };
    for (at, value) in at.each("removeValues", &narrowing.remove_values) {
        at.known("value", value, field.values());
        let compared = hide_whens(layout).any(|rule| {
            matches!(&rule.subject, Subject::Field(id) if *id == field.id)
                && rule.test.values().iter().any(|compared| compared.text() == Some(value))
        });
        at.require(
            !compared,
            format!("{value:?} cannot be removed, because a hideWhen tests for it"),
        );
    }
    let is_removed = |value: &str| narrowing.remove_values.iter().any(|removed| removed == value);
    if field.values().iter().all(|value| is_removed(value)) {
        return at.key("removeValues").refuse("leaves the field with no value");
    }
    match &narrowing.default {
        Some(default) if is_removed(default) => {
            at.key("default").refuse("is one of the values removed")
        }
        Some(default) => _ = at.key("default").known("value", default, field.values()),
        None => at.require(
            !(field.has_default && field.blank.text().is_some_and(is_removed)),
            "removes the field's default, and so needs a \"default\" of its own",
        ),
    }
}

fn hide_whens(layout: &Layout) -> impl Iterator<Item = &HideWhen> {
    (layout.fields.iter().map(|field| &field.hide_when))
        .chain(layout.derived.iter().map(|derived| &derived.hide_when))
        .chain(layout.lists.iter().map(|list| &list.hide_when))
        .chain(layout.live.pools.iter().map(|pool| &pool.hide_when))
        .chain(layout.live.tracks.iter().map(|track| &track.hide_when))
        .chain(layout.live.states.iter().map(|state| &state.hide_when))
        .flatten()
}

fn check_hiding(rules: &Definition, rule: &CatalogRule, at: &At) {
    let Some(catalog) = at.key("id").names("catalog", &rule.id, &rules.catalogs) else { return };
    let at = at.key("hide");
    let Some(filter) = at.key("filter").names("filter", &rule.hide.filter, &catalog.filters) else {
        return;
    };
    let compares = matches!(rule.hide.test, HideTest::Above(_) | HideTest::Below(_));
    match filter.kind {
        FilterKind::Number => at.require(compares, "a number filter is tested with above or below"),
        FilterKind::Text | FilterKind::Tags => {
            at.require(!compares, "a text or tags filter is tested with equals or notIn");
        }
    }
}

fn check_coins(items: &Items, removal: &CoinRemoval, at: &At) {
    at.all_name(
        "removeFamilies",
        "currency family",
        removal.remove_families.as_deref(),
        &items.currencies,
    );
    for (at, id) in at.each("removeUnits", removal.remove_units.as_deref().unwrap_or_default()) {
        match items.coin(id) {
            Some((family, coin)) => at.require(
                coin.value != 1 || removal.removes_family(&family.id),
                "the smallest coin can go only with its whole family, or no change could be given",
            ),
            None => at.unknown("coin", id, items.coins().map(|(_, coin)| &coin.id)),
        }
    }
}

fn check_market(items: &Items, layer: &Layer, at: &At) {
    let Some(market) = &items.market else { return at.refuse("the ruleset has no market") };
    let removed = layer.removed_sellers();
    at.all_name("removeSellers", "seller", Some(removed), &market.sellers);
    let one_left = market.sellers.iter().any(|seller| !removed.contains(&seller.id));
    at.key("removeSellers").require(one_left || market.sellers.is_empty(), "removes every seller");
    for (at, filter) in at.each("unsold", layer.unsold()) {
        check_filter(items, filter, &at);
    }
}

//! What an import refuses in a catalog.

use loremesh_diagnostics::At;

use super::{Catalog, Creature, Entry, EntryRow, FilterKind, Holds, Mechanics};
use crate::format::{Definition, Either, FieldType, Scalar};
use crate::items::check_item;
use crate::ruleset::asset_path;
use crate::validate::{Rules, check_boon, check_ref, check_table, check_value, entry_ref, is_slug};

/// Checks where a catalog's entries come from, before its asset is read.
pub(crate) fn check_source(catalog: &Catalog, at: &At) {
    let path = asset_path(&catalog.id);
    at.key("asset").require(
        catalog.asset.as_ref().is_none_or(|asset| *asset == path),
        format!("must be {path:?}"),
    );
    if catalog.from.is_some() {
        at.key("asset").require(catalog.asset.is_none(), "cannot go with \"from\"");
        at.key("from").warn(
            "unsupported",
            "entries are not borrowed from another ruleset; only those written here are offered",
        );
    } else {
        at.require(
            catalog.entries.is_some() != catalog.asset.is_some(),
            "needs exactly one of entries and asset",
        );
    }
}

/// Checks the `catalogs` list, with the entries that are written in it.
pub(crate) fn check_headers(rules: &Definition, root: &At) {
    root.declares("catalogs", &rules.catalogs, 0..=12);
    for (at, catalog) in root.each("catalogs", &rules.catalogs) {
        at.may_list("feeds", &catalog.feeds, 1..=8);
        at.all_name("feeds", "list", catalog.feeds.as_deref(), &rules.sheet.lists);
        if catalog.holds == Holds::Rows {
            let has_rows = catalog.entries().iter().any(|entry| entry.rows.is_some());
            at.require(
                catalog.feeds.is_some() || !has_rows,
                "needs \"feeds\": the lists that its rows go to",
            );
        } else {
            at.key("feeds").require(catalog.feeds.is_none(), "only a catalog of rows feeds lists");
        }
        at.declares("filters", &catalog.filters, 0..=8);
        for (at, filter) in at.each("filters", &catalog.filters) {
            if let Some(start) = &filter.start_from {
                at.key("startFrom").key("field").names("field", &start.field, &rules.sheet.fields);
            }
        }
        if let Some(distance) = catalog.units.as_ref().and_then(|units| units.distance.as_ref()) {
            let at = at.key("units").key("distance");
            at.key("label").text(&distance.label, 12);
            at.key("perCell").require(distance.per_cell > 0.0, "must be more than 0");
        }
        if catalog.asset.is_none() {
            check_entries(rules, catalog, catalog.entries(), &at);
        }
    }
}

/// Checks the `entries` of the header or the file at `at`.
pub(crate) fn check_entries(rules: &Definition, catalog: &Catalog, entries: &[Entry], at: &At) {
    at.unique("entries", entries, |entry| &entry.id);
    for (at, entry) in at.each("entries", entries) {
        if !is_slug(&entry.id) || entry.id.len() > 80 {
            at.key("id").error(
                "bad-id",
                "must be lower-case letters and digits, joined by hyphens, and at most 80 long",
            );
        }
        at.key("label").text(&entry.label, 120);
        if let Some(summary) = &entry.summary {
            at.key("summary").length(summary, 0..=300);
            at.key("summary")
                .require(!summary.contains(loremesh_text::is_control), "must be one line");
        }
        check_kind(catalog.holds, entry, &at);
        check_filters(catalog, entry, &at.key("filters"));
        at.may_list("aliases", &entry.aliases, 1..=8);
        at.each("aliases", entry.aliases.as_deref().unwrap_or_default())
            .for_each(|(at, alias)| at.text(alias, 120));
        at.may_list("rows", &entry.rows, 1..=6);
        for (at, row) in at.each("rows", entry.rows.as_deref().unwrap_or_default()) {
            check_row(rules, catalog, row, &at);
        }
        if let Some(mechanics) = &entry.mechanics {
            check_mechanics(rules, mechanics, &at.key("mechanics"));
        }
        if let Some(item) = entry.item.as_ref().filter(|_| !rules.is_broken("items")) {
            check_item(rules, item, &at.key("item"));
        }
        if let Some(creature) = &entry.creature {
            check_creature(rules, creature, &at.key("creature"));
        }
    }
}

fn check_kind(holds: Holds, entry: &Entry, at: &At) {
    let (has_item, has_creature) = (entry.item.is_some(), entry.creature.is_some());
    let of_rows = entry.rows.is_some() || entry.grants.is_some();
    let (fits, wanted) = match holds {
        Holds::Rows => (of_rows && !has_item && !has_creature, "rows or grants"),
        Holds::Items => (has_item && !of_rows && !has_creature, "an item"),
        Holds::Creatures => (has_creature && !of_rows && !has_item, "a creature"),
    };
    at.require(
        fits,
        format!("an entry of this catalog must hold {wanted}, and nothing of another kind"),
    );
    at.key("aliases").require(has_item || entry.aliases.is_none(), "only an item has aliases");
    at.key("mechanics").require(
        entry.mechanics.is_none() || !(has_item || has_creature),
        "cannot go with an item or a creature",
    );
}

fn check_filters(catalog: &Catalog, entry: &Entry, at: &At) {
    for (id, value) in &entry.filters {
        let at = at.key(id);
        let Some(filter) = at.names("filter", id, &catalog.filters) else { continue };
        match (filter.kind, value) {
            (FilterKind::Number, Either::Short(Scalar::Number(_))) => {}
            (FilterKind::Text, Either::Short(Scalar::Text(word))) => at.length(word, 0..=80),
            (FilterKind::Tags, Either::Long(words)) => at.count(words.len(), 0..=24),
            (FilterKind::Number, _) => at.error("wrong-type", "must be a number"),
            (FilterKind::Text, _) => at.error("wrong-type", "must be a text"),
            (FilterKind::Tags, _) => at.error("wrong-type", "must be a list of texts"),
        }
    }
}

fn check_row(rules: &Definition, catalog: &Catalog, row: &EntryRow, at: &At) {
    let Some(list) = at.key("list").names("list", &row.list, &rules.sheet.lists) else { return };
    let is_fed = catalog.feeds.as_ref().is_none_or(|feeds| feeds.contains(&row.list));
    at.key("list").require(is_fed, "is not among the catalog's \"feeds\"");
    for (id, value) in &row.values {
        let at = at.key("values").key(id);
        at.names("column", id, &list.columns)
            .into_iter()
            .for_each(|column| check_value(column, value, &at));
    }
    for column in list.columns.iter().filter(|column| column.required && !column.has_default) {
        at.key("values").require(
            row.values.contains_key(&column.id),
            format!("the column {:?} is required", column.id),
        );
    }
    at.key("scaled").count(row.scaled.len(), 0..=4);
    for (id, scaled) in &row.scaled {
        let at = at.key("scaled").key(id);
        if at.typed("column", id, &list.columns, &[FieldType::Number]).is_some() {
            at.require(
                row.values.contains_key(id),
                "\"values\" must hold a number for this column too",
            );
        }
        check_ref(rules, &scaled.from, &at.key("from"));
        scaled.table.iter().for_each(|table| check_table(table, &at.key("table")));
    }
}

fn check_mechanics(rules: &Definition, mechanics: &Mechanics, at: &At) {
    let live = &rules.sheet.live;
    for (at, cost) in at.each("cost", &mechanics.cost) {
        at.key("pool").known(
            "pool or pool group",
            &cost.pool,
            live.pools.ids().chain(live.groups()),
        );
        at.key("amount").require(cost.amount >= 0, "must not be negative");
    }
    mechanics.check.iter().for_each(|boon| check_boon(boon, &at.key("check")));
}

fn check_creature(rules: &Definition, creature: &Creature, at: &At) {
    at.key("tier").known(
        "threat tier",
        &creature.tier,
        rules.combat.threat.tiers.iter().map(|tier| &tier.id),
    );
    let Creature { health, defense, initiative_modifier, .. } = creature;
    let numbers = [
        ("health", health.is_some()),
        ("defense", defense.is_some()),
        ("initiativeModifier", initiative_modifier.is_some()),
    ];
    for (key, given) in numbers {
        match (given, creature.sheet.is_some()) {
            (true, true) => {
                at.key(key).refuse("comes from the creature's sheet, and cannot be given too")
            }
            (false, false) => {
                at.key(key).error("missing-key", format!("{key:?} is required without a sheet"))
            }
            _ => {}
        }
    }
    match health {
        Some(Either::Short(health)) => at.key("health").within(*health, 1..=100_000),
        Some(Either::Long(rolled)) => {
            at.key("health").require(rolled.dice.is_some(), "needs \"dice\"");
            at.key("health").key("flat").within(rolled.flat, -1000..=100_000);
        }
        None => {}
    }
    at.may_be("defense", *defense, 0..=1000);
    at.may_be("initiativeModifier", *initiative_modifier, -50..=100);
    at.may_be("legendaryResistance", creature.legendary_resistance, 1..=20);
    at.unique("actions", &creature.actions, |action| &action.id);
    let tables = rules.items.iter().flat_map(|items| items.loot_tables.ids());
    creature.loot.iter().for_each(|id| _ = at.key("loot").known("loot table", id, tables.clone()));
    at.may_list("inventory", &creature.inventory, 1..=16);
    for (at, carried) in at.each("inventory", creature.inventory.as_deref().unwrap_or_default()) {
        at.may_be("chance", carried.chance, 0.0..=100.0);
        match (&carried.item, &carried.table) {
            (Some(item), None) => entry_ref(rules, item, Holds::Items, &at.key("item")),
            (None, Some(id)) => _ = at.key("table").known("loot table", id, tables.clone()),
            _ => at.refuse("needs exactly one of item and table"),
        }
    }
}

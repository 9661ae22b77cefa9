//! What an import refuses in a catalog.

use loremesh_diagnostics::At;

use super::{Catalog, Entry};
use crate::format::Definition;
use crate::items::check_item;
use crate::ruleset::asset_path;
use crate::validate::Rules;

/// Checks the `catalogs` list, with the entries that are written in it.
pub(crate) fn check_headers(rules: &Definition, root: &At) {
    root.declares("catalogs", &rules.catalogs, 0..=12);
    for (at, catalog) in root.each("catalogs", &rules.catalogs) {
        let path = asset_path(&catalog.id);
        match &catalog.asset {
            Some(asset) => at.key("asset").require(*asset == path, format!("must be {path:?}")),
            None => check_entries(rules, catalog, catalog.entries(), &at),
        }
    }
}

/// Checks the `entries` of the header or the file at `at`.
pub(crate) fn check_entries(rules: &Definition, _catalog: &Catalog, entries: &[Entry], at: &At) {
    at.unique("entries", entries, |entry| &entry.id);
    for (at, entry) in at.each("entries", entries) {
        at.key("label").text(&entry.label, 120);
        if let Some(item) = &entry.item {
            check_item(rules, item, &at.key("item"));
        }
    }
}

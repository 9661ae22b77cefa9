//! The Capability API level that each feature of a ruleset needs.

use serde_json::Value;

use crate::Level;
use crate::select::{entries, select};

/// A path, which may end in `=word`; the minor level that brought it; and its name for an author.
type Feature = (&'static str, u64, &'static str);

const OF_A_RULESET: &[Feature] = &[
    ("catalogs", 21, "a catalog"),
    ("resolution.kind=dice-pool", 24, "a dice pool"),
    ("layers", 25, "a layer"),
    ("gm.worldGuidance", 25, "gm.worldGuidance"),
    ("catalogs.*.holds=creatures", 27, "a catalog of creatures"),
    ("items", 49, "the items block"),
    ("catalogs.*.holds=items", 49, "a catalog of items"),
    ("items.lootTables", 63, "a loot table"),
    ("layers.*.currencies", 64, "a layer that removes coins"),
    ("items.lootTables.*.entries.*.coins", 64, "a loot line with coins"),
    ("items.market", 65, "a market"),
    ("items.market.buyBack", 69, "a market's buyBack"),
    ("items.market.places.*.purse", 69, "a place's purse"),
    ("items.market.sellers.*.stock", 69, "a seller's stock"),
    ("items.market.sold.*.limited", 69, "a limited ware"),
    ("sheet.migrations", 77, "a migration"),
    ("items.currencies.*.units.*.one", 89, "a coin's singular"),
    ("sheet.migrations.*.steps.*.setColumn", 794, "a migration's setColumn"),
    ("layers.*.items", 813, "a layer that changes items"),
    ("items.market.unsold", 813, "a market's unsold"),
];

const OF_AN_ENTRY: &[Feature] = &[
    ("rows.*.scaled", 23, "a scaled row"),
    ("item.worn", 53, "a worn effect"),
    ("item.carried", 53, "a carried effect"),
    ("item.sold.limited", 69, "a limited ware"),
    ("item.toggle", 170, "an item's toggle"),
    ("creature.legendaryResistance", 317, "legendaryResistance"),
    ("item.worn.light.shade", 319, "a shade"),
    ("item.carried.light.shade", 319, "a shade"),
    ("item.toggle.offLight.shade", 319, "a shade"),
    ("creature.actions.*.calls", 325, "an action that calls creatures"),
];

const LARGE_FILES: Level = Level::minor(340);
const LARGE_RULESET_BYTES: usize = 256 << 10;
const LARGE_CATALOG_BYTES: usize = 1 << 20;

/// The newest feature that `ruleset.json`, or a catalog file, uses.
pub(crate) fn newest(document: &Value, bytes: usize, is_ruleset: bool) -> (Level, &'static str) {
    let entries = entries(document);
    let in_ruleset = OF_A_RULESET.iter().filter(|it| is_ruleset && uses(document, it.0));
    let in_entries = OF_AN_ENTRY.iter().filter(|it| entries.iter().any(|entry| uses(entry, it.0)));
    let by_size = match (is_ruleset, bytes) {
        (true, ..=LARGE_RULESET_BYTES) => (Level::RULESETS, "a ruleset"),
        (true, _) => (LARGE_FILES, "a ruleset file over 256 KiB"),
        (false, ..=LARGE_CATALOG_BYTES) => (Level::CATALOGS, "a catalog"),
        (false, _) => (LARGE_FILES, "a catalog file over 1 MiB"),
    };
    let used = in_ruleset.chain(in_entries).map(|(_, minor, name)| (Level::minor(*minor), *name));
    used.fold(by_size, Ord::max)
}

fn uses(holder: &Value, path: &str) -> bool {
    match path.split_once('=') {
        Some((path, word)) => select(holder, path).into_iter().any(|value| value == word),
        None => select(holder, path).into_iter().any(|value| match value {
            Value::Null | Value::Bool(false) => false,
            Value::Array(items) => !items.is_empty(),
            _ => true,
        }),
    }
}

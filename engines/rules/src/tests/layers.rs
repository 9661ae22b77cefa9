//! Checking, choosing, merging and comparing layers.

use loremesh_diagnostics::Code;
use loremesh_proto::rules::v1::Affected;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::{Value, json, to_value};

use super::properties::seeded;
use super::table::*;
use crate::layers::diff;
use crate::{Choice, Rulebook, check_layer_file};

/// Fenlight with one layer for each object of keys, called `l0`, `l1` and so on.
fn layered(layers: &[Value]) -> Value {
    let named = layers.iter().enumerate().map(|(nth, keys)| {
        let mut layer = keys.clone();
        (layer["id"], layer["label"]) = (format!("l{nth}").into(), "Layer".into());
        layer
    });
    patched(FENLIGHT, json!({"/layers": named.collect::<Vec<_>>()}))
}

fn choice(ids: &[impl ToString]) -> Choice {
    Choice { layers: ids.iter().map(ToString::to_string).collect(), ..Choice::default() }
}

fn without_homes(values: &[&str], default: &str) -> Value {
    json!({"fields": [{"id": "home", "removeValues": values, "default": default}]})
}

fn without_sellers(ids: &[&str]) -> Value {
    json!({"items": {"market": {"removeSellers": ids}}})
}

/// One of each effect. Some break the ruleset together, and the first conflicts with the second.
fn effects() -> Vec<Value> {
    let table = json!({"id": "forge_lot", "label": "Lot", "entries": [{"item": "gear/pin"}]});
    vec![
        json!({"conflicts": ["l1"], "gm": {"guidance": "Ice bites."}}),
        json!({"gm": {"guidance": "Roads are gone.", "worldGuidance": "All is marsh."}}),
        without_homes(&["reed", "peat"], "salt"),
        without_homes(&["salt"], "peat"),
        json!({"difficultyLadder": [{"label": "Grim", "dc": 13}]}),
        json!({"catalogs": [{"id": "knacks", "hide": {"filter": "toll", "above": 0}}]}),
        json!({"currencies": {"removeUnits": ["sun"]}}),
        without_sellers(&["shrine"]),
        without_sellers(&["pedlar", "forge"]),
        json!({"items": {"market": {"unsold": [{"rarity": "rare"}]}, "lootTables": [table]}}),
    ]
}

#[test]
fn every_faulty_layer_is_reported_in_one_run() {
    let faults = [
        (json!({"conflicts": ["l0"]}), "conflicts.0"),
        (json!({"gm": {"guidance": "Write [loot]."}}), "gm.guidance"),
        (json!({"fields": [{"id": "home", "removeValues": ["reed"]}]}), "fields.0"),
        (without_homes(&["moss"], "salt"), "fields.0.removeValues.0"),
        (
            json!({"catalogs": [{"id": "knacks", "hide": {"filter": "toll", "equals": "1"}}]}),
            "catalogs.0.hide",
        ),
        (json!({"currencies": {"removeUnits": ["nib"]}}), "currencies.removeUnits.0"),
        (without_sellers(&["pedlar", "forge", "shrine"]), "items.market.removeSellers"),
        (json!({"skills": []}), "skills"),
    ];
    let checked = check(&layered(&faults.clone().map(|(layer, _)| layer)));
    let mut found = errors(&checked);
    found.sort_unstable();
    let wanted = faults.iter().enumerate().map(|(nth, (_, path))| format!("layers.{nth}.{path}"));
    assert_eq!(found, wanted.collect::<Vec<_>>());
}

#[test]
fn a_new_choice_is_strict_and_a_stored_one_is_lenient() {
    let ruleset = ruleset(&layered(&effects()));
    assert_eq!(
        choice(&["l0", "l1", "comet"]).check(&ruleset).unwrap_err().code,
        Code::LayerUnknown
    );
    assert_eq!(choice(&["l1", "l0"]).check(&ruleset).unwrap_err().code, Code::LayerConflict);
    let book = Rulebook::resolve(&ruleset, &choice(&["l1", "comet", "l0"])).unwrap();
    assert_eq!(book.applied_layers(), ["l0"]);
    assert_eq!(ruleset.layers()[1].conflicts, ["l0"]);
}

#[test]
fn a_layer_file_applies_after_the_rulesets_own_and_must_fit_it() {
    let ruleset = ruleset(&layered(&effects()));
    let file = |id: &str| {
        let layer = json!({"id": id, "label": "Ash", "gm": {"guidance": "Ash falls."}});
        let file = json!({"format": "loremesh-layer", "version": 1, "ruleset": "fenlight", "layer": layer});
        check_layer_file(&source(&file), Some(&ruleset))
    };
    assert_eq!(errors(&file("l0")), ["layer.id"]);
    let chosen =
        Choice { layer_files: vec![file("ash").value.unwrap().content], ..choice(&["l0"]) };
    let book = Rulebook::resolve(&ruleset, &chosen).unwrap();
    assert_eq!(book.rules().gm.check_guidance, "Roll when it matters. Ice bites. Ash falls.");
}

#[test]
fn a_diff_names_all_that_the_layers_change() {
    let file = layered(&effects());
    let diff =
        diff(&book(&file, &[]), &book(&file, &["l1", "l2", "l3", "l4", "l5", "l6", "l7", "l9"]));
    let ids = |parts: &[Affected]| {
        parts.iter().map(|part| part.id.as_str()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(diff.skipped, ["l3"]);
    assert_eq!([&diff.guidance, &diff.world_guidance], ["Roads are gone.", "All is marsh."]);
    assert_eq!(
        (diff.fields[0].removed_values.join(" "), &*diff.fields[0].new_default),
        ("reed peat".into(), "salt")
    );
    assert_eq!(diff.difficulty_ladder[0].value, 13);
    assert_eq!([&diff.prices[0].before, &diff.prices[0].after], ["3 suns", "15 tallies"]);
    let lists = [
        &diff.hidden_entries,
        &diff.removed_coins,
        &diff.removed_sellers,
        &diff.unsold_items,
        &diff.replaced_loot_tables,
    ];
    assert_eq!(
        lists.map(|list| ids(list)),
        ["knacks/bog-brew", "sun", "shrine", "gear/sabre gear/dusk-lantern", "forge_lot"]
    );
}

#[test]
fn layers_that_together_remove_every_seller_remove_nobody() {
    let file = layered(&effects());
    let diff = diff(&book(&file, &[]), &book(&file, &["l7", "l8"]));
    assert_eq!((diff.applied.len(), diff.removed_sellers.len()), (2, 0));
}

fn some_ids() -> impl Strategy<Value = Vec<String>> {
    subsequence(
        (0..effects().len()).map(|nth| format!("l{nth}")).collect::<Vec<_>>(),
        0..=effects().len(),
    )
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn the_order_in_which_layers_are_chosen_never_matters(
        (ids, shuffled) in some_ids().prop_flat_map(|ids| (Just(ids.clone()), Just(ids).prop_shuffle()))
    ) {
        let ruleset = ruleset(&layered(&effects()));
        let merged = |ids: &[String]| Rulebook::resolve(&ruleset, &choice(ids)).unwrap().to_bytes();
        prop_assert_eq!(merged(&ids), merged(&shuffled));
    }

    #[test]
    fn a_layer_never_adds_a_value_nor_takes_the_last(
        declared in proptest::collection::vec(select(effects().split_off(1)), 1..=12),
        ids in some_ids(),
    ) {
        let file = layered(&declared);
        let merged = to_value(Rulebook::resolve(&ruleset(&file), &choice(&ids)).unwrap().report()).unwrap();
        for list in ["/sheet/fields/0/values", "/sheet/fields", "/items/market/sellers", "/items/lootTables"] {
            let names = |file: &Value| -> Vec<_> {
                let entries = file.pointer(list).unwrap().as_array().unwrap();
                entries.iter().map(|entry| entry.get("id").unwrap_or(entry).clone()).collect()
            };
            let (before, after) = (names(&file), names(&merged["ruleset"]));
            prop_assert!(!after.is_empty() && after.iter().all(|name| before.contains(name)), "{}", list);
        }
    }
}

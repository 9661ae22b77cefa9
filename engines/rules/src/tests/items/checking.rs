//! What an import refuses in the `items` block and in an item.

use serde_json::{Value, json};

use super::outfitted;
use crate::tests::table::{check, errors};

/// Each patch, alone, is refused at the path given or, with none, at its own.
#[track_caller]
fn each_is_refused(under: &str, faults: &[(&str, Value, &str)]) {
    for (pointer, value, place) in faults {
        let checked = check(&outfitted(json!({ format!("{under}/{pointer}"): value })));
        let path = format!("{under}/{}", if place.is_empty() { pointer } else { place });
        let path = path.trim_start_matches('/').replace('/', ".");
        assert!(errors(&checked).contains(&path.as_str()), "{path}: {:?}", errors(&checked));
    }
}

#[test]
fn the_block_is_held_to_its_rules() {
    let rival = json!({"id": "old", "label": "Old", "units": [{"id": "nib", "label": "old nibs", "value": 1}]});
    each_is_refused(
        "/items",
        &[
            ("slots/0/count", json!(21), ""),
            ("stats/0/min", json!(-1), "carry/stat"),
            ("carry/limit", json!({"livePool": "hp"}), ""),
            ("binding/max", json!({"itemStat": {"from": "all", "pick": "count"}}), ""),
            ("currencies/0/perWeight", json!(0), ""),
            ("currencies/0/units/0/value", json!(2), "currencies/0/units"),
            ("currencies/0/units/2/value", json!(12), ""),
            ("currencies/-", rival, "currencies/1/units/0/id"),
            ("lootTables/0/rolls", json!(21), ""),
            ("lootTables/0/entries/0/item", json!("foes/ghoul"), ""),
            ("lootTables/1/entries/4/coins", json!("ducat"), ""),
        ],
    );
}

#[test]
fn the_market_is_held_to_its_rules() {
    each_is_refused(
        "/items/market",
        &[
            ("prices/0/times", json!(0), ""),
            ("prices/0/default", json!(true), "prices"),
            ("places/1/purse/unit", json!("ducat"), ""),
            ("sold", json!([{"filter": {"rarity": "rare"}}]), "sold/0"),
            ("sellers/0/sells", json!([]), ""),
            ("sellers/0/honest", json!(true), ""),
            ("sellers/1/place", json!("port"), ""),
            ("sellers/1/stock/table", json!("hoard"), ""),
            ("unsold", json!([{}]), "unsold/0"),
            ("buyBack", json!(1.5), ""),
        ],
    );
}

#[test]
fn an_item_is_held_to_its_rules() {
    each_is_refused(
        "/catalogs/1/entries/2/item",
        &[
            ("rarity", json!("mythic"), ""),
            ("stats", json!({"ward": 10}), "stats/ward"),
            ("slots/hands", json!(3), ""),
            ("stack", json!(0), ""),
            ("cost/amount", json!(1_000_000_001), ""),
            ("sold", json!({"limited": 1000}), "sold/limited"),
            ("service", json!(true), "slots"),
            ("requires", json!([]), ""),
            ("passesFor", json!("gear/nothing"), ""),
            ("worn", json!({"failsSaves": ["dodge"]}), "worn/failsSaves/0"),
            ("worn", json!({"modifiers": [{"to": "saves", "flat": 0}]}), "worn/modifiers/0/flat"),
            ("carried", json!({"light": {"bright": 5, "dim": 5, "shade": true}}), "carried/light"),
        ],
    );
}

#[test]
fn what_is_carried_unplayed_is_noted() {
    let checked = check(&outfitted(
        json!({"/items/market/sellers/0/honest": false, "/items/startingGear": []}),
    ));
    let noted =
        |path: &str| checked.problems.iter().any(|it| it.path == path && it.code == "unsupported");
    assert!(
        checked.value.is_some()
            && noted("items.market.sellers.0.honest")
            && noted("items.startingGear")
    );
}

//! The numbers that follow from a sheet.

use serde_json::json;

use super::table::*;
use crate::view_sheet;

#[test]
fn a_derived_value_sees_a_pool_whose_maximum_is_worked_out_below_it() {
    let seen = json!({"id": "seen", "label": "Seen", "op": "sum", "of": [{"livePool": "hp"}, {"liveTrack": "fatigue", "read": "remaining"}]});
    let mut file = patched(FENLIGHT, json!({}));
    file["sheet"]["derived"].as_array_mut().unwrap().insert(0, seen);
    let table = Table::new(
        book(&file, &[]),
        vec![member("Ira", json!({"fields": {"level": 2}}), json!({"tracks": {"fatigue": 1}}))],
    );
    assert_eq!(table.sheet(0).derived["seen"], 29.0);
}

#[test]
fn an_ability_with_a_value_ignores_its_stored_score_and_a_cap_comes_last() {
    let patches = json!({"/sheet/abilities/2/value": [{"derived": "guard"}, {"const": 4.5}], "/sheet/skills/0/cap": {"const": 3.9}, "/sheet/skills/1/untrained": {"by": -2}});
    let sheet = solo(
        FENLIGHT,
        patches,
        json!({"abilities": {"wits": 3, "might": 18}, "skills": {"climb": "expert"}}),
        json!({}),
    )
    .sheet(0);
    assert_eq!(
        [sheet.ability_mods["wits"], sheet.skills["climb"], sheet.skills["sneak"]],
        [2.0, 3.0, -2.0]
    );
}

#[test]
fn a_summed_cell_is_rewritten_and_a_missing_cell_reads_its_default() {
    let column = |id: &str| json!({"id": id, "label": id, "type": "number", "min": 0, "max": 6, "default": 2});
    let mut total = column("total");
    total["sum"] = json!(["a", "b"]);
    let patches = json!({"/sheet/lists/0/columns/-": column("a"), "/sheet/lists/0/columns/-2": column("b"), "/sheet/lists/0/columns/-3": total,
        "/sheet/derived/-": {"id": "all", "label": "All", "op": "sum", "of": [{"listSum": {"list": "knacks", "column": "total"}}]}});
    let rows = json!([{"a": 1, "total": 0}, {"a": 5, "b": 5}]);
    assert_eq!(
        solo(FENLIGHT, patches, json!({"lists": {"knacks": rows}}), json!({})).sheet(0).derived["all"],
        9.0
    );
}

#[test]
fn a_wrong_type_is_kept_with_a_warning_and_an_invalid_live_entry_is_dropped_alone() {
    let book = book(&patched(FENLIGHT, json!({})), &[]);
    let sheet = json!({"v": 1, "portrait": "heron", "build": {"fields": {"level": "4"}}});
    let live = json!({"pools": {"hp": {"value": 1.5}, "luck": {"value": 1}, "favour": {"value": 9}}, "shaped": [1]});
    let checked = view_sheet(&book, &source(&sheet), Some(&source(&live)));
    let paths: Vec<_> = checked.problems.iter().map(|problem| problem.path.as_str()).collect();
    assert_eq!(paths, ["build.fields.level", "pools.hp"]);
    let view = checked.value.unwrap();
    assert!(view.sheet_json.contains(r#""level":"4""#) && view.sheet_json.contains("heron"));
    assert_eq!(
        view.live_json,
        r#"{"pools":{"favour":{"value":9},"luck":{"value":1}},"shaped":[1]}"#
    );
    assert_eq!(view.pools["hp"].value, 20);
}

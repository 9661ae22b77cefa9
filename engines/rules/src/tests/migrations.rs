//! Sheets that were written for an older layout.

use serde_json::{Value, json};

use super::table::*;

fn build_of(table: &Table) -> Value {
    serde_json::from_str::<Value>(&table.sheet(0).sheet_json).unwrap()["build"].take()
}

#[test]
fn a_route_takes_the_one_case_that_matches_and_never_overwrites() {
    let fields = |fields| {
        build_of(&solo(GUILD, json!({}), json!({"fields": fields}), json!({})))["fields"].take()
    };
    assert_eq!(
        fields(json!({"rank": 6, "trade": "old SMITH"})),
        json!({"rank": 6, "rank_smith": 6, "trade": "old SMITH"})
    );
    assert_eq!(fields(json!({"trade": "smith, scribe"}))["rank_misc"], 1);
    assert_eq!(fields(json!({"rank": 6, "trade": "smith", "rank_smith": 0}))["rank_smith"], 0);
}

#[test]
fn entries_run_by_rising_layout_and_each_step_sees_the_last() {
    let set = json!({"setColumn": {"list": "arms", "where": {"name": ["Awl"]}, "column": "light", "to": true}});
    let migrations = json!([{"from": 3, "steps": [{"rename": "skill", "from": "tales", "to": "lore"}, set]},
        {"from": 1, "steps": [{"rename": "skill", "from": "yarns", "to": "tales"}]}]);
    let build = json!({"skills": {"yarns": "trained"}, "bonuses": {"yarns": 1}, "lists": {"arms": [{"name": " awl", "light": false}, {"name": "Adze"}]}});
    let table = solo(
        GUILD,
        json!({"/sheet/version": 4, "/sheet/migrations": migrations}),
        build,
        json!({}),
    );
    assert_eq!(table.sheet(0).skills["lore"], 3.0);
    assert_eq!(
        build_of(&table)["lists"]["arms"],
        json!([{"light": true, "name": " awl"}, {"name": "Adze"}])
    );
}

#[test]
fn a_stored_game_migrates_on_read_and_its_first_write_fixes_where_a_pool_went() {
    let old = json!({"/sheet/version": 1, "/sheet/migrations": null, "/sheet/live/pools/-": {"id": "wind", "label": "Wind", "max": {"field": "rank"}}});
    let mut table = solo(
        GUILD,
        old,
        json!({"fields": {"rank": 6, "trade": "Smith"}}),
        json!({"pools": {"wind": {"value": 2}}}),
    );
    let before = table.state.clone();
    table.book =
        book(&patched(GUILD, json!({"/sheet/advancement": {"fields": ["rank_scribe"]}})), &[]);
    table.play(&[], &[]);
    assert_eq!(table.state, before);
    assert_eq!(table.live(0), json!({"pools": {"wind_d10": {"value": 2}}}));
    // Two of the cases now show, which would have sent the old value to neither.
    table.play(&["sheet: op=advance, field=rank_scribe, to=1"], &[]);
    assert_eq!(table.live(0), json!({"pools": {"wind_d10": {"value": 2}}}));
}

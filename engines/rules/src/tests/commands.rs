//! The ops of the sheet tag, but for `rest`.

use serde_json::json;

use super::table::*;

#[test]
fn temporary_points_soak_damage_and_a_pool_back_at_its_start_is_not_stored() {
    let mut table = solo(FENLIGHT, json!({}), json!({}), json!({}));
    let tags = [
        "sheet: op=temp, amount=3",
        "sheet: op=spend, pool=hp, amount=2",
        "sheet: op=damage, amount=5",
        "sheet: op=heal, amount=99",
    ];
    assert_eq!(table.outcomes(&tags, &[]), ["20/20 +3 temp", "18/20 +3 temp", "16/20", "20/20"]);
    assert_eq!(table.live(0), json!({}));
}

#[test]
fn a_cost_that_the_gm_shows_as_paid_is_not_paid_twice() {
    let mut table = solo(FENLIGHT, json!({}), json!({}), json!({"pools": {"luck": {"value": 2}}}));
    let tags = [
        "sheet: op=spend, pool=luck, amount=1, now=2/3",
        "sheet: op=spend, pool=luck, amount=1, now=2/3, result=ok",
    ];
    assert_eq!(table.outcomes(&tags, &[]), ["2/3 (already paid)", "1/3"]);
}

#[test]
fn a_pool_is_found_loosely_but_a_missing_one_never_drifts_to_its_neighbour() {
    let slot =
        |id: &str, label: &str, max: i32| json!({"id": id, "label": label, "max": {"const": max}});
    let patches = json!({"/sheet/live/pools/0/label": "Vital spark", "/sheet/live/pools/-": slot("slots_2", "2nd-level slots", 3),
        "/sheet/live/pools/-2": slot("slots_3", "3rd-level slots", 0), "/sheet/live/pools/-3": slot("pact_3", "Pact slots of rank 3", 1)});
    let mut table = solo(FENLIGHT, patches, json!({}), json!({}));
    let tags = ["VS", "spell_slots_2", "slots 2", "slots_3", "lukc"]
        .map(|pool| format!("sheet: op=spend, pool={pool}, amount=1"));
    assert_eq!(
        table.outcomes(&tags.each_ref().map(String::as_str), &[]),
        ["19/20", "2/3", "1/3", "unknown-pool", "unknown-pool"]
    );
    assert!(table.play(&[&tags[4]], &[])[0].note.contains(r#"did you mean "luck"?"#));
}

#[test]
fn the_forty_first_tag_is_refused() {
    let mut table = solo(FENLIGHT, json!({}), json!({}), json!({}));
    let outcomes = table.outcomes(&["sheet: op=track, track=fatigue, by=1, upto=4"; 41], &[]);
    assert_eq!(outcomes[39..], ["Fatigue 4", "too-many"]);
}

#[test]
fn wounds_worsen_on_a_full_track_and_rows_add_levels() {
    let number = |id: &str| json!({"id": id, "label": "N", "type": "number", "min": -9, "max": 9});
    let patches = json!({"/sheet/lists": [{"id": "scars", "label": "Scars", "maxItems": 3, "columns": [number("n"), number("p")]}],
        "/sheet/live/tracks/0/extra": {"list": "scars", "countColumn": "n", "penaltyColumn": "p"}});
    let mut table =
        solo(BARROW, patches, json!({"lists": {"scars": [{"n": 1, "p": -2}]}}), json!({}));
    let tags = [
        "sheet: op=damage, track=hurt, kind=bruise, amount=3",
        "sheet: op=damage, track=hurt, kind=bruise, amount=9",
        "sheet: op=damage, track=hurt, amount=-3",
    ];
    assert_eq!(
        table.outcomes(&tags, &[]),
        ["Hurt 3/5 -2", "Hurt 5/5 Out +2 over", "Hurt 4/5 Torn"]
    );
    assert_eq!(table.live(0)["wounds"]["hurt"], json!({"marks": ["cut", "cut", "cut", "cut"]}));
}

#[test]
fn an_indexed_track_keeps_gaps_and_takes_all_marks_or_none() {
    let mut table = solo(
        BARROW,
        json!({"/sheet/live/tracks/0/fill": "indexed", "/sheet/live/tracks/0/onFull": "refuse"}),
        json!({}),
        json!({}),
    );
    let tags = [
        "sheet: op=damage, track=hurt, kind=cut, amount=1, box=3",
        "sheet: op=damage, track=hurt, kind=cut, amount=2, box=3",
    ];
    assert_eq!(table.outcomes(&tags, &[]), ["Hurt 1/4 Torn", "no-box"]);
    assert_eq!(table.live(0)["wounds"]["hurt"]["marks"], json!(["", "", "cut"]));
}

#[test]
fn damage_at_zero_kills_and_only_mending_with_healing_brings_back_the_dead() {
    let mut table = solo(FENLIGHT, json!({}), json!({}), json!({"pools": {"hp": {"value": 0}}}));
    let (hurt, heal, mend) = (
        "sheet: op=damage, amount=1",
        "sheet: op=restore, amount=5",
        "sheet: op=track, track=death_bad, to=0",
    );
    let tags = [
        "sheet: op=track, track=death_bad, by=1",
        "sheet: op=track, track=death_ok, to=3",
        hurt,
        hurt,
        hurt,
    ];
    assert_eq!(
        table.outcomes(&tags, &[]),
        ["dying-saves-rolled", "Death saves made 3; stable", "0/20", "0/20", "0/20"]
    );
    assert_eq!(table.outcomes(&[heal], &[]), ["dead"]);
    assert_eq!(table.outcomes(&[mend], &[]), ["dead"]);
    assert_eq!(table.outcomes(&[heal, mend], &[]), ["5/20", "Death saves failed 0"]);
}

#[test]
fn an_entry_is_paid_from_its_group_or_from_a_pool_that_stands_in_at_its_level() {
    let pool = |id: &str| json!({"id": id, "label": id, "group": "gifts", "max": {"const": 1}});
    let pact = json!({"id": "pact", "label": "pact", "max": {"const": 1}, "pays": ["gifts"], "level": {"const": 1}});
    let patches = json!({"/sheet/live/pools/-": pool("low"), "/sheet/live/pools/-2": pool("high"), "/sheet/live/pools/-3": pact,
        "/catalogs/0/entries/0/mechanics": {"cost": [{"pool": "high", "amount": 1}]}, "/catalogs/0/entries/1/mechanics/cost/0/pool": "gifts"});
    let rows = json!([{"name": "Step", "_catalog": "knacks/reed-step"}, {"name": "Brew", "_catalog": "knacks/bog-brew"}]);
    let mut table = solo(FENLIGHT, patches, json!({"lists": {"knacks": rows}}), json!({}));
    let tags = [
        "Step, pool=pact",
        "Bog Brew",
        "Brew",
        "Brew",
        "Brew, pool=pact",
        "Brew, ritual=yes",
        "Whistle, pool=luck",
        "Whistle, pool=hp",
    ];
    let tags = tags.map(|rest| format!("sheet: op=cast, name={rest}"));
    let wanted = [
        "bad-pool",
        "low 0/1",
        "high 0/1",
        "insufficient",
        "pact 0/1",
        "not-ritual",
        "Luck 2/3",
        "unknown-entry",
    ];
    assert_eq!(table.outcomes(&tags.each_ref().map(String::as_str), &[]), wanted);
}

#[test]
fn an_advance_respects_totals_and_brings_scaled_cells_along() {
    let patches = json!({"/sheet/advancement": {"fields": ["level"]},
        "/sheet/fields/-": {"id": "rank", "label": "Rank", "type": "number", "min": 0, "max": 20},
        "/sheet/totals": [{"fields": ["level", "rank"], "max": 10}],
        "/sheet/lists/0/columns/-": {"id": "uses", "label": "Uses", "type": "number", "min": 0, "max": 9},
        "/catalogs/0/entries/0/rows/0/values/uses": 1, "/catalogs/0/entries/0/rows/0/scaled": {"uses": {"from": {"derived": "proficiency"}}}});
    let build = json!({"fields": {"rank": 3}, "lists": {"knacks": [{"name": "Step", "uses": 1, "_catalog": "knacks/reed-step"}]}});
    let mut table = solo(FENLIGHT, patches, build, json!({}));
    assert_eq!(
        table
            .expect(
                "sheet: op=advance, field=level, to=8",
                &[],
                r#"reason="bad-amount: integer 1 to 7""#
            )
            .refusal,
        "bad-amount"
    );
    table.expect("sheet: op=advance, field=Level, by=+4", &[], r#"by="4" result="ok" now="5""#);
    assert!(table.sheet(0).sheet_json.contains(r#""uses":3"#));
}

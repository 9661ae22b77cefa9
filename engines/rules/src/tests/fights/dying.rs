use serde_json::{Value, json};

use super::{fighting, pair};
use crate::tests::table::Table;

fn ira_down(patches: Value) -> Table {
    let mut table = fighting("Wraith", patches);
    table.expect("fight: target=Ira, damage=20", &[], "now=\"0/20 down\"");
    table
}

fn counts(table: &Table) -> [i32; 2] {
    ["death_ok", "death_bad"].map(|track| table.sheet(0).tracks[track])
}

#[test]
fn the_top_face_revives_and_a_critical_hit_costs_two_failures() {
    let mut table = ira_down(json!({}));
    table.play(&["fight: target=Ira, damage=1, critical=true", "fight: target=Ira, damage=0"], &[]);
    assert_eq!(table.fighter("Ira").death_saves.unwrap().failures, 2);
    table.play(&["fight: round=next"], &[20]);
    assert_eq!((table.fighter("Ira").health, counts(&table)), (Some(1), [0, 0]));
    assert!(table.sheet(0).conditions.is_empty());
}

#[test]
fn what_is_left_after_temporary_points_and_health_may_kill_outright() {
    let live = || json!({ "pools": { "hp": { "value": 5, "temp": 3 } } });
    let mut table =
        pair(json!({ "/combat/dying/instantDeath": "overflow-at-least-max" }), [live(), live()]);
    let tags =
        ["fight: start=Wraith", "fight: target=Ira, damage=27", "fight: target=Bo, damage=28"];
    assert_eq!(table.outcomes(&tags, &[])[1..], ["0/20 down", "0/20 dead"]);
}

#[test]
fn effects_on_every_save_count_only_where_the_ruleset_says_so() {
    let modifiers =
        json!([{ "to": "saves", "flat": 3 }, { "to": "saves", "flat": 50, "saves": ["endure"] }]);
    for (as_save, wanted) in [(true, [1, 1]), (false, [0, 2])] {
        let mut table = ira_down(json!({
            "/combat/conditions/0/modifiers": modifiers,
            "/combat/dying/asSave": as_save,
        }));
        table.play(&["fight: round=next"; 2], &[7, 6]);
        assert_eq!(counts(&table), wanted);
    }
    let mut table = ira_down(json!({ "/combat/conditions/0/deathSaves": "advantage" }));
    table.play(&["fight: round=next"], &[1, 12]);
    assert_eq!(counts(&table), [1, 0]);
}

#[test]
fn a_sheet_tag_in_a_fight_makes_a_member_fall_and_rise_as_a_step_does() {
    let mut table = fighting("Wraith", json!({}));
    table.play(&["sheet: op=damage, amount=20", "fight: round=next"], &[4]);
    assert_eq!((table.sheet(0).conditions, counts(&table)), (vec!["unconscious".into()], [0, 1]));
    table.play(&["sheet: op=restore, amount=2"], &[]);
    assert_eq!((table.sheet(0).conditions.len(), counts(&table)), (0, [0, 0]));
}

#[test]
fn with_no_rule_for_dying_down_is_all_that_happens() {
    let mut table = ira_down(json!({ "/combat/dying": null }));
    let tags = ["fight: round=next", "fight: target=Ira, damage=90"];
    assert_eq!(table.outcomes(&tags, &[])[1], "0/20 down");
    assert_eq!(table.live(0), json!({ "pools": { "hp": { "value": 0 } } }));
}

#[test]
fn an_effect_that_prevents_healing_does_so_in_a_fight() {
    let mut table = ira_down(json!({ "/combat/conditions/0/effects": ["cannot-heal"] }));
    assert_eq!(table.outcomes(&["fight: target=Ira, heal=5"], &[]), ["cannot-heal"]);
}

//! The five kinds of check, and what bears on them.

use serde_json::{Value, json};

use super::table::*;

/// Barrow's sheet under other dice. Haul is trained, so its number is 5; Search's is 3.
fn rolling(mut resolution: Value, mut patches: Value) -> Table {
    resolution["abilityModifier"] = json!({"op": "identity"});
    resolution["proficiencyTiers"] = json!([{"id": "untrained", "label": "Untrained"}, {"id": "trained", "label": "Trained", "flat": 2}]);
    patches["/resolution"] = resolution;
    solo(BARROW, patches, json!({"skills": {"haul": "trained"}}), json!({}))
}

fn ladder(dc: i32) -> Value {
    json!([{"label": "Fair", "dc": dc}])
}

#[test]
fn a_bare_mode_counts_wherever_an_unquoted_value_ran_into_it() {
    let mut table = solo(FENLIGHT, json!({}), json!({}), json!({}));
    let record = table.expect(
        "skill_check: skill=Climb, dc=12 advantage",
        &[4, 15],
        r#"dc="12" rolls="4|15" used="15""#,
    );
    assert_eq!(record.note, "Ira, Climb: success (15 against 12).");
    table.expect(
        "skill_check: skill=Climb disadvantage, dc=12",
        &[4, 15],
        r#"skill="Climb" dc="12" rolls="4|15" used="4""#,
    );
    let mut quoted = command("skill_check: skill=Press the advantage, dc=12");
    quoted.raw = r#"skill="Press the advantage" dc="12""#.into();
    assert!(
        table.play_commands(vec![quoted], &[3])[0]
            .text
            .contains(r#"skill="Press the advantage" dc="12" rolls="3""#)
    );
}

#[test]
fn a_check_that_cannot_be_rolled_says_why() {
    let mut table =
        solo(FENLIGHT, json!({"/sheet/skills/2/untrained": "refuse"}), json!({}), json!({}));
    let tags = [
        "skill_check: dc=10",
        "skill_check: skill=Climb, dc=41",
        "skill_check: skill=Climb, dc=10, dice=3d6",
        "skill_check: skill=Climb, dc=10 advantage, mode=disadvantage",
        "skill_check: skill=Lore, dc=10",
        "skill_check: skill=Climb, dc=10, who=Ira Crane",
    ];
    assert_eq!(
        table.outcomes(&tags, &[]),
        ["malformed", "bad-difficulty", "other-dice", "both-modes", "untrained", "unknown-roller"]
    );
}

#[test]
fn conditions_add_dice_lift_low_faces_and_fail_saves() {
    let patches = json!({
        "/combat/conditions/-": {"condition": "dazed", "failsSaves": ["endure"], "notWhile": ["felled"]},
        "/combat/conditions/-2": {"condition": "sunstruck", "checkFloor": {"face": 10, "skills": ["lore"]},
            "modifiers": [{"to": "checks", "dice": "1d4", "minus": true, "abilities": ["might"]}, {"to": "saves", "flat": 9, "against": {"magic": true}}]},
    });
    let mut table =
        solo(FENLIGHT, patches, json!({}), json!({"conditions": ["dazed", "sunstruck"]}));
    table.expect(
        "skill_check: skill=Climb, dc=10",
        &[3, 12],
        r#"total="9" result="failure" resolution="sum" dice="1d20" effects="-3" from="Sunstruck""#,
    );
    table.expect(
        "skill_check: skill=Lore, dc=10",
        &[2],
        r#"rolls="2" used="10" modifier="0" total="10" result="success""#,
    );
    table.expect(
        "skill_check: skill=Endure, dc=1",
        &[],
        r#"result="failure" resolution="sum" dice="0d20" from="Dazed" automatic="true""#,
    );
    table.play(&["sheet: op=condition, condition=felled"], &[]);
    table.expect(
        "skill_check: skill=Endure, dc=5",
        &[5],
        r#"modifier="0" total="5" result="success""#,
    );
}

#[test]
fn naturals_decide_outright_and_open_ended_dice_chain_both_ways() {
    let mut table = rolling(
        json!({"kind": "dice-sum", "naturals": {"check": "max-only"}, "difficultyLadder": ladder(40)}),
        json!({}),
    );
    table.expect(
        "skill_check: skill=Haul, dc=40",
        &[20],
        r#"total="25" result="critical_success""#,
    );
    table.expect("skill_check: skill=Haul, dc=6", &[1], r#"total="6" result="success""#);

    let open = json!({"kind": "dice-sum", "dice": {"count": 1, "sides": 100}, "openEnded": {"high": 96, "low": 5}, "difficultyLadder": ladder(100)});
    let mut table = rolling(open, json!({}));
    table.expect(
        "skill_check: skill=Search, dc=100",
        &[97, 96, 10],
        r#"used="203" modifier="3" total="206""#,
    );
    table.expect(
        "skill_check: skill=Search, dc=100",
        &[4, 99, 2],
        r#"used="-97" modifier="3" total="-94""#,
    );
}

#[test]
fn bands_grade_the_margin_and_a_natural_shifts_one_band() {
    let tiers = json!([
        {"id": "great", "label": "Great", "atLeast": 10, "success": true, "critical": true},
        {"id": "good", "label": "Good", "atLeast": 0, "success": true, "text": "It works."},
        {"id": "poor", "label": "Poor"}]);
    let mut table = rolling(
        json!({"kind": "dice-sum", "difficultyLadder": ladder(10), "outcomes": {"naturals": "shift", "tiers": tiers}}),
        json!({}),
    );
    table.expect(
        "skill_check: skill=Haul, dc=10",
        &[15],
        r#"result="critical_success" resolution="sum" dice="1d20" outcome="Great""#,
    );
    let shifted = table.expect("skill_check: skill=Haul, dc=30", &[20], r#"result="success""#);
    assert_eq!(shifted.note, "Ira, Haul: success (25 against 30). Outcome: Good. It works.");
    table.expect("skill_check: skill=Haul, dc=2", &[1], r#"result="failure""#);
}

#[test]
fn an_override_changes_the_dice_of_the_checks_that_it_names() {
    let overrides = json!([{"id": "heavy", "label": "Heavy", "skills": ["haul"], "set": {"dice": {"count": 2, "sides": 6}}}]);
    let mut table = rolling(
        json!({"kind": "dice-sum", "difficultyLadder": ladder(10), "overrides": overrides}),
        json!({}),
    );
    table.expect("skill_check: skill=Haul, dc=10", &[3, 4], r#"dice="2d6""#);
    table.expect("skill_check: skill=Search, dc=10", &[17], r#"dice="1d20""#);
}

#[test]
fn a_pool_rethrows_then_explodes_then_cancels() {
    let patches = json!({"/resolution/reroll": [{"id": "careful", "upTo": 3, "mode": "until"}], "/resolution/explode": {"from": 10, "min": 9}});
    let mut table = solo(BARROW, patches, json!({}), json!({}));
    let tag = "skill_check: skill=Search, dc=2, reroll=careful, explode=2";
    let wanted = r#"rolls="9|7|4|10|1" used="2" modifier="0" total="2" result="success" resolution="successes" dice="5d10" threshold="7" rerolled="2" explode="9" reroll="careful""#;
    table.expect(tag, &[2, 7, 4, 3, 9, 10, 1], wanted);
    table.expect("skill_check: skill=Search, dc=1", &[1, 4, 5], "critical_failure");
}

#[test]
fn points_buy_only_what_the_limit_allows_and_only_in_whole_lots() {
    let mut table = solo(
        BARROW,
        json!({"/resolution/spend/0/amount": 2, "/resolution/spend/0/perCheck": 1}),
        json!({}),
        json!({}),
    );
    table.expect("skill_check: skill=Search, dc=1, spend=Will:3", &[2, 2, 2], r#"total="0""#);
    table.expect(
        "skill_check: skill=Search, dc=1, spend=Will:4",
        &[2, 2, 2],
        r#"spend="will:2" auto="1""#,
    );
    assert_eq!(table.sheet(0).pools["will"].value, 2);
}

#[test]
fn a_row_is_a_skill_and_an_applied_row_counts_only_when_it_fits_and_is_paid_for() {
    let columns = json!([{"id": "name", "label": "Name", "type": "text", "maxLength": 40},
        {"id": "of", "label": "Of", "type": "text", "maxLength": 40}, {"id": "worth", "label": "Worth", "type": "number", "min": 0, "max": 9}]);
    let list = json!({"id": "crafts", "label": "Crafts", "maxItems": 9, "columns": columns,
        "checks": [{"id": "craft", "name": "name", "rating": "worth", "ability": "wits"}],
        "contextual": {"name": "name", "skill": "of", "bonus": "worth", "cost": [{"pool": "luck", "amount": 2}]}});
    let build = json!({"abilities": {"wits": 12}, "lists": {"crafts": [{"name": "Knots", "of": "Climb", "worth": 4}]}});
    let mut table = solo(FENLIGHT, json!({"/sheet/lists/-": list}), build, json!({}));
    table.expect("skill_check: skill=knots check, dc=10", &[5], r#"modifier="5""#);
    table.expect("skill_check: skill=Sneak, dc=10, apply=Knots", &[5], r#"modifier="0""#);
    table.expect("skill_check: skill=Climb, dc=10, apply=Knots; knots", &[5], r#"modifier="4""#);
    table.expect("skill_check: skill=Climb, dc=10, apply=Knots", &[5], r#"modifier="0""#);
    assert_eq!(table.sheet(0).pools["luck"].value, 1);
}

#[test]
fn dark_dice_may_be_left_out_of_the_outcome_and_no_dice_take_the_lower_of_two() {
    let dark = json!({"label": "Ruin", "max": 2, "outcome": "light"});
    let kind = json!({"kind": "dice-highest", "dark": dark, "critical": {"count": 2}, "situationalDice": {"min": -3, "max": 0}, "difficultyLadder": ladder(4)});
    let mut table = rolling(kind, json!({}));
    let record = table.expect(
        "skill_check: skill=Search, dc=4, dark=5",
        &[1, 3, 2, 6, 6],
        r#"total="3" result="failure""#,
    );
    assert!(
        record
            .text
            .ends_with(r#"darkOutcome="light" dark="2" darkLabel="Ruin" darkHighest="true"]"#)
    );
    table.expect(
        "skill_check: skill=Search, dc=4, bonus=-9",
        &[6, 6],
        r#"total="6" result="success""#,
    );
}

#[test]
fn a_tens_die_of_ten_reads_zero_and_a_fraction_grades_the_roll() {
    let tiers = json!([{"id": "hard", "label": "Hard", "atLeast": 2, "success": true}, {"id": "fair", "label": "Fair", "atLeast": 1, "success": true}, {"id": "miss", "label": "Miss"}]);
    let kind = json!({"kind": "roll-against", "tens": {"max": 1}, "criticalFailure": [{"pastTarget": 50}], "difficultyLadder": ladder(45), "outcomes": {"by": "fraction", "tiers": tiers}});
    let mut table = rolling(kind, json!({}));
    table.expect("skill_check: skill=Haul, difficulty=Fair", &[25], r#"outcome="Hard""#);
    table.expect(
        "skill_check: skill=Haul, difficulty=Fair, bonus=1",
        &[10, 10, 3],
        r#"total="30" result="success""#,
    );
    table.expect(
        "skill_check: skill=Haul, difficulty=Fair, bonus=-3",
        &[10, 10, 3],
        r#"total="100" result="critical_failure""#,
    );
}

#[test]
fn symbols_count_as_others_and_then_cancel() {
    let kind = json!({"kind": "symbol-pool", "difficultyLadder": ladder(1), "success": {"symbol": "gain"}, "criticalSuccess": "star", "allowOwnUpgrade": true,
        "symbols": [{"id": "gain", "label": "Gain"}, {"id": "loss", "label": "Loss", "cancels": "gain"}, {"id": "star", "label": "Star", "counts": "gain"}],
        "dice": [{"id": "bone", "label": "Bone", "faces": [[], ["gain"]]}, {"id": "gold", "label": "Gold", "faces": [[], ["star"]]}, {"id": "murk", "label": "Murk", "faces": [[], ["loss"]]}],
        "pool": {"die": "bone", "upgrade": "gold"}, "difficulty": {"die": "murk"}, "setback": {"die": "murk", "max": 1}});
    let mut table = rolling(kind, json!({}));
    let record = table.expect(
        "skill_check: skill=Haul, dc=1, upgradeown=2, setback=4",
        &[2, 2, 1, 1, 2, 1],
        r#"symbols="1g 2s" thrown="gold|gold|gold|bone|murk|murk""#,
    );
    assert_eq!(record.note, "Ira, Haul: critical success (1 Gain, 2 Star).");
}

#[test]
fn a_rule_that_is_only_carried_is_named_at_import_and_refused_in_a_tag() {
    let patches = json!({"/resolution/plotDie": {"label": "Plot", "sides": 6, "faces": []}});
    let problems = check(&patched(FENLIGHT, patches.clone())).problems;
    assert!(
        problems
            .iter()
            .any(|problem| problem.path == "resolution.plotDie" && problem.code == "unsupported")
    );
    let mut table = solo(FENLIGHT, patches, json!({}), json!({}));
    assert_eq!(
        table.outcomes(&["skill_check: skill=Climb, dc=9, plot=true"], &[]),
        ["unsupported"]
    );
}

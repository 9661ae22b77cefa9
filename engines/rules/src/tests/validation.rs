//! What an import refuses, and where it says that the fault is.

use serde_json::{Value, json};

use super::table::*;

/// Each patch alone gives an error at exactly that path, and no other.
#[track_caller]
fn each_is_refused(base: &str, faults: Value) {
    for fault in faults.as_array().unwrap() {
        let checked = check(&patched(base, fault[0].clone()));
        assert_eq!(
            errors(&checked),
            [fault[1].as_str().unwrap()],
            "{}: {:#?}",
            fault[0],
            checked.problems
        );
    }
}

#[test]
fn a_fault_in_the_sheet_or_its_rests_is_reported_once_at_its_place() {
    each_is_refused(
        FENLIGHT,
        json!([
            [{"/id": "traditional"}, "id"],
            [{"/gm/checkGuidance": "Write [tags]."}, "gm.checkGuidance"],
            [{"/gm": null}, "gm"],
            [{"/resolution/kind": "cards"}, "resolution.kind"],
            [{"/sheet/abilities/0/default": 21}, "sheet.abilities.0.default"],
            [{"/sheet/saves/0/id": "climb"}, "sheet.saves.0.id"],
            [{"/sheet/skills/0/untrained": "harder"}, "sheet.skills.0.untrained"],
            [{"/sheet/skills/0/cap": {"skillMod": "lore"}}, "sheet.skills.0.cap"],
            [{"/sheet/fields/0/default": "moss"}, "sheet.fields.0.default"],
            [{"/sheet/derived/1/of": {"derived": "guard"}}, "sheet.derived.1.of"],
            [{"/sheet/derived/1/of": {"field": "home"}}, "sheet.derived.1.of.field"],
            [{"/sheet/derived/0/table": [[5, 2], [5, 3]]}, "sheet.derived.0.table"],
            [{"/sheet/derived/1/of": {"liveTrack": "fatigue"}}, "sheet.live.pools.0.max"],
            [{"/sheet/abilities/1/value": [{"const": 1}]}, "sheet.derived.3.of.1"],
            [{"/sheet/lists/0/hideWhen": {"field": "level", "notEquals": 0}}, "sheet.lists.0.hideWhen"],
            [{"/sheet/live/tracks/0/fill": "indexed"}, "sheet.live.tracks.0.fill"],
            [{"/sheet/advancement": {}}, "sheet.advancement"],
            [{"/rests/0/restore/0/shared": true}, "rests.0.restore.0"],
            [{"/rests/0/clear/conditions/0": "dazzled"}, "rests.0.clear.conditions.0"],
            [{"/combat/dying/failures": "doom"}, "combat.dying.failures"],
            [{"/resolution/proficiency": null, "/resolution/proficiencyTiers": [{"id": "a", "label": "A", "multiplier": 1}]}, "resolution.proficiencyTiers.0.multiplier"],
            [{"/resolution/spend": [{"pool": "luck", "amount": 1, "dice": 1, "perCheck": 1}]}, "resolution.spend.0"],
            [{"/resolution/dice/count": 2, "/resolution/naturals": {"save": "both"}}, "resolution.naturals"],
            [{"/resolution/overrides": [{"id": "a", "label": "A", "saves": ["endure"], "set": {"adjust": []}}]}, "resolution.overrides.0.set.adjust"],
            [{"/resolution/outcomes": {"tiers": [{"id": "a", "label": "A", "atLeast": 0}, {"id": "b", "label": "B"}]}}, "resolution.outcomes.tiers"],
            [{"/catalogs/0/asset": "catalogs/knacks.json"}, "catalogs.0"],
            [{"/catalogs/0/entries/0/filters/toll": "none"}, "catalogs.0.entries.0.filters.toll"],
            [{"/catalogs/0/entries/0/rows/0/values": {"notes": ""}}, "catalogs.0.entries.0.rows.0.values"],
            [{"/catalogs/2/entries/0/creature/tier": "dire"}, "catalogs.2.entries.0.creature.tier"],
        ]),
    );
}

#[test]
fn a_fault_in_a_dice_pool_or_a_wound_track_is_reported_once_at_its_place() {
    each_is_refused(
        BARROW,
        json!([
            [{"/resolution/cancel/upTo": 5}, "resolution.cancel.upTo"],
            [{"/resolution/explode": {}}, "resolution.explode"],
            [{"/resolution/difficultyLadder/0/successes": 31}, "resolution.difficultyLadder.0.successes"],
            [{"/resolution/difficultyLadder/2/target": 10}, "resolution.difficultyLadder.2.target"],
            [{"/sheet/live/pools/0/start": "empty"}, "resolution.spend.0.pool"],
            [{"/sheet/live/tracks/0/max": 5}, "sheet.live.tracks.0.max"],
            [{"/sheet/live/tracks/0/kinds/1/severity": 0}, "sheet.live.tracks.0.kinds.1.severity"],
            [{"/sheet/live/tracks/0/levels/2/penalty": 0}, "sheet.live.tracks.0.levels.2.penalty"],
        ]),
    );
}

#[test]
fn a_migration_that_could_lose_a_value_is_refused() {
    let step = |step: Value, path: &str| json!([{"/sheet/migrations/0/steps": [step]}, format!("sheet.migrations.0.steps.0{path}")]);
    let route = |to: &str| json!({"route": "a", "by": "trade", "cases": [{"words": ["x"], "to": to}], "else": "coin"});
    each_is_refused(
        GUILD,
        json!([
            [{"/sheet/migrations/0/from": 2}, "sheet.migrations.0.from"],
            step(json!({"rename": "field", "from": "rank", "to": "coin"}), ".from"),
            step(json!({"rename": "field", "from": "pay", "to": "purse"}), ".to"),
            step(json!({"rename": "field", "from": "pay", "to": "coin", "else": "coin"}), ""),
            step(json!({"rename": "field", "from": "pay", "to": "coin", "keep": true}), ".keep"),
            step(route("rank"), ".cases.0.to"),
            step(route("build_size"), ".cases.0.to"),
            step(json!({"routeLive": "pool", "from": "wind", "cases": ["hp"], "else": "fatigue"}), ".else"),
            step(json!({"setColumn": {"list": "arms", "where": {}, "column": "light", "to": true}}), ".setColumn.where"),
        ]),
    );
}

#[test]
fn a_broken_block_hides_no_fault_in_another_and_an_unknown_key_is_only_a_warning() {
    let checked = check(&patched(
        FENLIGHT,
        json!({"/gm": {}, "/sheet/skills/0/ability": "mihgt", "/sheet/skills/0/tint": "ochre"}),
    ));
    assert_eq!(errors(&checked), ["gm.checkGuidance", "sheet.skills.0.ability"]);
    assert!(checked.problems[1].message.ends_with(r#"did you mean "might"?"#));
    assert!(checked.problems.iter().any(|problem| problem.path == "sheet.skills.0.tint"));
}

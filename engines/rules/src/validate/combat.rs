//! The parts of `combat` that sheets and checks read.

use loremesh_diagnostics::At;
use serde_json::Value;

use super::{Rules, check_ref};
use crate::format::{Definition, Dying, Effect, Health, Modifier, ModifierTarget};

pub(super) fn check(rules: &Definition, file: &Value, root: &At) {
    let (combat, live, at) = (&rules.combat, &rules.sheet.live, root.key("combat"));
    let block = if file.pointer("/combat/health").is_some() { "combat" } else { "battle" };
    let health = root.key(block).key("health");
    match &combat.health {
        Some(Health::Pool(id)) => _ = health.key("pool").names("pool", id, &live.pools),
        Some(Health::Track(id)) => _ = health.key("track").names("track", id, &live.tracks),
        None => {}
    }
    for (at, entry) in at.each("conditions", &combat.conditions) {
        at.key("condition").names("condition", &entry.condition, &live.conditions);
        check_effect(rules, &entry.effect, &at);
    }
    for (at, level) in at.each("levels", &combat.levels) {
        at.require(
            level.track.is_some() != level.derived.is_some(),
            "needs exactly one of track and derived",
        );
        at.may_name("track", "track", &level.track, &live.tracks);
        at.may_name("derived", "derived value", &level.derived, &rules.sheet.derived);
        check_effect(rules, &level.effect, &at);
    }
    if let Some(dying) = &combat.dying {
        check_dying(rules, dying, &at.key("dying"));
    }
}

fn check_dying(rules: &Definition, dying: &Dying, at: &At) {
    let live = &rules.sheet.live;
    for (key, id) in [("successes", &dying.successes), ("failures", &dying.failures)] {
        if let Some(track) = at.key(key).names("track", id, &live.tracks) {
            at.key(key).require(!track.takes_wounds(), "must be a plain track");
        }
    }
    at.key("failures")
        .require(dying.successes != dying.failures, "must be another track than \"successes\"");
    at.key("dice").dice(dying.dice);
    at.may_name("condition", "condition", &dying.condition, &live.conditions);
}

/// Checks the names in the parts of an effect that sheets and checks read.
pub(crate) fn check_effect(rules: &Definition, effect: &Effect, at: &At) {
    let sheet = &rules.sheet;
    at.all_name("skills", "skill", effect.skills.as_deref(), &sheet.skills);
    at.all_name("saves", "save", effect.saves.as_deref(), &sheet.saves);
    at.all_name("failsSaves", "save", Some(&effect.fails_saves), &sheet.saves);
    at.all_name(
        "blocksRests",
        "rest",
        effect.blocks_rests.as_ref().map(|rests| rests.listed()),
        &rules.rests,
    );
    for id in effect.abilities.keys() {
        at.key("abilities").key(id).names("ability", id, &sheet.abilities);
    }
    for id in effect.derived_changes.keys() {
        at.key("derivedChanges").key(id).names("derived value", id, &sheet.derived);
    }
    for (at, modifier) in at.each("modifiers", &effect.modifiers) {
        if modifier.to != ModifierTarget::Unread {
            check_modifier(rules, modifier, &at);
        }
    }
    if let Some(floor) = &effect.check_floor {
        let at = at.key("checkFloor");
        at.all_name("skills", "skill", floor.skills.as_deref(), &sheet.skills);
        at.all_name("abilities", "ability", floor.abilities.as_deref(), &sheet.abilities);
        floor.total.iter().for_each(|total| check_ref(rules, total, &at.key("total")));
    }
}

fn check_modifier(rules: &Definition, modifier: &Modifier, at: &At) {
    let sheet = &rules.sheet;
    at.may_be("flat", modifier.flat, -100.0..=100.0);
    modifier.add.iter().for_each(|add| check_ref(rules, add, &at.key("add")));
    at.all_name("skills", "skill", modifier.skills.as_deref(), &sheet.skills);
    at.all_name("saves", "save", modifier.saves.as_deref(), &sheet.saves);
    at.all_name("abilities", "ability", modifier.abilities.as_deref(), &sheet.abilities);
    let causes = modifier.against.as_ref().map(|against| against.conditions.as_slice());
    at.key("against").all_name("conditions", "condition", causes, &sheet.live.conditions);
}

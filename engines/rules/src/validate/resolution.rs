//! The `resolution` block. Each kind of check judges its own keys.

use std::collections::BTreeSet;

use loremesh_diagnostics::At;

use super::{Rules, Scope, check_table};
use crate::checks::{Kind, Mechanic};
use crate::format::{
    AbilityModifier, Boon, COMMON_KEYS, Common, Either, LadderStep, MOST_OVERRIDES, Method,
    Override, Scalar, Spend, Start,
};

pub(super) fn check(scope: &Scope, at: &At) {
    let (resolution, layout) = (&scope.rules.resolution, scope.layout);
    let common = &resolution.common;
    if let AbilityModifier::StepTable(table) = &common.ability_modifier {
        check_table(table, &at.key("abilityModifier").key("table"));
    }
    if let Some(proficiency) = &common.proficiency {
        let at = at.key("proficiency").key("bonus");
        scope.fixed(&proficiency.bonus, &at);
        scope.before_skills(&proficiency.bonus, &at);
    }
    at.declares("proficiencyTiers", &common.proficiency_tiers, 1..=12);
    for (at, tier) in at.each("proficiencyTiers", &common.proficiency_tiers) {
        at.key("multiplier").within(tier.multiplier, 0.0..=10.0);
        at.key("multiplier").require(
            tier.multiplier == 0.0 || common.proficiency.is_some(),
            "needs a \"proficiency\" bonus to multiply",
        );
        at.key("flat").within(tier.flat, -50..=50);
    }
    at.key("difficultyLadder").count(common.difficulty_ladder.len(), 1..=12);
    check_ladder(&resolution.method.mechanic, &common.difficulty_ladder, at);
    if let Some(id) = &common.penalty_from
        && let Some(track) = at.key("penaltyFrom").names("track", id, &layout.live.tracks)
    {
        at.key("penaltyFrom").require(track.takes_wounds(), "only a wound track has a penalty");
    }
    at.key("adjust").count(common.adjust.len(), 0..=8);
    for (at, adjust) in at.each("adjust", &common.adjust) {
        scope.any(&adjust.value, &at.key("value"));
        at.may_list("abilities", &adjust.abilities, 1..=12);
        at.all_name("abilities", "ability", adjust.abilities.as_deref(), &layout.abilities);
    }
    at.key("spend").count(common.spend.len(), 0..=4);
    at.unique("spend", &common.spend, |spend| &spend.pool);
    for (at, spend) in at.each("spend", &common.spend) {
        check_spend(scope, common.kind, spend, &at);
    }
    resolution.method.check(scope, at);
    check_overrides(scope, common, &resolution.overridden, at);
}

/// Checks the steps of the `difficultyLadder` of the resolution or layer at `at`.
pub(crate) fn check_ladder(mechanic: &Mechanic, ladder: &[LadderStep], at: &At) {
    for (at, step) in at.each("difficultyLadder", ladder) {
        at.key("label").text(&step.label, 80);
        mechanic.resolver().check_step(step, &at);
    }
}

pub(crate) fn check_boon(boon: &Boon, at: &At) {
    at.key("dice").within(boon.dice, -20..=20);
    at.key("successes").within(boon.successes, 0..=20);
    for (key, face) in
        [("double", boon.double), ("explode", boon.explode), ("threshold", boon.threshold)]
    {
        at.may_be(key, face, 2..=100);
    }
    at.key("reroll").may_be("upTo", boon.reroll.map(|reroll| reroll.up_to), 1..=99);
}

fn check_spend(scope: &Scope, kind: Kind, spend: &Spend, at: &At) {
    if let Some(pool) = at.key("pool").names("pool", &spend.pool, &scope.layout.live.pools) {
        at.key("pool").require(
            pool.start == Start::Full,
            "a pool that starts empty counts up, and cannot be spent on a check",
        );
    }
    at.key("amount").within(spend.amount, 1..=100);
    at.may_be("successes", spend.successes, 1..=10);
    at.may_be("dice", spend.dice, 1..=10);
    let buys_more_than_dice = spend.successes.is_some() || spend.reroll.is_some();
    at.require(
        buys_more_than_dice || spend.dice.is_some(),
        "buys nothing: give it successes, dice or reroll",
    );
    match kind {
        Kind::DicePool => {}
        Kind::DiceHighest | Kind::SymbolPool => {
            at.require(!buys_more_than_dice, "on this kind of check only dice can be bought")
        }
        Kind::DiceSum | Kind::RollAgainst => {
            at.refuse("on this kind of check nothing can be bought")
        }
    }
    if let (Some(reroll), Mechanic::Pool(pool)) =
        (spend.reroll, &scope.rules.resolution.method.mechanic)
    {
        pool.check_reroll(reroll.up_to, &at.key("reroll"));
    }
    match &spend.per_check {
        Either::Long(reference) => scope.any(reference, &at.key("perCheck")),
        Either::Short(Scalar::Number(times)) if times.fract() == 0.0 => {
            at.key("perCheck").within(*times, 1.0..=10.0)
        }
        Either::Short(word) => at.key("perCheck").require(
            word.text() == Some("pool"),
            "must be a whole number, a value reference or \"pool\"",
        ),
    }
}

fn check_overrides(scope: &Scope, common: &Common, methods: &[Option<Method>], at: &At) {
    let layout = scope.layout;
    at.may_list("overrides", &common.overrides, 1..=MOST_OVERRIDES);
    at.declares("overrides", common.overrides(), 0..=usize::MAX);
    let mut unconditional = BTreeSet::new();
    for ((at, entry), method) in at.each("overrides", common.overrides()).zip(methods) {
        let Override { skills, saves, abilities, .. } = entry;
        at.require(
            skills.len() + saves.len() + abilities.len() > 0,
            "needs skills, saves or abilities to apply to",
        );
        at.all_name("skills", "skill", Some(skills), &layout.skills);
        at.all_name("saves", "save", Some(saves), &layout.saves);
        at.all_name("abilities", "ability", Some(abilities), &layout.abilities);
        at.may_say("text", &entry.text, 400);
        scope.maybe("when", &entry.when, &at);
        for (key, ids) in [("skills", skills), ("saves", saves), ("abilities", abilities)] {
            for (at, id) in at.each(key, ids).filter(|_| entry.when.is_none()) {
                at.require(
                    unconditional.insert((key, id)),
                    "is already in an override that has no \"when\"",
                );
            }
        }
        let at = at.key("set");
        for key in entry.set.keys() {
            let of_symbols =
                common.kind == Kind::SymbolPool && matches!(key.as_str(), "symbols" | "dice");
            at.key(key).require(
                !COMMON_KEYS.contains(&key.as_str()) && !of_symbols,
                "an override cannot change this key",
            );
        }
        if let Some(method) = method {
            method.check(scope, &at);
            if !common.ladder_fits(&method.mechanic)
                && common.ladder_fits(&scope.rules.resolution.method.mechanic)
            {
                at.refuse("the difficulty ladder does not fit the dice that this gives");
            }
        }
    }
}

impl Common {
    fn ladder_fits(&self, mechanic: &Mechanic) -> bool {
        let report = loremesh_diagnostics::Report::default();
        check_ladder(mechanic, &self.difficulty_ladder, &report.root());
        !report.has_errors()
    }
}

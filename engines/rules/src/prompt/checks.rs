//! Teaches the check tag, with only what this ruleset offers.

use super::listed;
use crate::checks::Kind;
use crate::format::{Definition, LadderStep, Spend};

pub(super) fn teaching(rules: &Definition) -> String {
    let (sheet, common, method) =
        (&rules.sheet, &rules.resolution.common, &rules.resolution.method);
    let mut lines = vec![
        rules.gm.check_guidance.clone(),
        "To ask for a check, write this tag and stop before the outcome. You are told the result on the next turn.".to_owned(),
        "[skill_check: skill=\"Name\" difficulty=\"Name\"], or dc=\"N\" in place of difficulty".to_owned(),
    ];
    lines.extend(listed("Difficulties", common.difficulty_ladder.iter().map(step)));
    lines.extend(listed("Skills", sheet.skills.iter().map(|skill| &skill.label)));
    lines.extend(listed("Saves", sheet.saves.iter().map(|save| &save.label)));
    lines.extend(listed("Abilities", sheet.abilities.iter().map(|ability| &ability.label)));
    let rolled = sheet.lists.iter().filter(|list| list.checks.is_some());
    lines.extend(listed("A row of these lists is also a skill", rolled.map(|list| &list.label)));

    let mut offers = method.mechanic.resolver().teaching();
    offers.push("who=\"Name\" rolls for a companion, and who=\"party\" for everyone. Without it the player rolls.".to_owned());
    if sheet.abilities.len() > 1 && !sheet.skills.is_empty() {
        offers.push("with=\"Ability\" rolls a skill with another ability.".to_owned());
    }
    offers.extend(common.spend.iter().map(spend));
    let applied = sheet.lists.iter().filter(|list| list.contextual.is_some());
    offers.extend(listed(
        "apply=\"Name; Name\" calls on rows that fit the moment, from",
        applied.map(|list| &list.label),
    ));
    let mut entries = rules.catalogs.iter().flat_map(|catalog| catalog.entries());
    if common.kind != Kind::DiceSum
        && entries.any(|entry| entry.mechanics.as_ref().is_some_and(|own| own.check.is_some()))
    {
        offers.push("use=\"Name\" pays for something on the sheet that helps the roll.".to_owned());
    }
    let mut modifiers = rules.combat.conditions.iter().flat_map(|entry| &entry.effect.modifiers);
    if modifiers.any(|modifier| modifier.purposes.is_some()) {
        offers.push("for=\"purpose\" says what the check is for.".to_owned());
    }
    lines.extend(offers.iter().map(|offer| format!("- {offer}")));
    lines.extend(
        common
            .overrides()
            .iter()
            .filter_map(|entry| Some(format!("{}: {}", entry.label, entry.text.as_ref()?))),
    );
    let bands = method.outcomes.iter().flat_map(|outcomes| &outcomes.tiers);
    lines.extend(listed("Outcomes, best first", bands.map(|band| &band.label)));
    lines.join("\n")
}

fn step(step: &LadderStep) -> String {
    let target = step.target.map(|target| format!(", threshold {target}")).unwrap_or_default();
    let divide = step.divide.map(|by| format!(", number divided by {by}")).unwrap_or_default();
    format!("{} (dc {}{target}{divide})", step.label, step.difficulty())
}

fn spend(rule: &Spend) -> String {
    let bought = [
        rule.successes.map(|count| format!("+{count} to the successes")),
        rule.dice.map(|count| format!("+{count} to the dice")),
        rule.reroll.map(|reroll| format!("a new throw of faces up to {}", reroll.up_to)),
    ];
    let bought: Vec<_> = bought.into_iter().flatten().collect();
    format!(
        "spend=\"{}:{}\" buys {}, when the player asks. The tag pays for it.",
        rule.pool,
        rule.amount,
        bought.join(" and ")
    )
}

//! What is allowed, and is probably not what the author meant.

use std::collections::BTreeSet;

use loremesh_diagnostics::At;
use loremesh_story_engine::format::{Bonus, Condition, Document, Scene, Verb};

use crate::model::{Clause, Model};
use crate::reasons::Reasons;

/// An `if` that belongs to no event.
pub(crate) struct Guard<'a> {
    at: At<'a>,
    fate: &'static str,
    conditions: &'a [Condition],
    clauses: Vec<Clause>,
}

/// These may name variables that no event does, so they join the model before it is used.
pub(crate) fn guards<'a>(model: &mut Model<'a>, at: &At<'a>) -> Vec<Guard<'a>> {
    let (story, mut guards) = (&model.campaign.story, Vec::new());
    let mut add = |at, fate, conditions: &'a Vec<Condition>| {
        if !conditions.is_empty() {
            guards.push(Guard { at, fate, conditions, clauses: model.clauses(conditions) });
        }
    };
    for (at, direction) in at.each("directions", &story.directions) {
        add(at, "this direction is never given", &direction.conditions);
    }
    for (at, cutscene) in at.each("cutscenes", &story.cutscenes) {
        if let Scene::Pages { pages, .. } = &cutscene.scene {
            for (at, page) in at.each("pages", pages) {
                add(at, "this page is never shown", &page.conditions);
            }
        }
    }
    for (at, entry) in at.each("knowledge", &story.knowledge) {
        add(at, "this knowledge is never told", &entry.conditions);
    }
    for (at, exposure) in at.each("exposures", &story.exposures) {
        add(at, "this exposure never bites", &exposure.conditions);
    }
    for (at, ground) in at.each("heldGround", &story.held_ground) {
        add(at, "this ground never holds", &ground.conditions);
    }
    guards
}

pub(crate) fn warn(at: &At<'_>, reasons: &Reasons, guards: &[Guard]) {
    flags(at, reasons, guards);
    skipped_actions(at, reasons);
    for Guard { at, fate, conditions, clauses } in guards {
        if let Some(why) = reasons.never_hold(conditions, clauses) {
            at.warn("never-holds", format!("{fate}: {why}"));
        }
    }
}

fn flags(at: &At<'_>, reasons: &Reasons, guards: &[Guard]) {
    let (model, story) = (reasons.model, &reasons.model.campaign.story);
    let tests = guards.iter().flat_map(|guard| guard.clauses.iter().flatten());
    let tests = tests.chain(model.rules.iter().flat_map(|rule| rule.tests()));
    let tested: BTreeSet<_> = tests.map(|test| test.var).collect();
    let unfilled: Vec<_> = reasons.missed_goals(false).collect();
    for (var, ((at, flag), variable)) in
        at.each("flags", &story.flags).zip(&model.variables).enumerate()
    {
        let (id, is_spent) = (&flag.id, !variable.spends.is_empty());
        let is_shown = flag.quest.is_some() || flag.clock.is_some();
        if !tested.contains(&var) && !is_shown && !is_spent && !is_a_bonus(story, id) {
            at.warn(
                "never-read",
                format!("no condition reads {id:?}, and it is no quest or clock"),
            );
        }
        if variable.writers.is_empty() && !flag.gm && !is_spent {
            let message = format!(
                "no action changes {id:?} and the GM may not, so it stays {}",
                flag.initial
            );
            at.warn("never-set", message);
        }
        if let Some((_, why)) = unfilled.iter().find(|(unfilled, _)| unfilled == id) {
            at.key("clock").warn("never-fills", format!("this clock cannot fill: {why}"));
        }
        // A hidden clock is the GM's secret, and may well stay one.
        if flag.quest.as_ref().is_some_and(|quest| quest.hidden)
            && let Some(why) =
                reasons.action("shows it", |it| matches!(it, Verb::Show(it) if it == id))
        {
            at.key("quest").warn("never-shown", format!("no player sees this hidden quest: {why}"));
        }
    }
}

fn is_a_bonus(story: &Document, id: &str) -> bool {
    let mut bonuses = story
        .held_ground
        .iter()
        .filter_map(|it| it.release.as_ref()?.owing.as_ref()?.bonus.as_ref());
    bonuses.any(|bonus| matches!(bonus, Bonus::Flag(flag) if flag == id))
}

fn skipped_actions(at: &At<'_>, reasons: &Reasons) {
    let (model, possible) = (reasons.model, &reasons.reach.bounds.possible);
    for (index, rule) in model.rules.iter().enumerate().filter(|it| possible.events.contains(&it.0))
    {
        let actions = at.key("events").index(index).each("do", &rule.event.actions);
        for ((at, action), act) in
            actions.zip(&rule.acts).filter(|(_, act)| !possible.acts.contains(&act.number))
        {
            let why =
                reasons.never_hold(&action.conditions, &act.conditions).unwrap_or_else(|| {
                    let first = format!("only an event's first {} counts", action.verb.key());
                    let needs = model.campaign.conditions_words(&action.conditions);
                    match (&action.verb, needs.as_str()) {
                        (_, "") => first,
                        (Verb::Ending(_) | Verb::Fight(_), _) => {
                            format!("it needs {needs} just then, and {first}")
                        }
                        _ => format!("it needs {needs}, which is never so just then"),
                    }
                });
            at.warn("never-done", format!("this action is always skipped: {why}"));
        }
    }
}

//! What a script names that its ruleset lacks, or that a layer hides. Saving a script checks none of it.

use loremesh_diagnostics::At;
use loremesh_rules_engine::format::{Keyed, Named};
use loremesh_rules_engine::{Lack, Rulebook};
use loremesh_story_engine::format::{
    Creature, Exposure, HeldGround, Items, SheetChange, Trigger, Verb,
};

use crate::Campaign;

pub(crate) fn check(campaign: &Campaign, at: &At<'_>) {
    let Some(book) = campaign.rules else { return };
    let (story, rules) = (&campaign.story, book.rules());
    for (at, event) in at.each("events", &story.events) {
        if let Trigger::Rest(Some(rest)) = &event.when {
            named(&at.key("when").key("rest"), "rest", rest, &rules.rests);
        }
        for (at, action) in at.each("do", &event.actions) {
            let at = at.key(action.verb.key());
            match &action.verb {
                Verb::Give(gift) => item(&at.key("item"), book, &gift.item),
                Verb::Sheet(SheetChange::Track(change)) => track(&at, book, &change.track),
                Verb::Sheet(SheetChange::Condition { condition: name, .. }) => {
                    condition(&at.key("condition"), book, name);
                }
                _ => {}
            }
        }
    }
    for (at, fight) in at.each("fights", &story.fights) {
        roster(&at, book, &fight.creatures);
        for (at, variant) in at.each("variants", or_none(&fight.variants)) {
            roster(&at, book, &variant.creatures);
        }
    }
    at.each("exposures", &story.exposures).for_each(|(at, it)| exposure(&at, book, it));
    at.each("heldGround", &story.held_ground).for_each(|(at, it)| ground(&at, book, it));
}

fn or_none<T>(list: &Option<Vec<T>>) -> &[T] {
    list.as_deref().unwrap_or_default()
}

fn named<T: Named>(at: &At<'_>, what: &str, name: &str, all: &Keyed<T>) {
    if all.find(name.trim()).is_none() {
        report(at, what, name, Lack::Missing { hint: all.hint(name) }, "");
    }
}

fn report(at: &At<'_>, what: &str, name: &str, lack: Lack, so: &str) {
    match lack {
        Lack::Hidden => {
            at.warn("hidden-by-layer", format!("a layer hides the {what} {name:?}{so}"))
        }
        Lack::Missing { hint } => {
            at.warn("not-in-ruleset", format!("the ruleset has no {what} {name:?}{so}{hint}"));
        }
    }
}

fn track(at: &At<'_>, book: &Rulebook, name: &str) {
    named(&at.key("track"), "track", name, &book.rules().sheet.live.tracks);
}

fn condition(at: &At<'_>, book: &Rulebook, name: &str) {
    named(at, "condition", name, &book.rules().sheet.live.conditions);
}

/// Alternatives are there for just this, so a gift is fine if any of them is.
fn item(at: &At<'_>, book: &Rulebook, items: &Items) {
    let lacks = items.alternatives().iter().map(|name| Some((name, book.lacks_item(name.trim())?)));
    for (name, lack) in lacks.collect::<Option<Vec<_>>>().unwrap_or_default() {
        report(at, "item", name, lack, "");
    }
}

fn roster(at: &At<'_>, book: &Rulebook, creatures: &[Creature]) {
    let creature = |at: &At<'_>, name: &str| {
        if let Some(lack) = book.lacks_creature(name) {
            report(&at.key("creature"), "creature", name, lack, "");
        }
    };
    for (at, foe) in at.each("creatures", creatures) {
        creature(&at, &foe.creature);
        let Some(adjust) = &foe.adjust else { continue };
        let at = at.key("adjust");
        let levels = at.each("levels", &adjust.levels).map(|(at, level)| (at, &level.calls));
        for (at, calls) in [(at.clone(), &adjust.calls)].into_iter().chain(levels) {
            for (at, call) in at.each("calls", or_none(calls)) {
                creature(&at, &call.creature);
                if let Some(lack) = book.lacks_action(&foe.creature, &call.action) {
                    let owner = format!(" for {:?}", foe.creature);
                    report(&at.key("action"), "action", &call.action, lack, &owner);
                }
            }
        }
    }
}

fn exposure(at: &At<'_>, book: &Rulebook, exposure: &Exposure) {
    at.each("tracks", or_none(&exposure.tracks)).for_each(|(at, it)| track(&at, book, &it.track));
    at.each("applies", or_none(&exposure.applies)).for_each(|(at, it)| condition(&at, book, it));
    let Some(save) = &exposure.save else { return };
    let at = at.key("save");
    named(&at.key("save"), "save", &save.save, &book.rules().sheet.saves);
    let against = save.against.as_ref().map(|it| or_none(&it.conditions)).unwrap_or_default();
    at.key("against").each("conditions", against).for_each(|(at, it)| condition(&at, book, it));
}

fn ground(at: &At<'_>, book: &Rulebook, ground: &HeldGround) {
    at.each("marks", or_none(&ground.marks)).for_each(|(at, it)| track(&at, book, &it.track));
    if let Some(name) = &ground.condition {
        condition(&at.key("condition"), book, name);
    }
    if let Some(name) = ground.release.as_ref().and_then(|it| it.owing.as_ref()?.track.as_ref()) {
        track(&at.key("release").key("owing"), book, name);
    }
}

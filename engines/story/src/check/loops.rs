//! Repeating events that would set themselves off for ever.

use loremesh_diagnostics::At;
use loremesh_text::fold;

use super::names::Names;
use crate::format::{Event, Scene, Trigger, Verb};

/// Refuses a repeating event with an action that meets its own trigger, whatever the action's `if`.
pub(super) fn check(at: &At<'_>, event: &Event, names: &Names<'_>) {
    let mut causes =
        event.actions.iter().take(32).filter_map(|it| cause(&event.when, &it.verb, names));
    if event.repeat
        && let Some(cause) = causes.next()
    {
        let message = format!("this event repeats and {cause}, so it could set itself off");
        at.error("feeds-itself", message);
    }
}

fn cause(trigger: &Trigger, verb: &Verb, names: &Names<'_>) -> Option<&'static str> {
    match (trigger, verb) {
        (Trigger::Fight { .. }, Verb::Fight(_)) => Some("starts a fight"),
        (Trigger::Arrive { .. }, Verb::Move(_)) => Some("moves the party"),
        (Trigger::Deed { deed, place }, Verb::World(done))
            if deed.is_none_or(|deed| deed == done.deed)
                && (place.is_none() || *place == done.place) =>
        {
            Some("does the deed that it waits for")
        }
        (Trigger::Meet { person }, Verb::Cutscene(id)) if brings_up(id, person, names) => {
            Some("plays a cutscene that names the person whom it waits for")
        }
        _ => None,
    }
}

fn brings_up(cutscene: &str, person: &str, names: &Names<'_>) -> bool {
    let speaks = names.cutscenes.get(cutscene).is_some_and(|it| match &it.scene {
        Scene::Pages { pages, .. } => {
            pages.iter().take(40).any(|page| page.speaker.as_deref() == Some(person))
        }
        Scene::Beats(_) => false,
    });
    speaks
        || names.name_of(person).is_some_and(|name| names.text_of(cutscene).contains(&fold(name)))
}

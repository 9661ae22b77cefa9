//! Repeating events that would set themselves off for ever.

use loremesh_diagnostics::At;
use loremesh_text::fold;

use super::names::Names;
use crate::format::{Scene, Trigger, Verb};

/// Refuses the repeating event at `at` if `verb` meets its own trigger, whatever the verb's `if`.
pub(super) fn check(at: &At<'_>, trigger: &Trigger, verb: &Verb, names: &Names<'_>) {
    let cause = match (trigger, verb) {
        (Trigger::Fight { .. }, Verb::Fight(_)) => "starts a fight",
        (Trigger::Arrive { .. }, Verb::Move(_)) => "moves the party",
        (Trigger::Deed { deed, place }, Verb::World(done))
            if deed.is_none_or(|deed| deed == done.deed)
                && (place.is_none() || *place == done.place) =>
        {
            "does the deed that it waits for"
        }
        (Trigger::Meet { person }, Verb::Cutscene(id))
            if names.cutscenes.get(id).is_some_and(|it| brings_up(&it.scene, person, names)) =>
        {
            "plays a cutscene that names the person whom it waits for"
        }
        _ => return,
    };
    at.error("feeds-itself", format!("this event repeats and {cause}, so it could set itself off"));
}

fn brings_up(scene: &Scene, person: &str, names: &Names<'_>) -> bool {
    let name = names.name_of(person).map(fold);
    // A scene past its limits is refused anyway, and is read no further than them.
    let names_them = |text: &str| {
        name.as_ref().is_some_and(|name| fold(loremesh_text::cut(text, 600)).contains(name))
    };
    match scene {
        Scene::Beats(beats) => beats.iter().take(20).any(|beat| names_them(beat)),
        Scene::Pages { pages, .. } => pages
            .iter()
            .take(40)
            .any(|page| page.speaker.as_deref() == Some(person) || names_them(&page.text)),
    }
}

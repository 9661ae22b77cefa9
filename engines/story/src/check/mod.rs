//! Says everything that is wrong with a script, by itself and against its world.

mod actions;
mod cutscenes;
mod events;
mod fights;
mod flags;
mod land;
mod loops;
mod names;
mod pack;
mod people;
mod strings;

use loremesh_diagnostics::{At, Shape};
use loremesh_proto::world::v1::Gazetteer;
use serde_json::Value;

use self::names::Names;
pub use self::people::check_people;
use self::strings::Strings;
use crate::format::{Direction, Document, Ending, Intro, IntroMode, Knowledge};

/// Checks the script `value`, which stands at `at` in its file, and reports through `at`.
/// Gives as much of it as can be read.
///
/// With no `world`, only what needs none is checked. A game with no world passes an empty one.
pub fn check(at: &At<'_>, value: &Value, world: Option<&Gazetteer>) -> Option<Document> {
    let story = at.read::<Document>(value, Shape::Strict)?;
    if story.story_version != 1 {
        at.key("storyVersion").error("out-of-range", "must be 1");
    }
    if let Some(intro) = &story.intro {
        check_intro(&at.key("intro"), intro);
    }

    let names = Names::new(&story, world);
    let list = Lists { at, names: &names };
    list.check("flags", &story.flags, 256, |flag| &flag.id, |at, flag, _| flags::check(at, flag));
    list.check("directions", &story.directions, 64, |entry| &entry.id, check_direction);
    list.check("events", &story.events, 256, |event| &event.id, events::check);
    list.check("cutscenes", &story.cutscenes, 64, |scene| &scene.id, cutscenes::check);
    list.check("fights", &story.fights, 32, |fight| &fight.id, fights::check);
    list.check("endings", &story.endings, 16, |ending| &ending.id, check_ending);
    list.check("knowledge", &story.knowledge, 600, |entry| &entry.id, check_knowledge);
    list.check("exposures", &story.exposures, 16, |entry| &entry.id, land::check_exposure);
    list.check("heldGround", &story.held_ground, 8, |entry| &entry.id, land::check_held_ground);
    land::check_seasons(at, &story.seasons, &names);
    cutscenes::check_standing_beats(&at.key("events"), &story.events, &names);
    Some(story)
}

struct Lists<'a> {
    at: &'a At<'a>,
    names: &'a Names<'a>,
}

impl Lists<'_> {
    /// Checks a top-level list: its length, its ids, and each entry by `check_entry`.
    fn check<T>(
        &self,
        key: &str,
        entries: &[T],
        most: usize,
        id: impl Fn(&T) -> &str,
        check_entry: impl Fn(&At<'_>, &T, &Names<'_>),
    ) {
        self.at.unique(key, entries, &id);
        for (at, entry) in self.at.entries(key, entries, 0..=most) {
            at.key("id").id(id(entry));
            check_entry(&at, entry, self.names);
        }
    }
}

/// Checks the text of the intro at `at`.
pub fn check_intro(at: &At<'_>, intro: &Intro) {
    let (at, text) = (at.key("text"), intro.text.as_str());
    at.length(text, 0..=8000);
    if text.trim().is_empty() {
        at.error("too-few", "must not be blank");
    }
    let is_control = |c: char| c.is_ascii_control() && !matches!(c, '\t' | '\n' | '\r');
    if text.contains(is_control) {
        at.error("unsafe-text", "holds a control character");
    } else if text.contains("{{") || text.contains("}}") {
        at.error("unsafe-text", "holds a double curly bracket");
    } else if intro.mode == IntroMode::Guided && text.contains(['[', ']']) {
        at.error("unsafe-text", "holds a square bracket, which only a defined intro may");
    }
}

fn check_direction(at: &At<'_>, direction: &Direction, names: &Names<'_>) {
    at.key("text").text(&direction.text, 600);
    flags::check_conditions(at, &direction.conditions, names);
}

fn check_ending(at: &At<'_>, ending: &Ending, names: &Names<'_>) {
    at.key("title").text(&ending.title, 80);
    at.key("epilogue").text(&ending.epilogue, 2000);
    if let Some(id) = &ending.cutscene {
        names.cutscenes.find(&at.key("cutscene"), id);
    }
}

fn check_knowledge(at: &At<'_>, entry: &Knowledge, names: &Names<'_>) {
    at.key("text").text(&entry.text, 800);
    if let Some(person) = &entry.person {
        names.person(&at.key("person"), person);
    }
    for (at, key) in at.entries_if_any("keys", &entry.keys, 1..=8) {
        at.text(key.trim(), 60);
    }
    if entry.person.is_none() && entry.keys.is_none() {
        at.error("missing-key", "needs \"person\", \"keys\" or both, or it is never told");
    }
    flags::check_conditions(at, &entry.conditions, names);
}

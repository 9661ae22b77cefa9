//! What a map pack asks of its scripts and its people file, beyond what each needs alone.

use loremesh_diagnostics::At;
use loremesh_proto::world::v1::Gazetteer;

use crate::format::{Document, PeopleFile, Verb};

impl Document {
    /// Refuses a cue that is not among the pack's `tracks`, and the recruiting or dismissing of
    /// anyone but its companions. The script stands at `at`.
    pub fn check_in_pack(&self, at: &At<'_>, tracks: &[&str], people: Option<&PeopleFile>) {
        let companions = people.into_iter().flat_map(PeopleFile::companions).map(|(id, _)| id);
        for (at, event) in at.each("events", &self.events) {
            for (at, action) in at.each("do", &event.actions) {
                let at = at.key(action.verb.key());
                match &action.verb {
                    Verb::Music(Some(track)) => _ = at.known("music track", track, tracks),
                    Verb::Recruit(person) | Verb::Dismiss(person) => {
                        at.known("companion", person, companions.clone());
                    }
                    _ => {}
                }
            }
        }
    }
}

impl PeopleFile {
    /// Refuses anyone who is not a named person of one of `worlds`. The file stands at `at`.
    pub fn check_in(&self, at: &At<'_>, worlds: &[&Gazetteer]) {
        let everyone = worlds.iter().flat_map(|world| &world.people);
        for (at, profile) in at.each("people", &self.people).take(64) {
            let (at, id) = (at.key("person"), &profile.person);
            let mut found = everyone.clone().filter(|person| person.id == *id).peekable();
            if found.peek().is_none() {
                at.unknown("person", id, everyone.clone().map(|person| &person.id));
            } else if !found.any(|person| person.named) {
                at.error("unnamed", format!("{id:?} is known only by a role, and has no name"));
            }
        }
    }
}

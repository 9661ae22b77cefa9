//! What a script may refer to: its own entries, and the world's places and people.

use std::collections::BTreeMap;

use loremesh_diagnostics::At;
use loremesh_proto::world::v1::{Gazetteer, GazetteerPerson, GazetteerPlace};
use loremesh_text::{cut, fold};

use super::strings::is_number;
use crate::format::{Cutscene, Document, Ending, Fight, Flag};

/// Things of one kind, by id.
pub(super) struct Table<'a, T> {
    what: &'static str,
    entries: BTreeMap<&'a str, &'a T>,
}

impl<'a, T> Table<'a, T> {
    fn new(what: &'static str, list: &'a [T], id: impl Fn(&T) -> &str) -> Self {
        // Reversed, so that the first of a repeated id is the one kept.
        Self { what, entries: list.iter().rev().map(|entry| (id(entry), entry)).collect() }
    }

    pub fn get(&self, id: &str) -> Option<&'a T> {
        self.entries.get(id).copied()
    }

    /// As `get`, but refuses an id that is not there.
    pub fn find(&self, at: &At<'_>, id: &str) -> Option<&'a T> {
        let found = self.get(id);
        if found.is_none() {
            at.unknown(self.what, id, self.entries.keys());
        }
        found
    }

    /// As `find`, for things that an author may have called by name instead of by id.
    fn find_named(&self, at: &At<'_>, id: &str, name: impl Fn(&T) -> &str) -> Option<&'a T> {
        let found = self.get(id);
        if found.is_none() {
            let (what, written) = (self.what, fold(id));
            let hint = match self.entries.iter().find(|(_, entry)| fold(name(entry)) == written) {
                Some((id, _)) => format!("; write the id, {id:?}"),
                None if self.entries.is_empty() => "; without a world a story can name none".into(),
                None => String::new(),
            };
            at.error("unknown-name", format!("the world has no {what} {:?}{hint}", cut(id, 120)));
        }
        found
    }
}

pub(super) struct Names<'a> {
    pub flags: Table<'a, Flag>,
    pub cutscenes: Table<'a, Cutscene>,
    pub fights: Table<'a, Fight>,
    pub endings: Table<'a, Ending>,
    places: Option<Table<'a, GazetteerPlace>>,
    people: Option<Table<'a, GazetteerPerson>>,
}

impl<'a> Names<'a> {
    pub fn new(story: &'a Document, world: Option<&'a Gazetteer>) -> Self {
        Self {
            flags: Table::new("flag", &story.flags, |flag| &flag.id),
            cutscenes: Table::new("cutscene", &story.cutscenes, |scene| &scene.id),
            fights: Table::new("fight", &story.fights, |fight| &fight.id),
            endings: Table::new("ending", &story.endings, |ending| &ending.id),
            places: world.map(|world| Table::new("place", &world.places, |place| &place.id)),
            people: world.map(|world| Table::new("person", &world.people, |person| &person.id)),
        }
    }

    /// Refuses a place that the world lacks, or with no world to ask, an id that no place has.
    pub fn place(&self, at: &At<'_>, id: &str) {
        if let Some(places) = &self.places {
            places.find_named(at, id, |place| &place.name);
        } else if !is_place_id(id) {
            at.error("bad-id", "must be a place's id, such as \"p3\" or \"e1\"");
        }
    }

    /// Checks the place under `key`, if it is written.
    pub fn place_if_any(&self, at: &At<'_>, key: &str, id: &Option<String>) {
        if let Some(id) = id {
            self.place(&at.key(key), id);
        }
    }

    /// As [`place`](Self::place). A person must also have a name of their own.
    pub fn person(&self, at: &At<'_>, id: &str) {
        if let Some(people) = &self.people {
            let person = people.find_named(at, id, |person| &person.name);
            if person.is_some_and(|person| !person.named) {
                at.error("unnamed", format!("{id:?} is known only by a role, and has no name"));
            }
        } else if !is_person_id(id) {
            at.error("bad-id", "must be a person's id, such as \"p3-1\" or \"p3-e1\"");
        }
    }

    /// A person's own name, if the world is at hand and gives them one.
    pub fn name_of(&self, id: &str) -> Option<&'a str> {
        let person = self.people.as_ref()?.get(id)?;
        person.named.then_some(&person.name)
    }
}

fn is_place_id(id: &str) -> bool {
    id.len() <= 120 && id.strip_prefix(['p', 'e']).is_some_and(is_number)
}

fn is_person_id(id: &str) -> bool {
    id.len() <= 140
        && id.split_once('-').is_some_and(|(place, number)| {
            is_place_id(place) && is_number(number.strip_prefix('e').unwrap_or(number))
        })
}

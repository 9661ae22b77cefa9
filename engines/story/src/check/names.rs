//! What a script may refer to: its own entries, and the world's places and people.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use loremesh_diagnostics::At;
use loremesh_proto::world::v1::{Gazetteer, GazetteerBoard, GazetteerPerson, GazetteerPlace};
use loremesh_text::{cut, fold};

use super::strings::is_number;
use crate::format::{Cutscene, Document, Ending, Fight, Flag, Scene};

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
}

/// Things of the world, which an author may have called by name instead of by id.
struct WorldTable<'a, T> {
    table: Table<'a, T>,
    ids_by_name: BTreeMap<String, &'a str>,
}

impl<'a, T> WorldTable<'a, T> {
    fn new(what: &'static str, list: &'a [T], id_and_name: impl Fn(&T) -> (&str, &str)) -> Self {
        let ids_by_name =
            list.iter().map(&id_and_name).map(|(id, name)| (fold(name), id)).collect();
        Self { table: Table::new(what, list, |entry| id_and_name(entry).0), ids_by_name }
    }

    fn find(&self, at: &At<'_>, id: &str) -> Option<&'a T> {
        let found = self.table.get(id);
        if found.is_none() {
            let hint = match self.ids_by_name.get(&fold(id)) {
                Some(id) => format!("; write the id, {id:?}"),
                None if self.ids_by_name.is_empty() => "; it has none at all".to_owned(),
                None => String::new(),
            };
            let (what, id) = (self.table.what, cut(id, 120));
            at.error("unknown-name", format!("the world has no {what} {id:?}{hint}"));
        }
        found
    }
}

pub(super) struct Names<'a> {
    pub flags: Table<'a, Flag>,
    pub cutscenes: Table<'a, Cutscene>,
    pub fights: Table<'a, Fight>,
    pub endings: Table<'a, Ending>,
    places: Option<WorldTable<'a, GazetteerPlace>>,
    people: Option<WorldTable<'a, GazetteerPerson>>,
    boards: Option<WorldTable<'a, GazetteerBoard>>,
    world: Option<&'a Gazetteer>,
    scene_texts: OnceCell<BTreeMap<&'a str, String>>,
}

impl<'a> Names<'a> {
    pub fn new(story: &'a Document, world: Option<&'a Gazetteer>) -> Self {
        Self {
            flags: Table::new("flag", &story.flags, |flag| &flag.id),
            cutscenes: Table::new("cutscene", &story.cutscenes, |scene| &scene.id),
            fights: Table::new("fight", &story.fights, |fight| &fight.id),
            endings: Table::new("ending", &story.endings, |ending| &ending.id),
            places: world
                .map(|world| WorldTable::new("place", &world.places, |it| (&it.id, &it.name))),
            people: world
                .map(|world| WorldTable::new("person", &world.people, |it| (&it.id, &it.name))),
            boards: world.map(|world| {
                WorldTable::new("battlefield", &world.boards, |it| (&it.id, &it.name))
            }),
            world,
            scene_texts: OnceCell::new(),
        }
    }

    /// Refuses a place that the world lacks, or with no world to ask, an id that no place has.
    pub fn place(&self, at: &At<'_>, id: &str) {
        if let Some(places) = &self.places {
            places.find(at, id);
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
            let person = people.find(at, id);
            if person.is_some_and(|person| !person.named) {
                at.error("unnamed", format!("{id:?} is known only by a role, and has no name"));
            }
        } else if !is_person_id(id) {
            at.error("bad-id", "must be a person's id, such as \"p3-1\" or \"p3-e1\"");
        }
    }

    /// Checks the `battlefield` of the fight or variant at `at`, if it is written.
    pub fn board_if_any(&self, at: &At<'_>, id: &Option<String>) {
        let (at, Some(id)) = (at.key("battlefield"), id) else { return };
        if let Some(boards) = &self.boards {
            boards.find(&at, id);
        } else if id.len() > 5 || !id.strip_prefix('b').is_some_and(is_number) {
            at.error("bad-id", "must be a battlefield's id, such as \"b1\"");
        }
    }

    /// Refuses a label that no prop of any battlefield has.
    pub fn prop(&self, at: &At<'_>, label: &str) {
        let Some(world) = self.world else { return };
        let (labels, wanted) = (world.boards.iter().flat_map(|board| &board.props), fold(label));
        if !labels.clone().any(|label| fold(label) == wanted) {
            at.unknown("prop", label.trim(), labels);
        }
    }

    /// Refuses a group that the world's brief lacks.
    pub fn group(&self, at: &At<'_>, name: &str) {
        let lacks =
            |world: &&Gazetteer| !world.groups.iter().any(|group| fold(group) == fold(name));
        if let Some(world) = self.world.filter(lacks) {
            at.unknown("group", name, &world.groups);
        }
    }

    /// Refuses a kind of change that the world's kit has off.
    pub fn change_kind(&self, at: &At<'_>, kind: &str) {
        if self.world.is_some_and(|world| !world.change_kinds.iter().any(|on| on == kind)) {
            at.error("invalid", format!("this deed needs a world whose kit has {kind:?} on"));
        }
    }

    /// Refuses a cell of a known place that no walk can cross.
    pub fn cell(&self, at: &At<'_>, event: &str, place: &str, (x, y): (u32, u32)) {
        let is_known = self.places.as_ref().is_some_and(|it| it.table.get(place).is_some());
        let Some(world) = self.world.filter(|_| is_known && x.max(y) <= 255) else { return };
        let Some(footing) = world.footings.get(place) else {
            return at
                .key("place")
                .error("invalid", "only a town or a hand map has cells to step on");
        };
        let index = y as usize * footing.width as usize + x as usize;
        if x >= footing.width || footing.cells.get(index) != Some(&1) {
            at.error(
                "invalid",
                format!(
                    "no walk can cross {x},{y}, where the event {:?} waits: it is off the map, \
                     blocked, cut off or a free lot",
                    cut(event, 40)
                ),
            );
        }
    }

    /// A person's own name, if the world is at hand and gives them one.
    pub fn name_of(&self, id: &str) -> Option<&'a str> {
        let person = self.people.as_ref()?.table.get(id)?;
        person.named.then_some(&person.name)
    }

    /// A cutscene's beats or pages, folded, one to a line.
    pub fn text_of(&self, cutscene: &str) -> &str {
        let texts = self.scene_texts.get_or_init(|| {
            self.cutscenes.entries.iter().map(|(id, it)| (*id, folded_text(&it.scene))).collect()
        });
        texts.get(cutscene).map_or("", String::as_str)
    }
}

fn folded_text(scene: &Scene) -> String {
    /// A longer scene is refused anyway, so searching the rest would only slow the refusal.
    const LONGEST_SCENE: usize = 40 * 601;
    let lines: Vec<&str> = match scene {
        Scene::Beats(beats) => beats.iter().map(String::as_str).collect(),
        Scene::Pages { pages, .. } => pages.iter().map(|page| page.text.as_str()).collect(),
    };
    fold(cut(&lines.join("\n"), LONGEST_SCENE))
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

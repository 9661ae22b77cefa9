//! A brief: what the author wants the world to hold, by name.

use std::collections::BTreeSet;

use loremesh_diagnostics::At;
use loremesh_text::fold;
use serde::Deserialize;

use super::kit::{self, ChangeKind, Entry, Kit, Scale};
use super::limits::{Members, NAME, NOTE, PERSON_NAME, note_loose};

/// Whether a generator may invent places beyond the brief's.
#[derive(Debug, Default, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Grounding {
    #[default]
    Expand,
    Strict,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Brief {
    pub brief_version: u32,
    pub premise: String,
    #[serde(default)]
    pub places: Vec<BriefPlace>,
    #[serde(default)]
    pub groups: Vec<Group>,
    #[serde(default)]
    pub events: Vec<BriefEvent>,
    #[serde(default)]
    pub place_names: Vec<PlaceNames>,
    #[serde(default)]
    pub people_names: Vec<PeopleNames>,
    #[serde(default)]
    pub environments: Vec<Environment>,
}

#[derive(Debug, Deserialize)]
pub struct BriefPlace {
    pub name: String,
    pub layer: String,
    pub parent: Option<String>,
    pub size: Option<String>,
    #[serde(default)]
    pub tags: Vec<String>,
    pub note: Option<String>,
    #[serde(default)]
    pub start: bool,
    #[serde(default)]
    pub lore: Vec<String>,
}

#[derive(Debug, Deserialize)]
pub struct Group {
    pub name: String,
    pub kind: String,
    pub seat: Option<String>,
    pub note: Option<String>,
    #[serde(default)]
    pub allies: Vec<String>,
    #[serde(default)]
    pub rivals: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BriefEvent {
    pub years_ago: u32,
    pub kind: ChangeKind,
    pub text: String,
    #[serde(default)]
    pub places: Vec<String>,
    #[serde(default)]
    pub groups: Vec<String>,
    #[serde(default)]
    pub lore: Vec<String>,
}

#[derive(Debug, Deserialize)]
pub struct PlaceNames {
    pub culture: String,
    pub names: Vec<String>,
}

#[derive(Debug, Deserialize)]
pub struct PeopleNames {
    pub culture: String,
    pub given: Vec<String>,
    #[serde(default)]
    pub family: Vec<String>,
    #[serde(default)]
    pub order: NameOrder,
}

#[derive(Debug, Default, Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NameOrder {
    #[default]
    GivenFamily,
    FamilyGiven,
    Given,
}

/// Weather, season or light that holds at a place from the start.
#[derive(Debug, Deserialize)]
pub struct Environment {
    pub place: String,
    pub weather: Option<String>,
    pub season: Option<String>,
    pub light: Option<String>,
    pub note: Option<String>,
    #[serde(default)]
    pub lore: Vec<String>,
}

const MAX_LORE: usize = 20;

impl Brief {
    /// References into the kit are checked only if the file spells the kit out.
    pub(super) fn check(&self, at: &At, kit: Option<&Kit>) {
        at.key("briefVersion").within(self.brief_version, 1..=1);
        at.key("premise").text(&self.premise, 600);
        self.check_entries(at);
        self.check_name_pools(at);
        if let Some(kit) = kit {
            self.check_against(at, kit);
        }
    }

    fn check_entries(&self, at: &At) {
        let places = Names::of("place in the brief", self.places.iter().map(|place| &place.name));
        let groups = Names::of("group", self.groups.iter().map(|group| &group.name));
        for (at, place) in at.list("places", &self.places, 0..=60) {
            at.key("name").text(&place.name, NAME);
            place.parent.iter().for_each(|parent| places.refer(&at.key("parent"), parent));
            at.key("tags").count(place.tags.len(), 0..=4);
            at.optional_text("note", &place.note, NOTE);
            at.key("lore").count(place.lore.len(), 0..=MAX_LORE);
        }
        for (at, group) in at.list("groups", &self.groups, 0..=24) {
            at.key("name").text(&group.name, NAME);
            group.seat.iter().for_each(|seat| places.refer(&at.key("seat"), seat));
            at.optional_text("note", &group.note, NOTE);
            groups.refer_each(&at, "allies", &group.allies, 8);
            groups.refer_each(&at, "rivals", &group.rivals, 8);
        }
        for (at, event) in at.list("events", &self.events, 0..=30) {
            at.key("yearsAgo").within(event.years_ago, 1..=5000);
            at.key("text").text(&event.text, NOTE);
            places.refer_each(&at, "places", &event.places, 4);
            groups.refer_each(&at, "groups", &event.groups, 4);
            at.key("lore").count(event.lore.len(), 0..=MAX_LORE);
        }
        for (at, hold) in at.list("environments", &self.environments, 0..=24) {
            if fold(&hold.place) != "world" {
                places.refer(&at.key("place"), &hold.place);
            }
            at.optional_text("note", &hold.note, 200);
            at.key("lore").count(hold.lore.len(), 0..=MAX_LORE);
        }
    }

    fn check_name_pools(&self, at: &At) {
        for (at, pool) in at.list("placeNames", &self.place_names, 0..=12) {
            at.texts("names", &pool.names, 0..=160, NAME);
        }
        for (at, pool) in at.list("peopleNames", &self.people_names, 0..=12) {
            at.texts("given", &pool.given, 0..=150, PERSON_NAME);
            at.texts("family", &pool.family, 0..=150, PERSON_NAME);
        }
        let places: usize = self.place_names.iter().map(|pool| pool.names.len()).sum();
        let people = self.people_names.iter().map(|pool| pool.given.len() + pool.family.len());
        for (key, names, most) in [("placeNames", places, 400), ("peopleNames", people.sum(), 1500)]
        {
            if names > most {
                at.key(key)
                    .error("limit", format!("has {names} names in all, and the limit is {most}"));
            }
        }
    }

    fn check_against(&self, at: &At, kit: &Kit) {
        let inner_layers = usize::from(matches!(kit.scale, Scale::Site | Scale::Town));
        let deepest = kit.settlement_depth().map(|depth| depth + inner_layers);
        for (at, place) in at.each("places", &self.places) {
            let depth = in_kit(&at.key("layer"), "layer", &place.layer, &kit.layers);
            if depth.zip(deepest).is_some_and(|(depth, deepest)| depth > deepest) {
                let message = "a brief names no place this deep, so this place is dropped from it";
                at.key("layer").warn("dropped", message);
            }
            if let Some(size) = &place.size {
                in_kit(&at.key("size"), "size", size, &kit.sizes);
            }
            for (at, tag) in at.each("tags", &place.tags) {
                in_kit(&at, "place tag", tag, &kit.place_tags);
            }
        }
        for (at, group) in at.each("groups", &self.groups) {
            in_kit(&at.key("kind"), "kind of group", &group.kind, &kit.group_kinds);
        }
        for (at, pool) in at.each("placeNames", &self.place_names) {
            in_kit(&at.key("culture"), "culture", &pool.culture, &kit.cultures);
        }
        for (at, pool) in at.each("peopleNames", &self.people_names) {
            in_kit(&at.key("culture"), "culture", &pool.culture, &kit.cultures);
        }
    }
}

fn in_kit<T: Entry>(at: &At, what: &str, id: &str, list: &[T]) -> Option<usize> {
    let found = kit::position(list, id);
    if found.is_none() {
        note_loose(at, what, id);
    }
    found
}

/// The names of one kind of thing, which other entries refer to with case ignored.
struct Names {
    what: &'static str,
    folded: BTreeSet<String>,
}

impl Names {
    fn of<'a>(what: &'static str, names: impl Iterator<Item = &'a String>) -> Self {
        Self { what, folded: names.map(|name| fold(name)).collect() }
    }

    fn refer(&self, at: &At, name: &str) {
        at.text(name, NAME);
        if !self.folded.contains(&fold(name)) {
            note_loose(at, self.what, name);
        }
    }

    fn refer_each(&self, at: &At, key: &str, names: &[String], most: usize) {
        at.list(key, names, 0..=most).iter().for_each(|(at, name)| self.refer(at, name));
    }
}

//! A brief: what the author wants the world to hold, by name.

use std::collections::{BTreeMap, BTreeSet};

use loremesh_diagnostics::At;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::kit::{self, ChangeKind, Entry, Kit};
use super::land::Place;
use super::limits::{Members, NAME, NOTE, PERSON_NAME, note_loose};
use crate::world::name_key;

/// Whether a generator may invent places beyond the brief's.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Grounding {
    #[default]
    Expand,
    Strict,
}

/// What a world should hold, by name. A reference that fits nothing is dropped, with a warning.
#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Brief {
    #[schemars(extend("const" = 1))]
    pub brief_version: u32,
    pub premise: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub places: Vec<BriefPlace>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Group>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<BriefEvent>,
    /// Names for the places that are invented.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub place_names: Vec<PlaceNames>,
    /// Names for the people.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub people_names: Vec<PeopleNames>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub environments: Vec<Environment>,
}

#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema)]
pub struct BriefPlace {
    pub name: String,
    /// The id of one of the kit's layers.
    pub layer: String,
    /// The name of the place that it lies in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    /// For a settlement: the id of one of the kit's sizes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<String>,
    /// Ids of the kit's place tags.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// Whether the party starts here.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub start: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lore: Vec<String>,
}

#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema)]
pub struct Group {
    pub name: String,
    /// The id of one of the kit's kinds of group.
    pub kind: String,
    /// The name of the place where it is seated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seat: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allies: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rivals: Vec<String>,
}

#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BriefEvent {
    pub years_ago: u32,
    pub kind: ChangeKind,
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub places: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lore: Vec<String>,
}

#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema)]
pub struct PlaceNames {
    pub culture: String,
    pub names: Vec<String>,
}

#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema)]
pub struct PeopleNames {
    pub culture: String,
    pub given: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub family: Vec<String>,
    #[serde(default)]
    pub order: NameOrder,
}

#[derive(Debug, Default, Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum NameOrder {
    #[default]
    GivenFamily,
    FamilyGiven,
    Given,
}

/// Weather, season or light that holds at a place from the start.
#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema)]
pub struct Environment {
    pub place: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weather: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub season: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub light: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lore: Vec<String>,
}

const MAX_LORE: usize = 20;

impl Brief {
    /// References into the kit are checked if it could be read. A group may be seated in one of
    /// the `generated` places, as well as in one of the brief's.
    pub(super) fn check(&self, at: &At, kit: Option<&Kit>, generated: &[Place]) {
        at.key("briefVersion").within(self.brief_version, 1..=1);
        at.key("premise").text(&self.premise, 600);
        self.check_entries(at, generated);
        self.check_name_pools(at);
        if let Some(kit) = kit {
            self.check_against(at, kit);
        }
    }

    fn check_entries(&self, at: &At, generated: &[Place]) {
        let places = Names::of("place in the brief", self.places.iter().map(|place| &place.name));
        let groups = Names::of("group", self.groups.iter().map(|group| &group.name));
        let seats = self.places.iter().map(|place| &place.name);
        let seats = Names::of("place", seats.chain(generated.iter().map(|place| &place.name)));
        let mut seen = BTreeSet::new();
        let mut once = |at: &At, list, name| {
            if !seen.insert((list, name_key(name))) {
                at.warn("dropped", "an earlier entry has this name, so this one is dropped");
            }
        };
        for (at, place) in at.list("places", &self.places, 0..=60) {
            once(&at, "places", &place.name);
            at.key("name").text(&place.name, NAME);
            place.parent.iter().for_each(|parent| places.refer(&at.key("parent"), parent));
            at.key("tags").count(place.tags.len(), 0..=4);
            at.optional_text("note", &place.note, NOTE);
            at.key("lore").count(place.lore.len(), 0..=MAX_LORE);
        }
        for (at, group) in at.list("groups", &self.groups, 0..=24) {
            at.key("name").text(&group.name, NAME);
            once(&at, "groups", &group.name);
            group.seat.iter().for_each(|seat| seats.refer(&at.key("seat"), seat));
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
            if name_key(&hold.place) != "world" {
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
        let deepest = kit.deepest_in_brief();
        let depths = self
            .places
            .iter()
            .rev()
            .map(|place| (name_key(&place.name), kit::position(&kit.layers, &place.layer)));
        let depths: BTreeMap<_, _> = depths.collect();
        for (at, place) in at.each("places", &self.places) {
            let depth = in_kit(&at.key("layer"), "layer", &place.layer, &kit.layers);
            if depth.zip(deepest).is_some_and(|(depth, deepest)| depth > deepest) {
                let message = "a brief names no place this deep, so this place is dropped from it";
                at.key("layer").warn("dropped", message);
            }
            let outer = place.parent.as_ref().and_then(|parent| *depths.get(&name_key(parent))?);
            if outer.zip(depth).is_some_and(|(outer, depth)| outer >= depth) {
                let message = "a parent must be in a layer further out, so this one is dropped";
                at.key("parent").warn("dropped", message);
            }
            if let Some(size) = &place.size {
                in_kit(&at.key("size"), "size", size, &kit.sizes);
                if depth.is_some() && depth != kit.settlement_depth() {
                    at.key("size").warn("dropped", "only a settlement has a size");
                }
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
        Self { what, folded: names.map(|name| name_key(name)).collect() }
    }

    fn refer(&self, at: &At, name: &str) {
        at.text(name, NAME);
        if !self.folded.contains(&name_key(name)) {
            note_loose(at, self.what, name);
        }
    }

    fn refer_each(&self, at: &At, key: &str, names: &[String], most: usize) {
        at.list(key, names, 0..=most).iter().for_each(|(at, name)| self.refer(at, name));
    }
}

//! The land of a snapshot: its ground, places and links.

use std::collections::BTreeMap;

use loremesh_diagnostics::At;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::grid::{Cell, Grid};
use super::kit::{self, Kit};
use super::limits::{Members, SNAPSHOT_ID, SNAPSHOT_NAME, SNAPSHOT_TEXT};

#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Land {
    pub generator_version: u32,
    pub seed: u32,
    pub width: u32,
    pub height: u32,
    pub terrain: Vec<String>,
    /// For each cell, a base-36 index into `terrain`.
    pub ground: String,
    pub places: Vec<Place>,
    pub links: Vec<Link>,
    pub start_id: String,
}

#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Place {
    pub id: String,
    pub name: String,
    pub layer: String,
    /// The index of `layer` in the kit.
    pub depth: u8,
    pub parent_id: Option<String>,
    pub at: Cell,
    pub culture: String,
    pub tags: Vec<String>,
    pub named: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<String>,
    /// The index of `size` in the kit. Only a settlement has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rank: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prosperity: Option<Prosperity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lore: Vec<String>,
    /// Former names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_hand: bool,
}

#[derive(Debug, Clone, Copy, Deserialize, Serialize, JsonSchema, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Prosperity {
    Struggling,
    Modest,
    Thriving,
}

/// A way between two places, in both directions.
#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema)]
pub struct Link {
    pub from: String,
    pub to: String,
    pub way: String,
    pub days: f64,
}

/// A land's places by id, for checking references to them.
pub(crate) struct Places<'a>(BTreeMap<&'a str, &'a Place>);

impl<'a> Places<'a> {
    pub fn of(land: &'a Land) -> Self {
        Self(land.places.iter().rev().map(|place| (place.id.as_str(), place)).collect())
    }

    pub fn get(&self, id: &str) -> Option<&'a Place> {
        self.0.get(id).copied()
    }

    /// The place `id`. Refuses the file if there is none.
    pub fn require(&self, at: &At, id: &str) -> Option<&'a Place> {
        let place = self.get(id);
        if place.is_none() {
            // Ids differ by a digit, so the nearest one is no better a guess than any other.
            at.unknown("place with the id", id, [""; 0]);
        }
        place
    }
}

impl Place {
    pub fn is_settlement(&self) -> bool {
        self.rank.is_some()
    }

    fn check(&self, at: &At, land: &Land, kit: &Kit) {
        at.key("id").length(&self.id, 1..=SNAPSHOT_ID);
        at.key("name").length(&self.name, 1..=SNAPSHOT_NAME);
        at.key("tags").count(self.tags.len(), 0..=32);
        at.key("note").length(self.note.as_deref().unwrap_or_default(), 0..=SNAPSHOT_TEXT);
        for (at, alias) in at.each("aliases", &self.aliases) {
            at.length(alias, 1..=SNAPSHOT_NAME);
        }
        if kit::position(&kit.layers, &self.layer) != Some(self.depth.into()) {
            let message = format!("this is not the kit's layer at depth {}", self.depth);
            at.key("layer").warn("mismatch", message);
        }
        if self.size.as_ref().map(|size| kit::position(&kit.sizes, size)) != self.rank.map(Some) {
            let message = "a settlement has a \"size\" from the kit, and its index as \"rank\"";
            at.key("size").warn("mismatch", message);
        }
        if land.grid().index(self.at).is_none() {
            at.key("at").warn("out-of-range", "this cell is off the map");
        }
    }
}

impl Land {
    pub fn grid(&self) -> Grid {
        Grid { width: self.width, height: self.height }
    }

    /// The id of the terrain at `cell`.
    pub(crate) fn terrain_at(&self, cell: Cell) -> Option<&str> {
        self.terrain_of(self.grid().at(&self.ground, cell)?.into())
    }

    /// The id of the terrain that a character of a ground stands for.
    pub(crate) fn terrain_of(&self, character: char) -> Option<&str> {
        self.terrain.get(character.to_digit(36)? as usize).map(String::as_str)
    }

    pub(super) fn check(&self, at: &At, kit: &Kit) {
        self.check_ground(at);
        let places = Places::of(self);
        at.unique("places", &self.places, |place| &place.id);
        for (at, place) in at.list("places", &self.places, 1..=20_000) {
            place.check(&at, self, kit);
            let at = at.key("parentId");
            let parent = place.parent_id.as_ref().and_then(|id| places.require(&at, id));
            if parent.is_some_and(|parent| parent.depth >= place.depth) {
                at.error("invalid", "a parent must have a smaller depth than the place inside it");
            }
        }
        for (at, link) in at.list("links", &self.links, 0..=100_000) {
            places.require(&at.key("from"), &link.from);
            places.require(&at.key("to"), &link.to);
            if link.days < 0.0 {
                at.key("days").error("out-of-range", "must not be negative");
            }
            if kit::position(&kit.travel, &link.way).is_none() {
                at.key("way").warn("mismatch", "this is not one of the kit's ways of travel");
            }
        }
        places.require(&at.key("startId"), &self.start_id);
    }

    fn check_ground(&self, at: &At) {
        at.key("width").within(self.width, 1..=4096);
        at.key("height").within(self.height, 1..=4096);
        at.key("terrain").count(self.terrain.len(), 1..=36);
        if let Some(fault) = self.grid().length_fault(&self.ground) {
            at.key("ground").error("invalid", fault);
        }
        if let Some(stray) = self.ground.chars().find(|cell| self.terrain_of(*cell).is_none()) {
            let message = format!("{stray:?} is not the base-36 index of an entry of \"terrain\"");
            at.key("ground").error("invalid", message);
        }
    }
}

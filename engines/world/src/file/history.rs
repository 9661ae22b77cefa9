//! A snapshot's past, and who holds what because of it.

use std::collections::BTreeMap;

use loremesh_diagnostics::At;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::grid::Cell;
use super::land::Places;
use super::limits::{SNAPSHOT_NAME, SNAPSHOT_TEXT, note_loose};

#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema)]
pub struct History {
    /// In years.
    pub span: f64,
    pub events: Vec<PastEvent>,
    /// The group that keeps each settlement, by the settlement's id.
    pub keepers: BTreeMap<String, String>,
    /// By group.
    pub leaders: BTreeMap<String, Leader>,
    /// From -100 to 100, by two sorted group names with `|` between them.
    pub relations: BTreeMap<String, f64>,
    pub lost: Vec<LostPlace>,
}

#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PastEvent {
    pub years_ago: f64,
    pub kind: PastEventKind,
    pub text: String,
    /// Ids.
    pub places: Vec<String>,
    /// Names.
    pub groups: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub severe: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub brewing: bool,
    /// Written by the author, not by a generator.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fixed: bool,
}

#[derive(Debug, Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum PastEventKind {
    Founding,
    Everyday,
    Lives,
    Fortunes,
    Rivalry,
    Leadership,
    Crime,
    Conflict,
    Catastrophe,
}

#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Leader {
    pub name: String,
    pub since_years_ago: f64,
}

#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LostPlace {
    pub name: String,
    pub at: Cell,
    pub fell_years_ago: f64,
}

impl History {
    pub(super) fn check(&self, at: &At, places: &Places) {
        let refer = |at: At, id: &str| {
            if places.get(id).is_none() {
                note_loose(&at, "place with the id", id);
            }
        };
        for (at, event) in at.each("events", &self.events) {
            at.key("text").length(&event.text, 0..=SNAPSHOT_TEXT);
            at.each("places", &event.places).for_each(|(at, id)| refer(at, id));
        }
        for (id, group) in &self.keepers {
            let at = at.key("keepers").key(id);
            at.length(group, 1..=SNAPSHOT_NAME);
            refer(at, id);
        }
        for (group, leader) in &self.leaders {
            at.key("leaders").key(group).key("name").length(&leader.name, 1..=SNAPSHOT_NAME);
        }
        for (pair, relation) in &self.relations {
            at.key("relations").key(pair).within(*relation, -100.0..=100.0);
        }
        for (at, lost) in at.each("lost", &self.lost) {
            at.key("name").length(&lost.name, 1..=SNAPSHOT_NAME);
        }
    }
}

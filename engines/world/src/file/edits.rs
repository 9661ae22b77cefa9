//! What an author changed or added by hand.

use std::collections::BTreeSet;

use loremesh_diagnostics::At;
use serde::Deserialize;
use serde_json::Value;

use super::battlefield::Battlefield;
use super::hand_map::HandMap;
use super::land::Places;
use super::limits::Members;
use super::place_edits::{AddedPerson, AddedPlace, PersonEdit, PlaceEdit};
use super::snapshot::Snapshot;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Edits {
    pub edits_version: u32,
    /// For each cell, `.` or the index of the terrain painted there.
    pub ground: Option<String>,
    #[serde(default)]
    pub places: Vec<PlaceEdit>,
    #[serde(default)]
    pub added: Vec<AddedPlace>,
    #[serde(default)]
    pub people: Vec<PersonEdit>,
    #[serde(default)]
    pub added_people: Vec<AddedPerson>,
    /// Carried unread: a snapshot's towns already have these changes.
    #[serde(default)]
    pub towns: Vec<Value>,
    #[serde(default)]
    pub maps: Vec<HandMap>,
    /// Carried unread.
    #[serde(default)]
    pub interiors: Vec<Value>,
    #[serde(default)]
    pub sites: Vec<SiteLock>,
    #[serde(default)]
    pub bands: Vec<FoeLevels>,
    #[serde(default)]
    pub battlefields: Vec<Battlefield>,
}

#[derive(Debug, Deserialize)]
pub struct SiteLock {
    pub place: String,
    pub lock: Lock,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lock {
    Open,
    Sealed,
    Hidden,
}

#[derive(Debug, Deserialize)]
pub struct FoeLevels {
    pub place: String,
    pub low: u32,
    pub high: u32,
}

impl Edits {
    /// The checks that need no land.
    pub(super) fn check_shape(&self, at: &At) {
        at.key("editsVersion").within(self.edits_version, 1..=3);
        self.check_place_edit_shapes(at);
        at.key("towns").count(self.towns.len(), 0..=200);
        at.key("interiors").count(self.interiors.len(), 0..=500);
        at.unique("maps", &self.maps, |map| &map.id);
        at.unique("maps", &self.maps, |map| &map.place);
        at.list("maps", &self.maps, 0..=16).iter().for_each(|(at, map)| map.check_shape(at));
        at.key("sites").count(self.sites.len(), 0..=500);
        at.unique("sites", &self.sites, |site| &site.place);
        at.unique("bands", &self.bands, |band| &band.place);
        for (at, band) in at.list("bands", &self.bands, 0..=500) {
            at.key("low").within(band.low, 1..=30);
            at.key("high").within(band.high, band.low.clamp(1, 30)..=30);
        }
        for (at, board) in at.list("battlefields", &self.battlefields, 0..=32) {
            board.check_shape(&at);
        }
    }

    pub(super) fn check(&self, at: &At, snapshot: &Snapshot, places: &Places) {
        self.check_shape(at);
        self.check_place_edits(at, snapshot, places);

        let require = |at: &At, id: &str, settlement: bool, rule: &str| {
            let at = at.key("place");
            if places.require(&at, id).is_some_and(|place| place.is_settlement() != settlement) {
                at.error("invalid", rule);
            }
        };
        let people = snapshot.people().map(|person| person.id.as_str()).collect();
        for (at, map) in at.each("maps", &self.maps) {
            require(
                &at,
                &map.place,
                false,
                "a settlement has a town layout, and cannot have a map",
            );
            map.check_people(&at, &people);
        }
        for (at, site) in at.each("sites", &self.sites) {
            require(&at, &site.place, false, "a settlement cannot be locked");
        }
        for (at, band) in at.each("bands", &self.bands) {
            require(&at, &band.place, true, "only a settlement has foe levels");
        }

        let mut ids = BTreeSet::new();
        for (at, board) in at.each("battlefields", &self.battlefields) {
            let repeated = (!ids.insert(&board.id)).then(|| "an earlier one has its id".to_owned());
            if let Some(fault) = repeated.or_else(|| board.fault(places)) {
                at.warn("dropped", format!("this battlefield cannot be played: {fault}"));
            }
        }
    }
}

//! What an author changed or added by hand.

use loremesh_diagnostics::At;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::battlefield::Battlefield;
use super::hand_map::HandMap;
use super::limits::Members;
use super::place_edits::{AddedPerson, AddedPlace, PersonEdit, PlaceEdit};
use super::town_edits::TownEdit;

/// What an author changed or added by hand.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Edits {
    #[schemars(range(min = 1, max = 3))]
    pub edits_version: u32,
    /// For each cell, `.` or the index of the terrain painted there.
    pub ground: Option<String>,
    /// Renames or moves generated places.
    #[serde(default)]
    pub places: Vec<PlaceEdit>,
    /// New places, with the ids `e1`, `e2` and so on.
    #[serde(default)]
    pub added: Vec<AddedPlace>,
    /// Renames generated people.
    #[serde(default)]
    pub people: Vec<PersonEdit>,
    /// New people, with ids such as `p9-e1`.
    #[serde(default)]
    pub added_people: Vec<AddedPerson>,
    /// Changes the layouts of towns.
    #[serde(default)]
    pub towns: Vec<TownEdit>,
    /// Maps of sites, drawn by hand.
    #[serde(default)]
    pub maps: Vec<HandMap>,
    /// Carried unread.
    #[serde(default)]
    pub interiors: Vec<Value>,
    #[serde(default)]
    pub sites: Vec<SiteLock>,
    #[serde(default)]
    pub bands: Vec<FoeLevels>,
    /// Boards for the fights at a place.
    #[serde(default)]
    pub battlefields: Vec<Battlefield>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct SiteLock {
    pub place: String,
    pub lock: Lock,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Lock {
    Open,
    Sealed,
    Hidden,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct FoeLevels {
    pub place: String,
    pub low: u32,
    pub high: u32,
}

impl Edits {
    /// The checks that need no land.
    pub(crate) fn check_shape(&self, at: &At) {
        at.key("editsVersion").within(self.edits_version, 1..=3);
        self.check_place_edit_shapes(at);
        at.list("towns", &self.towns, 0..=200).iter().for_each(|(at, town)| town.check_shape(at));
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
}

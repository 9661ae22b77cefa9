//! The layout of a settlement, as a snapshot holds it.

use std::collections::BTreeMap;

use loremesh_diagnostics::At;
use serde::Deserialize;

use super::grid::{Cell, Grid};
use super::land::Places;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Town {
    pub settlement_id: String,
    pub width: u32,
    pub height: u32,
    pub ground: String,
    pub square: Block,
    pub buildings: Vec<Building>,
    /// Each person's building, by the person's id.
    pub home_of: BTreeMap<String, String>,
    pub work_of: BTreeMap<String, String>,
    pub stalls: Vec<Cell>,
    pub lots: Vec<Lot>,
    #[serde(default)]
    pub deco: Vec<Prop>,
}

#[derive(Debug, Deserialize)]
pub struct Block {
    pub x: u32,
    pub y: u32,
    pub w: u32,
    pub h: u32,
}

#[derive(Debug, Deserialize)]
pub struct Lot {
    pub x: u32,
    pub y: u32,
    pub w: u32,
    pub h: u32,
    pub door: Cell,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Building {
    pub id: String,
    pub kind: BuildingKind,
    pub x: u32,
    pub y: u32,
    pub w: u32,
    pub h: u32,
    pub door: Cell,
    pub people: Vec<String>,
    pub place_id: Option<String>,
    pub name: Option<String>,
    pub role: Option<String>,
    #[serde(rename = "use")]
    pub used_as: Option<BuildingUse>,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BuildingKind {
    Landmark,
    Place,
    Work,
    Home,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BuildingUse {
    Home,
    Hall,
    Tavern,
    Shop,
    Workshop,
    Worship,
    Clinic,
    Guard,
    Study,
    Training,
    Store,
    Workroom,
}

/// A decoration, which blocks nobody.
#[derive(Debug, Deserialize)]
pub struct Prop {
    pub tile: String,
    pub x: u32,
    pub y: u32,
}

const GROUNDS: &str = ".sqofpbtw~h";

impl Town {
    /// `id` is the key that the town is listed under.
    pub(super) fn check(&self, at: &At, id: &str, places: &Places) {
        if places.require(at, id).is_some_and(|place| !place.is_settlement()) {
            at.error("invalid", "only a settlement has a town layout");
        } else if self.settlement_id != id {
            at.key("settlementId").error("invalid", "must be the id that the town is listed under");
        }

        let grid = Grid { width: self.width, height: self.height };
        if let Some(fault) = grid.length_fault(&self.ground) {
            at.key("ground").error("invalid", fault);
        }
        if let Some(stray) = self.ground.chars().find(|cell| !GROUNDS.contains(*cell)) {
            at.key("ground").error("invalid", format!("{stray:?} is not one of {GROUNDS}"));
        }

        let inside = |at: &At, corner, size| {
            if !grid.holds(corner, size) {
                let Grid { width, height } = grid;
                at.error(
                    "out-of-range",
                    format!("lies outside the town's {width} by {height} cells"),
                );
            }
        };
        let Block { x, y, w, h } = self.square;
        inside(&at.key("square"), (x, y), (w, h));
        for (at, &Building { x, y, w, h, door, .. }) in at.each("buildings", &self.buildings) {
            inside(&at, (x, y), (w, h));
            inside(&at.key("door"), (door.x, door.y), (1, 1));
        }
        for (at, &Lot { x, y, w, h, door }) in at.each("lots", &self.lots) {
            inside(&at, (x, y), (w, h));
            inside(&at.key("door"), (door.x, door.y), (1, 1));
        }
    }
}

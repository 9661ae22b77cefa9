//! The layout of a settlement, as a snapshot holds it.

use std::collections::BTreeMap;

use loremesh_diagnostics::At;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::grid::{Cell, Grid};
use super::land::Places;

#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema)]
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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub deco: Vec<Prop>,
}

#[derive(Debug, Clone, Copy, Deserialize, Serialize, JsonSchema)]
pub struct Block {
    pub x: u32,
    pub y: u32,
    pub w: u32,
    pub h: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
pub struct Lot {
    pub x: u32,
    pub y: u32,
    pub w: u32,
    pub h: u32,
    pub door: Cell,
}

#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema)]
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    #[serde(rename = "use", skip_serializing_if = "Option::is_none")]
    pub used_as: Option<BuildingUse>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum BuildingKind {
    Landmark,
    Place,
    Work,
    Home,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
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
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
pub struct Prop {
    pub tile: String,
    pub x: u32,
    pub y: u32,
}

pub(crate) const GROUNDS: &str = ".sqofpbtw~h";

impl Block {
    pub fn middle(self) -> Cell {
        Cell { x: self.x.saturating_add(self.w / 2), y: self.y.saturating_add(self.h / 2) }
    }
}

impl Lot {
    pub fn covers(&self, Cell { x, y }: Cell) -> bool {
        self.overlaps(&Self { x, y, w: 1, h: 1, ..*self })
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let starts_before_end =
            |a: &Self, b: &Self| a.x < b.x.saturating_add(b.w) && a.y < b.y.saturating_add(b.h);
        starts_before_end(self, other) && starts_before_end(other, self)
    }

    /// Whether either stands on the other, or on the other's door.
    pub(crate) fn crowds(&self, other: &Self) -> bool {
        self.overlaps(other) || self.covers(other.door) || other.covers(self.door)
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let Self { x, y, w, h, .. } = self;
        (y..y.saturating_add(h))
            .flat_map(move |y| (x..x.saturating_add(w)).map(move |x| Cell { x, y }))
    }
}

impl Building {
    /// The ground that it stands on.
    pub fn lot(&self) -> Lot {
        let Self { x, y, w, h, door, .. } = *self;
        Lot { x, y, w, h, door }
    }

    pub fn move_to(&mut self, Lot { x, y, w, h, door }: Lot) {
        (self.x, self.y, self.w, self.h, self.door) = (x, y, w, h, door);
    }
}

impl Town {
    /// `id` is the key that the town is listed under.
    pub(crate) fn check(&self, at: &At, id: &str, places: &Places) {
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

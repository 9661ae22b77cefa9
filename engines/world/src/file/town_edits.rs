//! A town's layout as an author changed it.

use loremesh_diagnostics::At;
use schemars::JsonSchema;
use serde::Deserialize;

use super::limits::Members;
use super::town::Prop;

/// A town's layout: `moves`, `place`, `ground` and `deco` apply in that order.
#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
pub struct TownEdit {
    pub settlement: String,
    #[serde(default)]
    pub moves: Vec<Move>,
    #[serde(default)]
    pub place: Vec<Placing>,
    /// For each cell, `.` or the ground painted there.
    pub ground: Option<String>,
    pub deco: Option<Vec<Prop>>,
}

/// Moves a building to the lot with this corner and width, and swaps it with what stands there.
#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
pub struct Move {
    pub building: String,
    pub x: u32,
    pub y: u32,
    pub w: u32,
}

/// Puts a building's corner on any cell.
#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
pub struct Placing {
    pub building: String,
    pub x: u32,
    pub y: u32,
    #[serde(default)]
    pub door: DoorSide,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
pub enum DoorSide {
    #[default]
    #[serde(rename = "s")]
    South,
    #[serde(rename = "w")]
    West,
    #[serde(rename = "e")]
    East,
}

impl TownEdit {
    /// Whether it uses anything that came with version 3 of the edits.
    pub(crate) fn needs_version_3(&self) -> bool {
        !self.place.is_empty()
            || self.deco.as_ref().is_some_and(|deco| !deco.is_empty())
            || self.ground.as_ref().is_some_and(|it| it.contains(['f', 'p', '~', 'b', 'h']))
    }

    pub(super) fn check_shape(&self, at: &At) {
        at.list("moves", &self.moves, 0..=500);
        at.list("place", &self.place, 0..=500);
        at.list("deco", self.deco.as_deref().unwrap_or_default(), 0..=256);
    }
}

//! A board that an author drew for the fights at a place.

use std::collections::BTreeMap;

use loremesh_diagnostics::At;
use loremesh_diagnostics::schema::Suggested;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::board_event::BoardEvent;
use super::grid::{Cell, Grid};
use super::land::Places;
use super::limits::{Members, NAME, has_repeats};
use crate::clock::Season;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Battlefield {
    pub id: String,
    pub name: String,
    pub place: String,
    pub size: BoardSize,
    pub scene: SceneKind,
    /// `p` is plains, `f` forest, `r` ruin, `m` mountain, `w` water and `#` wall.
    pub rows: Vec<String>,
    /// Rows of `0` to `3`.
    pub heights: Option<Vec<String>>,
    /// Rows of `g` and `.`.
    pub growth: Option<Vec<String>>,
    pub pack: Option<String>,
    /// Rows of the letters of `seasonKeys`, and `.` for the season where the fight is.
    pub seasons: Option<Vec<String>>,
    #[serde(default)]
    pub season_keys: BTreeMap<String, Season>,
    #[serde(default)]
    pub props: Vec<BoardProp>,
    /// What changes the board as rounds go by. One that cannot be played is kept, with a warning.
    #[serde(default)]
    #[schemars(with = "Vec<Suggested<BoardEvent>>")]
    pub events: Vec<Value>,
    /// Carried unread.
    pub light_rule: Option<Value>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum BoardSize {
    Small,
    Medium,
    Large,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum SceneKind {
    Forest,
    Dungeon,
    Desert,
    Cave,
    City,
    Ruins,
    Snow,
    Water,
    Castle,
    Wasteland,
    Plains,
    Mountains,
    Swamp,
    Volcanic,
    Spaceship,
    Mansion,
}

/// Something on the board that can be broken.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct BoardProp {
    pub id: String,
    pub label: String,
    pub cells: Vec<Cell>,
    pub health: u32,
    pub defense: Option<u32>,
    #[serde(default)]
    pub resist: Vec<String>,
    #[serde(default)]
    pub vulnerable: Vec<String>,
    #[serde(default)]
    pub immune: Vec<String>,
    /// Carried unread, as are `fragile`, `art` and `relight`.
    pub blocks: Option<Value>,
    pub fragile: Option<Value>,
    pub art: Option<Value>,
    pub relight: Option<Value>,
}

impl BoardProp {
    pub fn defense(&self) -> u32 {
        self.defense.unwrap_or(10)
    }
}

impl BoardSize {
    pub fn grid(self) -> Grid {
        let (width, height) = match self {
            Self::Small => (12, 8),
            Self::Medium => (13, 9),
            Self::Large => (14, 10),
        };
        Grid { width, height }
    }
}

impl Battlefield {
    /// Each event, or why it cannot be played.
    pub(crate) fn played_events(&self) -> impl Iterator<Item = serde_json::Result<BoardEvent>> {
        self.events.iter().map(BoardEvent::deserialize)
    }

    pub(super) fn check_shape(&self, at: &At) {
        at.key("name").text(&self.name, NAME);
        at.key("events").count(self.events.len(), 0..=16);
        for (at, prop) in at.list("props", &self.props, 0..=24) {
            at.key("label").text(&prop.label, 40);
            if prop.label.contains(';') {
                at.key("label").error("invalid", "must not hold a semicolon");
            }
            at.key("cells").count(prop.cells.len(), 1..=16);
            at.key("health").within(prop.health, 1..=1000);
            at.key("defense").within(prop.defense(), 0..=40);
        }
    }

    /// Why the board cannot be played, if it cannot.
    pub(crate) fn fault(&self, places: &Places) -> Option<String> {
        let grid = self.size.grid();
        let event_ids = self.events.iter().filter_map(|event| match event.get("id") {
            Some(Value::String(id)) => Some(id),
            _ => None,
        });
        let mut prop_cells = self.props.iter().flat_map(|prop| &prop.cells);
        let fault = if places.get(&self.place).is_none() {
            "the world has no such place"
        } else if has_repeats(self.props.iter().map(|prop| &prop.id)) || has_repeats(event_ids) {
            "two props, or two events, have the same id"
        } else if prop_cells.any(|cell| grid.index(*cell).is_none()) {
            "a prop is off the board"
        } else {
            return self.layer_fault().or_else(|| self.tile_fault());
        };
        Some(fault.to_owned())
    }

    fn layer_fault(&self) -> Option<String> {
        let Grid { width, height } = self.size.grid();
        let keys = self.season_keys.keys().filter(|key| key.len() == 1).map(String::as_str);
        let season_letters: String = keys.chain(["."]).collect();
        let layers = [
            ("rows", Some(&self.rows), "pfrmw#"),
            ("heights", self.heights.as_ref(), "0123"),
            ("growth", self.growth.as_ref(), "g."),
            ("seasons", self.seasons.as_ref(), &season_letters),
        ];
        layers.into_iter().find_map(|(key, rows, letters)| {
            let rows = rows?;
            let fits = |row: &String| {
                row.len() == width as usize && row.chars().all(|tile| letters.contains(tile))
            };
            (rows.len() != height as usize || !rows.iter().all(fits)).then(|| {
                format!("{key:?} must be {height} rows of {width} characters out of {letters:?}")
            })
        })
    }

    fn tile_fault(&self) -> Option<String> {
        let grid = self.size.grid();
        let (tiles, heights) =
            (self.rows.concat(), self.heights.as_deref().unwrap_or_default().concat());
        let at_the_side = |cell: &Cell| cell.x < 2 || cell.x + 2 >= grid.width;
        let mut sides = grid.cells().filter(at_the_side);
        if let Some(Cell { x, y }) = sides.find(|cell| grid.at(&tiles, *cell) != Some(b'p')) {
            return Some(format!(
                "the two outer columns on each side must be plains, and {x},{y} is not"
            ));
        }
        let standable = |cell| matches!(grid.at(&tiles, cell), Some(b'p' | b'f' | b'r'));
        let level = |cell| grid.at(&heights, cell).unwrap_or_default();
        let climbable = |from, to| level(from).abs_diff(level(to)) < 2;
        let Cell { x, y } = grid.first_cut_off(Cell { x: 0, y: 0 }, standable, climbable)?;
        Some(format!("the tile at {x},{y} is cut off"))
    }
}

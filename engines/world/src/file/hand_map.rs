//! A dungeon, cave or station that an author drew.

use std::collections::BTreeSet;

use loremesh_diagnostics::At;
use schemars::JsonSchema;
use serde::Deserialize;

use super::grid::{Cell, Grid};
use super::limits::{Members, NAME, WORD};
use super::town::Prop;

#[derive(Debug, Deserialize, JsonSchema)]
pub struct HandMap {
    pub id: String,
    pub place: String,
    pub pack: Option<String>,
    pub words: Option<MapWords>,
    pub width: u32,
    pub height: u32,
    /// `#` is wall, `.` floor and `~` liquid.
    pub ground: String,
    pub entry: Cell,
    #[serde(default)]
    pub props: Vec<Prop>,
    #[serde(default)]
    pub spots: Vec<Spot>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct MapWords {
    pub floor: Option<String>,
    pub wall: Option<String>,
    pub liquid: Option<String>,
    #[serde(default)]
    pub props: Vec<Option<String>>,
}

/// Where people stand, from the hour `from` until just before `to`.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Spot {
    pub id: String,
    pub x: u32,
    pub y: u32,
    pub name: String,
    #[serde(default)]
    pub people: Vec<String>,
    pub from: Option<u32>,
    pub to: Option<u32>,
}

const PROP_TILES: [&str; 8] = [
    "dn_prop0", "dn_prop1", "dn_prop2", "dn_prop3", "dn_prop4", "dn_prop5", "dn_prop6", "dn_prop7",
];

impl HandMap {
    pub fn grid(&self) -> Grid {
        Grid { width: self.width, height: self.height }
    }

    pub(crate) fn is_floor(&self, cell: Cell) -> bool {
        self.grid().at(&self.ground, cell) == Some(b'.')
    }

    pub(super) fn check_shape(&self, at: &At) {
        at.key("width").within(self.width, 4..=64);
        at.key("height").within(self.height, 4..=48);
        if let Some(words) = &self.words {
            words.check(&at.key("words"));
        }
        for (at, prop) in at.list("props", &self.props, 0..=256) {
            at.key("tile").known("prop tile", &prop.tile, PROP_TILES);
        }
        at.unique("spots", &self.spots, |spot| &spot.id);
        at.list("spots", &self.spots, 0..=32).iter().for_each(|(at, spot)| spot.check(at));

        if let Some(fault) = self.grid().length_fault(&self.ground) {
            at.key("ground").error("invalid", fault);
        } else if let Some(stray) = self.ground.chars().find(|cell| !"#.~".contains(*cell)) {
            at.key("ground").error("invalid", format!("{stray:?} is not one of #.~"));
        } else if self.width <= 64 && self.height <= 48 {
            self.check_layout(at);
        }
    }

    pub(crate) fn check_people(&self, at: &At, people: &BTreeSet<&str>) {
        for (at, spot) in at.each("spots", &self.spots) {
            for (at, id) in at.each("people", &spot.people) {
                if !people.contains(id.as_str()) {
                    at.unknown("person with the id", id, [""; 0]);
                }
            }
        }
    }

    fn check_layout(&self, at: &At) {
        let grid = self.grid();
        let on_border =
            |Cell { x, y }| x == 0 || y == 0 || x + 1 == self.width || y + 1 == self.height;
        let gap = grid
            .cells()
            .find(|cell| on_border(*cell) && grid.at(&self.ground, *cell) != Some(b'#'));
        if let Some(Cell { x, y }) = gap {
            at.key("ground")
                .error("invalid", format!("the border must be all wall, and {x},{y} is not"));
        }
        if !self.is_floor(self.entry) {
            at.key("entry").error("invalid", "must be on the floor");
        } else if let Some(Cell { x, y }) =
            grid.first_cut_off(self.entry, |cell| self.is_floor(cell), |_, _| true)
        {
            let message = format!("the floor at {x},{y} cannot be reached from the entry");
            at.key("ground").error("invalid", message);
        }

        let stand = |at: At, cell: Cell, taken: &mut BTreeSet<Cell>| {
            if !self.is_floor(cell) {
                at.error("invalid", "must be on the floor");
            } else if !taken.insert(cell) {
                at.error("invalid", "this cell is already taken");
            }
        };
        let mut taken = BTreeSet::from([self.entry]);
        for (at, &Prop { x, y, .. }) in at.each("props", &self.props) {
            stand(at, Cell { x, y }, &mut taken);
        }
        taken.clear();
        for (at, &Spot { x, y, .. }) in at.each("spots", &self.spots) {
            stand(at, Cell { x, y }, &mut taken);
        }
    }
}

impl MapWords {
    fn check(&self, at: &At) {
        at.optional_text("floor", &self.floor, WORD);
        at.optional_text("wall", &self.wall, WORD);
        at.optional_text("liquid", &self.liquid, WORD);
        for (at, word) in at.list("props", &self.props, 0..=8) {
            word.iter().for_each(|word| at.text(word, NAME));
        }
    }
}

impl Spot {
    fn check(&self, at: &At) {
        at.key("name").text(&self.name, 40);
        at.key("people").count(self.people.len(), 0..=8);
        let (from, to) = (self.from.unwrap_or(0), self.to.unwrap_or(24));
        at.key("from").within(from, 0..=23);
        at.key("to").within(to, 1..=24);
        if from == to {
            at.key("to").error("invalid", "must differ from \"from\"");
        }
    }
}

//! The map of a dungeon, a cave or a station: drawn by an author, or generated from its name.

mod first;
mod look;

use pathfinding::prelude::astar;

pub use self::look::{Look, Words};
use crate::World;
use crate::file::grid::{Cell, Grid};
use crate::file::hand_map::HandMap;
use crate::world::Located;

/// The kind of prop that is the way out: stairs, a ladder or a hatch.
pub const WAY_OUT: u8 = 5;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SiteMap {
    pub name: String,
    pub look: Look,
    /// The tile pack that a hand map names.
    pub pack: Option<String>,
    pub width: u32,
    pub height: u32,
    /// Row by row: `#` is wall, `.` floor and `~` liquid.
    pub ground: String,
    /// A generated map's include its way out.
    pub props: Vec<MapProp>,
    /// Where the party enters and leaves.
    pub way_out: Cell,
    /// By distance from the way out, which is in the first. A hand map has none.
    pub areas: Vec<Area>,
    /// For each cell, the number of its area, from 1; 0 where nobody can stand.
    /// All of a hand map's floor is 1.
    pub area_of: Vec<u8>,
}

/// Drawn with the tile `dn_prop<kind>`, and named by [`Words::props`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MapProp {
    pub kind: u8,
    pub at: Cell,
}

/// A room or a chamber, with the passages nearest to it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Area {
    pub name: &'static str,
    /// A cell near its middle that can be stood on.
    pub at: Cell,
    /// What is there to be seen, in the look's words.
    pub contents: Vec<&'static str>,
    /// The numbers of the areas that it opens on.
    pub leads_to: Vec<u8>,
}

#[derive(
    Debug,
    Default,
    Clone,
    Copy,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Size {
    /// 28 by 20 cells.
    Small,
    /// 40 by 28.
    #[default]
    Medium,
    /// 56 by 36.
    Large,
}

/// A way of laying maps out. A game stores its number and keeps it for good.
#[derive(Debug, Clone, Copy, strum::FromRepr)]
#[repr(u32)]
pub(crate) enum Generator {
    First = 0,
}

impl Generator {
    /// The one that a new game gets.
    pub const NEWEST: Self = Self::First;

    pub fn lay_out(self, game_seed: u64, name: &str, look: Look, size: Size) -> SiteMap {
        match self {
            Self::First => first::lay_out(game_seed, name, look, size),
        }
    }
}

impl SiteMap {
    /// The map called `name` in a new game with this seed. The name's case makes no difference.
    pub fn generate(game_seed: u64, name: &str, look: Look, size: Size) -> Self {
        Generator::NEWEST.lay_out(game_seed, name, look, size)
    }

    pub(crate) fn by_hand(map: &HandMap, name: &str, look: Look) -> Self {
        let props = map.props.iter().filter_map(|prop| {
            let kind = prop.tile.strip_prefix("dn_prop")?.parse().ok()?;
            Some(MapProp { kind, at: Cell { x: prop.x, y: prop.y } })
        });
        Self {
            name: name.to_owned(),
            look,
            pack: map.pack.clone(),
            width: map.width,
            height: map.height,
            ground: map.ground.clone(),
            props: props.collect(),
            way_out: map.entry,
            areas: Vec::new(),
            area_of: map.ground.bytes().map(|cell| u8::from(cell == b'.')).collect(),
        }
    }

    pub fn grid(&self) -> Grid {
        Grid { width: self.width, height: self.height }
    }

    /// The number of the area that `cell` is in, if it can be stood on.
    pub(crate) fn area_at(&self, cell: Cell) -> Option<u8> {
        self.area_of.get(self.grid().index(cell)?).copied().filter(|area| *area > 0)
    }

    /// The cells of a shortest walk, both ends included.
    pub fn path(&self, from: Cell, to: Cell) -> Option<Vec<Cell>> {
        self.area_at(to)?;
        let steps = |cell: &Cell| {
            cell.beside().filter(|next| self.area_at(*next).is_some()).map(|next| (next, 1))
        };
        astar(&from, steps, |cell| cell.steps_to(to), |cell| *cell == to).map(|(path, _)| path)
    }
}

impl World {
    /// What going down at a place opens in a new game with this seed: its hand map, else the map
    /// that its name calls for. `None` if there is no such place, or nothing to go down into.
    pub fn site_map(&self, place_id: &str, game_seed: u64) -> Option<SiteMap> {
        let here = self.place(place_id)?;
        let (name, look) = (&here.place.name, here.look()?);
        Some(match here.hand_map() {
            Some(map) => SiteMap::by_hand(map, name, look),
            None => SiteMap::generate(game_seed, name, look, Size::default()),
        })
    }

    pub(crate) fn is_science_fiction(&self) -> bool {
        self.kit().is_science_fiction()
    }
}

impl<'w> Located<'w> {
    pub(crate) fn hand_map(self) -> Option<&'w HandMap> {
        self.world.snapshot.edits.as_ref()?.maps.iter().find(|map| map.place == self.place.id)
    }

    /// The look of the map under this place, if there is one.
    pub(crate) fn look(self) -> Option<Look> {
        let scifi = self.world.is_science_fiction();
        let told = || Look::told_by(&self.place.name, &self.place.tags, scifi);
        match self.hand_map() {
            Some(map) => {
                let by_pack = map.pack.as_deref().and_then(|pack| pack.parse().ok());
                by_pack.or_else(told).or(Some(Look::usual(scifi)))
            }
            None if self.place.is_settlement() => None,
            None => told(),
        }
    }
}

//! Which tiles a map is drawn with.

use crate::art::{self, Art};
use crate::chance::{pick, roll};
use crate::colour::Colour;
use crate::pack::ids;
use crate::tile::{Tile, Tiles};
use crate::{Family, Pack};

/// What to draw with. What a pack leaves out is drawn plain, as is a setting with no family.
#[derive(Debug, Default, Clone, Copy)]
pub struct Style<'a> {
    pub family: Option<Family>,
    /// Takes the place of the family's own pack.
    pub pack: Option<&'a Pack>,
}

/// The tiles and colours of one drawing.
pub(super) struct Tileset {
    tiles: Tiles,
    art: Art,
    /// The family, if its own art is in use. That has more than a pack can hold: scenery apart
    /// from its ground, outskirts, chimneys.
    pub own: Option<Family>,
}

impl Style<'_> {
    pub(super) fn outdoors(self) -> Tileset {
        let art = self.family.unwrap_or(Family::Fantasy).art();
        let (mut tiles, own) = (art.tiles(), self.family.filter(|_| self.pack.is_none()));
        if own.is_none() {
            // No drawn pack can have a bridge or a hedge, so those stay the family's.
            let (drawn, image) = (ids::drawn(), ids::image());
            tiles.retain(|id, _| image.contains(id));
            tiles.extend(art::plain().tiles().into_iter().filter(|(id, _)| drawn.contains(id)));
        }
        tiles.extend(self.pack.iter().flat_map(|pack| pack.tiles.clone()));
        Tileset { tiles, art, own }
    }

    pub(super) fn below_ground(self, look: &str) -> Tileset {
        let art = art::site(look);
        let mut tiles = art.tiles();
        let given = self.pack.map(|pack| &pack.tiles);
        if let Some(wall) = given.and_then(|given| given.get("dn_wall")) {
            tiles.extend(["dn_wall_face", "dn_wall_top"].map(|id| (id.to_owned(), wall.clone())));
        }
        if given.is_some_and(|given| given.contains_key("dn_floor")) {
            tiles.remove("litter");
        }
        tiles.extend(given.cloned().unwrap_or_default());
        Tileset { tiles, art, own: self.family }
    }
}

impl Tileset {
    pub fn variants(&self, id: &str) -> &[Tile] {
        self.tiles.get(id).map_or(&[], Vec::as_slice)
    }

    /// The variant that this position has, of the first of `ids` that has any.
    pub fn pick(&self, ids: &[&str], x: i32, y: i32) -> Option<&Tile> {
        ids.iter().find_map(|id| pick(self.variants(id), roll(x, y, 20)))
    }

    /// The colour of a material, by its character in `art/colours.txt`.
    pub fn colour(&self, material: u8) -> Colour {
        self.art.colour(material)
    }

    /// The most pixels to a dot that any tile has.
    pub fn detail(&self) -> i32 {
        self.tiles.values().flatten().map(|tile| tile.detail).max().unwrap_or(1)
    }

    /// Whether streets are laid with a ruler.
    pub fn is_engineered(&self) -> bool {
        matches!(self.own, Some(Family::Modern | Family::JazzAge | Family::Scifi))
    }
}

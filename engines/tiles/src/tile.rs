//! One picture of a tile.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::Grid;
use crate::colour::Colour;

/// A cell's side in dots. Maps are laid out in dots, whatever the resolution of their tiles.
pub(crate) const CELL: i32 = 16;

/// The variants of each tile, by its id.
pub(crate) type Tiles = BTreeMap<String, Vec<Tile>>;

/// A part of a sheet, which many tiles may share.
#[derive(Debug, Clone)]
pub(crate) struct Tile {
    pub sheet: Arc<Grid<Colour>>,
    /// The sheet's pixels to a dot.
    pub detail: i32,
    /// The corner and the size, in dots.
    pub corner: (i32, i32),
    pub width: i32,
    pub height: i32,
}

impl Tile {
    /// The whole of a picture that has a pixel to a dot.
    pub fn whole(picture: Grid<Colour>) -> Self {
        let (width, height) = (picture.width(), picture.height());
        Self { sheet: Arc::new(picture), detail: 1, corner: (0, 0), width, height }
    }

    /// The colour at a pixel of a canvas of this `detail`. The tile repeats for ever.
    pub fn at(&self, x: i32, y: i32, detail: i32) -> Colour {
        let place = |pixel: i32, corner: i32, size: i32| {
            corner * self.detail + pixel.rem_euclid((size * detail).max(1)) * self.detail / detail
        };
        let (left, top) = self.corner;
        self.sheet.get(place(x, left, self.width), place(y, top, self.height)).unwrap_or_default()
    }

    /// The commonest colour along the edge, which is the ground behind whatever the tile shows.
    pub fn backdrop(&self) -> Colour {
        let mut counts = BTreeMap::<Colour, u32>::new();
        for (x, y) in (0..CELL).flat_map(|along| [(along, 0), (0, along), (-1, along)]) {
            *counts.entry(self.at(x, y, 1)).or_default() += 1;
        }
        counts.into_iter().max_by_key(|(_, count)| *count).unwrap_or_default().0
    }
}

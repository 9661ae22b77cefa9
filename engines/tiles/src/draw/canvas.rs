//! A drawing in progress.

use super::style::Tileset;
use crate::Grid;
use crate::colour::Colour;
use crate::grid::area;
use crate::tile::{CELL, Tile};

/// A large map gives up some of an image pack's resolution to stay within this.
const MOST_PIXELS: i64 = 1 << 24;
/// A smaller drawing has its pixels doubled, so that lettering is finer than the art.
const LONGEST_DOUBLED_SIDE: i32 = 2048;

/// Pixels, addressed in dots.
pub(super) struct Canvas {
    pixels: Grid<Colour>,
    detail: i32,
}

/// Things that stand on the ground, to be drawn from the back to the front.
#[derive(Default)]
pub(super) struct Crowd<'a>(Vec<(i32, i32, &'a Tile)>);

impl Canvas {
    pub fn new<T: Copy>(cells: &Grid<T>, tiles: &Tileset) -> Self {
        let (width, height) = (cells.width() * CELL, cells.height() * CELL);
        let fits =
            |detail: &i32| i64::from(width * detail) * i64::from(height * detail) <= MOST_PIXELS;
        let detail = (1..=tiles.detail()).rfind(fits).unwrap_or(1);
        Self { pixels: Grid::filled(width * detail, height * detail, tiles.colour(b'L')), detail }
    }

    pub fn into_pixels(self) -> Grid<Colour> {
        self.pixels
    }

    /// Lays a colour on one dot.
    pub fn wash(&mut self, x: i32, y: i32, colour: Colour) {
        self.fill(x, y, |_, _| colour);
    }

    pub fn wash_block(&mut self, left: i32, top: i32, width: i32, height: i32, colour: Colour) {
        area(width, height).for_each(|(x, y)| self.wash(left + x, top + y, colour));
    }

    /// Shines a light on one dot.
    pub fn light(&mut self, x: i32, y: i32, light: Colour, percent: u32) {
        for (dx, dy) in area(self.detail, self.detail) {
            let (x, y) = (x * self.detail + dx, y * self.detail + dy);
            self.pixels.update(x, y, |under| light.lighting(under, percent));
        }
    }

    /// Lays one dot of a tile that repeats from `origin`.
    pub fn texture(&mut self, x: i32, y: i32, tile: &Tile, origin: (i32, i32)) {
        let (detail, (left, top)) = (self.detail, origin);
        self.fill(x, y, |x, y| tile.at(x - left * detail, y - top * detail, detail));
    }

    /// Draws a tile with the middle of its bottom edge at `x`, `y`.
    pub fn stand(&mut self, tile: &Tile, x: i32, y: i32) {
        let (left, top) = (x - tile.width / 2, y - tile.height);
        for (x, y) in area(tile.width, tile.height) {
            self.texture(left + x, top + y, tile, (left, top));
        }
    }

    /// Draws a tile stretched to a block.
    pub fn stretch(&mut self, tile: &Tile, left: i32, top: i32, width: i32, height: i32) {
        let detail = self.detail;
        for (x, y) in area(width, height) {
            self.fill(left + x, top + y, |x, y| {
                let (x, y) = (x - left * detail, y - top * detail);
                tile.at(x * tile.width / width, y * tile.height / height, detail)
            });
        }
    }

    /// The finished pixels, and how many of them go to a dot.
    pub fn finish(self) -> (Grid<Colour>, i32) {
        let (width, height) = (self.pixels.width(), self.pixels.height());
        if self.detail > 1 || width.max(height) > LONGEST_DOUBLED_SIDE {
            return (self.pixels, self.detail);
        }
        let doubled = |x, y| self.pixels.get(x / 2, y / 2).unwrap_or_default();
        (Grid::from_fn(2 * width, 2 * height, doubled), 2)
    }

    fn fill(&mut self, x: i32, y: i32, colour: impl Fn(i32, i32) -> Colour) {
        for row in y * self.detail..(y + 1) * self.detail {
            for column in x * self.detail..(x + 1) * self.detail {
                self.pixels.update(column, row, |under| colour(column, row).over(under));
            }
        }
    }
}

impl<'a> Crowd<'a> {
    /// Adds a tile, if there is one, with its foot at `x`, `y`.
    pub fn add(&mut self, tile: Option<&'a Tile>, x: i32, y: i32) {
        self.0.extend(tile.map(|tile| (x, y, tile)));
    }

    pub fn draw(mut self, canvas: &mut Canvas) {
        self.0.sort_by_key(|&(x, y, _)| (y, x));
        self.0.iter().for_each(|&(x, y, tile)| canvas.stand(tile, x, y));
    }
}

//! Paints ground: its textures, the play of light on it, and its shores.

use std::collections::BTreeMap;

use super::canvas::Canvas;
use super::style::Tileset;
use crate::Grid;
use crate::chance::{pick, roll, swell};
use crate::colour::Colour;
use crate::tile::{CELL, Tile};

/// Covers each dot with the tile that `variants` gives for its kind.
pub(super) fn lay<'t, K: Copy + Ord>(
    canvas: &mut Canvas,
    dots: &Grid<K>,
    variants: impl Fn(K) -> &'t [Tile],
) {
    let mut known = BTreeMap::new();
    for (x, y, kind) in dots.cells() {
        let variants = known.entry(kind).or_insert_with(|| variants(kind));
        if let Some(tile) = pick(variants, roll(x / CELL, y / CELL, 40)) {
            canvas.texture(x, y, tile, (0, 0));
        }
    }
}

/// Broad patches from -1 to 1, whose edges are dithered.
pub(super) fn patches(x: i32, y: i32, span: i32, salt: u32) -> f32 {
    let dither = if (x + y) % 2 == 0 { 0.02 } else { -0.02 };
    0.7 * swell(x, y, span, salt) + 0.3 * swell(x, y, span / 3, salt + 1) + dither
}

/// Shades open ground unevenly, so that a wide field is not one flat colour.
pub(super) fn mottle(canvas: &mut Canvas, x: i32, y: i32) {
    if patches(x, y, 42, 41) > 0.2 {
        canvas.wash(x, y, Colour::NIGHT.wash(6));
    }
}

/// Gives water a bank, foam and shallows, and the land beside a `sandy` kind a beach.
pub(super) fn shores<K: Copy>(
    canvas: &mut Canvas,
    tiles: &Tileset,
    dots: &Grid<K>,
    wet: impl Fn(K) -> bool,
    sandy: impl Fn(K) -> bool,
) {
    let (to_land, to_beach) = (dots.distances(|kind| !wet(kind)), dots.distances(sandy));
    let (foam, shallows) = (tiles.colour(b'o'), tiles.colour(b'n'));
    for (x, y, out) in to_land.cells() {
        let dry = |up: i32| to_land.get(x, y - up) == Some(0);
        let colour = match out {
            0 => match to_beach.get(x, y).map(|near| f32::from(near) + 2.0 * swell(x, y, 19, 43)) {
                Some(..2.5) => tiles.colour(b'j'),
                Some(..3.5) => tiles.colour(b'i'),
                _ => continue,
            },
            _ if dry(1) || dry(2) => tiles.colour(b'D'),
            _ if dry(3) || out == 1 => foam.wash(70),
            5 if swell(x, y, 6, 44) > 0.1 => foam.wash(40),
            _ => match f32::from(out) + 5.0 * patches(x, y, 21, 45) {
                ..5.0 => shallows.wash(65),
                ..12.0 => shallows.wash(30),
                ..26.0 => continue,
                ..48.0 => Colour::NIGHT.wash(9),
                _ => Colour::NIGHT.wash(17),
            },
        };
        canvas.wash(x, y, colour);
    }
}

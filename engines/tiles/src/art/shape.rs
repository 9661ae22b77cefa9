//! A picture in palette characters, which has no colours until a family gives it some.

use crate::Grid;
use crate::grid::SIDES;
use crate::tile::CELL;

pub(crate) type Shape = Grid<u8>;

pub(crate) const CLEAR: u8 = b'.';
pub(crate) const INK: u8 = b'0';
pub(crate) const SHADOW: u8 = b'1';

/// The character at `step` of a ramp from dark to light, or at its nearer end.
pub(crate) fn tone(ramp: &[u8], step: i32) -> u8 {
    ramp.get(step.max(0) as usize).or(ramp.last()).copied().unwrap_or(CLEAR)
}

impl Grid<u8> {
    pub(super) fn from_rows(rows: &[&str]) -> Self {
        let width = rows.iter().map(|row| row.len()).max().unwrap_or(0);
        Self::from_fn(width as i32, rows.len() as i32, |x, y| {
            let character = rows.get(y as usize).and_then(|row| row.as_bytes().get(x as usize));
            character.copied().unwrap_or(CLEAR)
        })
    }

    /// Changes the characters before the `>` of `swap` to those after it.
    pub(super) fn recoloured(&self, swap: &str) -> Self {
        let (from, to) = swap.split_once('>').unwrap_or_default();
        self.map(|old| from.bytes().zip(to.bytes()).find(|it| it.0 == old).map_or(old, |it| it.1))
    }

    pub(super) fn outlined(&self) -> Self {
        let solid = |x, y| self.get(x - 1, y - 1).filter(|character| *character != CLEAR);
        Self::from_fn(self.width() + 2, self.height() + 2, |x, y| {
            let touches = SIDES.iter().any(|(dx, dy)| solid(x + dx, y + dy).is_some());
            solid(x, y).unwrap_or(if touches { INK } else { CLEAR })
        })
    }

    pub(super) fn tiled(&self) -> Self {
        let (width, height) = (self.width().max(1), self.height().max(1));
        Self::from_fn(CELL, CELL, |x, y| self.get(x % width, y % height).unwrap_or(CLEAR))
    }

    /// The cell at this column and row.
    pub(super) fn cell(&self, column: i32, row: i32) -> Self {
        Self::from_fn(CELL, CELL, |x, y| {
            self.get(column * CELL + x, row * CELL + y).unwrap_or(CLEAR)
        })
    }

    pub(super) fn stamp(&mut self, shape: &Self, left: i32, top: i32) {
        for (x, y, character) in shape.cells().filter(|(.., character)| *character != CLEAR) {
            self.update(left + x, top + y, |under| match character {
                SHADOW => shaded(under),
                _ => character,
            });
        }
    }

    /// Stamps `shape` in the middle of the bottom edge.
    pub(super) fn stand(&mut self, shape: &Self) {
        self.stamp(shape, (self.width() - shape.width()) / 2, self.height() - shape.height());
    }
}

/// A pixel has one colour, so a shadow on something takes the next tone down its ramp.
fn shaded(character: u8) -> u8 {
    let ramps = b"03456 789 gabcd efgh ijk lmno pqr stu vwx Eyz ABC 7DEF TU 5VW V2 4XYZ";
    let pair = ramps
        .windows(2)
        .find(|pair| matches!(pair, [dark, it] if *it == character && *dark != b' '));
    match character {
        CLEAR => SHADOW,
        _ => pair.and_then(<[u8]>::first).copied().unwrap_or(character),
    }
}

//! Cells, and grounds of one character to a cell.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A cell, counted from 0 at the top left.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize, JsonSchema,
)]
pub struct Cell {
    pub x: u32,
    pub y: u32,
}

impl Cell {
    /// The four cells one step away. Those off the top or the left wrap, to lie off any map.
    pub fn beside(self) -> impl Iterator<Item = Self> {
        let step = move |(dx, dy)| Self {
            x: self.x.wrapping_add_signed(dx),
            y: self.y.wrapping_add_signed(dy),
        };
        [(-1, 0), (1, 0), (0, -1), (0, 1)].into_iter().map(step)
    }

    /// How many four-way steps `other` is away, over open ground.
    pub(crate) fn steps_to(self, other: Self) -> u32 {
        self.x.abs_diff(other.x).saturating_add(self.y.abs_diff(other.y))
    }
}

/// The width and height of a map.
#[derive(Debug, Clone, Copy)]
pub struct Grid {
    pub width: u32,
    pub height: u32,
}

impl Grid {
    /// How many cells there are.
    pub fn area(self) -> usize {
        (self.width as usize).saturating_mul(self.height as usize)
    }

    /// Where `cell` stands in a ground, if it is on the map.
    pub fn index(self, Cell { x, y }: Cell) -> Option<usize> {
        let row_start = (y as usize).saturating_mul(self.width as usize);
        (x < self.width && y < self.height).then(|| row_start.saturating_add(x as usize))
    }

    /// Whether a block of `w` by `h` cells, with its corner at `x`, `y`, lies wholly on the map.
    pub fn holds(self, (x, y): (u32, u32), (w, h): (u32, u32)) -> bool {
        x.saturating_add(w) <= self.width && y.saturating_add(h) <= self.height
    }

    /// Every cell, row by row.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Cell { x, y }))
    }

    /// The character of `ground` at `cell`.
    pub fn at(self, ground: &str, cell: Cell) -> Option<u8> {
        ground.as_bytes().get(self.index(cell)?).copied()
    }

    /// What is wrong with the length of `ground`, if anything.
    pub(crate) fn length_fault(self, ground: &str) -> Option<String> {
        let (found, Self { width, height }) = (ground.chars().count(), self);
        (found != self.area()).then(|| {
            format!("has {found} characters, and {width} by {height} cells need {}", self.area())
        })
    }

    /// The first `standable` cell that four-way steps cannot reach from `start`.
    pub(crate) fn first_cut_off(
        self,
        start: Cell,
        standable: impl Fn(Cell) -> bool,
        may_step: impl Fn(Cell, Cell) -> bool,
    ) -> Option<Cell> {
        let mut reached = std::collections::BTreeSet::from([start]);
        let mut frontier = vec![start];
        while let Some(from @ Cell { x, y }) = frontier.pop() {
            // Stepping off the top or the left wraps to a cell that is off the map.
            let (left, up) = (x.wrapping_sub(1), y.wrapping_sub(1));
            let (right, down) = (x.saturating_add(1), y.saturating_add(1));
            for to in [(left, y), (right, y), (x, up), (x, down)].map(|(x, y)| Cell { x, y }) {
                let open = self.index(to).is_some() && standable(to) && may_step(from, to);
                if open && reached.insert(to) {
                    frontier.push(to);
                }
            }
        }
        self.cells().find(|cell| standable(*cell) && !reached.contains(cell))
    }
}

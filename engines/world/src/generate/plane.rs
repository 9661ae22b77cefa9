//! A map being worked on: a value for each cell, with no way to step off it.

use std::collections::VecDeque;

use crate::file::grid::Cell;

/// Signed, so that a neighbour may lie off the map.
pub(crate) type Point = (i32, i32);

/// The distance to what a map has none of.
pub(crate) const FAR: i32 = 10_000;

pub(crate) fn point(cell: Cell) -> Point {
    let near = |coordinate: u32| coordinate.min(FAR.unsigned_abs()) as i32;
    (near(cell.x), near(cell.y))
}

pub(crate) fn cell((x, y): Point) -> Cell {
    Cell { x: x.max(0).unsigned_abs(), y: y.max(0).unsigned_abs() }
}

pub(crate) fn beside((x, y): Point) -> [Point; 4] {
    [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
}

/// The cells of a block, row by row.
pub(crate) fn block((x, y): Point, w: i32, h: i32) -> impl Iterator<Item = Point> + Clone {
    (y..y + h).flat_map(move |y| (x..x + w).map(move |x| (x, y)))
}

/// The cells within `reach` of a point, either way.
pub(crate) fn around((x, y): Point, reach: i32) -> impl Iterator<Item = Point> + Clone {
    block((x - reach, y - reach), 2 * reach + 1, 2 * reach + 1)
}

pub(crate) fn distance(from: Point, to: Point) -> f64 {
    let (across, down) = (f64::from(from.0 - to.0), f64::from(from.1 - to.1));
    (across * across + down * down).sqrt()
}

/// `items` with the highest score first. Equals keep their order.
pub(crate) fn best_first<T>(
    items: impl IntoIterator<Item = T>,
    mut score: impl FnMut(&T) -> f64,
) -> Vec<T> {
    let mut scored: Vec<_> = items.into_iter().map(|item| (score(&item), item)).collect();
    scored.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    scored.into_iter().map(|(_, item)| item).collect()
}

#[derive(Clone)]
pub(crate) struct Plane<T> {
    pub width: i32,
    pub height: i32,
    cells: Vec<T>,
}

impl<T: Copy + Default> Plane<T> {
    pub fn new(width: i32, height: i32, value: impl FnMut(Point) -> T) -> Self {
        Self { width, height, cells: block((0, 0), width, height).map(value).collect() }
    }

    /// Another of this size.
    pub fn like<U: Copy + Default>(&self, value: impl FnMut(Point) -> U) -> Plane<U> {
        Plane::new(self.width, self.height, value)
    }

    pub fn points(&self) -> impl Iterator<Item = Point> + use<T> {
        block((0, 0), self.width, self.height)
    }

    pub fn values(&self) -> impl Iterator<Item = T> {
        self.cells.iter().copied()
    }

    pub fn holds(&self, (x, y): Point) -> bool {
        x >= 0 && y >= 0 && x < self.width && y < self.height
    }

    /// How many cells lie between a point and the nearest edge.
    pub fn margin(&self, (x, y): Point) -> i32 {
        x.min(y).min(self.width - 1 - x).min(self.height - 1 - y)
    }

    pub fn get(&self, at: Point) -> Option<T> {
        self.cells.get(self.index(at)?).copied()
    }

    /// The value here, or the default off the map.
    pub fn at(&self, at: Point) -> T {
        self.get(at).unwrap_or_default()
    }

    pub fn set(&mut self, at: Point, value: T) {
        if let Some(cell) = self.index(at).and_then(|index| self.cells.get_mut(index)) {
            *cell = value;
        }
    }

    /// The four-way steps from the nearest of `sources` over `passable` cells, else [`FAR`].
    pub fn steps_from(
        &self,
        sources: impl IntoIterator<Item = Point>,
        passable: impl Fn(T) -> bool,
    ) -> Plane<i32> {
        let mut steps = self.like(|_| FAR);
        let mut frontier: VecDeque<_> = sources.into_iter().collect();
        frontier.iter().for_each(|source| steps.set(*source, 0));
        while let Some(from) = frontier.pop_front() {
            for to in beside(from) {
                if steps.get(to) == Some(FAR) && passable(self.at(to)) {
                    steps.set(to, steps.at(from) + 1);
                    frontier.push_back(to);
                }
            }
        }
        steps
    }

    fn index(&self, at: Point) -> Option<usize> {
        self.holds(at).then(|| (at.1 * self.width + at.0) as usize)
    }
}

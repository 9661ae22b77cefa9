//! A map while it is being made: solid rock that is dug out, flooded and furnished.

use std::collections::VecDeque;

use loremesh_dice::Roller;

/// Signed, so that shapes may be laid out round a middle and run off the edge.
pub type Point = (i32, i32);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tile {
    Wall,
    Floor,
    Liquid,
    Prop(u8),
    /// Floor that must stay clear.
    Kept,
}

#[derive(Clone)]
pub struct Canvas {
    pub width: i32,
    pub height: i32,
    tiles: Vec<Tile>,
}

/// Clockwise from north, so that every other one is a four-way step.
const RING: [Point; 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

pub fn beside((x, y): Point) -> [Point; 4] {
    [(x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)]
}

/// Every point within `reach` of `middle` along each axis, with its offset.
pub fn around(middle: Point, reach: Point) -> impl Iterator<Item = (Point, Point)> {
    let offsets =
        (-reach.1..=reach.1).flat_map(move |dy| (-reach.0..=reach.0).map(move |dx| (dx, dy)));
    offsets.map(move |(dx, dy)| ((middle.0 + dx, middle.1 + dy), (dx, dy)))
}

/// The points of the ellipse with these radii.
pub fn oval(middle: Point, (rx, ry): Point) -> impl Iterator<Item = Point> {
    let (a, b) = ((2 * rx + 1).pow(2), (2 * ry + 1).pow(2));
    let inside = move |(dx, dy): Point| 4 * (dx * dx * b + dy * dy * a) <= a * b;
    around(middle, (rx, ry)).filter(move |(_, offset)| inside(*offset)).map(|(point, _)| point)
}

/// From `low` to `high`, both included.
pub fn between(roller: &mut Roller, low: i32, high: i32) -> i32 {
    low.saturating_add_unsigned(roller.die((high - low + 1).max(1).unsigned_abs()) - 1)
}

pub fn shuffle<T>(roller: &mut Roller, items: &mut [T]) {
    for last in (1..items.len()).rev() {
        items.swap(last, roller.die(last as u32 + 1) as usize - 1);
    }
}

impl Canvas {
    pub fn new(width: i32, height: i32) -> Self {
        Self { width, height, tiles: vec![Tile::Wall; (width * height).unsigned_abs() as usize] }
    }

    /// Row by row.
    pub fn points(&self) -> impl Iterator<Item = Point> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| (x, y)))
    }

    /// `None` on the border, which is always wall, and beyond it.
    pub fn index(&self, (x, y): Point) -> Option<usize> {
        let inside = x > 0 && y > 0 && x < self.width - 1 && y < self.height - 1;
        inside.then(|| (y * self.width + x).unsigned_abs() as usize)
    }

    pub fn get(&self, point: Point) -> Tile {
        self.index(point).and_then(|index| self.tiles.get(index)).copied().unwrap_or(Tile::Wall)
    }

    pub fn set(&mut self, point: Point, tile: Tile) {
        if let Some(held) = self.index(point).and_then(|index| self.tiles.get_mut(index)) {
            *held = tile;
        }
    }

    pub fn dig(&mut self, points: impl IntoIterator<Item = Point>) {
        points.into_iter().for_each(|point| self.set(point, Tile::Floor));
    }

    pub fn is_open(&self, point: Point) -> bool {
        matches!(self.get(point), Tile::Floor | Tile::Kept)
    }

    pub fn walls_round(&self, (x, y): Point) -> usize {
        RING.iter().filter(|(dx, dy)| self.get((x + dx, y + dy)) == Tile::Wall).count()
    }

    /// Puts liquid or a prop on free floor, unless that could cut a way: the open cells beside it
    /// must stay joined round it. So a map that was connected stays connected.
    pub fn block(&mut self, point @ (x, y): Point, tile: Tile) -> bool {
        let ring = RING.map(|(dx, dy)| self.is_open((x + dx, y + dy)));
        let open = |nth: usize| ring.get(nth % 8) == Some(&true);
        let ends = (0..8).step_by(2).filter(|&nth| open(nth) && !(open(nth + 1) && open(nth + 2)));
        let safe = self.get(point) == Tile::Floor && ends.count() <= 1;
        if safe {
            self.set(point, tile);
        }
        safe
    }

    /// For each cell, which of `starts` is the fewest steps from it (from 1; 0 for none), and how
    /// many steps that is.
    pub fn spread(&self, starts: &[Point]) -> Vec<(u8, u16)> {
        let mut reached = vec![(0, 0); self.tiles.len()];
        let mut queue: VecDeque<_> =
            starts.iter().zip(1..).map(|(at, nth)| (*at, nth, 0)).collect();
        while let Some((point, nth, steps)) = queue.pop_front() {
            let slot = self.index(point).and_then(|index| reached.get_mut(index));
            if let Some(slot) = slot.filter(|slot| slot.0 == 0) {
                *slot = (nth, steps);
                let open = beside(point).into_iter().filter(|next| self.is_open(*next));
                queue.extend(open.map(|next| (next, nth, steps + 1)));
            }
        }
        reached
    }
}

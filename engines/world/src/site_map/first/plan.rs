//! Where a map's chambers lie and which are joined, before any is given a shape.

use loremesh_dice::Roller;

use super::canvas::{Point, between, shuffle};
use crate::site_map::{Look, Size};

pub struct Plan {
    pub width: i32,
    pub height: i32,
    /// The first is the entrance.
    pub chambers: Vec<Chamber>,
    /// Indexes into `chambers`. They join them all, with a few loops.
    pub passages: Vec<(usize, usize)>,
}

#[derive(Debug, Clone, Copy)]
pub struct Chamber {
    pub middle: Point,
    /// How far it reaches from its middle, across and down.
    pub reach: Point,
    /// Its column and row among the plots that the map is cut into.
    plot: Point,
}

impl Plan {
    pub fn new(size: Size, look: Look, roller: &mut Roller) -> Self {
        let (width, height, columns, rows) = match size {
            Size::Small => (28, 20, 3, 2),
            Size::Medium => (40, 28, 4, 3),
            Size::Large => (56, 36, 5, 4),
        };
        let (across, down) = ((width - 1) / columns, (height - 1) / rows);
        // What was built to a design keeps to its axes. What grew, or was dug, wanders.
        let formal = look.is_station() || matches!(look, Look::DungeonTemple | Look::DungeonSewer);
        let mut chambers = Vec::new();
        for plot @ (column, row) in (0..rows).flat_map(|row| (0..columns).map(move |it| (it, row)))
        {
            let most = ((across - 2) / 2, (down - 2) / 2);
            let reach = (between(roller, 2, most.0), between(roller, 2, most.1));
            let slack = if formal { (0, 0) } else { (most.0 - reach.0, most.1 - reach.1) };
            let x =
                (2 * column + 1) * (width - 1) / (2 * columns) + between(roller, -slack.0, slack.0);
            let y = (2 * row + 1) * (height - 1) / (2 * rows) + between(roller, -slack.1, slack.1);
            chambers.push(Chamber { middle: (x, y), reach, plot });
        }
        shuffle(roller, &mut chambers);
        leave_corners_solid(&mut chambers, (columns, rows), roller);
        merge_a_great_hall(&mut chambers);
        let on_the_rim =
            |Chamber { plot: (column, row), .. }: &Chamber| *column == 0 || *row == rows - 1;
        if let Some(entrance) = chambers.iter().position(on_the_rim) {
            chambers.swap(0, entrance);
        }
        let passages = join(&chambers, roller);
        Self { width, height, chambers, passages }
    }

    /// The middles at the two ends of each passage.
    pub fn ways(&self) -> impl Iterator<Item = (Point, Point)> {
        let middle = |nth: usize| self.chambers.get(nth).map(|chamber| chamber.middle);
        self.passages.iter().filter_map(move |(from, to)| middle(*from).zip(middle(*to)))
    }
}

/// Breaks the outline. Losing corners cannot part the rest while there are three rows.
fn leave_corners_solid(chambers: &mut Vec<Chamber>, (columns, rows): Point, roller: &mut Roller) {
    chambers.retain(|Chamber { plot: (column, row), .. }| {
        let corner = [0, columns - 1].contains(column) && [0, rows - 1].contains(row);
        !(corner && rows > 2 && roller.die(5) <= 2)
    });
}

/// Makes the last chamber swallow the one to its right or left, so that one dwarfs the others.
fn merge_a_great_hall(chambers: &mut Vec<Chamber>) {
    let Some(last) = chambers.last().copied() else { return };
    let is_next =
        |other: &Chamber| other.plot.1 == last.plot.1 && (other.plot.0 - last.plot.0).abs() == 1;
    let Some(next) = chambers.iter().position(is_next).map(|nth| chambers.remove(nth)) else {
        return;
    };
    if let Some(hall) = chambers.last_mut() {
        hall.reach = ((last.middle.0 - next.middle.0).abs() / 2 + 2, 3);
        hall.middle.0 = (last.middle.0 + next.middle.0) / 2;
    }
}

/// A tree of the shorter ways, by Kruskal's method with some noise, and one in four of the rest.
fn join(chambers: &[Chamber], roller: &mut Roller) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    for (from, a) in chambers.iter().enumerate() {
        for (to, b) in chambers.iter().enumerate().skip(from + 1) {
            let gap = |a_at: i32, b_at: i32, reach: i32| ((a_at - b_at).abs() - reach).max(0);
            let apart = gap(a.middle.0, b.middle.0, a.reach.0 + b.reach.0)
                + gap(a.middle.1, b.middle.1, a.reach.1 + b.reach.1);
            let neighbours = (a.plot.0 - b.plot.0).abs() + (a.plot.1 - b.plot.1).abs() == 1;
            let length = if neighbours { between(roller, 0, 9) } else { 4 + 2 * apart };
            pairs.push((length, from, to, neighbours));
        }
    }
    pairs.sort_unstable();
    let mut parts: Vec<_> = (0..chambers.len()).collect();
    let mut passages = Vec::new();
    for (_, from, to, neighbours) in pairs {
        let Some((&a, &b)) = parts.get(from).zip(parts.get(to)) else { continue };
        if a != b || (neighbours && roller.die(4) == 1) {
            parts.iter_mut().filter(|part| **part == b).for_each(|part| *part = a);
            passages.push((from, to));
        }
    }
    passages
}

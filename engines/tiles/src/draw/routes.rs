//! Finds where the ways between places run, and draws them.

use std::collections::BTreeSet;

use pathfinding::prelude::astar;

use super::canvas::Canvas;
use super::style::Tileset;
use super::{Cell, middle};
use crate::chance::swell;
use crate::colour::Colour;
use crate::grid::area;
use crate::{Grid, Terrain};

/// The cells that all searches together may look at. Past it, links are drawn straight.
const SEARCH_LIMIT: u32 = 300_000;

/// How a link is travelled.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Way {
    Road,
    SeaLane,
    /// Over anything: a pass, a flight, or the last stretch to a site.
    Trail,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Link {
    pub from: Cell,
    pub to: Cell,
    pub way: Way,
}

/// The middle line of every way, dot by dot.
pub(super) struct Routes {
    /// Each dot's way, and how far along it the dot is.
    lines: Grid<Option<(Way, u8)>>,
    /// The cells that each way passes through.
    pub paths: Vec<Vec<Cell>>,
}

impl Routes {
    pub fn find(links: &[Link], cells: &Grid<Terrain>, dots: &Grid<Terrain>) -> Self {
        let mut routes = Self { lines: dots.map(|_| None), paths: Vec::new() };
        let (mut trodden, mut searched) = (BTreeSet::new(), 0);
        let mut links = links.to_vec();
        links.sort_by_key(|link| (link.way, squared_length(link.from, link.to)));
        for link in links {
            // In space there is nothing to go round.
            let in_space = look(cells, link.from).is_none_or(Terrain::is_space);
            let path = (!in_space).then(|| search(link, cells, &trodden, &mut searched)).flatten();
            let path = path.unwrap_or_else(|| vec![link.from, link.to]);
            routes.trace(&path, link.way, if in_space { 0.0 } else { 4.0 });
            trodden.extend(path.iter().map(|cell| (*cell, link.way)));
            routes.paths.push(path);
        }
        routes
    }

    /// How far each dot is from a way over land.
    pub fn clearance(&self) -> Grid<u8> {
        self.lines.distances(|line| line.is_some_and(|(way, _)| way != Way::SeaLane))
    }

    pub fn draw(&self, canvas: &mut Canvas, tiles: &Tileset, dots: &Grid<Terrain>) {
        let to_road = self.lines.distances(|line| matches!(line, Some((Way::Road, _))));
        for (x, y, aside) in to_road.cells().filter(|(.., aside)| *aside <= 2) {
            let under = dots.get(x, y).unwrap_or_default();
            let colour = match aside {
                0 if under.is_space() => tiles.colour(b'R').wash(75),
                1 if under.is_space() => tiles.colour(b'R').wash(16),
                _ if under.is_space() => continue,
                2 if under.is_water() => tiles.colour(b'7'),
                _ if under.is_water() => tiles.colour(if (x + y) % 3 == 0 { b'8' } else { b'9' }),
                0 if (x + y) % 6 < 3 || !tiles.is_engineered() => tiles.colour(b'C'),
                2 => tiles.colour(b'A').wash(70),
                _ => tiles.colour(b'B'),
            };
            canvas.wash(x, y, colour);
        }
        for (x, y, line) in self.lines.cells() {
            let Some((way, along)) = line else { continue };
            if way == Way::SeaLane && along % 8 < 4 {
                canvas.wash(x, y + 1, Colour::NIGHT.wash(30));
                canvas.wash(x, y, Colour::WHITE);
            }
        }
    }

    /// Trails come after the scenery, since they cross what a road goes round.
    pub fn draw_trails(&self, canvas: &mut Canvas, tiles: &Tileset) {
        for (x, y, line) in self.lines.cells() {
            if matches!(line, Some((Way::Trail, along)) if along % 5 == 0) {
                canvas.wash_block(x, y + 1, 2, 2, Colour::NIGHT.wash(60));
                canvas.wash_block(x, y, 2, 2, tiles.colour(b'z'));
            }
        }
    }

    /// Curves round each cell of the path, so that two ways through the same cells coincide.
    fn trace(&mut self, path: &[Cell], way: Way, wander: f32) {
        let points: Vec<_> = path
            .iter()
            .map(|cell| middle(*cell))
            .map(|(x, y)| [x as f32, y as f32 + 4.0])
            .collect();
        let padded: Vec<_> =
            points.first().into_iter().chain(&points).chain(points.last()).collect();
        let mut last = None;
        let mut along = 0u8;
        for three in padded.windows(3) {
            let &[&[x0, y0], &[x1, y1], &[x2, y2]] = three else { continue };
            let steps = ((x2 - x0).abs() + (y2 - y0).abs()) as i32 * 2 + 1;
            for step in 0..=steps {
                let part = step as f32 / steps as f32;
                let curve = |before: f32, at: f32, after: f32| {
                    at + ((before - at) * (1.0 - part).powi(2) + (after - at) * part.powi(2)) / 2.0
                };
                let (x, y) = (curve(x0, x1, x2) as i32, curve(y0, y1, y2) as i32);
                let shift = |salt| (wander * swell(x, y, 27, salt)).round() as i32;
                let (x, y) = (x + shift(50), y + shift(51));
                if last.replace((x, y)) != Some((x, y)) {
                    along = (along + 1) % 40;
                    self.lines.update(x, y, |there| there.or(Some((way, along))));
                }
            }
        }
    }
}

fn look(cells: &Grid<Terrain>, (x, y): Cell) -> Option<Terrain> {
    cells.get(x.into(), y.into())
}

fn squared_length(from: Cell, to: Cell) -> u32 {
    u32::from(from.0.abs_diff(to.0)).pow(2) + u32::from(from.1.abs_diff(to.1)).pow(2)
}

fn search(
    Link { from, to, way }: Link,
    cells: &Grid<Terrain>,
    trodden: &BTreeSet<(Cell, Way)>,
    searched: &mut u32,
) -> Option<Vec<Cell>> {
    let effort = |cell: Cell| {
        Some(match (way, look(cells, cell)?) {
            _ if trodden.contains(&(cell, way)) => 2,
            (Way::SeaLane, ground) => {
                if ground.is_water() {
                    3
                } else {
                    14
                }
            }
            (_, ground) if ground.is_water() => 20,
            (Way::Trail, _) if trodden.contains(&(cell, Way::Road)) => 2,
            (Way::Road, Terrain::Mountains | Terrain::Craters) => 30,
            (_, ground) => 3 + u32::from(ground.crowding().1 > 50),
        })
    };
    let steps = |&(x, y): &Cell| {
        *searched += 1;
        let around = area(3, 3).filter(|step| *step != (1, 1) && *searched < SEARCH_LIMIT);
        let step = |(dx, dy): (i32, i32)| {
            let next = (x.checked_add_signed(dx as i8 - 1)?, y.checked_add_signed(dy as i8 - 1)?);
            Some((next, effort(next)? * if dx == 1 || dy == 1 { 10 } else { 14 }))
        };
        around.filter_map(step).collect::<Vec<_>>()
    };
    let least = |cell: &Cell| (squared_length(*cell, to) * 361).isqrt();
    astar(&from, steps, least, |cell| *cell == to).map(|(path, _)| path)
}

//! The map of a cave, a dungeon or a station.

use super::canvas::{Canvas, Crowd};
use super::labels::Labels;
use super::lettering::Voice;
use super::style::Tileset;
use super::{Backdrop, Cell, Name, Picture, Style, ground, middle, soften};
use crate::Grid;
use crate::chance::below;
use crate::colour::Colour;
use crate::tile::CELL;

/// How tall a wall stands, in dots.
const WALL_HEIGHT: i32 = 11;
/// The kinds of prop that give light: a lamp, and the way out.
const LIGHTS: [u8; 2] = [3, 5];

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Site {
    pub title: String,
    /// One of the eleven looks, such as `cave_ice`.
    pub look: String,
    /// `#` is wall and `~` liquid. Anything else is floor.
    pub ground: Grid<char>,
    /// Each is drawn with the tile `dn_prop<kind>`.
    pub props: Vec<(u8, Cell)>,
    pub names: Vec<Name>,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Surface {
    #[default]
    Wall,
    Floor,
    Liquid,
}

impl Site {
    pub fn draw(&self, style: Style) -> Picture {
        let tiles = style.below_ground(&self.look);
        let mut labels = Labels::new(self.paint(&tiles), &tiles, &self.title);
        self.props.iter().for_each(|(_, at)| labels.keep_clear(middle(*at)));
        self.names.iter().for_each(|name| labels.across(&name.text, middle(name.at), Voice::Small));
        labels.finish()
    }

    pub fn backdrop(&self, style: Style) -> Backdrop {
        let tiles = style.below_ground(&self.look);
        Backdrop::of(self.paint(&tiles), &tiles)
    }

    fn paint(&self, tiles: &Tileset) -> Canvas {
        let mut canvas = Canvas::new(&self.ground, tiles);
        let dots = self.surfaces();
        ground::lay(&mut canvas, &dots, |surface| {
            tiles.variants(match surface {
                Surface::Wall => "dn_wall_top",
                Surface::Floor => "dn_floor",
                Surface::Liquid => "dn_liquid",
            })
        });
        self.raise_walls(&mut canvas, tiles, &dots);
        self.light(&mut canvas, tiles, &dots);
        self.furnish(tiles).draw(&mut canvas);
        canvas
    }

    fn is_cave(&self) -> bool {
        self.look.starts_with("cave")
    }

    fn surfaces(&self) -> Grid<Surface> {
        let cells = self.ground.map(|cell| match cell {
            '#' => Surface::Wall,
            '~' => Surface::Liquid,
            _ => Surface::Floor,
        });
        if self.is_cave() {
            // Floors that touch at a corner are not joined, so it is the walls that flow.
            soften::softly(&cells, 3.5, |surface| surface == Surface::Wall)
        } else {
            soften::squarely(&cells)
        }
    }

    /// Shows the faces that look south, and lets the rock behind them fade into the dark.
    fn raise_walls(&self, canvas: &mut Canvas, tiles: &Tileset, dots: &Grid<Surface>) {
        let is_open = |x, y| dots.get(x, y).is_some_and(|surface| surface != Surface::Wall);
        let foot = |x, y| (1..=WALL_HEIGHT).map(|down| y + down).find(|y| is_open(x, *y));
        let seen = Grid::from_fn(dots.width(), dots.height(), |x, y| {
            is_open(x, y) || foot(x, y).is_some()
        });
        let (to_seen, to_wall) =
            (seen.distances(|it| it), dots.distances(|it| it == Surface::Wall));
        let to_floor = dots.distances(|it| it == Surface::Floor);
        for (x, y, surface) in dots.cells() {
            let distance = |grid: &Grid<u8>| grid.get(x, y).unwrap_or(0);
            let above = |up| dots.get(x, y - up);
            let colour = match (surface, distance(&to_seen)) {
                (Surface::Wall, 0) => {
                    let face = tiles.pick(&["dn_wall_face"], x / CELL, y / CELL);
                    if let (Some(face), Some(foot)) = (face, foot(x, y)) {
                        canvas.texture(x, y, face, (0, foot - WALL_HEIGHT));
                    }
                    continue;
                }
                (Surface::Wall, 1) => tiles.colour(b'6'),
                (Surface::Wall, depth) => {
                    let rough = if self.is_cave() {
                        6.0 * ground::patches(x, y, 12, 80) - 3.0
                    } else {
                        0.0
                    };
                    tiles.colour(b'L').wash(match f32::from(depth) + rough {
                        ..6.0 => 30,
                        ..9.0 => 62,
                        ..14.0 => 82,
                        _ => 93,
                    })
                }
                (Surface::Liquid, _) if [1, 2, 3].map(above).contains(&Some(Surface::Floor)) => {
                    tiles.colour(b'4')
                }
                (Surface::Liquid, _) if distance(&to_floor) <= 1 => tiles.colour(b'o').wash(60),
                (Surface::Liquid, _) if distance(&to_floor) <= 4 => tiles.colour(b'n').wash(45),
                _ if distance(&to_wall) <= 1 => Colour::NIGHT.wash(45),
                _ if above(4) == Some(Surface::Wall) || distance(&to_wall) <= 3 => {
                    Colour::NIGHT.wash(22)
                }
                _ => continue,
            };
            canvas.wash(x, y, colour);
        }
    }

    /// Pools of light in steps, as pixel art has them, and gloom between.
    fn light(&self, canvas: &mut Canvas, tiles: &Tileset, dots: &Grid<Surface>) {
        let mut nearest = dots.map(|_| u8::MAX);
        let lamps = self.props.iter().filter(|(kind, _)| LIGHTS.contains(kind));
        for (left, top) in lamps.map(|(_, at)| middle(*at)) {
            for (dx, dy) in crate::grid::area(129, 129).map(|(x, y)| (x - 64, y - 64)) {
                let away = ((dx * dx + dy * dy) as f32).sqrt() as u8;
                nearest.update(left + dx, top + dy, |known| known.min(away));
            }
        }
        // A pale floor would burn out in the light that a dark one needs.
        let strength =
            if matches!(tiles.colour(b'Y'), Colour([_, 0xa0..=0xff, ..])) { 7 } else { 24 };
        let glows = matches!(&*self.look, "cave_lava" | "cave_crystal");
        let to_glow = dots.distances(|surface| glows && surface == Surface::Liquid);
        let to_open = dots.distances(|surface| surface != Surface::Wall);
        for (x, y, away) in nearest.cells() {
            let from_glow = to_glow.get(x, y).unwrap_or(0);
            if from_glow == 0 || to_open.get(x, y).is_some_and(|depth| i32::from(depth) > CELL) {
                continue;
            }
            let away = away.min(from_glow.saturating_mul(3).saturating_add(6));
            match away.saturating_add(((x + y) % 2 * 2) as u8) {
                ..18 => canvas.light(x, y, tiles.colour(b'P'), 2 * strength),
                18..34 => canvas.light(x, y, tiles.colour(b'P'), strength),
                34..58 => {}
                _ => canvas.wash(x, y, Colour::NIGHT.wash(14)),
            }
        }
    }

    fn furnish<'t>(&self, tiles: &'t Tileset) -> Crowd<'t> {
        let mut crowd = Crowd::default();
        for (column, row, cell) in self.ground.cells() {
            if !"#~".contains(cell) && below(7, column, row, 81) == 0 {
                let (dx, dy) = (below(7, column, row, 82), below(6, column, row, 83));
                crowd.add(
                    tiles.pick(&["litter"], column, row),
                    column * CELL + 5 + dx,
                    row * CELL + 7 + dy,
                );
            }
        }
        for (kind, at) in &self.props {
            let (x, y) = middle(*at);
            crowd.add(tiles.pick(&[&format!("dn_prop{kind}")], x, y), x, y + 7);
        }
        crowd
    }
}

//! A town: its streets, its buildings, and what stands between them.

use super::canvas::{Canvas, Crowd};
use super::labels::Labels;
use super::lettering::Voice;
use super::style::Tileset;
use super::{Backdrop, Cell, Picture, Style, ground, middle, soften};
use crate::Grid;
use crate::chance::{below, pick, roll};
use crate::colour::Colour;
use crate::grid::area;
use crate::tile::CELL;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Town {
    pub title: String,
    /// `s` street, `q` square, `p` path, `f` field, `b` bridge, `~` water, `t` tree, `w` well and
    /// `h` hedge. Anything else is open.
    pub ground: Grid<char>,
    pub buildings: Vec<Building>,
    pub stalls: Vec<Cell>,
    /// Tiles that stand on cells, by id: decorations, `folk` and the `party`.
    pub props: Vec<(String, Cell)>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Building {
    pub corner: Cell,
    pub width: u8,
    pub height: u8,
    /// The cell outside the door.
    pub door: Cell,
    pub is_hall: bool,
    pub name: Option<String>,
    /// Written small, where there is no name.
    pub trade: Option<String>,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Surface {
    #[default]
    Open,
    Street,
    Square,
    Path,
    Field,
    Water,
}

impl Town {
    pub fn draw(&self, style: Style) -> Picture {
        let tiles = style.outdoors();
        let mut labels = Labels::new(self.paint(&tiles), &tiles, &self.title);
        for building in &self.buildings {
            let (left, top, width, _) = building.block();
            let ridge = (left * CELL + width * CELL / 2, top * CELL + 9);
            match building {
                Building { name: Some(name), .. } => labels.across(name, ridge, Voice::Large),
                Building { trade: Some(trade), .. } => labels.across(trade, ridge, Voice::Aside),
                _ => {}
            }
        }
        labels.finish()
    }

    pub fn backdrop(&self, style: Style) -> Backdrop {
        let tiles = style.outdoors();
        Backdrop::of(self.paint(&tiles), &tiles)
    }

    fn paint(&self, tiles: &Tileset) -> Canvas {
        let mut canvas = Canvas::new(&self.ground, tiles);
        self.pave(&mut canvas, tiles);
        // No sound layout has buildings that overlap, and drawing such a one would take for ever.
        let mut room = self.ground.width() * self.ground.height();
        let mut built = self.ground.map(|_| false);
        for building in &self.buildings {
            let (left, top, width, height) = building.block();
            room = room.saturating_sub(width * height);
            if room >= 0 {
                building.draw(&mut canvas, tiles);
                area(width, height).for_each(|(x, y)| built.set(left + x, top + y, true));
                built.set(building.door.0.into(), building.door.1.into(), true);
            }
        }
        self.furnish(tiles, &built).draw(&mut canvas);
        canvas
    }

    fn surfaces(&self) -> Grid<Surface> {
        Grid::from_fn(self.ground.width(), self.ground.height(), |x, y| {
            let in_square = || [-1, 1].iter().any(|dx| self.ground.get(x + dx, y) == Some('q'));
            match self.ground.get(x, y) {
                Some('s') => Surface::Street,
                Some('q') => Surface::Square,
                Some('w') if in_square() => Surface::Square,
                Some('p') => Surface::Path,
                Some('f') => Surface::Field,
                Some('~' | 'b') => Surface::Water,
                _ => Surface::Open,
            }
        })
    }

    fn pave(&self, canvas: &mut Canvas, tiles: &Tileset) {
        let cells = self.surfaces();
        let is_paved = |it| matches!(it, Surface::Street | Surface::Square | Surface::Path);
        let is_water = |it| it == Surface::Water;
        let mut dots = soften::softly(&cells, 2.5, |it| is_water(it) || is_paved(it));
        for (x, y, exact) in soften::squarely(&cells).cells() {
            let ruled = |it| it == Surface::Field || is_paved(it) && tiles.is_engineered();
            dots.update(x, y, |soft| if ruled(soft) || ruled(exact) { exact } else { soft });
        }
        ground::lay(canvas, &dots, |surface| {
            let ids: &[_] = match surface {
                Surface::Open => &["town_ground"],
                Surface::Street => &["street"],
                Surface::Square => &["square"],
                Surface::Path => &["town_path", "street"],
                Surface::Field => &["town_field", "farmland"],
                Surface::Water => &["lake"],
            };
            ids.iter().map(|id| tiles.variants(id)).find(|it| !it.is_empty()).unwrap_or_default()
        });

        let to_street = dots.distances(|it| it == Surface::Street);
        let to_open = dots.distances(|it| it == Surface::Open);
        for (x, y, surface) in dots.cells() {
            match (surface, to_street.get(x, y), to_open.get(x, y)) {
                (Surface::Open, Some(1), _) if tiles.is_engineered() => {
                    canvas.wash(x, y, tiles.colour(b'Z'))
                }
                (Surface::Open, Some(2..=4), _) if tiles.is_engineered() => {
                    canvas.wash(
                        x,
                        y,
                        tiles.colour(if x % 8 == 0 || y % 8 == 0 { b'X' } else { b'Y' }),
                    );
                }
                (Surface::Open, ..) if tiles.own.is_some() => ground::mottle(canvas, x, y),
                (Surface::Street, ..) if tiles.is_engineered() && is_lane_mark(&cells, x, y) => {
                    canvas.wash(x, y, tiles.colour(b'C'));
                }
                (Surface::Open | Surface::Water, ..) => {}
                (.., Some(1)) => canvas.wash(x, y, Colour::NIGHT.wash(20)),
                _ => {}
            }
        }
        ground::shores(canvas, tiles, &dots, is_water, |_| false);
        self.ground
            .cells()
            .filter(|cell| cell.2 == 'b')
            .for_each(|(x, y, _)| self.bridge(canvas, tiles, x, y));
    }

    fn bridge(&self, canvas: &mut Canvas, tiles: &Tileset, column: i32, row: i32) {
        let (left, top) = (column * CELL, row * CELL);
        let mut deck = Crowd::default();
        deck.add(tiles.pick(&["bridge"], column, row), left + CELL / 2, top + CELL);
        deck.draw(canvas);
        let rails = [
            (0, -1, [0, 0, CELL, 2]),
            (0, 1, [0, CELL - 1, CELL, 3]),
            (-1, 0, [-1, 0, 2, CELL]),
            (1, 0, [CELL - 1, 0, 2, CELL]),
        ];
        for (dx, dy, [x, y, width, height]) in rails {
            if self.ground.get(column + dx, row + dy) == Some('~') {
                canvas.wash_block(left + x, top + y, width, height, tiles.colour(b'7'));
            }
        }
    }

    fn furnish<'t>(&self, tiles: &'t Tileset, built: &Grid<bool>) -> Crowd<'t> {
        let mut crowd = Crowd::default();
        for (column, row, cell) in self.ground.cells() {
            let (x, y) = (column * CELL + CELL / 2, (row + 1) * CELL);
            let (dx, dy) = (below(9, x, y, 70) - 4, below(9, x, y, 71));
            let is_built = |up| built.get(column, row - up) == Some(true);
            match cell {
                't' => crowd.add(tiles.pick(&["town_tree", "tree"], x, y), x, y),
                'w' => crowd.add(tiles.pick(&["well"], x, y), x, y),
                'h' => crowd.add(tiles.pick(&["hedge"], x, y), x, y),
                '.' | 'o' if is_built(0) => {}
                '.' | 'o' if is_built(1) && below(4, x, y, 72) == 0 => {
                    crowd.add(tiles.pick(&["doorside"], x, y), x, y - 8);
                }
                '.' | 'o' if below(5, x, y, 73) == 0 => {
                    crowd.add(tiles.pick(&["wayside"], x, y), x + dx, y - dy);
                }
                _ => {}
            }
        }
        let stalls = self.stalls.iter().map(|at| ("stall", at));
        for (id, at) in stalls.chain(self.props.iter().map(|(id, at)| (id.as_str(), at))) {
            let (x, y) = middle(*at);
            crowd.add(tiles.pick(&[id], x, y), x, y + CELL / 2);
        }
        crowd
    }
}

/// Whether a dot is on the broken line down the middle of a straight street.
fn is_lane_mark(cells: &Grid<Surface>, x: i32, y: i32) -> bool {
    let street = |dx, dy| cells.nearest(x / CELL + dx, y / CELL + dy) == Some(Surface::Street);
    let (level, upright) = (street(-1, 0) || street(1, 0), street(0, -1) || street(0, 1));
    let (along, aside) = if level { (x, y) } else { (y, x) };
    level != upright && aside % CELL == CELL / 2 && along % 8 < 4
}

impl Building {
    fn block(&self) -> (i32, i32, i32, i32) {
        (self.corner.0.into(), self.corner.1.into(), self.width.into(), self.height.into())
    }

    /// The bottom row is the front wall, and the rest is roof.
    fn draw(&self, canvas: &mut Canvas, tiles: &Tileset) {
        let (column, row, width, height) = self.block();
        let (left, top) = (column * CELL, row * CELL);
        let (whole, roof) = if self.is_hall { ("hall", "hall") } else { ("house", "roof") };
        if let Some(tile) = tiles.pick(&[whole], left, top) {
            return canvas.stretch(tile, left, top, width * CELL, height * CELL);
        }
        canvas.wash_block(
            left + 4,
            top + 7,
            width * CELL + 1,
            height * CELL - 4,
            Colour::NIGHT.wash(28),
        );

        let door = (i32::from(self.door.0) - column, i32::from(self.door.1) - row);
        let mut parts = Crowd::default();
        for (x, y) in area(width, height) {
            let id = if y < height - 1 {
                let band = if y == 0 {
                    "n"
                } else if y == height - 2 {
                    "s"
                } else {
                    ""
                };
                let side = if x == 0 {
                    "w"
                } else if x == width - 1 {
                    "e"
                } else {
                    ""
                };
                let centre = if band.is_empty() && side.is_empty() { "c" } else { "" };
                format!("{roof}_{band}{side}{centre}")
            } else if door == (x, height) {
                "wall_door".into()
            } else if x == 0 || x == width - 1 || self.is_hall {
                "wall_window".into()
            } else {
                "wall".into()
            };
            // Every part takes the same variant, so that a roof is of one colour.
            let tile = pick(tiles.variants(&id), roll(left, top, 74));
            parts.add(tile, left + x * CELL + CELL / 2, top + (y + 1) * CELL);
        }
        parts.draw(canvas);
        for x in [left, left + width * CELL - 1] {
            canvas.wash_block(x, top + (height - 1) * CELL, 1, CELL, tiles.colour(b'0'));
        }

        let mut extras = Crowd::default();
        let chimney = left + 17 + below((width - 2) * CELL, left, top, 75);
        extras.add(
            tiles.pick(&["rooftop"], left, top).filter(|_| width > 2 && height > 2),
            chimney,
            top + 24,
        );
        if door.1 != height {
            let (x, y) = middle(self.door);
            let toward = |cell: i32, size: i32| i32::from(cell < 0) - i32::from(cell >= size);
            let (x, y) = (x + 5 * toward(door.0, width), y + 6 + 2 * toward(door.1, height));
            extras.add(tiles.pick(&["porch"], 0, 0), x, y);
        }
        extras.draw(canvas);
    }
}

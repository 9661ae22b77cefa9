//! The overworld: land and sea, the ways across them, and the places.

use super::canvas::{Canvas, Crowd};
use super::ground::{self, patches};
use super::labels::Labels;
use super::lettering::Voice;
use super::routes::Routes;
use super::style::Tileset;
use super::{Backdrop, Cell, Link, Name, Picture, Style, middle, soften};
use crate::chance::{below, pick, roll};
use crate::colour::Colour;
use crate::grid::{SIDES, area};
use crate::tile::CELL;
use crate::{Grid, Terrain};

/// Where a settlement's outlying houses stand, in dots from its foot. A larger one has more.
const OUTSKIRTS: [(i32, i32); 10] = [
    (-11, -4),
    (12, 1),
    (-13, 5),
    (10, -8),
    (-5, -13),
    (19, -4),
    (-20, -2),
    (4, -15),
    (-15, -12),
    (18, 7),
];

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Overworld {
    pub title: String,
    pub ground: Grid<Terrain>,
    pub links: Vec<Link>,
    pub landmarks: Vec<Landmark>,
    pub regions: Vec<Name>,
    pub party: Option<Cell>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Landmark {
    pub name: Name,
    pub mark: Mark,
}

/// What a landmark is. When names do not all fit, the later kinds keep theirs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mark {
    Ruin,
    Site,
    /// Of a tier from 0 to 3.
    Settlement(u8),
}

impl Overworld {
    pub fn draw(&self, style: Style) -> Picture {
        let tiles = style.outdoors();
        self.label(Labels::new(self.paint(&tiles).0, &tiles, &self.title))
    }

    pub fn backdrop(&self, style: Style) -> Backdrop {
        let tiles = style.outdoors();
        let (canvas, routes) = self.paint(&tiles);
        Backdrop { ways: routes.paths, ..Backdrop::of(canvas, &tiles) }
    }

    fn paint(&self, tiles: &Tileset) -> (Canvas, Routes) {
        let mut canvas = Canvas::new(&self.ground, tiles);
        let dots = soften::softly(&self.ground, 5.0, Terrain::is_water);
        self.paint_ground(&mut canvas, tiles, &dots);
        let routes = Routes::find(&self.links, &self.ground, &dots);
        routes.draw(&mut canvas, tiles, &dots);
        self.scenery(tiles, &dots, &routes).draw(&mut canvas);
        routes.draw_trails(&mut canvas, tiles);
        self.places(tiles, &dots).draw(&mut canvas);
        (canvas, routes)
    }

    fn paint_ground(&self, canvas: &mut Canvas, tiles: &Tileset, dots: &Grid<Terrain>) {
        let prefix = if tiles.own.is_some() { "bare_" } else { "" };
        ground::lay(canvas, dots, |look| tiles.variants(&format!("{prefix}{}", look.id())));
        if tiles.own.is_some() {
            light(canvas, tiles, dots);
        } else {
            self.keep_tiles_whole(canvas, tiles, dots);
        }
        ground::shores(canvas, tiles, dots, Terrain::is_water, |look| look == Terrain::Sea);
    }

    /// A pack's tree is part of its ground tile. Where a soft border would cut it, it is finished;
    /// where the border would start another, only the ground behind it goes on.
    fn keep_tiles_whole(&self, canvas: &mut Canvas, tiles: &Tileset, dots: &Grid<Terrain>) {
        let tile = |look: Terrain, x, y| {
            let tile = pick(tiles.variants(look.id()), roll(x, y, 40))?;
            (look.crowding().1 >= 40).then(|| (tile, tile.backdrop()))
        };
        for (column, row, own) in self.ground.cells() {
            let own_tile = tile(own, column, row);
            let mut spilt = None;
            for (x, y) in area(CELL, CELL).map(|(x, y)| (column * CELL + x, row * CELL + y)) {
                let Some(look) = dots.get(x, y).filter(|look| *look != own) else { continue };
                if spilt.is_none_or(|(known, _)| known != look) {
                    spilt = Some((look, tile(look, column, row)));
                }
                match (own_tile, spilt) {
                    (Some((tile, behind)), _) if tile.at(x, y, 1) != behind && !look.is_water() => {
                        canvas.texture(x, y, tile, (0, 0));
                    }
                    (_, Some((_, Some((_, behind))))) => canvas.wash(x, y, behind),
                    _ => {}
                }
            }
        }
    }

    fn scenery<'t>(&self, tiles: &'t Tileset, dots: &Grid<Terrain>, routes: &Routes) -> Crowd<'t> {
        let mut taken = dots.map(|_| false);
        for Landmark { name, mark } in &self.landmarks {
            let (x, y) = middle(name.at);
            taken.set(x, y + 4, true);
            mark.outskirts().for_each(|(dx, dy)| taken.set(x + dx, y + dy + 4, true));
        }
        let (to_place, to_way) = (taken.distances(|taken| taken), routes.clearance());

        let mut crowd = Crowd::default();
        for (column, row, look) in self.ground.cells() {
            let deep = SIDES
                .iter()
                .all(|(dx, dy)| self.ground.nearest(column + dx, row + dy) == Some(look));
            let ids =
                [if deep { "deep" } else { "on" }, "on"].map(|it| format!("{it}_{}", look.id()));
            let (per_side, percent) = look.crowding();
            let step = CELL / per_side;
            let stray = if look.is_built_up() { 1 } else { step * 2 / 3 };
            for (across, down) in area(per_side, per_side) {
                let (x, y) = (column * CELL + across * step, row * CELL + down * step);
                let tile = tiles.pick(&ids.each_ref().map(String::as_str), x, y);
                let Some(tile) = tile.filter(|_| below(100, x, y, 60) < percent) else { continue };
                let (dx, dy) = (below(stray, x, y, 61), below(stray, x, y, 62));
                let (x, y) = (x + step / 2 + dx - stray / 2, y + step - 1 + dy - stray / 2);
                let room = |distances: &Grid<u8>| {
                    distances.nearest(x, y - tile.height / 3).map_or(0, i32::from)
                };
                let reach = (tile.width / 2).min(9);
                let dry = [-reach, reach]
                    .iter()
                    .all(|dx| dots.nearest(x + dx / 2, y).is_some_and(|it| !it.is_water()));
                if dry && room(&to_way) > reach && room(&to_place) > reach + 5 {
                    crowd.add(Some(tile), x, y);
                }
            }
        }
        crowd
    }

    fn places<'t>(&self, tiles: &'t Tileset, dots: &Grid<Terrain>) -> Crowd<'t> {
        let mut crowd = Crowd::default();
        for Landmark { name, mark } in &self.landmarks {
            let (x, y) = middle(name.at);
            let in_space = dots.get(x, y).is_some_and(Terrain::is_space);
            let (afloat, id) = match mark {
                Mark::Settlement(tier) => (format!("world{tier}"), format!("marker{tier}")),
                Mark::Site => ("derelict".into(), "site".into()),
                Mark::Ruin => ("derelict".into(), "ruin".into()),
            };
            let tile = tiles.pick(&[if in_space { &afloat } else { &id }, &id], x, y);
            let foot = y + tile.filter(|_| in_space).map_or(CELL / 2, |tile| tile.height / 2 + 4);
            crowd.add(tile, x, foot);
            for (x, y) in mark.outskirts().map(|(dx, dy)| (x + dx, foot + dy)) {
                if dots.get(x, y - 2).is_some_and(|look| !look.is_water() && !look.is_space()) {
                    crowd.add(tiles.pick(&["outskirts"], x, y), x, y);
                }
            }
        }
        if let Some((x, y)) = self.party.map(middle) {
            crowd.add(tiles.pick(&["party"], 0, 0), x + 11, y + 10);
        }
        crowd
    }

    fn label(&self, mut labels: Labels) -> Picture {
        let mut landmarks: Vec<_> = self.landmarks.iter().collect();
        landmarks.sort_by_key(|it| std::cmp::Reverse((Some(it.name.at) == self.party, it.mark)));
        landmarks.iter().for_each(|landmark| labels.keep_clear(middle(landmark.name.at)));
        for Landmark { name, mark } in landmarks {
            let voice = match mark {
                Mark::Settlement(3..) => Voice::Great,
                Mark::Settlement(2) => Voice::Large,
                Mark::Settlement(_) => Voice::Small,
                Mark::Site | Mark::Ruin => Voice::Aside,
            };
            labels.beside(&name.text, middle(name.at), voice);
        }
        self.regions
            .iter()
            .for_each(|name| labels.across(&name.text, middle(name.at), Voice::Region));
        labels.finish()
    }
}

impl Mark {
    fn outskirts(self) -> impl Iterator<Item = (i32, i32)> {
        OUTSKIRTS.into_iter().take(match self {
            Self::Settlement(tier) => 1 + 3 * usize::from(tier) - usize::from(tier == 1),
            Self::Site | Self::Ruin => 0,
        })
    }
}

/// Mottles the land, fills nebulae with cloud, and rings gravity wells.
fn light(canvas: &mut Canvas, tiles: &Tileset, dots: &Grid<Terrain>) {
    let inside = dots.distances(|look| look != Terrain::Nebula);
    let outside = dots.distances(|look| look == Terrain::Nebula);
    let in_well = dots.distances(|look| look != Terrain::GravityWell);
    for (x, y, look) in dots.cells() {
        if look == Terrain::GravityWell {
            let depth = in_well.get(x, y).unwrap_or(0);
            let rings = b"MMNMMNONMNOzOM00N000M0";
            canvas.wash(x, y, tiles.colour(rings.get(usize::from(depth)).copied().unwrap_or(b'0')));
        } else if look.is_space() {
            let depth = |distances: &Grid<u8>| f32::from(distances.get(x, y).unwrap_or(0).min(22));
            let cloud = depth(&inside) - depth(&outside) + 17.0 * patches(x, y, 30, 63);
            let colour = match cloud {
                24.0.. => tiles.colour(b'O').wash(70),
                17.0.. => tiles.colour(b'O').wash(42),
                9.0.. => tiles.colour(b'N').wash(70),
                1.0.. => tiles.colour(b'N').wash(42),
                -7.0.. => tiles.colour(b'M').wash(70),
                -17.0.. => tiles.colour(b'M').wash(35),
                _ => Colour::CLEAR,
            };
            canvas.wash(x, y, colour);
        } else if !look.is_water() && !look.is_built_up() {
            ground::mottle(canvas, x, y);
        }
    }
}

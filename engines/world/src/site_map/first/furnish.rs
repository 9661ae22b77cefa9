//! Turns dug-out ground into a map: numbers its areas, and gives each a name and contents.

use loremesh_dice::Roller;

use super::canvas::{Canvas, Point, Tile, around, beside, oval, shuffle};
use super::plan::{Chamber, Plan};
use super::themes::{self, Furnishing, Theme};
use crate::file::grid::Cell;
use crate::site_map::{Area, Look, MapProp, SiteMap, WAY_OUT};

const LIGHT: u8 = 3;
const CENTREPIECE: u8 = 4;

pub fn finish(
    mut canvas: Canvas,
    plan: &Plan,
    name: &str,
    look: Look,
    roller: &mut Roller,
) -> SiteMap {
    let way_out = plan.chambers.first().map_or((1, 1), |entrance| entrance.middle);
    let reached = canvas.spread(&[way_out]);
    for (point, _) in canvas.points().zip(&reached).filter(|(_, (start, _))| *start == 0) {
        if canvas.is_open(point) {
            canvas.set(point, Tile::Wall);
        }
    }
    let mut chambers = plan.chambers.clone();
    chambers.sort_by_key(|chamber| canvas.index(chamber.middle).and_then(|at| reached.get(at)));
    let middles: Vec<_> = chambers.iter().map(|chamber| chamber.middle).collect();
    middles.iter().for_each(|middle| canvas.set(*middle, Tile::Kept));

    let mut areas = Vec::new();
    for (chamber, (name, furnishings)) in chambers.iter().zip(deal(look, chambers.len(), roller)) {
        for furnishing in furnishings {
            furnish(&mut canvas, chamber, *furnishing, look, roller);
        }
        let contents = contents(&canvas, chamber, look);
        areas.push(Area { name, at: cell(chamber.middle), contents, leads_to: Vec::new() });
    }
    let area_of: Vec<_> = canvas.spread(&middles).into_iter().map(|(area, _)| area).collect();
    link(&mut areas, &canvas, &area_of);

    canvas.set(way_out, Tile::Prop(WAY_OUT));
    let props = canvas.points().filter_map(|point| match canvas.get(point) {
        Tile::Prop(kind) => Some(MapProp { kind, at: cell(point) }),
        _ => None,
    });
    let ground = canvas.points().map(|point| match canvas.get(point) {
        Tile::Wall => '#',
        Tile::Liquid => '~',
        _ => '.',
    });
    SiteMap {
        name: name.to_owned(),
        look,
        pack: None,
        width: canvas.width.unsigned_abs(),
        height: canvas.height.unsigned_abs(),
        ground: ground.collect(),
        props: props.collect(),
        way_out: cell(way_out),
        areas,
        area_of,
    }
}

fn cell((x, y): Point) -> Cell {
    Cell { x: x.unsigned_abs(), y: y.unsigned_abs() }
}

/// A theme for each of `count` areas. They repeat only once all have been used.
fn deal(look: Look, count: usize, roller: &mut Roller) -> Vec<Theme> {
    let [entrance, mut others @ .., farthest] = themes::of(look);
    shuffle(roller, &mut others);
    let others = others.into_iter().cycle().take(count.saturating_sub(2));
    [entrance].into_iter().chain(others).chain([farthest]).collect()
}

fn furnish(
    canvas: &mut Canvas,
    chamber: &Chamber,
    how: Furnishing,
    look: Look,
    roller: &mut Roller,
) {
    let &Chamber { middle: middle @ (x, y), reach, .. } = chamber;
    let mut scatter = |canvas: &mut Canvas, kind, walls: std::ops::RangeInclusive<usize>| {
        let points = around(middle, reach).map(|(point, _)| point);
        let mut free: Vec<_> =
            points.filter(|at| walls.contains(&canvas.walls_round(*at))).collect();
        shuffle(roller, &mut free);
        let count = (1 + reach.0 * reach.1 / 4).unsigned_abs() as usize;
        free.into_iter()
            .filter(|at| canvas.block(*at, Tile::Prop(kind)))
            .take(count)
            .for_each(drop);
    };
    match how {
        Furnishing::Lined(kind) => scatter(canvas, kind, 3..=5),
        Furnishing::Strewn(kind) => scatter(canvas, kind, 0..=1),
        Furnishing::Rows(kind) if look.is_cave() => {
            (0..2).for_each(|_| scatter(canvas, kind, 0..=1));
        }
        Furnishing::Rows(kind) => {
            for (point, (dx, dy)) in around(middle, (reach.0 - 1, reach.1 - 1)) {
                if dy.abs() == reach.1 - 1 && dx % 2 != 0 {
                    canvas.block(point, Tile::Prop(kind));
                }
            }
        }
        Furnishing::Shrine => {
            let set = |dy: &i32| canvas.block((x, y + dy), Tile::Prop(CENTREPIECE));
            let dy = [-1, 1].into_iter().find(set).unwrap_or(-1);
            for dx in [-2, 2] {
                canvas.block((x + dx, y + dy), Tile::Prop(LIGHT));
            }
        }
        Furnishing::Pool if look.is_cave() => {
            let shore = (x + if roller.die(2) == 1 { 2 } else { -2 }, y + 1);
            let mut pool: Vec<_> = oval(shore, (reach.0 - 1, 2)).collect();
            // From the far side in, so that it grows from the wall and leaves no stranded floor.
            pool.sort_by_key(|at| -((at.0 - x).abs() + (at.1 - y).abs()));
            for point in pool.repeat(2) {
                canvas.block(point, Tile::Liquid);
            }
        }
        // A basin on each side of a causeway.
        Furnishing::Pool => {
            for (point, (dx, _)) in around(middle, (reach.0 - 1, 1)) {
                if dx != 0 {
                    canvas.block(point, Tile::Liquid);
                }
            }
        }
    }
}

fn contents(canvas: &Canvas, chamber: &Chamber, look: Look) -> Vec<&'static str> {
    let words = look.words();
    let seen = around(chamber.middle, chamber.reach).filter_map(|(at, _)| match canvas.get(at) {
        Tile::Liquid => Some(words.liquid),
        Tile::Prop(kind) => words.props.get(usize::from(kind)).copied(),
        _ => None,
    });
    let mut seen: Vec<_> = seen.collect();
    seen.sort_unstable();
    seen.dedup();
    seen
}

fn link(areas: &mut [Area], canvas: &Canvas, area_of: &[u8]) {
    let number = |point| area_of.get(canvas.index(point)?).copied().filter(|area| *area > 0);
    for (point, here) in canvas.points().filter_map(|point| Some((point, number(point)?))) {
        let Some(area) = areas.get_mut(usize::from(here) - 1) else { continue };
        for there in beside(point).into_iter().filter_map(number).filter(|there| *there != here) {
            if let Err(slot) = area.leads_to.binary_search(&there) {
                area.leads_to.insert(slot, there);
            }
        }
    }
}

//! Builds a plan as rooms and corridors, in the manner of its look.

use loremesh_dice::Roller;

use super::canvas::{Canvas, Point, Tile, around};
use super::plan::{Chamber, Plan};
use crate::site_map::Look;

#[derive(Clone, Copy)]
enum Shape {
    Square,
    /// With its corners cut on the slant.
    Bevelled,
    Cross,
    /// With recesses in its long walls.
    Niched,
}

pub fn build(canvas: &mut Canvas, plan: &Plan, look: Look, roller: &mut Roller) {
    use Shape::*;
    let shapes: &[Shape] = match look {
        Look::DungeonCrypt => &[Square, Niched, Niched, Cross],
        Look::DungeonSewer => &[Square, Bevelled],
        Look::DungeonTemple => &[Square, Cross, Bevelled, Niched],
        _ => &[Bevelled, Bevelled, Square],
    };
    for &Chamber { middle, reach, .. } in &plan.chambers {
        let shape = roller.weighted(shapes, |_| 1).copied().unwrap_or(Square);
        let inside = around(middle, reach).filter(|(_, offset)| shape.holds(*offset, reach));
        canvas.dig(inside.map(|(point, _)| point));
    }
    let mut channels = Vec::new();
    for (from, to) in plan.ways() {
        let wide = match look {
            Look::DungeonCrypt => false,
            Look::DungeonSewer => roller.die(4) > 1,
            _ => roller.die(4) == 1,
        };
        let line = corridor(from, to);
        let margin = i32::from(wide);
        canvas.dig(line.iter().flat_map(|at| around(*at, (margin, margin))).map(|(at, _)| at));
        if wide && look == Look::DungeonSewer {
            channels.extend(line);
        }
    }
    // A channel runs down the middle of a sewer, and stops short of each room's middle.
    let is_clear = |(x, y): &Point| {
        plan.chambers.iter().all(|room| (room.middle.0 - x).abs() + (room.middle.1 - y).abs() > 1)
    };
    for point in channels.into_iter().filter(is_clear) {
        canvas.block(point, Tile::Liquid);
    }
}

impl Shape {
    fn holds(self, (dx, dy): Point, reach: Point) -> bool {
        // How far in from the side walls, and from the top or the bottom one.
        let (x, y) = (reach.0 - dx.abs(), reach.1 - dy.abs());
        let cut = if reach.0.min(reach.1) > 2 { 2 } else { 1 };
        match self {
            Self::Square => true,
            Self::Bevelled => x + y >= cut,
            Self::Cross => x >= cut || y >= cut,
            Self::Niched => y > 0 || dx % 2 == 0,
        }
    }
}

/// Leaves and arrives along the longer axis, with one jog half way.
fn corridor(from: Point, to: Point) -> Vec<Point> {
    let half = ((from.0 + to.0) / 2, (from.1 + to.1) / 2);
    let corners = if (from.0 - to.0).abs() > (from.1 - to.1).abs() {
        [(half.0, from.1), (half.0, to.1), to]
    } else {
        [(from.0, half.1), (to.0, half.1), to]
    };
    let (mut at, mut line) = (from, vec![from]);
    for corner in corners {
        while at != corner {
            at = (at.0 + (corner.0 - at.0).signum(), at.1 + (corner.1 - at.1).signum());
            line.push(at);
        }
    }
    line
}

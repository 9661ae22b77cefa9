//! Digs a plan out as a cave: lobed chambers, worn smooth, and tunnels that wind.

use loremesh_dice::Roller;

use super::canvas::{Canvas, Point, Tile, around, between, oval};
use super::plan::{Chamber, Plan};

const LOBES: usize = 3;

pub fn dig(canvas: &mut Canvas, plan: &Plan, roller: &mut Roller) {
    for &Chamber { middle, reach, .. } in &plan.chambers {
        canvas.dig(oval(middle, reach));
        for _ in 0..LOBES {
            let x = middle.0 + between(roller, 1 - reach.0, reach.0 - 1);
            let y = middle.1 + between(roller, 1 - reach.1, reach.1 - 1);
            canvas.dig(oval((x, y), (between(roller, 1, 2), between(roller, 1, 2))));
        }
    }
    wear(canvas);
    for (from, to) in plan.ways() {
        tunnel(canvas, from, to, roller);
    }
    for chamber in &plan.chambers {
        canvas.dig(around(chamber.middle, (1, 1)).map(|(point, _)| point));
    }
}

/// Rounds off spurs and fills in nicks.
fn wear(canvas: &mut Canvas) {
    let before = canvas.clone();
    for point in before.points() {
        match before.walls_round(point) {
            0..=2 => canvas.set(point, Tile::Floor),
            6.. => canvas.set(point, Tile::Wall),
            _ => {}
        }
    }
}

/// Heads for `to` by way of a bend, widening here and there.
fn tunnel(canvas: &mut Canvas, from: Point, to: Point, roller: &mut Roller) {
    let mut off =
        |a: i32, b: i32, side: i32| ((a + b) / 2 + between(roller, -2, 2)).clamp(1, side - 2);
    let bend = (off(from.0, to.0, canvas.width), off(from.1, to.1, canvas.height));
    let (mut x, mut y) = from;
    for goal in [bend, to] {
        while (x, y) != goal {
            let (dx, dy) = (goal.0 - x, goal.1 - y);
            let across = between(roller, 1, dx.abs() + dy.abs()) <= dx.abs();
            (x, y) = if across { (x + dx.signum(), y) } else { (x, y + dy.signum()) };
            canvas.dig([(x, y)]);
            if roller.die(3) == 1 {
                canvas.dig([if across { (x, y + 1) } else { (x + 1, y) }]);
            }
        }
    }
}

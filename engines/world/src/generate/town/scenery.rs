//! What stands between the buildings: stalls, a well, piers, fields, hedges and trees.

use super::Setting;
use super::streets::{OPEN, WATER, is_paved};
use crate::file::town::{Prop, Town};
use crate::generate::Chance;
use crate::generate::plane::{
    Plane, Point, around, beside, best_first, block, cell, distance, point,
};

struct Scene<'a> {
    ground: Plane<u8>,
    /// Lots and their doors, where nothing else may go.
    kept: Plane<bool>,
    middle: Point,
    chance: &'a mut Chance,
}

/// Finishes `ground`, and gives it to the town. Nothing that blocks goes on a street or a lot.
pub(super) fn dress(town: &mut Town, ground: Plane<u8>, setting: &Setting, chance: &mut Chance) {
    let mut kept = ground.like(|_| false);
    for lot in &town.lots {
        let cells = block((lot.x as i32, lot.y as i32), lot.w as i32, lot.h as i32);
        cells.chain([point(lot.door)]).for_each(|at| kept.set(at, true));
    }
    let middle = point(town.square.middle());
    let mut scene = Scene { ground, kept, middle, chance };
    if setting.has_stalls {
        town.stalls = scene.stalls(town.square.w as usize / 2 + 1).into_iter().map(cell).collect();
    }
    scene.dig_well();
    if let Some(seaward) = setting.coast {
        scene.build_piers(seaward);
    }
    if setting.has_fields {
        scene.plough();
    }
    town.deco = scene.props(town.buildings.len() / 2);
    scene.plant(setting.wooded);
    town.ground = scene.ground.values().map(char::from).collect();
}

impl Scene<'_> {
    fn is_free(&self, at: Point) -> bool {
        self.ground.at(at) == OPEN && !self.kept.at(at)
    }

    fn touches(&self, at: Point, ground: impl Fn(u8) -> bool) -> bool {
        beside(at).into_iter().any(|near| ground(self.ground.at(near)))
    }

    /// On the square's rim, apart from each other and clear of doors and the mouths of streets.
    fn stalls(&mut self, most: usize) -> Vec<Point> {
        let mut rim: Vec<_> = around(self.middle, 4)
            .filter(|at| self.ground.at(*at) == b'q' && !self.kept.at(*at))
            .filter(|at| self.touches(*at, |it| it == OPEN) && !self.touches(*at, |it| it == b's'))
            .collect();
        self.chance.shuffle(&mut rim);
        let mut stalls: Vec<Point> = Vec::new();
        for at in rim {
            if stalls.len() < most && stalls.iter().all(|other| distance(at, *other) >= 2.0) {
                stalls.push(at);
            }
        }
        stalls
    }

    fn dig_well(&mut self) {
        let wayside =
            around(self.middle, 8).filter(|at| self.is_free(*at) && self.touches(*at, is_paved));
        if let Some(&at) = best_first(wayside, |at| -distance(*at, self.middle)).first() {
            self.ground.set(at, b'w');
        }
    }

    /// Runs each street that meets the sea a little way out over it.
    fn build_piers(&mut self, (across, down): Point) {
        let ends: Vec<_> = self.ground.points().filter(|at| self.ground.at(*at) == b's').collect();
        for (x, y) in ends {
            for at @ (x, y) in (1..=3).map(|step| (x + across * step, y + down * step)) {
                let abreast = [at, (x + down, y + across), (x - down, y - across)];
                if self.ground.margin(at) < 1
                    || abreast.iter().any(|it| self.ground.at(*it) != WATER)
                {
                    break;
                }
                self.ground.set(at, b'b');
            }
        }
    }

    /// Fields in the outskirts, the largest that fit first, most with a hedge along the top.
    fn plough(&mut self) {
        let corners = best_first(self.ground.points(), |at| {
            distance(*at, self.middle) + 6.0 * self.chance.fraction()
        });
        let mut left = 1 + self.ground.width / 9;
        for (w, h) in [(8, 5), (6, 4), (4, 4), (5, 3)] {
            for &corner @ (x, y) in &corners {
                let is_apart = |at| self.ground.at(at) != b'f';
                if left > 0
                    && block(corner, w, h).all(|at| self.is_free(at))
                    && block((x - 1, y - 1), w + 2, h + 2).all(is_apart)
                {
                    let top = if h > 3 && self.chance.percent(70) { b'h' } else { b'f' };
                    block(corner, w, h)
                        .for_each(|at| self.ground.set(at, if at.1 == y { top } else { b'f' }));
                    left -= 1;
                }
            }
        }
    }

    /// Odds and ends in the gaps between houses.
    fn props(&mut self, count: usize) -> Vec<Prop> {
        let is_nook = |at: &Point| {
            self.is_free(*at)
                && self.touches(*at, is_paved)
                && beside(*at).into_iter().any(|near| self.kept.at(near))
        };
        let mut nooks: Vec<_> = self.ground.points().filter(is_nook).collect();
        self.chance.shuffle(&mut nooks);
        let props = nooks.into_iter().take(count).map(|at| {
            self.kept.set(at, true);
            Prop {
                tile: format!("town_prop{}", self.chance.below(8)),
                x: cell(at).x,
                y: cell(at).y,
            }
        });
        props.collect()
    }

    /// Trees in copses that thicken away from the square.
    fn plant(&mut self, percent: u32) {
        let copses = self.chance.noise(6.0, 1);
        let radius = f64::from(self.ground.width) / 2.0;
        let room: Vec<_> = self
            .ground
            .points()
            .filter(|at| self.is_free(*at) && !self.touches(*at, is_paved))
            .collect();
        let count = room.len() * percent as usize / 100;
        let best = best_first(room, |at| {
            copses.at(*at) + distance(*at, self.middle) / radius + 1.1 * self.chance.fraction()
        });
        best.into_iter().take(count).for_each(|at| self.ground.set(at, b't'));
    }
}

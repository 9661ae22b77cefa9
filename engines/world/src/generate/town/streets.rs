//! A town's bones: its water, its square, the streets that grow from it and the lots along them.

use std::collections::BTreeMap;

use super::Setting;
use crate::file::town::{Block, Lot, Town};
use crate::generate::Chance;
use crate::generate::plane::{
    Plane, Point, around, beside, best_first, block, cell, distance, point,
};

pub(super) const OPEN: u8 = b'.';
pub(super) const WATER: u8 = b'~';
/// A lane, a row of houses and their back gardens.
const LANE_GAP: i32 = 5;

pub(super) struct Plan {
    pub ground: Plane<u8>,
    /// Nearest the square first.
    pub lots: Vec<Lot>,
    /// The corner and the size of the square.
    square: (Point, Point),
    /// The sea, which no bridge crosses.
    sea: Plane<bool>,
}

impl Default for Plan {
    fn default() -> Self {
        let ground = Plane::new(0, 0, |_| OPEN);
        Self { sea: ground.like(|_| false), ground, lots: Vec::new(), square: Default::default() }
    }
}

pub(super) fn is_paved(ground: u8) -> bool {
    matches!(ground, b's' | b'q' | b'b')
}

pub(super) fn plan(
    (width, height): Point,
    (w, h): Point,
    gap: i32,
    setting: &Setting,
    chance: &mut Chance,
) -> Plan {
    let (seaward_x, seaward_y) = setting.coast.unwrap_or_default();
    let middle = (
        width / 2 + chance.between(-1, 1) - seaward_x,
        height / 2 + chance.between(0, 1) - seaward_y,
    );
    let corner = (middle.0 - w / 2, middle.1 - h / 2);
    let ground = Plane::new(width, height, |_| OPEN);
    let mut plan =
        Plan { sea: ground.like(|_| false), ground, lots: Vec::new(), square: (corner, (w, h)) };
    plan.flood(setting, middle, chance);
    block(corner, w, h).for_each(|at| plan.ground.set(at, b'q'));

    // The high street runs east and west, and every lane leaves the cross street.
    let spine =
        [-1, 1].map(|down| plan.pave(middle, (0, down), height, Some(&mut *chance))).concat();
    let mut lanes = vec![
        [-1, 1].map(|across| plan.pave(middle, (across, 0), width, Some(&mut *chance))).concat(),
    ];
    let north = (1..).map(|nth| corner.1 - nth * LANE_GAP + 1).take_while(|row| *row >= 4);
    let south =
        (1..).map(|nth| corner.1 + h - 2 + nth * LANE_GAP).take_while(|row| *row < height - 1);
    for row in north.chain(south) {
        let Some(&start) = spine.iter().find(|at| at.1 == row) else { continue };
        // Lanes shorten toward the edge of town, which rounds it.
        let reach = width / 2 - 2 - (row - middle.1).abs() * width / (3 * height);
        let arms = [-1, 1].map(|across| {
            plan.pave(start, (across, 0), chance.between(reach * 2 / 3, reach), None)
        });
        lanes.push(arms.concat());
    }
    for lane in lanes.iter().skip(1) {
        let far: Vec<_> = lane.iter().filter(|at| (at.0 - middle.0).abs() > 8).collect();
        for side in [-1, 1] {
            let ends: Vec<_> = far.iter().filter(|at| (at.0 - middle.0).signum() == side).collect();
            if let Some(&&&start) = chance.pick(&ends) {
                plan.alley(start, (middle.1 - start.1).signum());
            }
        }
    }
    plan.mark_lots(middle, gap, chance);
    plan.trim_dead_ends();
    plan
}

impl Plan {
    /// The town with no buildings, and no ground until it is dressed.
    pub fn town(&self, settlement_id: &str) -> Town {
        let (corner, size) = (cell(self.square.0), cell(self.square.1));
        Town {
            settlement_id: settlement_id.to_owned(),
            width: self.ground.width.unsigned_abs(),
            height: self.ground.height.unsigned_abs(),
            ground: String::new(),
            square: Block { x: corner.x, y: corner.y, w: size.x, h: size.y },
            buildings: Vec::new(),
            home_of: BTreeMap::new(),
            work_of: BTreeMap::new(),
            stalls: Vec::new(),
            lots: self.lots.clone(),
            deco: Vec::new(),
        }
    }

    /// A shore along the side that faces the sea, or else a river down one side of the square.
    fn flood(&mut self, setting: &Setting, middle: Point, chance: &mut Chance) {
        let Plane { width, height, .. } = self.ground;
        let wander = chance.noise(9.0, 2);
        if let Some(coast) = setting.coast {
            self.sea = self.ground.like(|(x, y)| {
                let (inland, along, size) = match coast {
                    (-1, _) => (x, y, width),
                    (1, _) => (width - 1 - x, y, width),
                    (_, -1) => (y, x, height),
                    _ => (height - 1 - y, x, height),
                };
                f64::from(inland) < (f64::from(size) / 8.0 + 2.0 * wander.at((along, 0))).max(1.0)
            });
            self.sea
                .points()
                .filter(|at| self.sea.at(*at))
                .for_each(|at| self.ground.set(at, WATER));
        } else if setting.has_river {
            let bed =
                middle.0 + if chance.percent(50) { width * 3 / 10 } else { -width * 3 / 10 - 1 };
            let bank = |y| bed + (2.2 * wander.at((0, y))).round() as i32;
            for y in 0..height {
                let (west, east) = (bank(y).min(bank(y + 1)), bank(y).max(bank(y + 1)));
                (west..=east + i32::from(width > 22)).for_each(|x| self.ground.set((x, y), WATER));
            }
        }
    }

    /// Paves up to `length` cells onward, bridging rivers. With `winding`, it shifts now and then.
    fn pave(
        &mut self,
        mut at: Point,
        (across, down): Point,
        length: i32,
        mut winding: Option<&mut Chance>,
    ) -> Vec<Point> {
        let mut paved = Vec::new();
        let mut straight = 0;
        for _ in 0..length {
            at = (at.0 + across, at.1 + down);
            match self.ground.get(at) {
                None => break,
                Some(WATER) if self.sea.at(at) || across == 0 => break,
                Some(WATER) => {
                    let spans =
                        [-1, 1].iter().all(|side| self.ground.at((at.0, at.1 + side)) == WATER);
                    self.ground.set(at, if spans { b'b' } else { b's' });
                }
                Some(OPEN) => self.ground.set(at, b's'),
                Some(_) => continue,
            }
            paved.push(at);
            straight += 1;
            let is_dry =
                around(at, 2).all(|near| self.ground.get(near).is_some_and(|it| it != WATER));
            if let Some(chance) = winding.as_deref_mut().filter(|_| straight > 5 && is_dry)
                && chance.percent(22)
            {
                let side = if chance.percent(50) { 1 } else { -1 };
                (at, straight) = ((at.0 + down * side, at.1 + across * side), 0);
                self.ground.set(at, b's');
            }
        }
        paved
    }

    /// Joins a lane to the next street toward the square, if there is dry ground all the way.
    fn alley(&mut self, (x, y): Point, down: i32) {
        let is_clear =
            |step: &i32| (-2..=2).all(|side| self.ground.at((x + side, y + step * down)) == OPEN);
        let length = (1..=LANE_GAP + 4).take_while(is_clear).count() as i32;
        if self.ground.at((x, y)) == b's' && self.ground.at((x, y + (length + 1) * down)) == b's' {
            self.pave((x, y), (0, down), length, None);
        }
    }

    /// Lots that face a street, from the square outward, with `gap` cells between neighbours.
    fn mark_lots(&mut self, middle: Point, gap: i32, chance: &mut Chance) {
        let doors = self.ground.points().filter(|at| matches!(self.ground.at(*at), b's' | b'q'));
        let facing = doors.flat_map(|door @ (x, y)| {
            [
                ((x - 1, y - 3), (4, 3), door),
                ((x + 1, y - 2), (3, 4), door),
                ((x - 3, y - 2), (3, 4), door),
            ]
        });
        let is_open = |at| self.ground.at(at) == OPEN && self.ground.margin(at) > 0;
        let fitting = facing.filter(|&(corner, (w, h), _)| block(corner, w, h).all(is_open));
        let ranked = best_first(fitting, |&(_, (w, _), door)| {
            f64::from(w) + 0.8 * chance.fraction() - distance(door, middle)
        });
        let mut taken = self.ground.like(|_| false);
        for (corner, (w, h), door) in ranked {
            if !block(corner, w, h).any(|at| taken.at(at)) {
                block((corner.0 - gap, corner.1 - gap), w + 2 * gap, h + 2 * gap)
                    .for_each(|at| taken.set(at, true));
                let (corner, size) = (cell(corner), cell((w, h)));
                self.lots.push(Lot {
                    x: corner.x,
                    y: corner.y,
                    w: size.x,
                    h: size.y,
                    door: cell(door),
                });
            }
        }
    }

    /// Takes up street that leads to no door, no shore and no way out of town.
    fn trim_dead_ends(&mut self) {
        let mut ends: Vec<_> = self.ground.points().collect();
        while let Some(at) = ends.pop() {
            let is_dead_end = matches!(self.ground.at(at), b's' | b'b')
                && beside(at).into_iter().filter(|near| is_paved(self.ground.at(*near))).count()
                    < 2
                && self.ground.margin(at) > 0
                && !beside(at).into_iter().any(|near| self.sea.at(near))
                && self.lots.iter().all(|lot| point(lot.door) != at);
            if is_dead_end {
                self.ground.set(at, if self.ground.at(at) == b'b' { WATER } else { OPEN });
                ends.extend(beside(at));
            }
        }
    }
}

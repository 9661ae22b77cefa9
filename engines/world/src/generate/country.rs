//! The ground: coasts, ranges, lakes, rivers and what grows between them.
//!
//! Each terrain takes the cells that suit it best, as many as its share of the map.

use pathfinding::prelude::dijkstra;

use super::nature::Nature;
use super::outline::Outline;
use super::plane::{FAR, Plane, Point, beside, best_first, distance};
use super::{Chance, Extent};
use crate::file::kit::Kit;

pub(super) struct Class {
    pub id: String,
    pub nature: Nature,
    cells: usize,
}

pub(super) struct Country {
    pub classes: Vec<Class>,
    /// Indexes into `classes`. `None` is a cell that no terrain has taken.
    pub ground: Plane<Option<u8>>,
    chance: Chance,
}

impl Country {
    /// The land before anyone lived on it.
    pub fn raise(kit: &Kit, seed: u32) -> Self {
        let Extent { width, height, .. } = Extent::of(kit.scale);
        let terrain = kit.terrain.as_deref().unwrap_or_default();
        let shares: f64 = terrain.iter().map(|class| class.share).sum();
        let classes = terrain.iter().map(|class| Class {
            id: class.id.clone(),
            nature: Nature::of(class),
            cells: (f64::from(width * height) * class.share / shares) as usize,
        });
        let mut country = Self {
            classes: classes.collect(),
            ground: Plane::new(width, height, |_| None),
            chance: Chance::new(seed, "ground"),
        };
        if terrain.is_empty() {
            country.classes.push(Class { id: "grass".into(), nature: Nature::Plain, cells: 0 });
        }

        let height = country.heights();
        country.deal(Nature::Sea, |at| -height.at(at));
        country.tidy_shores();
        let relief = country.relief(&height);
        country.deal(Nature::Barrier, |at| relief.at(at));
        country.water(&relief);
        country.clothe(&relief);
        country
    }

    pub fn nature(&self, at: Point) -> Option<Nature> {
        self.nature_of(self.ground.get(at)?)
    }

    /// The steps from each cell to the nearest of some nature.
    pub fn steps_to(&self, wanted: impl Fn(Nature) -> bool) -> Plane<i32> {
        let sources = self.ground.points().filter(|at| self.nature(*at).is_some_and(&wanted));
        self.ground.steps_from(sources, |_| true)
    }

    /// Spreads streets and fields out from the settlements, and further from the larger.
    pub fn cultivate(&mut self, outline: &Outline) {
        let towns: Vec<_> = outline.iter().filter_map(|it| Some((it.at, it.rank?))).collect();
        let ragged = self.chance.noise(4.0, 2);
        let pull = self.ground.like(|at| {
            let reach = towns.iter().map(|(town, rank)| distance(at, *town) / (*rank as f64 + 1.5));
            -reach.fold(f64::MAX, f64::min).min(FAR.into()) * (1.0 + 0.5 * ragged.at(at))
        });
        for class in self.in_order(Nature::is_settled) {
            let patches = self.chance.noise(5.0, 1);
            let patchy = if self.nature_of(Some(class)) == Some(Nature::Works) { 0.9 } else { 0.1 };
            let is_wild = |it: Nature| it.is_open() && !it.is_settled();
            let wild = self.ground.points().filter(|at| self.nature(*at).is_some_and(is_wild));
            let best = best_first(wild, |at| {
                let is_easy = self.nature(*at) >= Some(Nature::Forest);
                pull.at(*at) + patchy * patches.at(*at) - if is_easy { 0.0 } else { 0.6 }
            });
            self.paint(class, best, self.due(class));
        }
    }

    /// The ground as a snapshot holds it.
    pub fn written(&self) -> String {
        let digit = |class: Option<u8>| char::from_digit(class?.into(), 36);
        self.ground.values().map(|class| digit(class).unwrap_or('0')).collect()
    }

    fn span(&self) -> f64 {
        f64::from(self.ground.width + self.ground.height) / 2.0
    }

    /// Warped noise that falls away toward some edges: more of them, the more sea there is.
    fn heights(&mut self) -> Plane<f64> {
        let (span, Plane { width, height, .. }) = (self.span(), self.ground.clone());
        let seas = self.classes.iter().filter(|class| class.nature == Nature::Sea);
        let sea_percent = seas.map(|sea| sea.cells as i32).sum::<i32>() * 100 / (width * height);
        let coasts = (sea_percent / 11 + self.chance.between(0, 1)).clamp(1, 4) as usize;
        let first_coast = self.chance.below(4);
        let (land, warp) = (self.chance.noise(span / 3.2, 4), self.chance.noise(span / 4.0, 1));
        self.ground.like(|(x, y)| {
            let (across, down) = (warp.at((x, y)), warp.at((y + 99, x)));
            let edges = [x, y, width - 1 - x, height - 1 - y].into_iter().cycle();
            let inland = edges.skip(first_coast).take(coasts).min().unwrap_or_default();
            let fall = (1.0 - f64::from(inland) / (span * 0.36)).max(0.0);
            let bend = span / 16.0;
            land.between_cells(f64::from(x) + across * bend, f64::from(y) + down * bend)
                - 1.7 * fall * fall
        })
    }

    /// High along winding lines, so that mountains come as ranges.
    fn relief(&mut self, height: &Plane<f64>) -> Plane<f64> {
        let ranges = self.chance.noise(self.span() / 2.0, 2);
        let crags = self.chance.noise(3.5, 1);
        self.ground
            .like(|at| 0.45 * height.at(at) - 1.5 * ranges.at(at).abs() + 0.14 * crags.at(at))
    }

    /// Fills one-cell puddles, and drowns one-cell islets.
    fn tidy_shores(&mut self) {
        let before = self.ground.clone();
        for at in before.points() {
            let near = || beside(at).into_iter().filter_map(|near| before.get(near));
            if near().all(|class| class.is_some() != before.at(at).is_some()) {
                self.ground.set(at, near().next().flatten());
            }
        }
    }

    /// Rivers run from high ground to the sea, and lakes take what is left of the share.
    fn water(&mut self, relief: &Plane<f64>) {
        for class in self.in_order(|nature| nature == Nature::Fresh) {
            let (basins, bends) = (self.chance.noise(7.0, 2), self.chance.noise(4.0, 1));
            let to_sea = self.steps_to(|nature| nature == Nature::Sea);
            let inland = self.free().filter(|at| to_sea.at(*at) > 4);
            let hollows = best_first(inland, |at| basins.at(*at) - 0.3 * relief.at(*at));
            self.paint(class, hollows, self.due(class) * 2 / 5);

            let toil = self.ground.like(|at| {
                let rise = (relief.at(at) + 1.2 + 1.3 * bends.at(at)).max(0.0);
                1 + (rise * rise * 20.0) as u32
            });
            let springs = best_first(self.free(), |at| {
                relief.at(*at) + f64::from(to_sea.at(*at).min(24)) / 40.0
            });
            let mut left = self.due(class) * 3 / 5;
            let mut wet = self.steps_to(Nature::is_water);
            let mut rivers = self.ground.like(|_| false);
            for spring in springs {
                if left < 6 || wet.at(spring) < 6 || self.ground.margin(spring) < 3 {
                    continue;
                }
                let course = self.course(spring, &toil, &rivers, to_sea.at(spring) == FAR);
                left = left.saturating_sub(course.len().max(3));
                course.iter().for_each(|at| rivers.set(*at, true));
                let dry: Vec<_> =
                    course.into_iter().filter(|at| self.ground.at(*at).is_none()).collect();
                self.paint(class, dry, usize::MAX);
                wet = self.steps_to(Nature::is_water);
            }
        }
    }

    /// The easiest way from a spring to the sea or another river, or off a map that has no sea.
    fn course(
        &self,
        spring: Point,
        toil: &Plane<u32>,
        rivers: &Plane<bool>,
        landlocked: bool,
    ) -> Vec<Point> {
        let onward = |from: &Point| {
            beside(*from).into_iter().filter_map(|to| match self.nature(to) {
                Some(Nature::Barrier) => None,
                Some(_) => Some((to, 1)),
                None => Some((to, toil.get(to)?)),
            })
        };
        let is_mouth = |at: &Point| {
            rivers.at(*at)
                || self.nature(*at) == Some(Nature::Sea)
                || landlocked && self.ground.margin(*at) == 0
        };
        dijkstra(&spring, onward, is_mouth).map(|(course, _)| course).unwrap_or_default()
    }

    /// Deals out the open ground by height, damp and cold. The commonest plain takes the rest.
    fn clothe(&mut self, relief: &Plane<f64>) {
        let to_water = self.steps_to(Nature::is_water);
        let rain = self.chance.noise(self.span() / 4.0, 2);
        let damp = self.ground.like(|at| rain.at(at) - f64::from(to_water.at(at).min(8)) / 16.0);
        let rows = f64::from(self.ground.height);
        let mut wild = self.in_order(|nature| nature.is_open() && !nature.is_settled());
        let commonest =
            |class: &u8| (self.nature_of(Some(*class)) >= Some(Nature::Plain), self.due(*class));
        let rest = wild.iter().copied().max_by_key(commonest);
        wild.retain(|class| Some(*class) != rest);
        for class in wild {
            let patches = self.chance.noise((self.span() / 7.0).max(5.0), 2);
            let nature = self.nature_of(Some(class));
            let needles =
                self.classes.get(usize::from(class)).is_some_and(|it| it.id.contains("conifer"));
            let best = best_first(self.free(), |&at| {
                let (patch, north) = (patches.at(at), 1.0 - f64::from(at.1) / rows);
                match nature {
                    Some(Nature::Cold) => 4.0 * north + relief.at(at) + 0.4 * patch,
                    Some(Nature::Hills) => relief.at(at) + 0.3 * patch,
                    Some(Nature::Wet) => {
                        0.7 * patch - 0.5 * relief.at(at) - f64::from(to_water.at(at).min(9)) / 5.0
                    }
                    Some(Nature::Dry) => 0.3 * patch - damp.at(at) - north,
                    Some(Nature::Forest) if needles => {
                        0.7 * patch + 2.0 * north + 0.5 * relief.at(at)
                    }
                    Some(Nature::Forest) => patch + 0.6 * damp.at(at),
                    _ => patch,
                }
            });
            self.paint(class, best, self.due(class));
        }
        let rest = rest.or_else(|| self.in_order(Nature::is_open).pop()).unwrap_or_default();
        self.paint(rest, self.free().collect(), usize::MAX);
    }

    /// Gives each terrain of a nature the free cells that score highest.
    fn deal(&mut self, nature: Nature, score: impl Fn(Point) -> f64) {
        for (nth, class) in self.in_order(|it| it == nature).into_iter().enumerate() {
            // Only the first follows the lie of the land. Others of its kind come in patches.
            let patches = self.chance.noise(6.0, 1);
            let patchy = if nth == 0 { 0.0 } else { 2.5 };
            let best = best_first(self.free(), |at| score(*at) + patchy * patches.at(*at));
            self.paint(class, best, self.due(class));
        }
    }

    fn paint(&mut self, class: u8, cells: Vec<Point>, most: usize) {
        cells.into_iter().take(most).for_each(|at| self.ground.set(at, Some(class)));
    }

    fn free(&self) -> impl Iterator<Item = Point> {
        self.ground.points().filter(|at| self.ground.at(*at).is_none())
    }

    fn in_order(&self, wanted: impl Fn(Nature) -> bool) -> Vec<u8> {
        let mut classes: Vec<_> =
            (0..).zip(&self.classes).filter(|(_, class)| wanted(class.nature)).collect();
        classes.sort_by_key(|(_, class)| class.nature);
        classes.into_iter().map(|(index, _)| index).collect()
    }

    fn due(&self, class: u8) -> usize {
        self.classes.get(usize::from(class)).map_or(0, |class| class.cells)
    }

    fn nature_of(&self, class: Option<u8>) -> Option<Nature> {
        self.classes.get(usize::from(class?)).map(|class| class.nature)
    }
}

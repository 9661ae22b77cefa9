//! The fastest ways from one place to every other, by the world's links.

use std::collections::BTreeMap;

use pathfinding::prelude::dijkstra_reach;

use crate::file::kit::{Crosses, Scale};
use crate::world::{Located, Route};

/// A span of travel in millionths of a day, so that sums are exact and can be ordered.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Days(u64);

impl Days {
    const PARTS: u64 = 1_000_000;
    /// So that no sum of a world's links overflows.
    const LONGEST_LINK: f64 = 100_000.0;

    pub fn new(days: f64) -> Self {
        Self((days.clamp(0.0, Self::LONGEST_LINK) * Self::PARTS as f64).round() as u64)
    }

    pub fn minutes(self) -> u64 {
        (self.0.saturating_mul(crate::clock::DAY).saturating_add(Self::PARTS / 2)) / Self::PARTS
    }

    pub fn plus(self, more: Self) -> Self {
        Self(self.0.saturating_add(more.0))
    }
}

/// By each reachable place's index: how far it is, and the place before it.
#[derive(Debug)]
pub struct Roads(BTreeMap<usize, (Days, Option<usize>)>);

impl Roads {
    pub(crate) fn from(start: Located) -> Self {
        let routes = |index: &usize| {
            let routes = start.world.at(*index).into_iter().flat_map(Located::routes);
            routes.map(|route| (route.to.index, Days::new(route.days).0))
        };
        let reached = dijkstra_reach(&start.index, routes);
        Self(reached.map(|stop| (stop.node, (Days(stop.total_cost), stop.parent))).collect())
    }
}

impl<'w> Located<'w> {
    /// The settlement that trips to and from this place go through: its own, else the nearest.
    pub fn gateway(self) -> Self {
        let nearest = || {
            let distance = |other: &Self| self.cells_to(*other);
            self.world.settlements().min_by(|a, b| distance(a).total_cmp(&distance(b)))
        };
        let index = self
            .ties
            .gateway
            .get_or_init(|| self.settlement().or_else(nearest).unwrap_or(self).index);
        self.world.at(*index).unwrap_or(self)
    }

    /// How long the fastest trip to `to` takes, if there is one.
    pub fn days_to(self, to: Self) -> Option<Days> {
        let (by_road, _) = self.gateway().roads().0.get(&to.gateway().index)?;
        let off_road = [self, to].into_iter().filter_map(Self::off_road);
        Some(off_road.fold(*by_road, |total, (_, days)| total.plus(Days::new(days))))
    }

    /// Each stretch of that trip.
    pub fn routes_to(self, to: Self) -> Option<Vec<Route<'w>>> {
        let Roads(reached) = self.gateway().roads();
        let mut routes = Vec::new();
        routes.extend(to.off_road().map(|(way, days)| Route { to, way, days }));
        let mut at = to.gateway();
        while let (_, Some(before)) = reached.get(&at.index)? {
            let before = self.world.at(*before)?;
            routes.push(before.routes().find(|route| route.to.index == at.index)?);
            at = before;
        }
        routes.extend(self.off_road().map(|(way, days)| Route { to: at, way, days }));
        routes.reverse();
        Some(routes)
    }

    fn roads(self) -> &'w Roads {
        self.ties.roads.get_or_init(|| Roads::from(self))
    }

    /// The way and the days between this place and its gateway, unless they share a cell.
    fn off_road(self) -> Option<(&'w str, f64)> {
        let cells = Some(self.cells_to(self.gateway())).filter(|cells| *cells > 0.0)?;
        let kit = self.world.kit();
        let way = kit.travel.iter().find(|way| matches!(way.crosses, Crosses::Open));
        let days_a_cell = match kit.scale {
            Scale::Site => 1.0 / 96.0,
            Scale::Town => 1.0 / 24.0,
            Scale::Region => 0.25,
            Scale::Realm => 0.5,
            Scale::World => 1.0,
            Scale::Sector => 2.0,
        };
        let days = cells * days_a_cell / way.and_then(|way| way.speed).unwrap_or(1.0);
        Some((way.map_or("foot", |way| &way.label), (days * 100.0).round().max(1.0) / 100.0))
    }

    fn cells_to(self, other: Self) -> f64 {
        let (a, b) = (self.cell(), other.cell());
        let [across, down] = [a.x.abs_diff(b.x), a.y.abs_diff(b.y)].map(f64::from);
        (across * across + down * down).sqrt()
    }
}

//! Joins all settlements into one network, with a direct link wherever going round would be long.

use std::collections::BTreeSet;

use pathfinding::prelude::{dijkstra, kruskal_indices};

use super::Extent;
use super::nature::{Nature, Survey};
use super::plane::{Point, best_first, distance, point};
use crate::file::kit::{Crosses, Kit, Way};
use crate::file::land::{Land, Link};

/// The most settlements that may be linked. The work grows with the square of their number.
pub(crate) const MOST_LINKED: usize = 500;
const NEIGHBOURS: usize = 6;
/// How much harder than the direct way a way round may be, in percent, before a link is made.
const DETOUR: u64 = 150;

struct Crossing<'k> {
    way: Option<&'k Way>,
    /// Whether the way is one that can cross this ground.
    suits: bool,
    /// How unwilling people are to go this way.
    toil: u64,
}

pub(crate) fn link(land: &Land, kit: &Kit) -> Vec<Link> {
    let survey = Survey::of(land, kit);
    let towns: Vec<_> = land.places.iter().filter(|place| place.is_settlement()).collect();
    let cells: Vec<_> = towns.iter().map(|town| point(town.at)).collect();
    let mut candidates = Vec::new();
    for (a, b) in candidate_pairs(&cells) {
        if let Some((from, to)) = towns.get(a).zip(towns.get(b)) {
            candidates.push((a, b, from, to, crossing(point(from.at), point(to.at), &survey, kit)));
        }
    }
    candidates.sort_by_key(|(.., crossing)| (!crossing.suits, crossing.toil));

    let days_per_cell = Extent::of(kit.scale).days_per_cell;
    let mut network = vec![Vec::<(usize, u64)>::new(); towns.len()];
    let mut links = Vec::new();
    for (a, b, from, to, Crossing { way, suits, toil }) in candidates {
        let onward = |town: &usize| network.get(*town).into_iter().flatten().copied();
        let round = dijkstra(&a, onward, |town| *town == b).map(|(_, toil)| toil);
        let is_needed = round.is_none_or(|round| suits && round * 100 > toil * DETOUR);
        let Some(way) = way.filter(|_| is_needed) else { continue };
        for (near, far) in [(a, b), (b, a)] {
            network.get_mut(near).into_iter().for_each(|ways| ways.push((far, toil)));
        }
        let days = distance(point(from.at), point(to.at)) * days_per_cell / speed(way);
        let days = (days * 100.0).round().max(1.0) / 100.0;
        links.push(Link { from: from.id.clone(), to: to.id.clone(), way: way.id.clone(), days });
    }
    links
}

/// Each settlement with its nearest, and the pairs of a spanning tree, so that none is left out.
fn candidate_pairs(cells: &[Point]) -> BTreeSet<(usize, usize)> {
    let (mut pairs, mut all) = (BTreeSet::new(), Vec::new());
    for (a, from) in cells.iter().enumerate() {
        let others = cells.iter().enumerate().filter(|(b, _)| *b != a);
        let nearest = best_first(others, |(_, to)| -distance(*from, **to));
        pairs.extend(nearest.iter().take(NEIGHBOURS).map(|(b, _)| (a.min(*b), a.max(*b))));
        // The indexes settle ties, which an unstable sort would otherwise settle as it likes.
        let later = nearest.into_iter().filter(|(b, _)| a < *b);
        all.extend(later.map(|(b, to)| (a, b, ((distance(*from, *to) * 100.0) as u64, a, b))));
    }
    pairs.extend(kruskal_indices(cells.len(), all).map(|(a, b, _)| (a, b)));
    pairs
}

fn crossing<'k>(from: Point, to: Point, survey: &Survey, kit: &'k Kit) -> Crossing<'k> {
    let steps = (to.0 - from.0).abs().max((to.1 - from.1).abs());
    let along = |start: i32, end: i32, step: i32| {
        (f64::from(start) + f64::from((end - start) * step) / f64::from(steps)).round() as i32
    };
    let between = (1..steps).map(|step| (along(from.0, to.0, step), along(from.1, to.1, step)));
    let ground: Vec<_> = between.filter_map(|at| survey.at(at)).collect();
    let count = |nature| ground.iter().filter(|it| **it == nature).count();
    // A road can bridge a river or skirt a cove.
    let is_watery =
        count(Nature::Sea) > 1 || 2 * (count(Nature::Sea) + count(Nature::Fresh)) > ground.len();
    let (needed, effort) = match (count(Nature::Barrier), is_watery) {
        (1.., _) => (Crosses::Any, 190.0),
        (0, true) => (Crosses::Water, 135.0),
        (0, false) => (Crosses::Open, 100.0),
    };
    let fastest = |crosses| {
        let ways = kit.travel.iter().rev().filter(|way| way.crosses == crosses);
        ways.max_by(|a, b| speed(a).total_cmp(&speed(b)))
    };
    let suited = fastest(needed).or_else(|| fastest(Crosses::Any));
    Crossing {
        way: suited.or_else(|| fastest(Crosses::Open)).or(kit.travel.first()),
        suits: suited.is_some(),
        toil: (distance(from, to) * effort) as u64,
    }
}

fn speed(way: &Way) -> f64 {
    way.speed.unwrap_or(1.0)
}

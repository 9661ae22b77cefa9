//! Puts settlements where people would settle, and keeps each outer place in one piece.

use super::Chance;
use super::country::Country;
use super::nature::{Nature, Need};
use super::outline::{Outline, children};
use super::plane::{FAR, Plane, Point, around, best_first, distance};
use crate::file::kit::{Crosses, Kit};

pub(super) fn site(outline: &mut Outline, country: &Country, kit: &Kit, seed: u32) {
    let mut chance = Chance::new(seed, "siting");
    let to_water = country.steps_to(Nature::is_water);
    let to_sea = country.steps_to(|nature| nature == Nature::Sea);
    let reachable = mainland(country, kit);
    let appeal = country.ground.like(|at| {
        let ground = match country.nature(at) {
            Some(Nature::Plain | Nature::Void) => 1.0,
            Some(Nature::Forest | Nature::Hills | Nature::Cloud) => 0.6,
            Some(nature) if nature.is_open() => 0.1,
            _ => -20.0,
        };
        let near = |steps: &Plane<i32>, worth| if steps.at(at) == 1 { worth } else { 0.0 };
        let cramped = if country.ground.margin(at) < 2 { 8.0 } else { 0.0 };
        let cut_off = if reachable.at(at) == FAR { 6.0 } else { 0.0 };
        ground + near(&to_water, 0.55) + near(&to_sea, 0.15) + chance.fraction() - cramped - cut_off
    });

    let roots = children(outline, None);
    let count = roots.iter().map(|root| cells_needed(outline, *root)).sum();
    let cells = spread(&appeal, count);
    share(outline, &roots, cells, &appeal);
    moor_ports(outline, country, &to_water);
    let settled = kit.settlement_depth().unwrap_or_default();
    for index in 0..outline.len() {
        let draft = outline.get(index).filter(|draft| draft.depth > settled);
        let town = draft.and_then(|draft| outline.get(draft.parent?)).map(|town| town.at);
        if let Some((town, draft)) = town.zip(outline.get_mut(index)) {
            draft.at = town;
        }
    }
}

/// The steps over what the kit's ways can cross, from somewhere in the largest such stretch.
fn mainland(country: &Country, kit: &Kit) -> Plane<i32> {
    let has = |crosses| kit.travel.iter().any(|way| way.crosses == crosses);
    let (any, water) = (has(Crosses::Any), has(Crosses::Water));
    let passable = country.ground.like(|at| match country.nature(at) {
        Some(Nature::Barrier) => any,
        Some(Nature::Sea) => any || water,
        _ => true,
    });
    let starts = passable.points().filter(|at| passable.at(*at)).step_by(293);
    let stretches =
        starts.take(if any { 1 } else { 24 }).map(|at| passable.steps_from([at], |it| it));
    let largest = stretches.max_by_key(|steps| steps.values().filter(|it| *it < FAR).count());
    largest.unwrap_or_else(|| passable.like(|_| 0))
}

/// One for each settlement, and for each outer place that has none.
fn cells_needed(outline: &Outline, index: usize) -> usize {
    if outline.get(index).is_some_and(|draft| draft.rank.is_some()) {
        return 1;
    }
    let inner = children(outline, Some(index)).into_iter();
    inner.map(|child| cells_needed(outline, child)).sum::<usize>().max(1)
}

/// The best cells that keep their distance, which is as great as the land allows.
fn spread(appeal: &Plane<f64>, count: usize) -> Vec<Point> {
    let ranked = best_first(appeal.points(), |at| appeal.at(*at));
    let good = ranked.iter().take_while(|at| appeal.at(**at) > 0.0).count();
    let candidates = good.max(4 * count);
    let mut gap = (candidates as f64 / count.max(2) as f64).sqrt() * 0.85;
    loop {
        let mut crowded = appeal.like(|_| false);
        let mut cells = Vec::new();
        for &at in ranked.iter().take(candidates) {
            if cells.len() < count && !crowded.at(at) {
                cells.push(at);
                let near = around(at, gap as i32).filter(|near| distance(at, *near) < gap);
                near.for_each(|near| crowded.set(near, true));
            }
        }
        if cells.len() == count || gap < 1.0 {
            return cells;
        }
        gap *= 0.9;
    }
}

/// Divides cells among sibling places by halving along the longer side.
fn share(outline: &mut Outline, siblings: &[usize], mut cells: Vec<Point>, appeal: &Plane<f64>) {
    let rank = |index: &usize| outline.get(*index)?.rank;
    if siblings.iter().all(|index| rank(index).is_some()) {
        let largest = best_first(siblings, |index| rank(index).unwrap_or_default() as f64);
        for (index, at) in largest.into_iter().zip(best_first(cells, |at| appeal.at(*at))) {
            outline.get_mut(*index).into_iter().for_each(|draft| draft.at = at);
        }
    } else if let &[only] = siblings {
        let count = cells.len().max(1) as i32;
        let (x, y) = cells.iter().fold((0, 0), |(x, y), at| (x + at.0, y + at.1));
        outline.get_mut(only).into_iter().for_each(|draft| draft.at = (x / count, y / count));
        share(outline, &children(outline, Some(only)), cells, appeal);
    } else {
        let extent = |along: fn(&Point) -> i32| {
            let (least, most) = (cells.iter().map(along).min(), cells.iter().map(along).max());
            most.unwrap_or_default() - least.unwrap_or_default()
        };
        let is_wide = extent(|at| at.0) >= extent(|at| at.1);
        cells.sort_by_key(|&(x, y)| if is_wide { (x, y) } else { (y, x) });
        let (first, second) = siblings.split_at(siblings.len() / 2);
        let needed: usize = first.iter().map(|index| cells_needed(outline, *index)).sum();
        let rest = cells.split_off(needed.min(cells.len()));
        share(outline, first, cells, appeal);
        share(outline, second, rest, appeal);
    }
}

/// Moves each settlement that the brief calls a port to the nearest free shore.
fn moor_ports(outline: &mut Outline, country: &Country, to_water: &Plane<i32>) {
    for index in 0..outline.len() {
        let Some(draft) = outline.get(index).filter(|draft| draft.rank.is_some()) else { continue };
        let mut tags = draft.asked.iter().flat_map(|place| &place.tags);
        if to_water.at(draft.at) == 1 || !tags.any(|tag| Need::of(tag) == Some(Need::Water)) {
            continue;
        }
        let is_free = |at: &Point| {
            to_water.at(*at) == 1
                && country.nature(*at).is_some_and(Nature::is_open)
                && outline.iter().all(|it| it.rank.is_none() || distance(it.at, *at) > 2.0)
        };
        let shores = best_first(to_water.points().filter(is_free), |at| -distance(*at, draft.at));
        if let Some((shore, draft)) = shores.first().zip(outline.get_mut(index)) {
            draft.at = *shore;
        }
    }
}

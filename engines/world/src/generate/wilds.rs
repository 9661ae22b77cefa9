//! The wild country that the generator's fields were cleared from.

use std::collections::BTreeMap;

use super::GENERATOR_VERSION;
use super::nature::{Nature, Survey};
use super::plane::around;
use crate::file::grid::Cell;
use crate::file::snapshot::Snapshot;

const FARTHEST: i32 = 12;
/// So many wild cells are asked, so that one stray cell does not decide.
const ENOUGH: usize = 8;

/// The commonest wild terrain near `cell`, if the generator made that cell a field.
pub(crate) fn wild_ground_round(snapshot: &Snapshot, cell: Cell) -> Option<&str> {
    let land = snapshot.land();
    let is_generated = snapshot.generator_version == GENERATOR_VERSION
        && snapshot.compiled.terrain_at(cell) == land.terrain_at(cell);
    let survey = Survey::of(land, &snapshot.kit);
    let middle = (cell.x.try_into().ok()?, cell.y.try_into().ok()?);
    if !is_generated || survey.at(middle) != Some(Nature::Farm) {
        return None;
    }
    let wild_within = |reach| {
        let wild = around(middle, reach)
            .filter(|at| survey.at(*at).is_some_and(|it| it.is_open() && !it.is_settled()));
        wild.filter_map(|(x, y)| land.terrain_at(Cell { x: x.unsigned_abs(), y: y.unsigned_abs() }))
    };
    let reach = (1..FARTHEST).find(|reach| wild_within(*reach).count() >= ENOUGH);
    let mut counts = BTreeMap::<_, usize>::new();
    for id in wild_within(reach.unwrap_or(FARTHEST)) {
        *counts.entry(id).or_default() += 1;
    }
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(id, _)| id)
}

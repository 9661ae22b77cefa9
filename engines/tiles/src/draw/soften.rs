//! Turns a map of cells into one of dots, on which no border need follow the grid.

use crate::Grid;
use crate::chance::{ease, swell};
use crate::tile::CELL;

/// Each dot has what its cell has.
pub(super) fn squarely<K: Copy + Default>(cells: &Grid<K>) -> Grid<K> {
    let of_cell = |x, y| cells.get(x / CELL, y / CELL).unwrap_or_default();
    Grid::from_fn(cells.width() * CELL, cells.height() * CELL, of_cell)
}

/// Rounds corners and shifts borders by up to `wobble` dots. The middle of a cell keeps its kind.
///
/// Kinds that `flow` join up across corners, as a river must.
pub(super) fn softly<K: Copy + Default + PartialEq>(
    cells: &Grid<K>,
    wobble: f32,
    flows: impl Fn(K) -> bool,
) -> Grid<K> {
    Grid::from_fn(cells.width() * CELL, cells.height() * CELL, |x, y| {
        let shifted = |along: i32, salt| {
            let shift = 0.75 * swell(x, y, 13, salt) + 0.25 * swell(x, y, 4, salt + 1);
            let place = (along as f32 + 0.5 + wobble * shift) / CELL as f32 - 0.5;
            let part = place - place.floor();
            (place.floor() as i32, (part + ease(part)) / 2.0)
        };
        let ((column, across), (row, down)) = (shifted(x, 30), shifted(y, 32));
        let corner =
            |dx, dy, weight| (cells.nearest(column + dx, row + dy).unwrap_or_default(), weight);
        let corners = [
            corner(0, 0, (1.0 - across) * (1.0 - down)),
            corner(1, 0, across * (1.0 - down)),
            corner(0, 1, (1.0 - across) * down),
            corner(1, 1, across * down),
        ];
        let [(first, _), ..] = corners;
        if corners.iter().all(|(kind, _)| *kind == first) {
            return first;
        }
        let weight = |counts: &dyn Fn(K) -> bool| -> f32 {
            corners.iter().filter(|(kind, _)| counts(*kind)).map(|(_, weight)| weight).sum()
        };
        let flowing = weight(&flows) > 0.44;
        let kinds = corners.iter().map(|(kind, _)| *kind).filter(|kind| flows(*kind) == flowing);
        let weighed = kinds.map(|kind| (kind, weight(&|other| other == kind)));
        weighed.max_by(|one, other| one.1.total_cmp(&other.1)).map_or(first, |(kind, _)| kind)
    })
}

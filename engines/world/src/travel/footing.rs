//! The cells that a walk can cross, which are those that a story may wait for.

use loremesh_proto::world::v1::Footing;
use pathfinding::prelude::bfs_reach;

use super::Streets;
use super::town::Stop;
use crate::file::grid::{Cell, Grid};
use crate::file::snapshot::Snapshot;
use crate::file::town::Town;

impl Snapshot {
    /// For each town and each hand map, by its place's id.
    pub(crate) fn footings(&self) -> impl Iterator<Item = (String, Footing)> {
        let maps = self.edits.iter().flat_map(|edits| &edits.maps).map(|map| {
            let cells = map.ground.bytes().map(|ground| u8::from(ground == b'.')).collect();
            (map.place.clone(), Footing { width: map.width, cells })
        });
        self.towns.iter().map(|(id, town)| (id.clone(), of_town(town))).chain(maps)
    }
}

/// What can be reached from the square, less the free lots, which play may build on.
fn of_town(town: &Town) -> Footing {
    let (streets, grid) = (Streets::of(town), Grid { width: town.width, height: town.height });
    let mut cells = vec![0; town.ground.len()];
    let mut set = |cell, value| {
        grid.index(cell)
            .and_then(|index| cells.get_mut(index))
            .into_iter()
            .for_each(|it| *it = value);
    };
    let steps = |cell: &Cell| cell.beside().filter(|next| streets.is_walkable(*next));
    bfs_reach(town.square.middle(), steps).for_each(|cell| set(cell, 1));
    let lots = Stop::free_lots(town).flat_map(|Stop { corner, size, .. }| {
        size.cells().map(move |cell| Cell {
            x: corner.x.saturating_add(cell.x),
            y: corner.y.saturating_add(cell.y),
        })
    });
    lots.take(town.ground.len()).for_each(|cell| set(cell, 0));
    Footing { width: town.width, cells }
}

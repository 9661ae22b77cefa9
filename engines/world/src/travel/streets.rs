//! Finds the way through a town, by its streets wherever they serve.

use std::collections::BTreeMap;

use pathfinding::prelude::{astar, dijkstra_reach};

use crate::file::grid::{Cell, Grid};
use crate::file::town::Town;

/// More than the steps of any walk, so that one cell off the streets outweighs every detour.
const OFF_THE_STREETS: u64 = 1 << 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Going {
    Street,
    Open,
    Blocked,
}

/// What each cell of a town is like underfoot.
#[derive(Debug)]
pub struct Streets {
    grid: Grid,
    going: Vec<Going>,
}

impl Streets {
    pub(crate) fn of(town: &Town) -> Self {
        let grid = Grid { width: town.width, height: town.height };
        let going = town.ground.bytes().map(|ground| match ground {
            b's' | b'q' | b'o' | b'p' | b'b' => Going::Street,
            b'.' | b'f' => Going::Open,
            _ => Going::Blocked,
        });
        let mut going: Vec<_> = going.collect();
        // Buildings do not overlap, so more cells than the town has is a sign of a damaged layout.
        let covered = town.buildings.iter().flat_map(|building| {
            let plot = Grid { width: building.w, height: building.h };
            plot.cells().map(|cell| Cell {
                x: building.x.saturating_add(cell.x),
                y: building.y.saturating_add(cell.y),
            })
        });
        for cell in covered.take(going.len().saturating_mul(4)) {
            if let Some(going) = grid.index(cell).and_then(|index| going.get_mut(index)) {
                *going = Going::Blocked;
            }
        }
        Self { grid, going }
    }

    pub fn is_walkable(&self, cell: Cell) -> bool {
        self.grid
            .index(cell)
            .and_then(|index| self.going.get(index))
            .is_some_and(|going| *going != Going::Blocked)
    }

    /// The cells of the best walk, both ends included. `built_on` tells of buildings added in play.
    pub fn path(&self, from: Cell, to: Cell, built_on: impl Fn(Cell) -> bool) -> Option<Vec<Cell>> {
        // Whatever is painted before a door, the last step reaches it.
        let step = |cell| if cell == to { Some((cell, 1)) } else { self.step(cell, &built_on) };
        let steps = |cell: &Cell| cell.beside().filter_map(&step);
        let found = astar(&from, steps, |cell| cell.steps_to(to).into(), |cell| *cell == to);
        found.map(|(path, _)| path)
    }

    /// Tells how many steps the best walk to any door takes, from one search of the whole town.
    pub fn steps_from<B: Fn(Cell) -> bool>(
        &self,
        from: Cell,
        built_on: B,
    ) -> impl Fn(Cell) -> Option<u64> + use<B> {
        let steps = |cell: &Cell| cell.beside().filter_map(|next| self.step(next, &built_on));
        let costs: BTreeMap<_, _> =
            dijkstra_reach(&from, steps).map(|it| (it.node, it.total_cost)).collect();
        move |door| {
            let cost = door.beside().filter_map(|last| costs.get(&last)).min()?;
            Some(cost / OFF_THE_STREETS + cost % OFF_THE_STREETS + 1)
        }
    }

    /// What it costs to step on a cell, if it can be stepped on.
    fn step(&self, cell: Cell, built_on: impl Fn(Cell) -> bool) -> Option<(Cell, u64)> {
        match self.going.get(self.grid.index(cell)?)? {
            Going::Blocked => None,
            _ if built_on(cell) => None,
            Going::Street => Some((cell, 1)),
            Going::Open => Some((cell, OFF_THE_STREETS)),
        }
    }
}

//! One hand layout on one town: moves, placed buildings, painted ground and decorations.

use std::collections::BTreeSet;

use loremesh_diagnostics::At;
use pathfinding::prelude::bfs_reach;

use super::land::painted;
use crate::file::grid::{Cell, Grid};
use crate::file::town::{GROUNDS, Lot, Prop, Town};
use crate::file::town_edits::{DoorSide, Move, Placing, TownEdit};

const WALKABLE: &[u8] = b".sqofpb";

struct Works<'a> {
    town: Town,
    grid: Grid,
    fault: &'a dyn Fn(&At, &str),
}

/// `town` under `layout`. The result is of no use if `fault` was called.
pub(super) fn applied(
    at: &At,
    town: &Town,
    layout: &TownEdit,
    version: u32,
    fault: &dyn Fn(&At, &str),
) -> Town {
    let grid = Grid { width: town.width, height: town.height };
    let mut works = Works { town: town.clone(), grid, fault };
    let is_outsize = town.buildings.iter().any(|it| it.w.max(it.h) > 16);
    if is_outsize || grid.width.max(grid.height) > 256 || town.buildings.len() > 1000 {
        fault(
            at,
            "a town to lay out has at most 256 cells a side, and 1000 buildings of 16 a side",
        );
        return works.town;
    }
    let placed: BTreeSet<_> = layout.place.iter().map(|placing| &placing.building).collect();
    for (at, step) in
        at.each("moves", &layout.moves).filter(|(_, it)| !placed.contains(&it.building))
    {
        works.move_to_lot(&at, step);
    }
    works.place(at, &layout.place);
    if let Some(paint) = &layout.ground {
        works.paint(&at.key("ground"), paint);
    }
    works.decorate(at, layout.deco.as_deref());
    if version >= 3 || layout.needs_version_3() {
        works.check_doors(at);
    }
    works.town
}

/// Whether `layout` has a use for a lot, or for the building on it, in a town this wide.
pub(super) fn is_spoken_for(
    layout: &TownEdit,
    width: u32,
    lot: &Lot,
    building: Option<&str>,
) -> bool {
    let is_named = |id: &String| building == Some(id);
    let is_over = |&Placing { x, y, .. }: &Placing| {
        let (x, door) = (x.saturating_sub(1), Cell { x, y });
        lot.crowds(&Lot { x, y, w: 6, h: 5, door })
    };
    let grid = Grid { width, height: u32::MAX };
    let is_painted =
        |cell| layout.ground.as_ref().and_then(|it| grid.at(it, cell)).is_some_and(|it| it != b'.');
    let mut deco = layout.deco.iter().flatten().map(|prop| Cell { x: prop.x, y: prop.y });
    layout
        .moves
        .iter()
        .any(|it| is_named(&it.building) || (it.x, it.y, it.w) == (lot.x, lot.y, lot.w))
        || layout.place.iter().any(|it| is_named(&it.building) || is_over(it))
        || lot.cells().take(256).chain([lot.door]).any(is_painted)
        || deco.any(|cell| lot.covers(cell) || cell == lot.door)
}

impl Works<'_> {
    fn index_of(&self, at: &At, id: &str) -> Option<usize> {
        let index = self.town.buildings.iter().position(|building| building.id == id);
        if index.is_none() {
            (self.fault)(at, &format!("the town has no building {id:?}"));
        }
        index
    }

    fn move_to_lot(&mut self, at: &At, &Move { ref building, x, y, w }: &Move) {
        let Some(mover) = self.index_of(at, building) else { return };
        let Some(&lot) = self.town.lots.iter().find(|it| (it.x, it.y, it.w) == (x, y, w)) else {
            return (self.fault)(at, &format!("the town has no lot {w} wide at {x},{y}"));
        };
        let Some(left) = self.town.buildings.get(mover).map(|it| it.lot()) else { return };
        for (nth, other) in self.town.buildings.iter_mut().enumerate() {
            if nth == mover {
                other.move_to(lot);
            } else if (other.x, other.y, other.w) == (x, y, w) {
                other.move_to(left);
            } else if other.lot().overlaps(&lot) {
                (self.fault)(at, &format!("the lot is partly under the building {}", other.id));
            }
        }
    }

    /// All are lifted before any is judged, so two buildings may trade ground.
    fn place(&mut self, at: &At, placings: &[Placing]) {
        let (mut seen, mut moved) = (BTreeSet::new(), Vec::new());
        for (at, &Placing { ref building, x, y, door }) in at.each("place", placings) {
            if !seen.insert(building) {
                (self.fault)(&at, "the building is listed twice");
            } else if let Some(building) =
                self.index_of(&at, building).and_then(|it| self.town.buildings.get_mut(it))
            {
                let (x, y, w, h) = (x.min(256), y.min(256), building.w, building.h);
                let door = match door {
                    DoorSide::South => Cell { x: x + 1, y: y + h },
                    DoorSide::West => Cell { x: x.saturating_sub(1), y: (y + h).saturating_sub(2) },
                    DoorSide::East => Cell { x: x + w, y: (y + h).saturating_sub(2) },
                };
                building.move_to(Lot { x, y, w, h, door });
                moved.push((at, building.id.clone(), building.lot()));
            }
        }
        for (at, id, lot) in moved {
            match self.placing_fault(&id, lot) {
                Some(why) => (self.fault)(&at, &why),
                None => self.clear_ground(lot),
            }
        }
    }

    fn placing_fault(&self, id: &str, lot: Lot) -> Option<String> {
        if lot.x == 0 || lot.y == 0 || !self.grid.holds((lot.x, lot.y), (lot.w + 1, lot.h + 1)) {
            return Some("the building must lie inside the town's border".into());
        }
        let is_public = |cell: &Cell| {
            matches!(self.ground(*cell), b's' | b'q') || self.town.stalls.contains(cell)
        };
        if let Some(Cell { x, y }) = lot.cells().find(is_public) {
            return Some(format!(
                "the building would stand on the street or the square, at {x},{y}"
            ));
        }
        let other = self.town.buildings.iter().find(|it| it.id != id && it.lot().crowds(&lot))?;
        Some(match other.lot() {
            theirs if theirs.overlaps(&lot) => format!("the building would stand on {}", other.id),
            theirs if lot.covers(theirs.door) => {
                format!("the building would block the door of {}", other.id)
            }
            _ => format!("the building's door would open into {}", other.id),
        })
    }

    /// Whatever grew where a building goes is cleared, and so is anything that blocks its door.
    fn clear_ground(&mut self, lot: Lot) {
        let blocked_door = Some(lot.door).filter(|door| !WALKABLE.contains(&self.ground(*door)));
        for index in lot.cells().chain(blocked_door).filter_map(|cell| self.grid.index(cell)) {
            self.town.ground.replace_range(index..=index, ".");
        }
    }

    fn paint(&mut self, at: &At, paint: &str) {
        let stray = paint.chars().find(|cell| !GROUNDS.contains(*cell));
        let stray = stray.map(|stray| format!("paints {stray:?}, which is not one of {GROUNDS}"));
        if let Some(fault) = self.grid.length_fault(paint).or(stray) {
            return (self.fault)(at, &format!("the ground {fault}"));
        }
        self.town.ground = painted(&self.town.ground, paint);
        let (built, doors) = (self.built(), self.doors());
        let strokes = self.grid.cells().zip(paint.bytes()).filter(|(_, ground)| *ground != b'.');
        let faults = strokes.filter_map(|(cell, ground)| {
            let why = match ground {
                _ if built.contains(&cell) => "is under a building",
                _ if self.town.stalls.contains(&cell) => "has a stall",
                _ if cell == self.town.square.middle() => "is the middle of the square",
                _ if doors.contains(&cell) && !b"sqp".contains(&ground) => {
                    "is a door, which takes only s, q or p"
                }
                b'b' if !self.spans_water(cell) => {
                    "is a bridge without water on two opposite sides"
                }
                _ => return None,
            };
            Some(format!("the painted cell {},{} {why}", cell.x, cell.y))
        });
        faults.take(5).for_each(|why| (self.fault)(at, &why));
    }

    /// A bridge may be several cells wide, so the water is looked for past any more of it.
    fn spans_water(&self, cell: Cell) -> bool {
        let meets_water = |(dx, dy): (i32, i32)| {
            let onward = |it: &Cell| {
                Some(Cell { x: it.x.checked_add_signed(dx)?, y: it.y.checked_add_signed(dy)? })
            };
            let mut grounds = std::iter::successors(Some(cell), onward).map(|it| self.ground(it));
            grounds.find(|ground| *ground != b'b') == Some(b'~')
        };
        [(1, 0), (0, 1)]
            .into_iter()
            .any(|(dx, dy)| meets_water((dx, dy)) && meets_water((-dx, -dy)))
    }

    /// The author's decorations take the place of the town's. Without any, those in the way go.
    fn decorate(&mut self, at: &At, deco: Option<&[Prop]>) {
        let mut taken = self.built();
        taken.extend(self.doors().into_iter().chain([self.town.square.middle()]));
        taken.extend(&self.town.stalls);
        let Some(deco) = deco else {
            let Town { deco, ground, .. } = &mut self.town;
            let is_clear = |cell| {
                !taken.contains(&cell)
                    && self.grid.at(ground, cell).is_some_and(|it| WALKABLE.contains(&it))
            };
            return deco.retain(|&Prop { x, y, .. }| is_clear(Cell { x, y }));
        };
        for (at, &Prop { ref tile, x, y }) in at.each("deco", deco) {
            if !matches!(tile.strip_prefix("town_prop").map(str::as_bytes), Some([b'0'..=b'7'])) {
                (self.fault)(&at, "the tile must be one of town_prop0 to town_prop7");
            } else if self.grid.index(Cell { x, y }).is_none() {
                (self.fault)(&at, "the decoration is outside the town");
            } else if !taken.insert(Cell { x, y }) {
                let why =
                    "has a building, a door, a stall, the square's middle or another decoration";
                (self.fault)(&at, &format!("the cell {x},{y} {why}"));
            }
        }
        self.town.deco = deco.to_vec();
    }

    fn check_doors(&self, at: &At) {
        let built = self.built();
        let is_open = |cell: &Cell| WALKABLE.contains(&self.ground(*cell)) && !built.contains(cell);
        let reached: BTreeSet<_> =
            bfs_reach(self.town.square.middle(), |it| it.beside().filter(is_open)).collect();
        for building in self.town.buildings.iter().filter(|it| !reached.contains(&it.door)).take(5)
        {
            (self.fault)(
                at,
                &format!("the door of {} cannot be reached from the square", building.id),
            );
        }
    }

    fn ground(&self, cell: Cell) -> u8 {
        self.grid.at(&self.town.ground, cell).unwrap_or_default()
    }

    fn built(&self) -> BTreeSet<Cell> {
        self.town.buildings.iter().flat_map(|building| building.lot().cells()).collect()
    }

    fn doors(&self) -> BTreeSet<Cell> {
        self.town.buildings.iter().map(|building| building.door).collect()
    }
}

//! The board that a fight is fought on, as its events leave it in a round.

use loremesh_diagnostics::Fault;
use loremesh_proto::turn::v1::{Board, Prop};
use loremesh_proto::world::v1::{BoardRequest, BoardResponse};
use loremesh_text::{cut, one_line};

use crate::Setting;
use crate::clock::Season;
use crate::file::battlefield::Battlefield;
use crate::file::board_event::{Area, BoardEvent, LAST_ROUND, Moment, Side};
use crate::file::grid::{Cell, Grid};
use crate::scene::Scene;

const HIGHEST: u8 = 3;

/// Finds a fight's board, and plays its events up to the start of a round.
pub fn board<'a>(
    setting: impl Into<Setting<'a>>,
    request: BoardRequest,
) -> Result<BoardResponse, Fault> {
    let scene = Scene::load(setting.into(), &[], &request.state)?;
    let painted = match request.battlefield.as_str() {
        "" => scene.nearest_battlefield(request.seed),
        id => scene.battlefield(id),
    };
    let board = painted.map(|it| Field::in_round(it, scene.season(), request.round).into());
    Ok(BoardResponse { board })
}

impl<'a> Scene<'a> {
    pub fn battlefield(&self, id: &str) -> Option<&'a Battlefield> {
        self.world?.snapshot.battlefields().iter().find(|board| board.id == id)
    }

    /// One of those of the nearest place round the party that has any.
    fn nearest_battlefield(&self, seed: u64) -> Option<&'a Battlefield> {
        let here = self.here()?;
        here.outward().find_map(|at| {
            let boards = here.world.snapshot.battlefields().iter();
            let mut boards = boards.filter(|board| board.place == at.place.id);
            let pick = seed.checked_rem(boards.clone().count() as u64)?;
            boards.nth(pick as usize)
        })
    }
}

#[derive(Clone, Copy)]
struct Tile {
    terrain: u8,
    height: u8,
    grows: bool,
    season: Season,
}

/// A battlefield in play.
pub(crate) struct Field<'w> {
    pub painted: &'w Battlefield,
    grid: Grid,
    tiles: Vec<Tile>,
    /// What was told at the end of the last round and at the start of this one.
    pub told: Vec<String>,
}

impl<'w> Field<'w> {
    /// A tile with no season of its own is in the `local` one.
    pub fn in_round(painted: &'w Battlefield, local: Season, round: u32) -> Self {
        let grid = painted.size.grid();
        let layer = |rows: &Option<Vec<String>>| rows.as_deref().unwrap_or_default().concat();
        let (terrain, heights) = (painted.rows.concat(), layer(&painted.heights));
        let (growth, seasons) = (layer(&painted.growth), layer(&painted.seasons));
        let tiles = grid.cells().map(|cell| {
            let key = grid.at(&seasons, cell).map(|key| char::from(key).to_string());
            Tile {
                terrain: grid.at(&terrain, cell).unwrap_or(b'p'),
                height: grid.at(&heights, cell).map_or(0, |digit| digit.saturating_sub(b'0')),
                grows: grid.at(&growth, cell) == Some(b'g'),
                season: key.and_then(|key| painted.season_keys.get(&key).copied()).unwrap_or(local),
            }
        });
        let mut field = Self { painted, grid, tiles: tiles.collect(), told: Vec::new() };
        let events: Vec<_> = painted.played_events().flatten().collect();
        for begun in 1..=round.clamp(1, LAST_ROUND + 2) {
            field.told.clear();
            field.play(&events, Moment::RoundEnd, begun - 1);
            field.play(&events, Moment::RoundStart, begun);
        }
        field
    }

    /// How many tiles are in `season`.
    pub fn tiles_in(&self, season: Season) -> usize {
        self.tiles.iter().filter(|tile| tile.season == season).count()
    }

    fn play(&mut self, events: &[BoardEvent], moment: Moment, round: u32) {
        let events =
            events.iter().filter(|it| it.at == moment && (1..=LAST_ROUND).contains(&round));
        for (event, count) in events.filter_map(|it| Some((it, it.count_in(round)?))) {
            let covered: Vec<_> =
                self.grid.cells().map(|cell| self.covers(&event.area, count, cell)).collect();
            for (tile, _) in self.tiles.iter_mut().zip(covered).filter(|(_, covered)| *covered) {
                tile.undergo(event);
            }
            if let (&Area::Block { x, y, w, h }, Some(turns)) = (&event.area, event.change.rotate)
                && w == h
                && self.grid.holds((x, y), (w, h))
            {
                (0..turns % 4).for_each(|_| self.rotate(Cell { x, y }, w));
            }
            self.told.extend(event.change.tell.as_deref().map(|tell| one_line(cut(tell, 400))));
        }
    }

    /// Whether an area holds `cell` when its event has played `count` times before.
    fn covers(&self, area: &Area, count: u32, cell: Cell) -> bool {
        let reaches = |distance: u32, start: i32, step: i32, filled: bool| {
            let edge = i64::from(start) + i64::from(step) * i64::from(count);
            i64::from(distance) == edge || (filled && i64::from(distance) < edge)
        };
        match *area {
            Area::Cells(ref cells) => cells.contains(&cell),
            Area::Block { x, y, w, h } => {
                (x..x.saturating_add(w)).contains(&cell.x)
                    && (y..y.saturating_add(h)).contains(&cell.y)
            }
            Area::Ring { x, y, start, step, filled } => {
                reaches(cell.x.abs_diff(x).max(cell.y.abs_diff(y)), start, step, filled)
            }
            Area::Sweep { from, start, step, filled } => {
                let distance = match from {
                    Side::North => cell.y,
                    Side::South => self.grid.height - 1 - cell.y,
                    Side::West => cell.x,
                    Side::East => self.grid.width - 1 - cell.x,
                };
                reaches(distance, start, step, filled)
            }
            Area::Spread(_) => {
                let grows = |cell| self.tile(cell).is_some_and(|tile| tile.grows);
                !grows(cell) && cell.beside().any(grows)
            }
        }
    }

    /// Gives a square block a quarter turn clockwise.
    fn rotate(&mut self, corner: Cell, side: u32) {
        let at = |x, y| Cell { x: corner.x + x, y: corner.y + y };
        let block = Grid { width: side, height: side }.cells();
        let moves = block.filter_map(|Cell { x, y }| {
            Some((self.grid.index(at(side - 1 - y, x))?, self.tile(at(x, y))?))
        });
        for (to, moved) in moves.collect::<Vec<_>>() {
            self.tiles.get_mut(to).into_iter().for_each(|tile| *tile = moved);
        }
    }

    fn tile(&self, cell: Cell) -> Option<Tile> {
        self.tiles.get(self.grid.index(cell)?).copied()
    }

    fn rows(&self, letter: impl Fn(&Tile) -> char) -> Vec<String> {
        let rows = self.tiles.chunks(self.grid.width as usize);
        rows.map(|row| row.iter().map(&letter).collect()).collect()
    }
}

impl Tile {
    fn undergo(&mut self, BoardEvent { only_on, change, .. }: &BoardEvent) {
        if only_on.as_ref().is_none_or(|kinds| kinds.iter().any(|it| *it as u8 == self.terrain)) {
            *self = Self {
                terrain: change.terrain.map_or(self.terrain, |terrain| terrain as u8),
                height: change.height.map_or(self.height, |height| height.min(HIGHEST)),
                grows: change.growth.unwrap_or(self.grows),
                season: change.season.unwrap_or(self.season),
            };
        }
    }
}

impl From<Field<'_>> for Board {
    fn from(field: Field<'_>) -> Self {
        let Battlefield { id, name, scene, props, .. } = field.painted;
        let props = props.iter().map(|prop| Prop {
            id: prop.id.clone(),
            label: prop.label.clone(),
            cells: prop.cells.iter().map(|cell| (*cell).into()).collect(),
            health: prop.health,
            max_health: prop.health,
            defense: prop.defense(),
        });
        Self {
            id: id.clone(),
            name: name.clone(),
            scene: scene.to_string(),
            rows: field.rows(|tile| tile.terrain.into()),
            heights: field.rows(|tile| (b'0' + tile.height).into()),
            growth: field.rows(|tile| if tile.grows { 'g' } else { '.' }),
            seasons: field.rows(|tile| tile.season.letter()),
            props: props.collect(),
            told: field.told,
        }
    }
}

//! Walks: over the overworld, through a town, and on the open map.
//!
//! A walk is planned first, which is where it may be refused, and only then made.

mod footing;
mod overworld;
mod roads;
mod signals;
mod sites;
mod streets;
mod town;

use loremesh_diagnostics::{Code, Fault};
use loremesh_dice::Roller;
use loremesh_proto::turn::v1::{self as turn, Signal};
use loremesh_proto::world::v1::{Goal, Journey, Trip, goal};
use loremesh_text::{cut, one_line};

pub use self::roads::{Days, Roads};
pub use self::streets::Streets;
pub use self::town::SQUARE;
use crate::action::Action;
use crate::file::grid::Cell;
use crate::living::Known;
use crate::scene::Scene;

const MOST_WAYS: usize = 12;
/// How many of the areas passed through are remembered for the GM.
const MOST_AREAS: usize = 12;

/// A walk that can be made.
pub struct Plan<'w> {
    pub trip: Trip,
    end: End<'w>,
}

enum End<'w> {
    Overworld(Known<'w>),
    Town {
        settlement_id: &'w str,
        place: Known<'w>,
        building_id: String,
    },
    /// With the areas passed through, in order.
    Map(Vec<u8>),
}

pub fn impossible(why: impl Into<String>) -> Fault {
    Fault::new(Code::ImpossibleMove, why)
}

/// A client's id, fit to be quoted in a refusal.
pub fn quoted(id: &str) -> String {
    format!("{:?}", one_line(cut(id, 80)))
}

/// A walk of any length takes a minute at least.
fn minutes_for(steps: u64, steps_a_minute: u64) -> u64 {
    ((steps + steps_a_minute / 2) / steps_a_minute).max(1)
}

impl From<Cell> for turn::Cell {
    fn from(Cell { x, y }: Cell) -> Self {
        Self { x, y }
    }
}

impl From<turn::Cell> for Cell {
    fn from(turn::Cell { x, y }: turn::Cell) -> Self {
        Self { x, y }
    }
}

fn trip_over(path: Vec<Cell>, to: String, steps_a_minute: u64) -> Trip {
    let minutes = minutes_for(path.len().saturating_sub(1) as u64, steps_a_minute);
    Trip { to, minutes, legs: Vec::new(), cells: path.into_iter().map(Into::into).collect() }
}

impl<'a> Scene<'a> {
    pub fn plan(&self, goal: &Goal) -> Result<Plan<'a>, Fault> {
        self.require_world()?;
        match (&goal.kind, &self.map) {
            (None, _) => Err(Fault::new(
                Code::InvalidArgument,
                "a walk needs a place, a building or a cell to go to",
            )),
            (Some(goal::Kind::Cell(cell)), _) => self.plan_on_the_map((*cell).into()),
            (_, Some(map)) => {
                Err(impossible(format!("the party is in {}, and must leave it first", map.name)))
            }
            (Some(goal::Kind::PlaceId(id)), None) => self.plan_trip(id),
            (Some(goal::Kind::BuildingId(id)), None) => self.plan_in_town(id),
        }
    }

    /// Makes a walk, and merges it with those made since the last turn.
    pub fn walk(
        &mut self,
        goal: &Goal,
        pending: &mut Vec<Signal>,
        roller: &mut Roller,
    ) -> Result<Trip, Fault> {
        let Plan { trip, end } = self.plan(goal)?;
        let (mut journey, from) = (self.take_journey(), self.mapped_id());
        let add = |total: &mut u64| *total = total.saturating_add(trip.minutes);
        match end {
            End::Overworld(place) => {
                add(&mut journey.overworld_minutes);
                for leg in &trip.legs {
                    if !journey.ways.contains(&leg.way) && journey.ways.len() < MOST_WAYS {
                        journey.ways.push(leg.way.clone());
                    }
                }
                journey.town_minutes = 0;
                self.go_to(&place);
                self.position.building_id.clear();
            }
            End::Town { settlement_id, place, building_id } => {
                add(&mut journey.town_minutes);
                signals::cross(pending, settlement_id, &trip);
                self.go_to(&place);
                self.position.building_id = building_id;
            }
            End::Map(areas) => {
                add(&mut journey.map_minutes);
                journey.areas.extend(areas.iter().copied().map(u32::from));
                journey.areas.dedup();
                // The first stays, as where the party set out from.
                let surplus = journey.areas.len().saturating_sub(MOST_AREAS);
                journey.areas.drain(surplus.min(1)..surplus + surplus.min(1));
                if let Some(map) = self.map.as_ref().filter(|map| !map.hand_map_of.is_empty()) {
                    signals::cross(pending, &map.hand_map_of, &trip);
                }
                self.step_through(&areas, trip.cells.last().copied());
            }
        }
        self.journey = Some(journey);
        self.pass(trip.minutes);
        if !trip.legs.is_empty() && roller.die(100) <= Action::Travel.weather_chance() {
            self.roll_weather(roller);
        }
        signals::arrive(pending, from, self.mapped_id());
        Ok(trip)
    }

    /// The journey so far, or one that starts here.
    pub fn take_journey(&mut self) -> Journey {
        self.journey.take().unwrap_or_else(|| Journey {
            from: self.place().unwrap_or_default().name,
            ..Journey::default()
        })
    }

    fn plan_on_the_map(&self, to: Cell) -> Result<Plan<'a>, Fault> {
        const STEPS_A_MINUTE: u64 = 30;
        let (map, from) = self.laid_out()?;
        if from == to {
            return Err(impossible("the party is on that cell already"));
        }
        let path = map.path(from, to).ok_or_else(|| {
            impossible(format!("nobody can stand at {},{} of {}", to.x, to.y, map.name))
        })?;
        let mut areas: Vec<_> = path.iter().filter_map(|cell| map.area_at(*cell)).collect();
        areas.dedup();
        Ok(Plan { trip: trip_over(path, map.name, STEPS_A_MINUTE), end: End::Map(areas) })
    }
}

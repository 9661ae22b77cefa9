//! Opening and leaving the map of a dungeon, a cave or a station.
//!
//! The state holds what a map is laid out from, and never its cells: the game's generator is frozen.

use loremesh_diagnostics::{Code, Fault};
use loremesh_proto::turn::v1 as turn;
use loremesh_proto::world::v1::{MapPosition, OpenMap, SurveyedArea, VisitedMap};

use crate::World;
use crate::file::grid::{Cell, Grid};
use crate::file::hand_map::{HandMap, Spot};
use crate::file::snapshot::Person;
use crate::scene::Scene;
use crate::site_map::{Area, Look, SiteMap, Size};
use crate::travel::impossible;
use crate::world::{Located, name_key};

/// A map entered longer ago forgets its look, its size and what was explored.
const MOST_VISITED: usize = 64;

impl<'a> Scene<'a> {
    /// The name and look of the map that the party could go down into from here.
    pub fn way_down(&self) -> Result<(String, Look), Fault> {
        let world = self.require_world()?;
        if let Some(map) = &self.map {
            return Err(impossible(format!(
                "the party is in {}, and must leave it first",
                map.name
            )));
        }
        let name = self.place().unwrap_or_default().name;
        let look = match self.here() {
            Some(here) if self.barred(here).is_some() => {
                return Err(impossible(format!("{name} is sealed until the GM opens it")));
            }
            Some(here) if self.position.added_id.is_empty() => here.look(),
            _ => Look::told_by(&name, &[], world.is_science_fiction()),
        };
        match look {
            Some(look) => Ok((name, look)),
            None => Err(impossible(format!("there is nothing to go down into at {name}"))),
        }
    }

    pub fn go_down(&mut self) -> Result<(), Fault> {
        let (name, look) = self.way_down()?;
        let place = self.here().filter(|_| self.position.added_id.is_empty());
        self.open_map(&name, place, look, Size::default());
        let mut journey = self.take_journey();
        (journey.entered_map, journey.areas) = (true, Vec::new());
        self.journey = Some(journey);
        Ok(())
    }

    pub fn climb_out(&mut self) -> Result<(), Fault> {
        let (map, at) = self.laid_out()?;
        if at != map.way_out {
            let Cell { x, y } = map.way_out;
            return Err(impossible(format!("the way out is at {x},{y}; walk there first")));
        }
        self.map = None;
        let mut journey = self.take_journey();
        (journey.entered_map, journey.left_map) = (false, map.name);
        self.journey = Some(journey);
        Ok(())
    }

    /// Puts the party on the way out of a map: the hand map of `place`, else the one called `name`.
    /// A map that was entered before keeps its look and size.
    pub fn open_map(&mut self, name: &str, place: Option<Located>, look: Look, size: Size) {
        let by_hand = place.filter(|place| place.hand_map().is_some());
        let map = by_hand.and_then(|at| at.world.site_map(&at.place.id, self.seed)).unwrap_or_else(
            || {
                let key = name_key(name);
                let earlier = self.visited.iter().position(|visit| name_key(&visit.name) == key);
                let visit =
                    earlier.map(|nth| self.visited.remove(nth)).unwrap_or_else(|| VisitedMap {
                        name: name.to_owned(),
                        look: look.to_string(),
                        size: size.to_string(),
                        explored: 1 << 1,
                    });
                let map = self.lay_out(&visit);
                self.visited.push(visit);
                self.visited.drain(..self.visited.len().saturating_sub(MOST_VISITED));
                map
            },
        );
        self.map = Some(OpenMap {
            look: map.look.to_string(),
            hand_map_of: by_hand.map(|at| at.place.id.clone()).unwrap_or_default(),
            at: Some(map.way_out.into()),
            way_out: Some(map.way_out.into()),
            area: 1,
            areas: map.areas.iter().map(survey).collect(),
            name: map.name,
        });
    }

    /// The open map, and the party's cell: the way out, if an edit has walled its own in.
    pub fn laid_out(&self) -> Result<(SiteMap, Cell), Fault> {
        let open = self.map.as_ref().ok_or_else(|| Fault::new(Code::NoMap, "no map is open"))?;
        let map = match (self.open_hand_map(), self.visit()) {
            (Some(drawn), _) => SiteMap::by_hand(drawn, &open.name, look_of(&open.look)),
            (None, Some(visit)) => self.lay_out(visit),
            (None, None) => self.map_generator.lay_out(
                self.seed,
                &open.name,
                look_of(&open.look),
                Size::default(),
            ),
        };
        let at = open.at.map(Cell::from).filter(|at| map.area_at(*at).is_some());
        let at = at.unwrap_or(map.way_out);
        Ok((map, at))
    }

    /// Brings the way out and the party's cell up to date with an edited or removed hand map.
    pub fn follow_hand_map(&mut self) {
        let Some(open) = self.map.as_ref().filter(|map| !map.hand_map_of.is_empty()) else {
            return;
        };
        let cells = match self.open_hand_map() {
            Some(drawn) => {
                let grid = Grid { width: drawn.width, height: drawn.height };
                let is_floor = |at: &Cell| grid.at(&drawn.ground, *at) == Some(b'.');
                Some((drawn.entry, open.at.map(Cell::from).filter(is_floor).unwrap_or(drawn.entry)))
            }
            None => self.laid_out().ok().map(|(map, at)| (map.way_out, at)),
        };
        if let Some((open, (way_out, at))) = self.map.as_mut().zip(cells) {
            (open.way_out, open.at) = (Some(way_out.into()), Some(at.into()));
        }
    }

    pub fn open_hand_map(&self) -> Option<&'a HandMap> {
        self.world?.place(&self.map.as_ref()?.hand_map_of)?.hand_map()
    }

    /// The record of the open map, if that is a generated one.
    pub fn visit(&self) -> Option<&VisitedMap> {
        self.visited
            .last()
            .filter(|_| self.map.as_ref().is_some_and(|map| map.hand_map_of.is_empty()))
    }

    /// Moves the party through `areas`, to the cell `end`.
    pub fn step_through(&mut self, areas: &[u8], end: Option<turn::Cell>) {
        let Some(map) = &mut self.map else { return };
        map.at = end;
        map.area = areas.last().map_or(map.area, |area| (*area).into());
        if let Some(visit) = self.visited.last_mut().filter(|_| map.hand_map_of.is_empty()) {
            visit.explored |= areas.iter().fold(0, |bits, area| bits | area_bit(*area));
        }
    }

    pub fn map_position(&self) -> Option<MapPosition> {
        let map = self.map.as_ref()?;
        Some(MapPosition {
            name: map.name.clone(),
            look: map.look.clone(),
            at: map.at,
            area: area_name(map, map.area).unwrap_or_default().to_owned(),
            can_leave: map.at == map.way_out,
        })
    }

    fn lay_out(&self, visit: &VisitedMap) -> SiteMap {
        let size = visit.size.parse().unwrap_or_default();
        self.map_generator.lay_out(self.seed, &visit.name, look_of(&visit.look), size)
    }
}

pub fn look_of(stored: &str) -> Look {
    stored.parse().unwrap_or(Look::usual(false))
}

pub fn area_bit(number: u8) -> u32 {
    1u32.checked_shl(number.into()).unwrap_or_default()
}

pub fn area_name(map: &OpenMap, number: u32) -> Option<&str> {
    map.areas.get(number.checked_sub(1)? as usize).map(|area| area.name.as_str())
}

fn survey(area: &Area) -> SurveyedArea {
    let contents =
        if area.contents.is_empty() { "bare".to_owned() } else { area.contents.join(", ") };
    let exits: Vec<_> = area.leads_to.iter().map(u8::to_string).collect();
    let description = format!("{contents}; leads to {}", exits.join(", "));
    SurveyedArea { name: area.name.to_owned(), description }
}

/// Whether a spot's people are on it at this hour. Its hours may wrap past midnight.
fn is_occupied(spot: &Spot, hour: u64) -> bool {
    let (from, to) = (spot.from.unwrap_or(0).into(), spot.to.unwrap_or(24).into());
    if from < to { (from..to).contains(&hour) } else { hour >= from || hour < to }
}

impl World {
    pub(crate) fn people_on<'w>(
        &'w self,
        spot: &'w Spot,
        hour: u64,
    ) -> impl Iterator<Item = &'w Person> {
        spot.people.iter().filter(move |_| is_occupied(spot, hour)).filter_map(|id| self.person(id))
    }

    pub(crate) fn is_on_a_spot(&self, person: &Person, hour: u64) -> bool {
        let mut spots =
            self.snapshot.edits.iter().flat_map(|edits| &edits.maps).flat_map(|map| &map.spots);
        spots.any(|spot| is_occupied(spot, hour) && spot.people.contains(&person.id))
    }
}

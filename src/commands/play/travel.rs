//! Walking: through the town, over the land and underground. A turn then tells of it.

use anyhow::Result;
use loremesh_diagnostics::{Code, did_you_mean};
use loremesh_proto::game::v1::*;
use loremesh_proto::turn::v1::Cell;
use loremesh_proto::world::v1::goal::Kind;
use loremesh_proto::world::v1::{Goal, MapView, PersonView};
use loremesh_runtime::Error;
use loremesh_text::name_key;

use super::screen::Tone;
use super::seat::Seat;
use crate::commands::client::ask;

const WAY_OUT: &str = "The way out";

/// Somewhere that the party can walk to.
struct Stop {
    name: String,
    goal: Kind,
    minutes: Option<u64>,
    people: Vec<PersonView>,
}

impl Seat {
    pub async fn show_places(&mut self) -> Result<()> {
        self.screen.gap()?;
        for Stop { name, minutes, people, .. } in self.stops().await? {
            let people =
                people.into_iter().map(|it| if it.name.is_empty() { it.role } else { it.name });
            let notes = minutes.map(duration).into_iter().chain(people).collect::<Vec<_>>();
            self.screen.line(Tone::Plain, &format!("{name:<27} {}", notes.join(", ")))?;
        }
        Ok(())
    }

    pub async fn go(&mut self, place: &str) -> Result<()> {
        self.walk(place).await?;
        self.play(PlayTurnRequest::default()).await
    }

    pub async fn enter(&mut self) -> Result<()> {
        let request = EnterMapRequest { game_id: self.game.id.clone(), ..Default::default() };
        ask(self.games.enter_map(request)).await?;
        self.play(PlayTurnRequest::default()).await
    }

    pub async fn leave(&mut self) -> Result<()> {
        let map = self.game.world.as_ref().and_then(|world| world.map.as_ref());
        if map.is_some_and(|map| !map.can_leave) {
            self.walk(WAY_OUT).await?;
        }
        let request = LeaveMapRequest { game_id: self.game.id.clone(), ..Default::default() };
        ask(self.games.leave_map(request)).await?;
        self.play(PlayTurnRequest::default()).await
    }

    /// To the stop with this name or, failing that, the nearest whose name holds it.
    async fn walk(&mut self, place: &str) -> Result<()> {
        let (stops, wanted) = (self.stops().await?, name_key(place));
        let named = |fits: fn(&str, &str) -> bool| {
            stops.iter().find(|it| fits(&name_key(&it.name), &wanted))
        };
        let stop = named(|name, wanted| name == wanted)
            .or_else(|| named(|name, wanted| !wanted.is_empty() && name.contains(wanted)));
        let Some(stop) = stop else {
            let hint = did_you_mean(place, stops.iter().map(|stop| &stop.name));
            let message = format!("/places does not list {place:?}{hint}");
            return Err(Error::new(Code::ImpossibleMove, message).into());
        };
        let to = Some(Goal { kind: Some(stop.goal.clone()) });
        let request = WalkRequest { game_id: self.game.id.clone(), to, ..Default::default() };
        let trip = ask(self.games.walk(request)).await?.trip.unwrap_or_default();
        let walked = format!("• The walk to {} takes {}", stop.name, duration(trip.minutes));
        Ok(self.screen.paragraph(Tone::Engine, &walked)?)
    }

    async fn stops(&mut self) -> Result<Vec<Stop>> {
        let (game_id, world) = (self.game.id.clone(), self.game.world.clone().unwrap_or_default());
        if world.map.is_some() {
            let map =
                ask(self.games.get_map(GetMapRequest { game_id, ..Default::default() })).await?;
            return Ok(underground(map.map.unwrap_or_default()));
        }
        let mut stops = Vec::new();
        if world.in_town {
            let town =
                ask(self.games.get_town(GetTownRequest { game_id: game_id.clone() })).await?;
            let town = town.town.unwrap_or_default().stops.into_iter();
            let worth_a_visit = town.filter(|it| it.kind != "home" || !it.people.is_empty());
            stops.extend(worth_a_visit.map(|it| Stop {
                name: it.name,
                goal: Kind::BuildingId(it.id),
                minutes: it.minutes,
                people: it.people,
            }));
        }
        let land = GetOverworldRequest { game_id, ..Default::default() };
        let land = ask(self.games.get_overworld(land)).await?.overworld.unwrap_or_default();
        stops.extend(land.places.into_iter().filter(|it| it.minutes.is_some()).map(|it| Stop {
            name: it.name,
            goal: Kind::PlaceId(it.id),
            minutes: it.minutes,
            people: Vec::new(),
        }));
        Ok(stops)
    }
}

/// The areas and spots that the party knows, and the furthest cell from it at the edge of the dark.
fn underground(map: MapView) -> Vec<Stop> {
    let stop = |name: &str, at: Option<Cell>, people: &[PersonView]| {
        Some(Stop {
            name: name.into(),
            goal: Kind::Cell(at?),
            minutes: None,
            people: people.into(),
        })
    };
    let areas = map.areas.iter().map(|area| stop(&area.name, area.at, &[]));
    let spots = map.spots.iter().map(|spot| stop(&spot.name, spot.at, &spot.people));
    let ends = [stop("Further in", frontier(&map), &[]), stop(WAY_OUT, map.way_out, &[])];
    areas.chain(spots).chain(ends).flatten().collect()
}

fn frontier(map: &MapView) -> Option<Cell> {
    let party = map.party?;
    let is = |layer: &str, x: u32, y: u32, wanted: u8| {
        x < map.width
            && y < map.height
            && layer.as_bytes().get((y * map.width + x) as usize) == Some(&wanted)
    };
    let cells = (0..map.height).flat_map(|y| (0..map.width).map(move |x| Cell { x, y }));
    let edge = cells.filter(|&Cell { x, y }| {
        let around = [(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))];
        is(&map.pickable, x, y, b'1')
            && around.into_iter().any(|(x, y)| is(&map.ground, x, y, b'?'))
    });
    edge.max_by_key(|cell| cell.x.abs_diff(party.x) + cell.y.abs_diff(party.y))
}

fn duration(minutes: u64) -> String {
    match (minutes / 1440, minutes % 1440 / 60, minutes % 60) {
        (0, 0, minutes) => format!("{minutes} min"),
        (0, hours, minutes) => format!("{hours} h {minutes} min"),
        (days, 0, _) => format!("{days} d"),
        (days, hours, _) => format!("{days} d {hours} h"),
    }
}

//! The moves that may meet each kind of trigger. The engines say which of them do.

use loremesh_proto::turn::v1::{Cell, Command};
use loremesh_proto::world::v1::{Goal, TownStop, goal};
use loremesh_story_engine::format::{DeedKind, Outcome, Trigger};

use super::game::Game;
use super::moves::{Move, Moves, fighting, tag};
use crate::model::Rule;

const DAYS_IN_A_TAG: u32 = 365;
const TAGS_OF_DAYS: usize = 10;
/// How many places are tried at each end of a journey.
const PLACES_TRIED: usize = 3;
/// A walk over a cell is looked for from the doors nearest to it, to each of a town's nearest.
const DOORS_FROM: usize = 6;
const DOORS_TO: usize = 32;
/// No place of any world, so that going there leaves every one.
const NOWHERE: &str = "The open road between two places";

impl<'m> Moves<'m> {
    /// A walk comes before a tag that just puts the party there. Only on a `detour` does the GM
    /// start a fight of their own where the script has one.
    pub(super) fn triggering(
        &mut self,
        game: &Game,
        rule: &'m Rule<'m>,
        detour: bool,
    ) -> Vec<Move> {
        let (campaign, nowhere) = (self.model.campaign, || tag("place", "name", NOWHERE));
        let ends = |outcome: Outcome| tag("fight", "outcome", outcome.id());
        match &rule.event.when {
            Trigger::Start | Trigger::Gm | Trigger::Flags => Vec::new(),
            Trigger::Turn(turn) => vec![Move::wait(turn.saturating_sub(game.turn).max(1))],
            // A turn with an event is not yet part of the run.
            Trigger::Idle { turns } => vec![Move::wait(*turns), Move::wait(turns + 1)],
            Trigger::Day(day) => {
                let left =
                    (1..=day.saturating_sub(game.day())).rev().step_by(DAYS_IN_A_TAG as usize);
                let tags =
                    left.take(TAGS_OF_DAYS).map(|it| tag("world", "days", it.min(DAYS_IN_A_TAG)));
                vec![Move::saying("Days pass.", tags)]
            }
            Trigger::Arrive { place } if self.is_in(game.place_id(), place) => {
                vec![Move::of([nowhere(), self.go(place)])]
            }
            Trigger::Arrive { place } => {
                let walks = self.within(Some(place)).into_iter().take(1);
                walks
                    .flat_map(|to| self.journeys(None, to))
                    .chain([Move::of([self.go(place)])])
                    .collect()
            }
            Trigger::Leave { place } => {
                let visit = (!self.is_in(game.place_id(), place)).then(|| self.go(place));
                vec![Move::of(visit.into_iter().chain([nowhere()]))]
            }
            Trigger::Travel { from, to } => {
                let is_there = from.as_ref().is_none_or(|it| self.is_in(game.place_id(), it));
                let origins = self.within(from.as_ref()).into_iter().map(Some);
                let origins =
                    is_there.then_some(None).into_iter().chain(origins).take(PLACES_TRIED);
                let goals = self.within(to.as_ref());
                let pairs = origins.flat_map(|from| goals.iter().map(move |to| (from, *to)));
                pairs.flat_map(|(from, to)| self.journeys(from, to)).collect()
            }
            Trigger::Meet { person } => {
                vec![Move::saying(format!("{} is here.", campaign.person_name(person)), [])]
            }
            Trigger::Deed { deed, place } => {
                let any = [
                    DeedKind::Improve,
                    DeedKind::Damage,
                    DeedKind::Ally,
                    DeedKind::Crown,
                    DeedKind::Fall,
                ];
                let kinds = deed.map_or(any.to_vec(), |deed| vec![deed]);
                kinds
                    .into_iter()
                    .map(|kind| Move::of([self.deed(game, kind, place.as_ref())]))
                    .collect()
            }
            Trigger::Fight { fight: Some(id), .. } if game.fight() != Some(id) => Vec::new(),
            Trigger::Fight { outcome, .. } => vec![fighting(game, [ends(*outcome)])],
            Trigger::Broke { prop } => {
                let is_scripted = self.model.fights_near(prop).next().is_some();
                if is_scripted && !detour && game.fight().is_none() {
                    return Vec::new();
                }
                let board = campaign.boards_with(prop).next().filter(|_| game.fight().is_none());
                let start = board.map(|id| tag("fight", "start", "Bandit").with("battlefield", id));
                let steps = |outcome| [tag("fight", "break", prop), ends(outcome)];
                let outcomes = [Outcome::Victory, Outcome::Flee].into_iter();
                outcomes.map(|it| Move::of(start.clone().into_iter().chain(steps(it)))).collect()
            }
            Trigger::Rest(rest) => {
                let first = campaign.rules.and_then(|book| book.rules().rests.ids().next());
                let rest = rest.as_deref().or(first).map(|it| tag("sheet", "rest", it));
                rest.map(|it| Move::of([it.with("op", "rest").with("who", "party")]))
                    .into_iter()
                    .collect()
            }
            Trigger::Step { place, x, y } => self.steps(game, place, Cell { x: *x, y: *y }),
        }
    }

    fn go(&self, place: &str) -> Command {
        tag("place", "name", self.model.campaign.place_name(place))
    }

    fn is_in(&self, place: &str, outer: &str) -> bool {
        let places = &self.model.campaign.gazetteer.places;
        let parent = |id: &&str| Some(places.iter().find(|it| it.id == *id)?.parent_id.as_str());
        std::iter::successors(Some(place), parent).take(places.len()).any(|id| id == outer)
    }

    /// A few places to walk to in `outer`, or in the whole world. A region is not one.
    fn within(&self, outer: Option<&'m String>) -> Vec<&'m str> {
        let world = &self.model.campaign.gazetteer;
        let towns = world.footings.keys().map(String::as_str);
        let towns = towns.filter(|id| outer.is_none_or(|outer| self.is_in(id, outer)));
        let mut places: Vec<_> = towns.take(PLACES_TRIED).collect();
        if let Some(outer) = outer.filter(|outer| !places.contains(&outer.as_str())) {
            places.push(outer);
        }
        places
    }

    /// The second opens a place that is sealed.
    fn journeys(&self, from: Option<&str>, to: &str) -> [Move; 2] {
        let reveal =
            tag("map", "action", "reveal").with("name", self.model.campaign.place_name(to));
        [None, Some(reveal)].map(|reveal| Move {
            walks: vec![Goal { kind: Some(goal::Kind::PlaceId(to.to_owned())) }],
            ..Move::saying(
                "The way is clear.",
                from.map(|it| self.go(it)).into_iter().chain(reveal),
            )
        })
    }

    fn deed(&self, game: &Game, kind: DeedKind, place: Option<&String>) -> Command {
        let campaign = self.model.campaign;
        let (groups, at) =
            (&campaign.gazetteer.groups, place.map_or(game.place_id(), String::as_str));
        let keys = kind.needs().iter().copied().chain(place.map(|_| "place"));
        keys.fold(tag("world", "deed", kind.id()), |deed, key| {
            let value = match key {
                "group" => groups.first().map_or("", String::as_str),
                "with" => groups.get(1).map_or("", String::as_str),
                "place" => campaign.place_name(at),
                _ => "A newcomer",
            };
            deed.with(key, value)
        })
    }

    fn steps(&mut self, game: &Game, place: &'m str, cell: Cell) -> Vec<Move> {
        let (campaign, visit) = (self.model.campaign, Move::of([self.go(place)]));
        let key = (place, cell.x, cell.y);
        if !self.crossings.contains_key(&key) {
            let walks = self.crossing(game.clone(), &visit, place, cell);
            self.crossings.insert(key, walks);
        }
        if let Some(Some(walks)) = self.crossings.get(&key) {
            // The party may be at the first door already.
            let walks = [walks.as_slice(), walks.get(1..).unwrap_or_default()];
            return walks.map(|it| Move { walks: it.to_vec(), ..visit.clone() }).into();
        }
        let to = |x, y| Goal { kind: Some(goal::Kind::Cell(Cell { x, y })) };
        let Cell { x, y } = cell;
        let beside = [(x + 1, y), (x.saturating_sub(1), y), (x, y + 1), (x, y.saturating_sub(1))];
        let walks =
            [vec![to(x, y)]].into_iter().chain(beside.map(|it| vec![to(it.0, it.1), to(x, y)]));
        let enter = Move::of([self.go(place), tag("map", "name", campaign.place_name(place))]);
        walks.map(|walks| Move { walks, ..enter.clone() }).collect()
    }

    /// In a town the party walks only from door to door.
    fn crossing(
        &mut self,
        mut game: Game,
        visit: &Move,
        place: &str,
        cell: Cell,
    ) -> Option<Vec<Goal>> {
        let campaign = self.model.campaign;
        game.reply(campaign, visit).ok()?;
        let mut stops = game.town(campaign).filter(|town| town.settlement_id == place)?.stops;
        stops.sort_by_key(|stop| stop.door.map(|it| it.x.abs_diff(cell.x) + it.y.abs_diff(cell.y)));
        let door = |stop: &TownStop| Goal { kind: Some(goal::Kind::BuildingId(stop.id.clone())) };
        for from in stops.iter().take(DOORS_FROM) {
            // Refused only if the party is there already, or if the door is shut.
            _ = game.walk(campaign, &door(from));
            for to in stops.iter().take(DOORS_TO) {
                self.spent += 1;
                let Ok(trip) = game.clone().walk(campaign, &door(to)) else { continue };
                match trip.cells.iter().position(|it| *it == cell) {
                    Some(0) => return Some(vec![door(to), door(from)]),
                    Some(_) => return Some(vec![door(from), door(to)]),
                    None => {}
                }
            }
        }
        None
    }
}

//! A town as it stands in play: its buildings, those added since, and who is where at this hour.

use loremesh_diagnostics::{Code, Fault};
use loremesh_proto::world::v1::AddedPlace;

use super::{End, Plan, Streets, impossible, minutes_for, quoted, trip_over};
use crate::file::edits::Lock;
use crate::file::grid::{Cell, Grid};
use crate::file::snapshot::Person;
use crate::file::town::{Block, Building, BuildingKind, Lot, Town};
use crate::living::Known;
use crate::scene::Scene;
use crate::world::Located;

pub const SQUARE: &str = "square";
/// How many of a town's lots are looked through for a free one.
const MOST_LOTS: usize = 512;
const STEPS_A_MINUTE: u64 = 4;

pub struct TownNow<'s, 'w> {
    pub settlement: Located<'w>,
    pub layout: &'w Town,
    pub party: Cell,
    /// The places added in play that have found a lot, or an empty home.
    added: Vec<Stop<'s>>,
    hour: u64,
}

/// A building, or the square.
#[derive(Clone, Copy)]
pub struct Stop<'s> {
    pub id: &'s str,
    pub place_id: Option<&'s str>,
    pub corner: Cell,
    pub size: Grid,
    pub door: Cell,
    /// `None` for the square, and for a place added in play.
    building: Option<&'s Building>,
}

impl<'s> Stop<'s> {
    fn of(building: &'s Building) -> Self {
        let &Building { x, y, w, h, door, .. } = building;
        let (corner, size) = (Cell { x, y }, Grid { width: w, height: h });
        let place_id = building.place_id.as_deref();
        Self { id: &building.id, place_id, corner, size, door, building: Some(building) }
    }

    fn on(&Lot { x, y, w, h, door }: &Lot) -> Self {
        let (corner, size) = (Cell { x, y }, Grid { width: w, height: h });
        Self { id: "", place_id: None, corner, size, door, building: None }
    }

    /// The lots with no building on them, and no building's door.
    pub(super) fn free_lots(town: &'s Town) -> impl Iterator<Item = Self> {
        let standing = || town.buildings.iter().map(Self::of);
        let lots = town.lots.iter().take(MOST_LOTS).map(Self::on);
        lots.filter(move |lot| !standing().any(|it| it.overlaps(lot) || lot.covers(it.door)))
    }

    fn covers(&self, Cell { x, y }: Cell) -> bool {
        let within = Cell { x: x.wrapping_sub(self.corner.x), y: y.wrapping_sub(self.corner.y) };
        self.size.index(within).is_some()
    }

    fn overlaps(&self, other: &Self) -> bool {
        let (a, b) = (self.corner, other.corner);
        let shared = Cell { x: a.x.max(b.x), y: a.y.max(b.y) };
        self.covers(shared) && other.covers(shared)
    }

    pub fn kind(&self) -> &'static str {
        match self.building.map(|building| building.kind) {
            None if self.place_id.is_none() => SQUARE,
            None | Some(BuildingKind::Place) => "place",
            Some(BuildingKind::Landmark) => "landmark",
            Some(BuildingKind::Work) => "work",
            Some(BuildingKind::Home) => "home",
        }
    }
}

impl<'a> Scene<'a> {
    /// The town that the party is in, if it has a layout.
    pub fn town(&self) -> Option<TownNow<'_, 'a>> {
        let (settlement, layout) = self.town_layout()?;
        let mut town = TownNow {
            settlement,
            layout,
            party: layout.square.middle(),
            added: Vec::new(),
            hour: self.clock.hour(),
        };
        let added = self.changes.places.iter();
        town.house(added.filter(|place| place.parent_id == settlement.place.id));
        let walked_to = town.stop(&self.position.building_id);
        let door = walked_to.or_else(|| self.outward_ids().find_map(|id| town.stop_of(id)));
        town.party = door.map_or(town.party, |stop| stop.door);
        Some(town)
    }

    pub fn town_layout(&self) -> Option<(Located<'a>, &'a Town)> {
        let settlement = self.here()?.town()?;
        Some((settlement, settlement.world.snapshot.towns.get(&settlement.place.id)?))
    }

    pub fn require_town(&self) -> Result<TownNow<'_, 'a>, Fault> {
        self.town().ok_or_else(|| Fault::new(Code::NoMap, "the party is not in a town"))
    }

    /// The place that a stop is, unless it is hidden.
    pub fn place_of(&self, stop: &Stop) -> Option<Known<'a>> {
        let place = self.known(stop.place_id?)?;
        (!matches!(self.barred(place.base), Some(Lock::Hidden))).then_some(place)
    }

    pub fn name_of(&self, stop: &Stop) -> String {
        if let Some(place) = self.place_of(stop) {
            return place.name;
        }
        match stop.building {
            None => "the square".to_owned(),
            Some(Building { place_id: Some(_), .. }) => "a shuttered building".to_owned(),
            Some(Building { name: Some(name), .. }) => name.clone(),
            Some(Building { kind: BuildingKind::Landmark, .. }) => "the hall".to_owned(),
            Some(Building { kind: BuildingKind::Home, .. }) => "a home".to_owned(),
            Some(Building { role: Some(role), .. }) => format!("the {role}'s workplace"),
            Some(_) => "a workplace".to_owned(),
        }
    }

    /// Why the party may not walk to a stop, if it may not.
    fn why_shut(&self, stop: &Stop) -> Option<&'static str> {
        let place = self.place_of(stop)?.base;
        match self.barred(place) {
            Some(_) => Some("is sealed until the GM opens it"),
            None => place.town().is_none().then_some("lies outside the town; travel there instead"),
        }
    }

    pub(super) fn plan_in_town(&self, id: &str) -> Result<Plan<'a>, Fault> {
        let town = self.require_town()?;
        let settlement = town.settlement;
        let stop = town.stop(id).ok_or_else(|| {
            impossible(format!("{} has no building {}", settlement.place.name, quoted(id)))
        })?;
        let name = self.name_of(&stop);
        if let Some(why) = self.why_shut(&stop) {
            return Err(impossible(format!("{name} {why}")));
        }
        if stop.door == town.party {
            return Err(impossible(format!("the party is at {name} already")));
        }
        let path =
            town.path_to(&stop).ok_or_else(|| impossible(format!("no way leads to {name}")))?;
        let place = self.place_of(&stop).unwrap_or_else(|| settlement.into());
        let end = End::Town { settlement_id: &settlement.place.id, place, building_id: id.into() };
        Ok(Plan { trip: trip_over(path, name, STEPS_A_MINUTE), end })
    }
}

impl<'s, 'w: 's> TownNow<'s, 'w> {
    /// Gives each place a free lot, else an empty home. In order, so that no earlier one moves.
    /// Stored games are housed again on every read, so this order must not change.
    fn house(&mut self, places: impl Iterator<Item = &'s AddedPlace>) {
        let empty = self
            .layout
            .buildings
            .iter()
            .filter(|it| matches!(it.kind, BuildingKind::Home) && it.people.is_empty());
        let plots = Stop::free_lots(self.layout).chain(empty.map(Stop::of));
        self.added.extend(places.zip(plots).map(|(place, plot)| Stop {
            id: &place.id,
            place_id: Some(&place.id),
            building: None,
            ..plot
        }));
    }

    /// The square, and then every building.
    pub fn stops(&self) -> impl Iterator<Item = Stop<'s>> {
        let square @ &Block { x, y, w, h } = &self.layout.square;
        let square = Stop { id: SQUARE, ..Stop::on(&Lot { x, y, w, h, door: square.middle() }) };
        let taken_over = |stop: &Stop| self.added.iter().any(|added| added.corner == stop.corner);
        let built = self.layout.buildings.iter().map(Stop::of).filter(move |it| !taken_over(it));
        [square].into_iter().chain(built).chain(self.added.iter().copied())
    }

    pub fn stop(&self, id: &str) -> Option<Stop<'s>> {
        self.stops().find(|stop| stop.id == id)
    }

    pub fn stop_of(&self, place_id: &str) -> Option<Stop<'s>> {
        self.stops().find(|stop| stop.place_id == Some(place_id))
    }

    fn streets(&self) -> &'w Streets {
        self.settlement.ties.streets.get_or_init(|| Streets::of(self.layout))
    }

    fn is_built_on(&self, cell: Cell) -> bool {
        self.added.iter().any(|added| added.covers(cell))
    }

    fn path_to(&self, stop: &Stop) -> Option<Vec<Cell>> {
        self.streets().path(self.party, stop.door, |cell| self.is_built_on(cell))
    }

    /// For each of [`stops`](Self::stops), the minutes of the walk there: `None` if the party is
    /// there already, or cannot get there.
    pub fn minutes_away(&self, scene: &Scene) -> Vec<Option<u64>> {
        let steps_to = self.streets().steps_from(self.party, |cell| self.is_built_on(cell));
        let is_goal = |stop: &Stop| stop.door != self.party && scene.why_shut(stop).is_none();
        let steps = self.stops().map(|stop| steps_to(stop.door).filter(|_| is_goal(&stop)));
        steps.map(|steps| Some(minutes_for(steps?, STEPS_A_MINUTE))).collect()
    }

    /// Everyone in town, with the id of the stop where they are: at work by day, in the square in
    /// the evening, at home by night. Whoever a hand map has on one of its spots is there instead.
    pub fn whereabouts(&self) -> impl Iterator<Item = (&'w Person, &'w str)> {
        let Self { settlement, layout, hour, .. } = *self;
        let inner = settlement.children().filter(|inner| inner.town().is_some());
        let people = [settlement].into_iter().chain(inner).flat_map(Located::people);
        let in_town = people.filter(move |person| !settlement.world.is_on_a_spot(person, hour));
        in_town.map(move |person| {
            let (work, home) = (layout.work_of.get(&person.id), layout.home_of.get(&person.id));
            let building = match hour {
                7..=17 => work,
                18..=20 => None,
                _ => home.or(work),
            };
            (person, building.map_or(SQUARE, String::as_str))
        })
    }
}

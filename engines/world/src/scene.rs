//! How one game's world stands: its stored state, typed and joined to its world.

use loremesh_diagnostics::{Code, Fault};
use loremesh_dice::Roller;
use loremesh_proto::state;
use loremesh_proto::turn::v1::{MarketSize, Venue};
use loremesh_proto::world::v1::{
    Changes, Journey, OpenMap, PlaceView, Position, SceneMap, VisitedMap, WorldState, WorldView,
};

use crate::clock::Clock;
use crate::living::standing_word;
use crate::market::Sizes;
use crate::morale::Morale;
use crate::setting::{Setting, StoryOutline};
use crate::site_map::Generator;
use crate::weather::{Biome, Climate, Weather};
use crate::world::{Located, World};

const STATE_FORMAT: u64 = 1;

/// The fields after `sizes` are those of [`WorldState`].
pub struct Scene<'a> {
    pub world: Option<&'a World>,
    pub story: Option<&'a StoryOutline>,
    pub sizes: Sizes<'a>,
    pub clock: Clock,
    pub weather: Weather,
    pub morale: Morale,
    pub position: Position,
    pub seed: u64,
    pub journey: Option<Journey>,
    pub telling_walk: bool,
    pub idle_seconds: u32,
    pub map: Option<OpenMap>,
    pub visited: Vec<VisitedMap>,
    pub scene_maps: Vec<SceneMap>,
    pub changes: Changes,
    pub map_generator: Generator,
}

impl<'a> Scene<'a> {
    /// The first morning, at the world's start.
    pub fn first(setting: Setting<'a>, market: &'a [MarketSize], seed: u64) -> Self {
        let start = setting.world.map(|world| world.snapshot.land().start_id.clone());
        let state = WorldState {
            minutes: Clock::START.0,
            morale: Morale::START.score(),
            position: Some(Position { place_id: start.unwrap_or_default(), ..Position::default() }),
            seed,
            ..WorldState::default()
        };
        let mut scene = Self::of(setting, market, state, Weather::default(), Generator::NEWEST);
        scene.hold_as_briefed();
        scene.inherit_feuds();
        scene.roll_weather(&mut Roller::new(seed, "first weather"));
        scene
    }

    pub fn load(
        setting: Setting<'a>,
        market: &'a [MarketSize],
        stored: &[u8],
    ) -> Result<Self, Fault> {
        let state: WorldState = state::decode(STATE_FORMAT, stored)?;
        let damaged =
            || Fault::new(Code::DamagedData, "the stored world state has no readable weather");
        let weather = state.weather.as_ref().and_then(Weather::restore).ok_or_else(damaged)?;
        let newer = || Fault::new(Code::NewerFormat, "a newer build laid out this game's maps");
        let generator = Generator::from_repr(state.map_generator).ok_or_else(newer)?;
        let mut scene = Self::of(setting, market, state, weather, generator);
        // The world may have been edited since the state was stored.
        scene.leave_removed_places();
        scene.follow_hand_map();
        Ok(scene)
    }

    fn of(
        setting: Setting<'a>,
        market: &'a [MarketSize],
        state: WorldState,
        weather: Weather,
        map_generator: Generator,
    ) -> Self {
        let Setting { world, story } = setting;
        Self {
            world,
            story,
            sizes: Sizes { market, kit: world.map_or(&[], |world| &world.kit().sizes) },
            clock: Clock(state.minutes),
            weather,
            morale: Morale::new(state.morale),
            position: state.position.unwrap_or_default(),
            seed: state.seed,
            journey: state.journey,
            telling_walk: state.telling_walk,
            idle_seconds: state.idle_seconds,
            map: state.map,
            visited: state.visited,
            scene_maps: state.scene_maps,
            changes: state.changes.unwrap_or_default(),
            map_generator,
        }
    }

    pub fn store(self) -> Vec<u8> {
        let state = WorldState {
            minutes: self.clock.0,
            weather: Some(self.weather.stored()),
            morale: self.morale.score(),
            position: Some(self.position),
            seed: self.seed,
            journey: self.journey,
            telling_walk: self.telling_walk,
            idle_seconds: self.idle_seconds,
            map: self.map,
            visited: self.visited,
            scene_maps: self.scene_maps,
            changes: Some(self.changes),
            map_generator: self.map_generator as u32,
        };
        state::encode(STATE_FORMAT, &state)
    }

    pub fn require_world(&self) -> Result<&'a World, Fault> {
        self.world.ok_or_else(|| Fault::new(Code::NoMap, "this game has no world"))
    }

    /// The last place of the world that the party was in.
    pub fn last_on_the_map(&self) -> Option<Located<'a>> {
        self.world?.place(&self.position.place_id)
    }

    /// The place of the world that the party is in, or that its added place lies in.
    pub fn here(&self) -> Option<Located<'a>> {
        self.last_on_the_map().filter(|_| self.position.unmapped_name.is_empty())
    }

    /// Absent until the party is somewhere.
    pub fn place(&self) -> Option<PlaceView> {
        let (id, name) = match (self.here(), self.added(&self.position.added_id)) {
            (Some(_), Some(added)) => (added.id.as_str(), &added.name),
            (Some(Located { place, .. }), None) => (place.id.as_str(), &place.name),
            (None, _) => ("", &self.position.unmapped_name),
        };
        (!name.is_empty()).then(|| PlaceView { id: id.to_owned(), name: name.clone() })
    }

    /// The id of the size in force: the world's, else the one that the GM gave.
    pub fn size(&self) -> Option<&str> {
        let mapped =
            self.here().and_then(Located::town).and_then(|town| town.place.size.as_deref());
        mapped.or(Some(&self.position.named_size)).filter(|size| !size.is_empty())
    }

    pub fn climate(&self) -> Climate {
        let biome = match self.here() {
            _ if self.map.is_some() => Some(Biome::Underground),
            Some(here) => {
                let added = self.added(&self.position.added_id);
                added.and_then(|place| Biome::told_by(&place.name)).or(Some(here.biome()))
            }
            None => Biome::told_by(&self.position.unmapped_name)
                .or_else(|| self.last_on_the_map().map(Located::ground_biome)),
        };
        Climate { biome: biome.unwrap_or_default(), season: self.season(), held: self.held_sky() }
    }

    /// Lets time pass in play, which calms the party's morale and moves the world on.
    pub fn pass(&mut self, minutes: u64) {
        let later = self.clock.after(minutes);
        self.morale = self.morale.drifted(self.clock.quarter_days_until(later));
        self.clock = later;
        self.catch_up();
    }

    pub fn roll_weather(&mut self, roller: &mut Roller) {
        self.weather = self.climate().roll(roller);
    }

    /// Keeps the weather if the party's place and season can have it, and else rolls it afresh.
    pub fn settle_weather(&mut self, roller: &mut Roller) {
        let climate = self.climate();
        self.weather = climate.carry_over(self.weather).unwrap_or_else(|| climate.roll(roller));
    }

    /// The party's place for the other evaluators, which know only the world's own: an added one
    /// goes by the id of the place that it lies in.
    pub fn mapped_id(&self) -> String {
        self.here().map(|here| here.place.id.clone()).unwrap_or_default()
    }

    pub fn venue(&self) -> Venue {
        let name = self.place().unwrap_or_default().name;
        let rank = self.here().and_then(Located::town).and_then(|town| town.place.rank);
        let market_size = self.size().and_then(|size| self.sizes.in_market(size, rank));
        Venue {
            clock: Some(self.clock.into()),
            place_id: self.mapped_id(),
            place_name: name,
            market_size: market_size.unwrap_or_default().to_owned(),
            market_day: self.position.market_day,
        }
    }

    pub fn view(&self) -> WorldView {
        let standings = self.changes.standings.iter();
        WorldView {
            time_of_day: self.clock.time_of_day().to_string(),
            season: self.season().to_string(),
            weather: Some(self.weather.view(self.climate().biome)),
            morale: Some(self.morale.into()),
            place: self.place(),
            map: self.map_position(),
            scene_map: self.scene_map_position(),
            light: self.light().to_string(),
            can_enter_map: self.world.is_some() && self.way_down().is_ok(),
            in_town: self.town_layout().is_some(),
            renown: self.world.map_or("", |_| self.renown_word()).to_owned(),
            family: self.world.map_or("", |world| world.kit().family_id()).to_owned(),
            standings: standings
                .map(|(group, it)| (group.clone(), standing_word(*it).into()))
                .collect(),
        }
    }
}

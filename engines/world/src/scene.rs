//! How one game's world stands: its stored state, typed and joined to its world.

use loremesh_diagnostics::{Code, Fault};
use loremesh_dice::Roller;
use loremesh_proto::state;
use loremesh_proto::turn::v1::{MarketSize, Venue};
use loremesh_proto::world::v1::{PlaceView, Position, WorldState, WorldView};

use crate::clock::Clock;
use crate::market::Sizes;
use crate::morale::Morale;
use crate::weather::{Biome, Climate, Weather};
use crate::world::{Located, World};

const STATE_FORMAT: u64 = 1;

pub struct Scene<'a> {
    pub world: Option<&'a World>,
    pub sizes: Sizes<'a>,
    pub clock: Clock,
    pub weather: Weather,
    pub morale: Morale,
    pub position: Position,
}

impl<'a> Scene<'a> {
    /// The first morning, at the world's start.
    pub fn first(world: Option<&'a World>, market: &'a [MarketSize], roller: &mut Roller) -> Self {
        let place_id =
            world.map(|world| world.snapshot.land().start_id.clone()).unwrap_or_default();
        let mut scene = Self {
            world,
            sizes: sizes(world, market),
            clock: Clock::START,
            weather: Weather::default(),
            morale: Morale::START,
            position: Position { place_id, ..Position::default() },
        };
        scene.roll_weather(roller);
        scene
    }

    pub fn load(
        world: Option<&'a World>,
        market: &'a [MarketSize],
        stored: &[u8],
    ) -> Result<Self, Fault> {
        let state: WorldState = state::decode(STATE_FORMAT, stored)?;
        let damaged =
            || Fault::new(Code::DamagedData, "the stored world state has no readable weather");
        Ok(Self {
            world,
            sizes: sizes(world, market),
            clock: Clock(state.minutes),
            weather: state.weather.as_ref().and_then(Weather::restore).ok_or_else(damaged)?,
            morale: Morale::new(state.morale),
            position: state.position.unwrap_or_default(),
        })
    }

    pub fn store(self) -> Vec<u8> {
        let state = WorldState {
            minutes: self.clock.0,
            weather: Some(self.weather.stored()),
            morale: self.morale.score(),
            position: Some(self.position),
        };
        state::encode(STATE_FORMAT, &state)
    }

    /// The last place of the world that the party was in.
    pub fn last_on_the_map(&self) -> Option<Located<'a>> {
        self.world?.place(&self.position.place_id)
    }

    /// The place of the world that the party is in.
    pub fn here(&self) -> Option<Located<'a>> {
        self.last_on_the_map().filter(|_| self.position.unmapped_name.is_empty())
    }

    /// Absent until the party is somewhere.
    pub fn place(&self) -> Option<PlaceView> {
        let (id, name) = match self.here() {
            Some(Located { place, .. }) => (place.id.as_str(), &place.name),
            None => ("", &self.position.unmapped_name),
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
            Some(here) => Some(here.biome()),
            None => Biome::told_by(&self.position.unmapped_name)
                .or_else(|| self.last_on_the_map().map(Located::ground_biome)),
        };
        Climate { biome: biome.unwrap_or_default(), season: self.clock.season() }
    }

    /// Lets time pass in play, which calms the party's morale.
    pub fn pass(&mut self, minutes: u64) {
        let later = self.clock.after(minutes);
        self.morale = self.morale.drifted(self.clock.quarter_days_until(later));
        self.clock = later;
    }

    pub fn roll_weather(&mut self, roller: &mut Roller) {
        self.weather = self.climate().roll(roller);
    }

    pub fn venue(&self) -> Venue {
        let PlaceView { id, name } = self.place().unwrap_or_default();
        let rank = self.here().and_then(Located::town).and_then(|town| town.place.rank);
        let market_size = self.size().and_then(|size| self.sizes.in_market(size, rank));
        Venue {
            clock: Some(self.clock.into()),
            place_id: id,
            place_name: name,
            market_size: market_size.unwrap_or_default().to_owned(),
            market_day: self.position.market_day,
        }
    }

    pub fn view(&self) -> WorldView {
        WorldView {
            time_of_day: self.clock.time_of_day().to_string(),
            season: self.clock.season().to_string(),
            weather: Some(self.weather.view(self.climate().biome)),
            morale: Some(self.morale.into()),
            place: self.place(),
        }
    }
}

fn sizes<'a>(world: Option<&'a World>, market: &'a [MarketSize]) -> Sizes<'a> {
    Sizes { market, kit: world.map_or(&[], |world| &world.kit().sizes) }
}

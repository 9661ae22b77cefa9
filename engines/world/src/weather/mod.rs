//! The weather, and how a biome and a season roll it.

mod biome;
mod sky;

use std::ops::RangeInclusive;

use loremesh_dice::Roller;
use loremesh_proto::world::v1 as view;

pub use self::biome::Biome;
pub use self::sky::{Sky, Visibility, Wind};
use crate::clock::Season;

/// Snow does not fall in warmer air than this, in °C.
const WARMEST_SNOW: i32 = 2;

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Weather {
    pub sky: Sky,
    /// In °C.
    pub temperature: i32,
    pub wind: Wind,
    pub visibility: Visibility,
}

impl Weather {
    pub fn restore(stored: &view::Weather) -> Option<Self> {
        Some(Self {
            sky: stored.r#type.parse().ok()?,
            temperature: stored.temperature,
            wind: stored.wind.parse().ok()?,
            visibility: stored.visibility.parse().ok()?,
        })
    }

    pub fn stored(self) -> view::Weather {
        view::Weather {
            r#type: self.sky.to_string(),
            temperature: self.temperature,
            wind: self.wind.to_string(),
            visibility: self.visibility.to_string(),
            description: String::new(),
        }
    }

    pub fn view(self, biome: Biome) -> view::Weather {
        view::Weather { description: self.description(biome).to_owned(), ..self.stored() }
    }

    pub fn description(self, biome: Biome) -> &'static str {
        match biome {
            Biome::Underground if self.sky == Sky::Clear => {
                "The air is still, and no weather reaches here."
            }
            _ => self.sky.description(),
        }
    }
}

/// What decides which weather there can be.
#[derive(Debug, Clone, Copy)]
pub struct Climate {
    pub biome: Biome,
    pub season: Season,
    /// A type that holds here, whether or not the biome has it.
    pub held: Option<Sky>,
}

impl Climate {
    /// Fresh weather.
    pub fn roll(self, roller: &mut Roller) -> Weather {
        let weight = |(sky, weight): &(Sky, u32)| weight * self.leaning(*sky);
        let sky = roller.weighted(self.biome.skies(), weight).map(|(sky, _)| *sky);
        self.roll_under(self.held.or(sky).unwrap_or_default(), roller)
    }

    /// Fresh weather of one type.
    pub fn roll_under(self, sky: Sky, roller: &mut Roller) -> Weather {
        let (coldest, warmest) = self.temperatures(sky).into_inner();
        let temperature =
            coldest.saturating_add_unsigned(roller.die(warmest.abs_diff(coldest) + 1) - 1);
        let wind = roller.weighted(self.winds(sky), |_| 1).copied().unwrap_or_default();
        Weather { sky, temperature, wind, visibility: sky.visibility() }
    }

    /// Weather from another place or season as it goes on here, unless it cannot.
    pub fn carry_over(self, weather: Weather) -> Option<Weather> {
        let (coldest, warmest) = self.temperatures(weather.sky).into_inner();
        let suits = self.held.map_or(self.biome.has(weather.sky), |held| held == weather.sky);
        let possible = suits && self.winds(weather.sky).contains(&weather.wind);
        possible.then(|| Weather {
            temperature: weather.temperature.clamp(coldest, warmest),
            ..weather
        })
    }

    fn winds(self, sky: Sky) -> &'static [Wind] {
        if self.biome == Biome::Underground { &[Wind::Calm] } else { sky.winds() }
    }

    fn temperatures(self, sky: Sky) -> RangeInclusive<i32> {
        let seasonal = match self.season {
            Season::Spring => 0,
            Season::Summer => 5,
            Season::Autumn => -3,
            Season::Winter => -10,
        };
        let (coldest, warmest) = self.biome.temperatures().into_inner();
        let [coldest, warmest] = [coldest, warmest].map(|bound| bound + seasonal + sky.warmth());
        match sky {
            Sky::Snow | Sky::Blizzard => coldest..=warmest.min(WARMEST_SNOW).max(coldest),
            _ => coldest..=warmest,
        }
    }

    /// How the season scales a type's weight, in halves.
    fn leaning(self, sky: Sky) -> u32 {
        let cold = matches!(self.biome, Biome::Arctic | Biome::Mountain);
        match (self.season, sky) {
            (Season::Summer, Sky::Snow | Sky::Blizzard) => u32::from(cold),
            (Season::Winter, Sky::HeatWave) => 0,
            (Season::Winter, Sky::Snow | Sky::Blizzard) if !cold => 20,
            (Season::Winter, Sky::Snow | Sky::Blizzard) => 4,
            (Season::Spring, Sky::Rain | Sky::HeavyRain)
            | (Season::Summer, Sky::Clear | Sky::HeatWave)
            | (Season::Autumn, Sky::Overcast | Sky::Fog) => 3,
            _ => 2,
        }
    }
}

//! The kinds of country: how each is recognised, and the weather that it has.

use std::ops::RangeInclusive;

use super::Sky::{self, *};
use crate::file::kit::{Terrain, TerrainKind};

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Biome {
    Arctic,
    Desert,
    Mountain,
    Coastal,
    Tropical,
    Underground,
    Urban,
    #[default]
    Temperate,
}

/// In the order that they are tried.
const TELLING_WORDS: [(Biome, &str); 8] = [
    (Biome::Arctic, "arctic frost frozen glacier ice icy polar snow snowfield snowy tundra"),
    (Biome::Desert, "desert arid badlands dune oasis sand wasteland"),
    (Biome::Mountain, "mountain alpine cliff crag highland mount peak ridge summit"),
    (
        Biome::Coastal,
        "coastal bay beach coast cove dock harbor harbour island isle ocean port quay sea shore",
    ),
    (Biome::Tropical, "tropical jungle mangrove paddies rainforest swamp tropic"),
    (
        Biome::Underground,
        "underground catacomb cave cavern cellar crypt dungeon grotto mine sewer tomb tunnel",
    ),
    (Biome::Urban, "urban alley city district industry market plaza slum street suburb town"),
    (Biome::Temperate, "temperate"),
];

impl Biome {
    /// The biome that a whole word of `name`, or its plural, tells of.
    pub fn told_by(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let words: Vec<_> = name.split(|letter: char| !letter.is_alphanumeric()).collect();
        let is_used = |telling: &str| {
            words.iter().any(|word| matches!(word.strip_prefix(telling), Some("" | "s" | "es")))
        };
        let told = TELLING_WORDS.iter().find(|(_, telling)| telling.split(' ').any(is_used));
        told.map(|(biome, _)| *biome)
    }

    /// The biome of the terrain `id`, which is `class` in the kit.
    pub fn of_ground(id: &str, class: Option<&Terrain>) -> Self {
        let by_class = |class: &Terrain| {
            Self::told_by(&class.label).unwrap_or(match class.kind {
                TerrainKind::Open => Self::Temperate,
                TerrainKind::Water => Self::Coastal,
                TerrainKind::Barrier => Self::Mountain,
            })
        };
        Self::told_by(id).or(class.map(by_class)).unwrap_or_default()
    }

    pub fn has(self, sky: Sky) -> bool {
        self.skies().iter().any(|(had, _)| *had == sky)
    }

    /// The type nearest to `sky` that this biome has.
    pub fn nearest(self, sky: Sky) -> Sky {
        [sky].iter().chain(sky.likes()).copied().find(|like| self.has(*like)).unwrap_or(Clear)
    }

    /// In °C, before the season and the type of weather shift them.
    pub(super) fn temperatures(self) -> RangeInclusive<i32> {
        match self {
            Self::Arctic => -30..=5,
            Self::Desert => 15..=50,
            Self::Mountain => -10..=18,
            Self::Coastal => 10..=30,
            Self::Tropical => 22..=38,
            Self::Underground => 12..=18,
            Self::Urban => 8..=32,
            Self::Temperate => 5..=28,
        }
    }

    /// Each type that the biome has, with its weight in 100.
    #[rustfmt::skip]
    pub(super) fn skies(self) -> &'static [(Sky, u32)] {
        match self {
            Self::Arctic => &[(Clear, 12), (Cloudy, 12), (Overcast, 18), (Snow, 30), (Blizzard, 15), (Fog, 5), (Wind, 8)],
            Self::Desert => &[(Clear, 55), (Cloudy, 6), (Wind, 11), (Sandstorm, 10), (HeatWave, 18)],
            Self::Mountain => &[
                (Clear, 18), (Cloudy, 22), (Overcast, 10), (Rain, 8), (Storm, 4), (Snow, 10), (Blizzard, 3), (Fog, 7),
                (Wind, 16), (Hail, 2),
            ],
            Self::Coastal => &[
                (Clear, 22), (Cloudy, 17), (Overcast, 8), (Rain, 11), (HeavyRain, 4), (Storm, 9), (Fog, 14), (Wind, 15),
            ],
            Self::Tropical => &[
                (Clear, 22), (Cloudy, 13), (Overcast, 4), (Rain, 26), (HeavyRain, 16), (Storm, 8), (Fog, 3), (Wind, 2),
                (HeatWave, 6),
            ],
            Self::Underground => &[(Clear, 100)],
            Self::Urban => &[
                (Clear, 29), (Cloudy, 24), (Overcast, 12), (Rain, 12), (HeavyRain, 4), (Storm, 3), (Snow, 1), (Fog, 10),
                (Wind, 3), (Hail, 1), (HeatWave, 1),
            ],
            Self::Temperate => &[
                (Clear, 33), (Cloudy, 25), (Overcast, 11), (Rain, 12), (HeavyRain, 4), (Storm, 3), (Snow, 1), (Fog, 5),
                (Wind, 4), (Hail, 1), (HeatWave, 1),
            ],
        }
    }
}

//! The types of weather, and what comes with each.

use strum::{Display, EnumString, VariantNames};

/// A type of weather.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Sky {
    #[default]
    #[strum(to_string = "clear", serialize = "sunny")]
    Clear,
    Cloudy,
    Overcast,
    #[strum(to_string = "rain", serialize = "rainy")]
    Rain,
    HeavyRain,
    #[strum(to_string = "storm", serialize = "stormy")]
    Storm,
    #[strum(to_string = "snow", serialize = "snowy")]
    Snow,
    Blizzard,
    #[strum(to_string = "fog", serialize = "foggy")]
    Fog,
    #[strum(to_string = "wind", serialize = "windy")]
    Wind,
    Hail,
    Sandstorm,
    HeatWave,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Wind {
    #[default]
    Calm,
    Breezy,
    Windy,
    Gale,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Visibility {
    #[default]
    Clear,
    Reduced,
    Poor,
}

impl Sky {
    /// What stands in for this type in a biome that lacks it, best first.
    pub(super) fn likes(self) -> &'static [Self] {
        match self {
            Self::Clear | Self::Cloudy | Self::HeatWave => &[],
            Self::Overcast | Self::Wind => &[Self::Cloudy],
            Self::Rain => &[Self::Snow],
            Self::HeavyRain => &[Self::Rain, Self::Snow],
            Self::Storm => &[Self::Blizzard, Self::Sandstorm],
            Self::Snow => &[Self::Rain],
            Self::Blizzard => &[Self::Sandstorm, Self::Snow, Self::Storm],
            Self::Fog => &[Self::Overcast, Self::Cloudy],
            Self::Hail => &[Self::Snow, Self::HeavyRain],
            Self::Sandstorm => &[Self::Wind],
        }
    }

    /// What it adds to the temperature, in °C.
    pub(super) fn warmth(self) -> i32 {
        match self {
            Self::HeatWave => 8,
            Self::Clear | Self::Cloudy | Self::Sandstorm => 0,
            Self::Overcast | Self::Fog | Self::Wind => -2,
            Self::Rain | Self::HeavyRain => -3,
            Self::Storm | Self::Hail => -5,
            Self::Snow => -8,
            Self::Blizzard => -10,
        }
    }

    pub(super) fn winds(self) -> &'static [Wind] {
        match self {
            Self::Fog | Self::HeatWave => &[Wind::Calm],
            Self::Clear | Self::Cloudy | Self::Overcast | Self::Snow => &[Wind::Calm, Wind::Breezy],
            Self::Rain | Self::HeavyRain | Self::Hail => &[Wind::Breezy, Wind::Windy],
            Self::Storm | Self::Wind | Self::Sandstorm => &[Wind::Windy, Wind::Gale],
            Self::Blizzard => &[Wind::Gale],
        }
    }

    pub(super) fn visibility(self) -> Visibility {
        match self {
            Self::Clear | Self::Cloudy | Self::Overcast | Self::Wind | Self::HeatWave => {
                Visibility::Clear
            }
            Self::Rain | Self::HeavyRain | Self::Snow | Self::Hail => Visibility::Reduced,
            Self::Storm | Self::Blizzard | Self::Fog | Self::Sandstorm => Visibility::Poor,
        }
    }

    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Clear => "There is no cloud from one horizon to the other.",
            Self::Cloudy => "Loose clouds drift over.",
            Self::Overcast => "A low grey lid covers the sky.",
            Self::Rain => "A steady rain is falling.",
            Self::HeavyRain => "Rain comes down hard enough to drown out talk.",
            Self::Storm => "Thunder rolls behind driving rain.",
            Self::Snow => "Snow is falling, and beginning to lie.",
            Self::Blizzard => "Driven snow wipes out every landmark.",
            Self::Fog => "Fog hides whatever is more than a few steps off.",
            Self::Wind => "A hard wind tugs at everything loose.",
            Self::Hail => "Hailstones rattle and bounce.",
            Self::Sandstorm => "Blown sand stings the skin and darkens the air.",
            Self::HeatWave => "The heat lies heavy, with no air moving.",
        }
    }
}

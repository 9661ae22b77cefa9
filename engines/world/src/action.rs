//! What a turn is spent on: how long that takes, and how likely the weather is to change.

use loremesh_proto::turn::v1::Rested;
use strum::{Display, EnumString, VariantArray, VariantNames};

use crate::tags::word_id;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Action {
    None,
    CombatRound,
    Dialogue,
    CombatEnd,
    Shop,
    Investigate,
    Explore,
    Craft,
    RestShort,
    Travel,
    RestLong,
}

impl Action {
    /// An action that is not on the list takes as long as talking.
    pub fn named(id: &str) -> Self {
        word_id(id).parse().unwrap_or(Self::Dialogue)
    }

    /// Rulesets name their rests freely, so any that does not call itself short is long.
    pub fn of_rest(Rested { id, label }: &Rested) -> Self {
        let short = [id, label].iter().any(|name| name.to_lowercase().contains("short"));
        if short { Self::RestShort } else { Self::RestLong }
    }

    pub fn minutes(self) -> u64 {
        match self {
            Self::None => 0,
            Self::CombatRound => 5,
            Self::Dialogue | Self::CombatEnd => 15,
            Self::Shop => 20,
            Self::Investigate => 25,
            Self::Explore => 30,
            Self::Craft => 45,
            Self::RestShort => 60,
            Self::Travel => 120,
            Self::RestLong => 480,
        }
    }

    /// The chance in 100 that the weather is rolled afresh.
    pub fn weather_chance(self) -> u32 {
        match self {
            Self::RestLong => 60,
            Self::Travel => 35,
            Self::Explore => 20,
            Self::RestShort => 15,
            _ => 8,
        }
    }
}

//! What a place does to those in it: seasons, exposures and Held Ground.

use loremesh_diagnostics::schema::any_key_of;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use super::Condition;
use super::keys::{number_or_object, only_true, true_or_absent};

/// A quarter of the year.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Season {
    Spring,
    Summer,
    Autumn,
    Winter,
}

impl Season {
    /// As a script and a tag write it.
    pub fn id(self) -> &'static str {
        match self {
            Self::Spring => "spring",
            Self::Summer => "summer",
            Self::Autumn => "autumn",
            Self::Winter => "winter",
        }
    }
}

/// A season that a place keeps from the start.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct SeasonHold {
    pub season: Season,
    /// A place's id. Without it, the whole world.
    pub place: Option<String>,
}

/// Harm that comes with time spent in a place.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = any_key_of(&["tracks", "applies"]))]
pub struct Exposure {
    pub id: String,
    /// A place's id.
    pub place: String,
    /// It bites once for each whole period of this many hours.
    pub hours: u32,
    pub label: Option<String>,
    /// What the GM is told with each bite.
    pub tell: Option<String>,
    /// How a bite moves each member's tracks.
    pub tracks: Option<Vec<TrackMove>>,
    /// The conditions that a bite turns on.
    pub applies: Option<Vec<String>>,
    pub save: Option<Save>,
    /// Whether it stops while a living member has a shade switched on.
    #[serde(default, deserialize_with = "only_true")]
    #[schemars(transform = true_or_absent)]
    pub spared_by_shade: bool,
    /// Conditions that must all hold.
    #[serde(default, rename = "if")]
    pub conditions: Vec<Condition>,
}

/// A move along a sheet's track.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TrackMove {
    pub track: String,
    pub by: i32,
    /// Where the move stops.
    pub up_to: Option<i32>,
}

/// The roll that wards off an exposure's bite.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Save {
    pub save: String,
    pub difficulty: u32,
    pub against: Option<Against>,
}

/// What a save is against, for the modifiers that are limited to it.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Against {
    pub conditions: Option<Vec<String>>,
    pub damage: Option<Vec<String>>,
}

/// Ground on which nobody dies.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct HeldGround {
    pub id: String,
    /// A place's id. Without it, the whole world.
    pub place: Option<String>,
    /// Conditions that must all hold. When they stop holding, the ground lets go.
    #[serde(default, rename = "if")]
    pub conditions: Vec<Condition>,
    pub label: Option<String>,
    /// What the GM is told as it takes hold.
    pub tell: Option<String>,
    /// The sheet condition that the felled have.
    pub condition: Option<String>,
    /// What a felled member's tracks gain.
    pub marks: Option<Vec<TrackMark>>,
    pub release: Option<Release>,
}

/// What being felled leaves on a sheet.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct TrackMark {
    pub track: String,
    pub by: i32,
}

/// What happens when the ground lets go.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Release {
    #[serde(default)]
    pub felled: Felled,
    pub owing: Option<Owing>,
}

/// What becomes of the felled on a release.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Felled {
    #[default]
    Die,
    Down,
}

/// The dying saves that a release calls in, one for each mark.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Owing {
    /// The track whose marks are paid for, by default the first of `marks`.
    pub track: Option<String>,
    pub bonus: Option<Bonus>,
}

/// What is added to each of those saves: a number, or a number flag's value.
#[derive(Debug, JsonSchema)]
#[schemars(untagged)]
pub enum Bonus {
    Fixed(i32),
    Flag(#[schemars(with = "FlagBonus")] String),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct FlagBonus {
    flag: String,
}

impl From<i32> for Bonus {
    fn from(bonus: i32) -> Self {
        Self::Fixed(bonus)
    }
}

impl From<FlagBonus> for Bonus {
    fn from(bonus: FlagBonus) -> Self {
        Self::Flag(bonus.flag)
    }
}

impl<'de> Deserialize<'de> for Bonus {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        number_or_object::<i32, FlagBonus, _, _>(json, "a whole number, or an object with \"flag\"")
    }
}

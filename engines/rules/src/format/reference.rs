//! Value references: how one part of a ruleset names a number on a sheet.

use loremesh_diagnostics::schema::one_key_of;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Either, Scalar, exactly_one};
use crate::items::ItemStat;

/// A number that is read from a character, by exactly one of these keys.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Written")]
#[schemars(with = "Written")]
#[schemars(transform = one_key_of(&[
    "const", "field", "derived", "abilityScore", "abilityMod", "abilityModFromField", "skillMod",
    "saveMod", "listSum", "livePool", "liveTrack", "itemStat",
]))]
pub enum Ref {
    Const(f64),
    Field(String),
    Derived(String),
    AbilityScore(String),
    AbilityMod(String),
    /// The modifier of the ability whose id this enum field holds.
    AbilityModFromField(String),
    SkillMod(String),
    SaveMod(String),
    ListSum(Box<ListSum>),
    LivePool(String),
    LiveTrack(String, TrackRead),
    ItemStat(Box<ItemStat>),
}

impl Ref {
    /// Whether this itself reads what play changes.
    pub(crate) fn is_live(&self) -> bool {
        matches!(self, Self::LivePool(_) | Self::LiveTrack(..) | Self::ItemStat(_))
    }
}

/// A whole number, or a reference to one.
pub type Amount = Either<i32, Ref>;

/// A column's sum, or with no column the count of rows.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListSum {
    pub list: String,
    pub column: Option<String>,
    #[serde(default)]
    pub count: bool,
    pub only_when: Option<String>,
    #[serde(rename = "where")]
    pub matching: Option<CellTest>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct CellTest {
    pub column: String,
    pub equals: Scalar,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TrackRead {
    #[default]
    Value,
    Filled,
    Remaining,
    Penalty,
}

/// Holds while a value is within bounds.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct When {
    pub value: Ref,
    pub at_least: Option<f64>,
    pub at_most: Option<f64>,
}

/// Where a value is read from.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", expecting = "a value reference such as {\"const\": 1}")]
#[schemars(rename = "Source")]
pub(super) struct Written {
    /// This very number.
    #[serde(rename = "const")]
    constant: Option<f64>,
    /// The id of a number field.
    field: Option<String>,
    /// The id of a derived value.
    derived: Option<String>,
    /// The id of an ability, for its score.
    ability_score: Option<String>,
    /// The id of an ability, for its modifier.
    ability_mod: Option<String>,
    /// The id of an enum field, for the modifier of the ability that it names.
    ability_mod_from_field: Option<String>,
    /// The id of a skill.
    skill_mod: Option<String>,
    /// The id of a save.
    save_mod: Option<String>,
    list_sum: Option<Box<ListSum>>,
    /// The id of a pool, for the points that it holds.
    live_pool: Option<String>,
    /// The id of a track.
    live_track: Option<String>,
    /// What is read of the `liveTrack`.
    read: Option<TrackRead>,
    item_stat: Option<Box<ItemStat>>,
    /// Only in an `enumTable`'s `from`: the id of a live state.
    pub live_state: Option<String>,
    /// Only in a column's `roll.sides`: the id of another column.
    pub column: Option<String>,
}

impl TryFrom<Written> for Ref {
    type Error = String;

    fn try_from(keys: Written) -> Result<Self, String> {
        if keys.read.is_some() && keys.live_track.is_none() {
            return Err("\"read\" goes only with \"liveTrack\"".into());
        }
        exactly_one(
            [
                keys.constant.map(Self::Const),
                keys.field.map(Self::Field),
                keys.derived.map(Self::Derived),
                keys.ability_score.map(Self::AbilityScore),
                keys.ability_mod.map(Self::AbilityMod),
                keys.ability_mod_from_field.map(Self::AbilityModFromField),
                keys.skill_mod.map(Self::SkillMod),
                keys.save_mod.map(Self::SaveMod),
                keys.list_sum.map(Self::ListSum),
                keys.live_pool.map(Self::LivePool),
                keys.live_track.map(|id| Self::LiveTrack(id, keys.read.unwrap_or_default())),
                keys.item_stat.map(Self::ItemStat),
            ],
            "const, field, derived, abilityScore, abilityMod, abilityModFromField, skillMod, \
             saveMod, listSum, livePool, liveTrack and itemStat",
        )
    }
}

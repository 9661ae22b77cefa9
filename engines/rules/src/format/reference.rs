//! Value references: how one part of a ruleset names a number on a sheet.

use loremesh_diagnostics::schema::one_key_of;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Either, Scalar, exactly_one};
use crate::items::ItemStat;

/// A number read from a character. One that dangles reads 0.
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
    pub fn is_live(&self) -> bool {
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

/// A reference's keys, with the two that only some places take.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", expecting = "a value reference such as {\"const\": 1}")]
#[schemars(rename = "Source")]
pub(super) struct Written {
    #[serde(rename = "const")]
    constant: Option<f64>,
    field: Option<String>,
    derived: Option<String>,
    ability_score: Option<String>,
    ability_mod: Option<String>,
    ability_mod_from_field: Option<String>,
    skill_mod: Option<String>,
    save_mod: Option<String>,
    list_sum: Option<Box<ListSum>>,
    live_pool: Option<String>,
    live_track: Option<String>,
    read: Option<TrackRead>,
    item_stat: Option<Box<ItemStat>>,
    /// In an `enumTable`'s `from`.
    pub live_state: Option<String>,
    /// In a column's `roll.sides`.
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

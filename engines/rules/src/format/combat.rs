//! The `combat` block, as far as sheets, checks and tracked fights read it.

use loremesh_diagnostics::schema::{Suggested, one_key_of};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Effect, Ref, Unread, exactly_one};

/// Health, dying and the effects of conditions. The keys that resolve attacks are kept unread.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Combat {
    pub health: Option<Health>,
    /// What each condition does to whoever has it.
    pub conditions: Vec<ConditionEffect>,
    pub levels: Vec<LevelEffect>,
    pub dying: Option<Dying>,
    pub threat: Threat,
    pub initiative: Option<Tolerated<Initiative>>,
    pub defense: Option<Tolerated<Ref>>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unread: IgnoredAny,
}

/// A key that is read if it has the usual form, and never refuses a ruleset.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(with = "Suggested<T>", bound = "T: JsonSchema", inline, description = "")]
pub enum Tolerated<T> {
    Read(T),
    Unread(IgnoredAny),
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Initiative {
    pub dice: DiceSet,
    pub modifier: Option<Ref>,
}

/// The older `battle` block, of which only `health` is read.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Battle {
    pub health: Option<Health>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unread: IgnoredAny,
}

/// The pool that is down at 0, or the track that is down when full.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(try_from = "WrittenHealth")]
#[schemars(with = "WrittenHealth", transform = one_key_of(&["pool", "track"]))]
pub enum Health {
    /// Down at 0.
    Pool(String),
    /// Down when full.
    Track(String),
}

#[derive(Deserialize, JsonSchema)]
struct WrittenHealth {
    pool: Option<String>,
    track: Option<String>,
}

impl TryFrom<WrittenHealth> for Health {
    type Error = String;

    fn try_from(keys: WrittenHealth) -> Result<Self, String> {
        exactly_one([keys.pool.map(Self::Pool), keys.track.map(Self::Track)], "pool and track")
    }
}

/// What a condition does to whoever has it.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct ConditionEffect {
    pub condition: String,
    #[serde(flatten)]
    pub effect: Effect,
}

/// Applies while a track or a derived value is at least `at`.
#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(transform = one_key_of(&["track", "derived"]))]
pub struct LevelEffect {
    pub track: Option<String>,
    pub derived: Option<String>,
    pub at: f64,
    #[serde(flatten)]
    pub effect: Effect,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Threat {
    pub tiers: Vec<ThreatTier>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unread: IgnoredAny,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct ThreatTier {
    pub id: String,
    pub loot: Option<String>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unread: IgnoredAny,
}

/// Death saves. Each track's maximum is the count that is needed.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Dying {
    pub kind: DyingKind,
    pub successes: String,
    pub failures: String,
    pub dice: DiceSet,
    pub succeed_at: i32,
    #[serde(default)]
    pub naturals: DyingNaturals,
    #[serde(default)]
    pub damage_while_down: Failures,
    #[serde(default)]
    pub critical_while_down: Failures,
    pub condition: Option<String>,
    #[serde(default)]
    pub as_save: bool,
    pub instant_death: Option<InstantDeath>,
    pub knock_out: Unread,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DyingKind {
    Saves,
}

/// Some dice of one size.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
pub struct DiceSet {
    pub count: u32,
    pub sides: u32,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DyingNaturals {
    pub max: TopFace,
    pub min: Failures,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TopFace {
    #[default]
    None,
    #[serde(rename = "revive-1")]
    Revive,
    Success,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Failures {
    #[default]
    None = 0,
    OneFailure = 1,
    TwoFailures = 2,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum InstantDeath {
    OverflowAtLeastMax,
}

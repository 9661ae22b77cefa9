//! What a condition, a level of a track or an item does to its holder.

use std::collections::BTreeMap;

use loremesh_dice::Dice;
use schemars::{JsonSchema, Schema, json_schema};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Ref, Selection, Unread};

/// What happens to its holder's sheet and checks. Keys that concern attacks are kept unread.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Effect {
    pub effects: Vec<Trait>,
    /// Narrows `effects`, and the modifiers that list no skills themselves.
    pub skills: Option<Vec<String>>,
    /// Narrows `effects`, and the modifiers that list no saves themselves.
    pub saves: Option<Vec<String>>,
    pub fails_saves: Vec<String>,
    pub modifiers: Vec<Modifier>,
    pub check_floor: Option<CheckFloor>,
    pub abilities: BTreeMap<String, AbilityChange>,
    pub derived_changes: BTreeMap<String, DerivedChange>,
    pub blocks_rests: Option<Selection>,
    /// Conditions that switch this effect off.
    pub not_while: Vec<String>,
    pub death_saves: Option<Mode>,
    pub light: Option<crate::items::Light>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unread: IgnoredAny,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(transform = or_any_word)]
pub enum Trait {
    OwnChecksAdvantage,
    OwnChecksDisadvantage,
    OwnSavesAdvantage,
    OwnSavesDisadvantage,
    CannotHeal,
    CannotHealNonmagical,
    #[serde(other)]
    #[schemars(skip)]
    Unread,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Advantage,
    Disadvantage,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Modifier {
    pub to: ModifierTarget,
    pub flat: Option<f64>,
    pub dice: Option<Dice>,
    pub add: Option<Ref>,
    /// Subtracts `dice` and `add`.
    #[serde(default)]
    pub minus: bool,
    pub mode: Option<Mode>,
    pub skills: Option<Vec<String>>,
    pub saves: Option<Vec<String>>,
    pub abilities: Option<Vec<String>>,
    /// What the check must be for.
    #[serde(rename = "for")]
    pub purposes: Option<super::Either<String, Vec<String>>>,
    #[serde(default)]
    pub proficient: bool,
    pub against: Option<Against>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unread: IgnoredAny,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(transform = or_any_word)]
pub enum ModifierTarget {
    Checks,
    Saves,
    #[serde(other)]
    #[schemars(skip)]
    Unread,
}

/// The causes of a save that a modifier counts against.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Against {
    pub conditions: Vec<String>,
    pub damage: Vec<String>,
    pub qualities: Vec<String>,
    pub magic: bool,
    /// Narrows it to what some creature does, as `casts` and `alone` do.
    pub actions: Unread,
    pub casts: Unread,
    pub alone: Unread,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unread: IgnoredAny,
}

/// Lifts a low die or a low total.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct CheckFloor {
    pub face: Option<i32>,
    pub total: Option<Ref>,
    pub skills: Option<Vec<String>>,
    pub abilities: Option<Vec<String>>,
    #[serde(default)]
    pub proficient: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct AbilityChange {
    #[serde(default)]
    pub add: f64,
    /// The least that the score then is.
    pub set: Option<f64>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unread: IgnoredAny,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct DerivedChange {
    pub times: Option<f64>,
    #[serde(default)]
    pub add: f64,
}

/// The words that concern fights are accepted unread.
fn or_any_word(schema: &mut Schema) {
    *schema = json_schema!({ "anyOf": [schema, { "type": "string" }] });
}

//! What a `world` tag can say has happened. A story's actions and a world's kit use the same words.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A way in which a world changes, which its kit may turn off.
#[derive(
    Debug,
    Clone,
    Copy,
    Deserialize,
    Serialize,
    JsonSchema,
    strum::VariantNames,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ChangeKind {
    Everyday,
    Lives,
    Fortunes,
    Rivalry,
    Leadership,
    Crime,
    Conflict,
    Catastrophe,
}

/// The kinds of deed.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Deserialize,
    JsonSchema,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
    strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum DeedKind {
    Help,
    Hinder,
    Ally,
    Betray,
    Befriend,
    SetAgainst,
    Improve,
    Damage,
    Take,
    Destroy,
    Crown,
    Fall,
}

impl DeedKind {
    /// As a script and a tag write it.
    pub fn id(self) -> &'static str {
        self.into()
    }

    /// The kind of change that a world's kit must allow.
    pub fn change_kind(self) -> ChangeKind {
        match self {
            Self::Help | Self::Hinder | Self::Improve => ChangeKind::Fortunes,
            Self::Ally | Self::Betray | Self::Befriend | Self::SetAgainst => ChangeKind::Rivalry,
            Self::Damage => ChangeKind::Crime,
            Self::Take | Self::Destroy => ChangeKind::Conflict,
            Self::Crown => ChangeKind::Leadership,
            Self::Fall => ChangeKind::Catastrophe,
        }
    }

    /// The keys that a tag or a script must give it.
    pub fn needs(self) -> &'static [&'static str] {
        match self {
            Self::Help | Self::Hinder | Self::Ally | Self::Betray | Self::Destroy => &["group"],
            Self::Befriend | Self::SetAgainst => &["group", "with"],
            Self::Improve | Self::Damage | Self::Fall => &["place"],
            Self::Take => &["group", "place"],
            Self::Crown => &["group", "who"],
        }
    }
}

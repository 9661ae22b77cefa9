//! Flags, and the quests and clocks that show them to the players.

use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;

use super::keys::{only_true, true_or_absent};

/// A value that the story remembers.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Flag {
    pub id: String,
    pub kind: FlagKind,
    /// Its value until something changes it.
    pub initial: FlagValue,
    /// Whether the GM may set it.
    #[serde(default, deserialize_with = "only_true")]
    #[schemars(transform = true_or_absent)]
    pub gm: bool,
    /// Tells the GM what it stands for.
    pub note: Option<String>,
    /// A number flag never goes below this.
    pub min: Option<f64>,
    /// A number flag never goes above this.
    pub max: Option<f64>,
    pub quest: Option<Quest>,
    pub clock: Option<Clock>,
}

impl Flag {
    /// `value`, held within `min` and `max`.
    pub fn clamp(&self, value: FlagValue) -> FlagValue {
        let FlagValue::Number(number) = value else { return value };
        FlagValue::Number(
            number.max(self.min.unwrap_or(f64::MIN)).min(self.max.unwrap_or(f64::MAX)),
        )
    }
}

/// What a flag holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FlagKind {
    Bool,
    Number,
}

impl FlagKind {
    /// Its values, in words.
    pub fn values(self) -> &'static str {
        match self {
            Self::Bool => "true or false",
            Self::Number => "a number",
        }
    }
}

/// A flag's value: true, false or a number.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "must be true, false or a number, with no quotes")]
pub enum FlagValue {
    Bool(bool),
    Number(f64),
}

impl FlagValue {
    /// The kind of flag that can hold it.
    pub fn kind(self) -> FlagKind {
        match self {
            Self::Bool(_) => FlagKind::Bool,
            Self::Number(_) => FlagKind::Number,
        }
    }

    /// The value as a number; true is 1.
    pub fn number(self) -> f64 {
        match self {
            Self::Bool(value) => f64::from(value),
            Self::Number(number) => number,
        }
    }
}

impl fmt::Display for FlagValue {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(formatter),
            Self::Number(number) => formatter.write_str(&loremesh_text::number(*number)),
        }
    }
}

/// Shows a flag as something to do.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Quest {
    pub title: String,
    pub text: String,
    /// What a number flag must reach, by default 1. If it is written, the players see their
    /// progress.
    pub goal: Option<u32>,
    /// Whether the players see it only after a `show`.
    #[serde(default, deserialize_with = "only_true")]
    #[schemars(transform = true_or_absent)]
    pub hidden: bool,
}

/// Shows a number flag as segments that fill.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Clock {
    pub title: String,
    /// From 2 to 12.
    pub segments: u32,
    /// What happens when it fills.
    pub full: String,
    /// Whether the players see it only after a `show`.
    #[serde(default, deserialize_with = "only_true")]
    #[schemars(transform = true_or_absent)]
    pub hidden: bool,
}

impl Clock {
    /// The segments that `value` fills.
    pub fn filled(&self, value: f64) -> u32 {
        // The cast rounds down, and stops at both ends of the range.
        (value as u32).min(self.segments)
    }
}

impl Quest {
    /// Whether the quest is done while its flag holds `value`.
    pub fn is_done(&self, value: FlagValue) -> bool {
        value.number() >= f64::from(self.goal.unwrap_or(1))
    }
}

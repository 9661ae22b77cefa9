//! `sheet.live`: the parts of a sheet that play changes.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Amount, HideWhen, Keyed, Ref, StepTable, Unread, named, yes};

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct LiveLayout {
    pub pools: Keyed<Pool>,
    pub tracks: Keyed<Track>,
    pub text: Keyed<Note>,
    pub conditions: Keyed<Condition>,
    pub states: Keyed<LiveState>,
}

impl LiveLayout {
    /// The group of each pool that has one.
    pub fn groups(&self) -> impl Iterator<Item = &str> + Clone {
        self.pools.iter().filter_map(|pool| pool.group.as_deref())
    }
}

/// Points that are spent and restored.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Pool {
    pub id: String,
    pub label: String,
    /// A character for whom this is 0 has no such pool.
    pub max: Ref,
    #[serde(default)]
    pub start: Start,
    pub start_from: Option<Ref>,
    /// Whether it may hold temporary points.
    #[serde(default)]
    pub allow_temp: bool,
    pub group: Option<String>,
    pub level: Option<Ref>,
    /// The other groups whose costs this pool may pay.
    pub pays: Option<Vec<String>>,
    pub hide_when: Option<HideWhen>,
    pub unit: Option<String>,
    pub units: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Start {
    #[default]
    Full,
    Empty,
}

/// A number between bounds or, with `kinds`, a row of boxes that wounds mark.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Track {
    pub id: String,
    pub label: String,
    pub min: i32,
    pub max: Amount,
    pub default: Option<i32>,
    pub start_from: Option<Ref>,
    #[serde(default)]
    pub always_show: bool,
    #[serde(default)]
    pub show_when_set: bool,
    pub hide_when: Option<HideWhen>,
    pub kinds: Option<Keyed<WoundKind>>,
    pub levels: Option<Vec<WoundLevel>>,
    pub boxes: Option<Boxes>,
    pub fill: Option<Fill>,
    pub on_full: Option<OnFull>,
    pub extra: Option<ExtraLevels>,
}

impl Track {
    pub(crate) fn takes_wounds(&self) -> bool {
        self.kinds.is_some()
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct WoundKind {
    pub id: String,
    pub label: String,
    pub severity: i32,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct WoundLevel {
    pub label: String,
    pub penalty: i32,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Boxes {
    pub penalty: BoxPenalty,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct BoxPenalty {
    pub by: BoxCount,
    pub table: StepTable,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum BoxCount {
    Filled,
    Remaining,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Fill {
    Sequential,
    Indexed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum OnFull {
    Upgrade,
    Refuse,
}

/// A list whose rows add levels to a wound track.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ExtraLevels {
    pub list: String,
    pub count_column: String,
    pub penalty_column: String,
}

/// A short text that the GM keeps up to date.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Note {
    pub id: String,
    pub label: String,
    pub max_length: usize,
    pub hide_when: Option<HideWhen>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Condition {
    pub id: String,
    pub label: String,
    pub icon: Unread,
    #[serde(default = "yes")]
    pub pickable: bool,
}

/// One value out of a few, such as a stance.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LiveState {
    pub id: String,
    pub label: String,
    pub values: Vec<String>,
    #[serde(default)]
    pub value_labels: BTreeMap<String, String>,
    pub default: Option<String>,
    pub hide_when: Option<HideWhen>,
}

impl LiveState {
    pub fn start(&self) -> &str {
        self.default.as_ref().or(self.values.first()).map_or("", String::as_str)
    }

    pub(crate) fn label_of<'s>(&'s self, value: &'s str) -> &'s str {
        self.value_labels.get(value).map_or(value, String::as_str)
    }
}

named!(Pool, Track, WoundKind, Note, Condition, LiveState);

//! One entry of a catalog.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::Creature;
use crate::format::{Boon, Either, Ref, Scalar, StepTable, Unread, named};
use crate::items::Item;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub id: String,
    pub label: String,
    pub summary: Option<String>,
    #[serde(default)]
    pub filters: BTreeMap<String, FilterValue>,
    pub rows: Option<Vec<EntryRow>>,
    pub item: Option<Box<Item>>,
    pub creature: Option<Box<Creature>>,
    pub aliases: Option<Vec<String>>,
    pub mechanics: Option<Mechanics>,
    pub variant_of: Option<String>,
    pub grants: Unread,
    pub icon: Unread,
    pub exclusive: Unread,
    pub exclusive_default: Unread,
    pub offered_when: Unread,
    pub variants: Unread,
}

named!(Entry);

/// A number, a word or a list of words.
pub type FilterValue = Either<Scalar, Vec<String>>;

/// A row that picking the entry copies to a sheet.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EntryRow {
    pub list: String,
    pub values: BTreeMap<String, Scalar>,
    /// Number columns that follow the sheet.
    #[serde(default)]
    pub scaled: BTreeMap<String, Scaled>,
    pub stands_for: Option<Scalar>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Scaled {
    pub from: Ref,
    pub table: Option<StepTable>,
}

/// What using the entry costs and buys. Its other keys concern fights.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Mechanics {
    pub cost: Vec<EntryCost>,
    pub check: Option<Boon>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unread: IgnoredAny,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct EntryCost {
    /// A pool's id, or a group's.
    pub pool: String,
    pub amount: i32,
}

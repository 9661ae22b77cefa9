//! Lists on a sheet, and what their rows may stand for.

use std::collections::BTreeMap;

use loremesh_diagnostics::schema::one_key_of;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Field, FieldType, HideWhen, Keyed, Reroll, Unread, exactly_one, named};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct List {
    pub id: String,
    pub label: String,
    pub max_items: usize,
    pub columns: Keyed<Field>,
    pub section: Option<String>,
    pub hide_when: Option<HideWhen>,
    pub pools: Option<RowPools>,
    pub checks: Option<Vec<RowCheck>>,
    pub contextual: Option<Contextual>,
    /// The boolean column that marks a ritual.
    pub ritual: Option<String>,
    /// Catalog entries, one of which a sheet must hold to use a ritual.
    #[serde(default)]
    pub ritual_needs: Vec<String>,
    pub display: Unread,
}

named!(List);

impl List {
    /// The column that holds a row's name: its pool's, or `name`, or the first text.
    pub(crate) fn name_column(&self) -> Option<&String> {
        let first_text =
            || self.columns.iter().find(|column| column.field_type() == FieldType::Text);
        let own = || self.columns.by_id("name").or_else(first_text).map(|column| &column.id);
        self.pools.as_ref().map(|pools| &pools.name_column).or_else(own)
    }

    /// The values of the column that says when a row's pool recharges.
    pub(crate) fn recharge_values(&self) -> &[String] {
        let column = self.pools.as_ref().and_then(|pools| pools.recharge_column.as_ref());
        column.and_then(|id| self.columns.by_id(id)).map_or(&[], Field::values)
    }
}

/// Makes a pool of each named row.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RowPools {
    pub name_column: String,
    pub max_column: String,
    pub recharge_column: Option<String>,
    #[serde(default)]
    pub recharge_days: BTreeMap<String, u32>,
    pub tally_column: Option<String>,
}

/// Makes a skill of each row.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct RowCheck {
    pub id: String,
    pub name: String,
    pub rating: String,
    pub label: Option<String>,
    pub ability: Option<String>,
    pub stance: Option<String>,
}

/// Lets a check call on a row with `apply=`. The texts name columns.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Contextual {
    pub name: String,
    pub skill: Option<String>,
    #[serde(default)]
    pub abilities: bool,
    pub bonus: Option<String>,
    pub dice: Option<String>,
    pub to: Option<RollKind>,
    pub check: Option<Boon>,
    pub cost: Option<Vec<RowCost>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum RollKind {
    Checks,
    Saves,
}

/// What a row, a catalog entry or a spend does for one roll.
#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Boon {
    pub dice: i32,
    pub successes: i32,
    pub double: Option<i32>,
    pub explode: Option<i32>,
    /// The face that a die must reach.
    pub threshold: Option<i32>,
    /// `false` stops low faces from cancelling.
    pub cancel: Option<bool>,
    /// Rolls the character's highest skill.
    pub best: bool,
    pub reroll: Option<Reroll>,
}

/// An `amount` from a `pool`, or a move `by` some steps along a `track`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(try_from = "WrittenCost")]
#[schemars(with = "WrittenCost")]
pub enum RowCost {
    Pool { pool: String, amount: i32 },
    Track { track: String, by: i32 },
}

#[derive(Deserialize, JsonSchema)]
#[schemars(transform = one_key_of(&["pool amount", "track by"]))]
struct WrittenCost {
    pool: Option<String>,
    amount: Option<i32>,
    track: Option<String>,
    by: Option<i32>,
}

impl TryFrom<WrittenCost> for RowCost {
    type Error = String;

    fn try_from(keys: WrittenCost) -> Result<Self, String> {
        let pool = keys.pool.zip(keys.amount).map(|(pool, amount)| Self::Pool { pool, amount });
        let track = keys.track.zip(keys.by).map(|(track, by)| Self::Track { track, by });
        exactly_one([pool, track], "pool with amount, and track with by")
    }
}

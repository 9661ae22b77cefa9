//! Creatures, as far as a tracked fight needs them.

use loremesh_diagnostics::schema::any_key_of;
use loremesh_dice::Dice;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::format::Either;
use crate::sheet::Build;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = any_key_of(&["health defense initiativeModifier", "sheet"]))]
pub struct Creature {
    pub tier: String,
    pub health: Option<Either<u32, Rolled>>,
    pub defense: Option<i32>,
    pub initiative_modifier: Option<i32>,
    /// Stands in for `health`, `defense` and `initiativeModifier`. Its ids are not checked.
    pub sheet: Option<Build>,
    pub legendary_resistance: Option<u32>,
    #[serde(default)]
    pub actions: Vec<Action>,
    pub loot: Option<String>,
    pub inventory: Option<Vec<Carried>>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unread: IgnoredAny,
}

/// Dice plus a number.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Rolled {
    pub dice: Option<Dice>,
    #[serde(default)]
    pub flat: i32,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Action {
    pub id: String,
    pub name: String,
    pub calls: Option<Calls>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unread: IgnoredAny,
}

/// Creatures that an action brings into the fight.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Calls {
    pub creature: String,
    pub count: Option<Rolled>,
    pub initiative: Option<String>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unread: IgnoredAny,
}

/// An item, or a roll on a loot table, that a creature may have with it.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Carried {
    pub item: Option<String>,
    pub table: Option<String>,
    /// In percent.
    pub chance: Option<f64>,
    pub count: Option<crate::items::Quantity>,
}

//! Fights that the author has prepared.

use loremesh_diagnostics::schema::any_key_of;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer};

use super::keys::{number_or_object, one};

/// A roster of foes, and where they are met.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Fight {
    pub id: String,
    pub name: String,
    pub creatures: Vec<Creature>,
    /// The id of one of the world's boards. Without it, it is fought where the party is.
    pub battlefield: Option<String>,
    pub note: Option<String>,
    /// Other rosters, for parties of some sizes.
    pub variants: Option<Vec<Variant>>,
}

/// The fight as parties of some sizes meet it.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Variant {
    /// A party's size, or a range of sizes.
    #[serde(deserialize_with = "size_or_range")]
    #[schemars(schema_with = "size_or_range_schema")]
    pub party: PartySizes,
    pub creatures: Vec<Creature>,
    pub battlefield: Option<String>,
    pub note: Option<String>,
}

/// A range of party sizes.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PartySizes {
    pub min: u32,
    /// Without it there is no upper bound.
    pub max: Option<u32>,
}

impl From<u32> for PartySizes {
    fn from(size: u32) -> Self {
        Self { min: size, max: Some(size) }
    }
}

fn size_or_range<'de, D: Deserializer<'de>>(json: D) -> Result<PartySizes, D::Error> {
    number_or_object::<u32, PartySizes, _, _>(json, "a whole number, or an object with \"min\"")
}

fn size_or_range_schema(generator: &mut SchemaGenerator) -> Schema {
    let forms = [generator.subschema_for::<u32>(), generator.subschema_for::<PartySizes>()];
    json_schema!({ "anyOf": forms })
}

/// Foes of one kind.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Creature {
    /// A catalog ref such as `foes/rat`, or a name.
    pub creature: String,
    #[serde(default = "one")]
    pub count: u32,
    /// What it is called in this fight.
    pub name: Option<String>,
    pub adjust: Option<Adjust>,
}

/// How a foe differs from its bestiary entry.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = any_key_of(&["legendaryResistance", "maxHp", "calls", "levels"]))]
pub struct Adjust {
    pub legendary_resistance: Option<u32>,
    pub max_hp: Option<u32>,
    pub calls: Option<Vec<Call>>,
    #[serde(default)]
    pub levels: Vec<Level>,
}

/// A further adjustment for parties of at least some level.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = any_key_of(&["legendaryResistance", "maxHp", "calls"]))]
pub struct Level {
    /// The party's level, which is its highest member's.
    pub from: u32,
    pub legendary_resistance: Option<u32>,
    pub max_hp: Option<u32>,
    pub calls: Option<Vec<Call>>,
}

/// What one of a foe's actions summons.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Call {
    /// The id or name of an action that summons.
    pub action: String,
    /// What it summons instead.
    pub creature: String,
}

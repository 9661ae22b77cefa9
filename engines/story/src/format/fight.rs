//! Fights that the author has prepared.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer};

use super::keys::{number_or_object, one};

/// A roster of foes, and where they are met.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Fight {
    pub id: String,
    pub name: String,
    pub creatures: Vec<Creature>,
    pub battlefield: Option<String>,
    pub note: Option<String>,
    pub variants: Option<Vec<Variant>>,
}

/// The fight as parties of some sizes meet it.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Variant {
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
    /// `None` is no upper bound.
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
    /// A catalog ref or a name.
    pub creature: String,
    #[serde(default = "one")]
    pub count: u32,
    pub name: Option<String>,
    pub adjust: Option<Adjust>,
}

/// How a foe differs from its bestiary entry.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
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
pub struct Level {
    pub from: u32,
    pub legendary_resistance: Option<u32>,
    pub max_hp: Option<u32>,
    pub calls: Option<Vec<Call>>,
}

/// What one of a foe's actions summons.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Call {
    pub action: String,
    pub creature: String,
}

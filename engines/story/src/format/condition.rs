//! The members of an `if` list.

use std::fmt;

use loremesh_diagnostics::schema;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use serde::de::{Error, IntoDeserializer};

use super::FlagValue;
use super::keys::{forms, need};

/// Something that holds or does not.
#[derive(Debug, JsonSchema)]
#[schemars(schema_with = "condition_schema")]
pub enum Condition {
    Flag { flag: String, is: Comparison, value: FlagValue },
    Party { person: String, is: Presence },
    PartySize(SizeTest),
    Any(Vec<Condition>),
}

forms!(Condition, ConditionKeys {
    /// The id of a flag, which `is` compares with `value`.
    "flag" => flag: String,
    /// The id of a person, who `is` in the party or out of it.
    "party" => party: String,
    /// Compares the party's size, without its noncombatants.
    "partySize" => party_size: SizeTest,
    /// Conditions, one of which must hold.
    "any" => any: Vec<Condition>,
    "is" => is: String,
    "value" => value: FlagValue,
});

impl ConditionKeys {
    fn form<E: Error>(&mut self) -> Result<Condition, E> {
        if let Some(flag) = self.flag.take() {
            Ok(Condition::Flag { flag, is: self.is()?, value: need(&mut self.value, "value")? })
        } else if let Some(person) = self.party.take() {
            Ok(Condition::Party { person, is: self.is()? })
        } else if let Some(test) = self.party_size.take() {
            Ok(Condition::PartySize(test))
        } else {
            need(&mut self.any, "flag|party|partySize|any").map(Condition::Any)
        }
    }

    fn is<'de, T: Deserialize<'de>, E: Error>(&mut self) -> Result<T, E> {
        T::deserialize(need::<_, E>(&mut self.is, "is")?.into_deserializer())
    }
}

/// `is` takes other words for a flag than for the party.
fn condition_schema(generator: &mut SchemaGenerator) -> Schema {
    let mut condition = ConditionKeys::json_schema(generator);
    schema::forms(&["flag is value", "party is", "partySize", "any"])(&mut condition);
    let words = [generator.subschema_for::<Comparison>(), generator.subschema_for::<Presence>()];
    for (form, words) in words.into_iter().enumerate() {
        if let Some(is) = condition.pointer_mut(&format!("/anyOf/{form}/properties/is")) {
            *is = words.into();
        }
    }
    condition
}

/// How two values are compared.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
pub enum Comparison {
    #[serde(rename = "=")]
    Equal,
    #[serde(rename = "!=")]
    Unequal,
    #[serde(rename = ">")]
    Above,
    #[serde(rename = ">=")]
    AtLeast,
    #[serde(rename = "<")]
    Below,
    #[serde(rename = "<=")]
    AtMost,
}

impl Comparison {
    /// Whether `left` compares so with `right`.
    pub fn holds<T: PartialOrd>(self, left: T, right: T) -> bool {
        match self {
            Self::Equal => left == right,
            Self::Unequal => left != right,
            Self::Above => left > right,
            Self::AtLeast => left >= right,
            Self::Below => left < right,
            Self::AtMost => left <= right,
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Equal => "=",
            Self::Unequal => "!=",
            Self::Above => ">",
            Self::AtLeast => ">=",
            Self::Below => "<",
            Self::AtMost => "<=",
        })
    }
}

/// Whether someone travels with the party.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Presence {
    In,
    Out,
}

/// A comparison with the party's size.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
pub struct SizeTest {
    pub is: Comparison,
    pub value: u32,
}

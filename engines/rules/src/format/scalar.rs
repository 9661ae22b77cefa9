//! Plain values, and the small shapes that several blocks share.

use std::fmt;
use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, StrDeserializer};
use serde::de::{Error, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

/// What a field, a cell or an item's stat holds.
#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "Value")]
#[schemars(with = "Value", inline, description = "")]
#[schemars(extend("type" = ["number", "string", "boolean"]))]
pub enum Scalar {
    Number(f64),
    Text(String),
    Flag(bool),
}

impl Scalar {
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub(crate) fn is_true(&self) -> bool {
        *self == Self::Flag(true)
    }
}

impl TryFrom<Value> for Scalar {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match value {
            Value::Number(number) => Ok(Self::Number(number.as_f64().unwrap_or_default())),
            Value::String(text) => Ok(Self::Text(text)),
            Value::Bool(flag) => Ok(Self::Flag(flag)),
            _ => Err("must be a number, a text, or true or false"),
        }
    }
}

impl Serialize for Scalar {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Number(number) if number.fract() == 0.0 && number.abs() < 9e15 => {
                out.serialize_i64(*number as i64)
            }
            Self::Number(number) => out.serialize_f64(*number),
            Self::Text(text) => out.serialize_str(text),
            Self::Flag(flag) => out.serialize_bool(*flag),
        }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => out.write_str(&loremesh_text::number(*number)),
            Self::Text(text) => out.write_str(text),
            Self::Flag(flag) => flag.fmt(out),
        }
    }
}

/// How a fraction becomes a whole number.
#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Round {
    #[default]
    Down,
    Up,
    /// Halves go up: -2.5 becomes -2.
    Nearest,
}

impl Round {
    pub fn apply(self, number: f64) -> f64 {
        match self {
            Self::Down => number.floor(),
            Self::Up => number.ceil(),
            Self::Nearest => (number + 0.5).floor(),
        }
    }
}

/// `[threshold, value]` pairs, thresholds rising.
#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct StepTable(pub Vec<(f64, f64)>);

impl StepTable {
    /// The value of the greatest threshold that `input` reaches; below them all, the first.
    pub fn at(&self, input: f64) -> f64 {
        let reached = self.0.iter().rfind(|(threshold, _)| *threshold <= input);
        reached.or(self.0.first()).map_or(0.0, |(_, value)| *value)
    }
}

/// A closed range of whole numbers.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
pub struct Span {
    pub min: i32,
    pub max: i32,
}

impl Span {
    /// Unlike `Ord::clamp`, this takes a range that is the wrong way round.
    pub fn clamp(self, number: i32) -> i32 {
        number.min(self.max).max(self.min)
    }
}

/// A key with a short form (a number or a text) and a long one (an object or a list).
///
/// An untagged enum would read the same files, but could not say where in the long form a fault is.
#[derive(Debug, JsonSchema)]
#[schemars(untagged, inline, description = "", extend("not" = { "type": "boolean" }))]
pub enum Either<S, L> {
    Short(S),
    Long(L),
}

impl<'de, S: Deserialize<'de>, L: Deserialize<'de>> Deserialize<'de> for Either<S, L> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(EitherVisitor(PhantomData))
    }
}

struct EitherVisitor<S, L>(PhantomData<(S, L)>);

impl<'de, S: Deserialize<'de>, L: Deserialize<'de>> Visitor<'de> for EitherVisitor<S, L> {
    type Value = Either<S, L>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a number, a text, a list or an object")
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Self::Value, E> {
        S::deserialize(number.into_deserializer()).map(Either::Short)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Self::Value, E> {
        S::deserialize(number.into_deserializer()).map(Either::Short)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Self::Value, E> {
        S::deserialize(number.into_deserializer()).map(Either::Short)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        S::deserialize(StrDeserializer::new(text)).map(Either::Short)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        L::deserialize(SeqAccessDeserializer::new(items)).map(Either::Long)
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<Self::Value, A::Error> {
        L::deserialize(MapAccessDeserializer::new(members)).map(Either::Long)
    }
}

/// The word `"all"`.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
pub enum All {
    #[serde(rename = "all")]
    All,
}

/// `"all"`, or a list of ids.
pub type Selection = Either<All, Vec<String>>;

impl Selection {
    pub fn includes(&self, id: &str) -> bool {
        matches!(self, Self::Short(_)) || self.listed().iter().any(|listed| listed == id)
    }

    /// The ids that are written out.
    pub fn listed(&self) -> &[String] {
        if let Self::Long(ids) = self { ids } else { &[] }
    }
}

/// One object, or a list of them.
#[derive(Debug, JsonSchema)]
#[schemars(with = "Either<T, Vec<T>>", bound = "T: JsonSchema", inline, description = "")]
pub struct OneOrMany<T> {
    pub entries: Vec<T>,
    pub is_list: bool,
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OneOrMany<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(OneOrManyVisitor(PhantomData))
    }
}

struct OneOrManyVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for OneOrManyVisitor<T> {
    type Value = OneOrMany<T>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object or a list of objects")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        let entries = Vec::deserialize(SeqAccessDeserializer::new(items))?;
        Ok(OneOrMany { entries, is_list: true })
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<Self::Value, A::Error> {
        let only = T::deserialize(MapAccessDeserializer::new(members))?;
        Ok(OneOrMany { entries: vec![only], is_list: false })
    }
}

//! The `resolution` block: the keys that every kind of check has. Each kind's own are in `checks`.

use loremesh_diagnostics::schema::needs_when;
use loremesh_diagnostics::{At, Shape};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Either, Keyed, Ref, Round, StepTable, named, required};
use crate::checks::{Kind, Mechanic};

/// The keys that [`Common`] reads. An override may replace none of them.
pub(crate) const COMMON_KEYS: [&str; 9] = [
    "kind",
    "abilityModifier",
    "proficiency",
    "proficiencyTiers",
    "difficultyLadder",
    "penaltyFrom",
    "adjust",
    "spend",
    "overrides",
];

pub(crate) const MOST_OVERRIDES: usize = 12;

/// How checks are rolled.
#[derive(Debug, Default)]
pub struct Resolution {
    pub common: Common,
    pub method: Method,
    /// For each of `common.overrides`, the method with its keys replaced, unless that is broken.
    pub overridden: Vec<Option<Method>>,
}

/// The part of a resolution that an override may change.
#[derive(Debug, Default)]
pub struct Method {
    pub mechanic: Mechanic,
    pub outcomes: Option<Outcomes>,
}

impl Resolution {
    /// The kind decides what the other keys mean, so the block is read in two parts.
    pub(crate) fn read(value: &Value, at: &At) -> Option<Self> {
        let Some(keys) = value.as_object() else {
            at.error("wrong-type", "must be an object");
            return None;
        };
        let (common, own): (Map<_, _>, Map<_, _>) =
            keys.clone().into_iter().partition(|(key, _)| COMMON_KEYS.contains(&key.as_str()));
        let common: Common = at.read(&common.into(), Shape::Lenient)?;
        let method = Method::read(common.kind, own.clone(), at)?;
        let overridden =
            at.each("overrides", common.overrides()).take(MOST_OVERRIDES).map(|(at, entry)| {
                let mut keys = own.clone();
                keys.extend(entry.set.clone());
                keys.retain(|key, value| !value.is_null() && !COMMON_KEYS.contains(&key.as_str()));
                Method::read(common.kind, keys, &at.key("set"))
            });
        Some(Self { overridden: overridden.collect(), common, method })
    }

    /// The schema of what [`read`](Self::read) takes.
    pub(crate) fn schema(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = Common::json_schema(generator);
        let outcomes = generator.subschema_for::<Option<Outcomes>>();
        if let Some(Value::Object(keys)) = schema.get_mut("properties") {
            keys.insert("outcomes".into(), outcomes.into());
        }
        Mechanic::add_to_schema(&mut schema, generator);
        schema
    }
}

impl Method {
    fn read(kind: Kind, mut keys: Map<String, Value>, at: &At) -> Option<Self> {
        let outcomes = keys.shift_remove("outcomes").filter(|value| !value.is_null());
        let outcomes = outcomes.and_then(|value| at.key("outcomes").read(&value, Shape::Lenient));
        Some(Self { mechanic: Mechanic::read(kind, &keys.into(), at)?, outcomes })
    }
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Common {
    pub kind: Kind,
    pub ability_modifier: AbilityModifier,
    pub proficiency: Option<Proficiency>,
    /// Degrees of training, of which the first means untrained.
    pub proficiency_tiers: Keyed<Tier>,
    /// The difficulties that the GM chooses from.
    pub difficulty_ladder: Vec<LadderStep>,
    /// The wound track whose penalty joins every roll.
    pub penalty_from: Option<String>,
    /// Values that are added to checks.
    #[serde(default)]
    pub adjust: Vec<Adjust>,
    #[serde(default)]
    pub spend: Vec<Spend>,
    pub overrides: Option<Vec<Override>>,
}

impl Common {
    pub(crate) fn overrides(&self) -> &[Override] {
        self.overrides.as_deref().unwrap_or_default()
    }
}

/// How an ability's score becomes its modifier.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(try_from = "WrittenModifier")]
#[schemars(with = "WrittenModifier")]
pub enum AbilityModifier {
    #[default]
    Identity,
    FloorHalfMinusTen,
    StepTable(StepTable),
}

impl AbilityModifier {
    pub fn of(&self, score: f64) -> f64 {
        match self {
            Self::Identity => score,
            Self::FloorHalfMinusTen => ((score - 10.0) / 2.0).floor(),
            Self::StepTable(table) => table.at(score),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum ModifierOp {
    Identity,
    FloorHalfMinusTen,
    StepTable,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(transform = needs_when("op", "stepTable", &["table"]))]
struct WrittenModifier {
    op: ModifierOp,
    table: Option<StepTable>,
}

impl TryFrom<WrittenModifier> for AbilityModifier {
    type Error = String;

    fn try_from(keys: WrittenModifier) -> Result<Self, String> {
        Ok(match keys.op {
            ModifierOp::Identity => Self::Identity,
            ModifierOp::FloorHalfMinusTen => Self::FloorHalfMinusTen,
            ModifierOp::StepTable => Self::StepTable(required(keys.table, "table")?),
        })
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Proficiency {
    pub bonus: Ref,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Tier {
    pub id: String,
    pub label: String,
    #[serde(default)]
    pub multiplier: f64,
    #[serde(default)]
    pub round: Round,
    #[serde(default)]
    pub flat: i32,
}

/// A named difficulty. A dice pool's steps have `successes`, and all others `dc`.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct LadderStep {
    pub label: String,
    pub dc: Option<i32>,
    pub successes: Option<i32>,
    pub target: Option<i32>,
    pub divide: Option<i32>,
}

impl LadderStep {
    pub fn difficulty(&self) -> i32 {
        self.dc.or(self.successes).unwrap_or_default()
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Adjust {
    pub value: Ref,
    pub abilities: Option<Vec<String>>,
}

/// What points of a pool buy on a check.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Spend {
    pub pool: String,
    pub amount: i32,
    pub successes: Option<i32>,
    pub dice: Option<i32>,
    pub reroll: Option<Reroll>,
    /// A count, `"pool"` for the check's own number, or a reference.
    pub per_check: Either<super::Scalar, Ref>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Reroll {
    pub up_to: i32,
    pub mode: RerollMode,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum RerollMode {
    Once,
    Until,
}

/// Other dice for some checks.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Override {
    pub id: String,
    pub label: String,
    pub text: Option<String>,
    #[serde(default)]
    pub skills: Vec<String>,
    #[serde(default)]
    pub saves: Vec<String>,
    #[serde(default)]
    pub abilities: Vec<String>,
    pub when: Option<Ref>,
    pub set: Map<String, Value>,
}

/// Degrees of success, best first.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Outcomes {
    #[serde(default)]
    pub by: Measure,
    pub naturals: Option<NaturalShift>,
    pub tiers: Vec<Band>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Measure {
    #[default]
    Margin,
    Total,
    Fraction,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum NaturalShift {
    Shift,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Band {
    pub id: String,
    pub label: String,
    pub at_least: Option<f64>,
    pub on: Option<Critical>,
    #[serde(default)]
    pub success: bool,
    #[serde(default)]
    pub critical: bool,
    pub text: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
pub enum Critical {
    #[serde(rename = "critical-success")]
    Success,
    #[serde(rename = "critical-failure")]
    Failure,
}

named!(Tier, Override, Band);

//! Derived values: numbers worked out from the rest of the sheet.

use indexmap::IndexMap;
use loremesh_diagnostics::schema::{given, when};
use schemars::{JsonSchema, Schema};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{HideWhen, OneOrMany, Ref, Round, StepTable, named, reference, required};

/// A number that is worked out from the rest of the sheet.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Written")]
#[schemars(with = "Written", transform = keys_by_op)]
pub struct Derived {
    pub id: String,
    pub label: String,
    pub formula: Formula,
    pub section: Option<String>,
    pub hide_when: Option<HideWhen>,
    /// Shown with a plus sign.
    pub signed: bool,
}

named!(Derived);

#[derive(Debug)]
pub enum Formula {
    Sum(Vec<Ref>),
    Min(Vec<Ref>),
    Max(Vec<Ref>),
    Multiply(Vec<Ref>),
    Scale { of: Ref, multiplier: f64, round: Round },
    StepTable { from: Ref, table: StepTable },
    FieldTable { field: String, table: Lookup },
    StateTable { state: String, table: Lookup },
    WordsTable { field: String, table: Lookup },
}

impl Formula {
    /// The references that the formula reads.
    pub(crate) fn refs(&self) -> &[Ref] {
        match self {
            Self::Sum(of) | Self::Min(of) | Self::Max(of) | Self::Multiply(of) => of,
            Self::Scale { of: only, .. } | Self::StepTable { from: only, .. } => {
                std::slice::from_ref(only)
            }
            Self::FieldTable { .. } | Self::StateTable { .. } | Self::WordsTable { .. } => &[],
        }
    }
}

/// Texts to numbers, in file order.
#[derive(Debug)]
pub struct Lookup {
    pub rows: IndexMap<String, f64>,
    pub default: f64,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Op {
    /// Adds up the list `of`.
    Sum,
    /// The least of the list `of`.
    Min,
    /// The greatest of the list `of`.
    Max,
    /// Multiplies the list `of` together.
    Multiply,
    /// The one value `of`, times `multiplier`, rounded.
    Scale,
    /// Looks the value `from` up in `table`, a list of thresholds and values.
    StepTable,
    /// Looks the value of an enum field or a live state up in `table`.
    EnumTable,
    /// Looks the words of a text field up in `table`.
    WordsTable,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Written {
    id: String,
    label: String,
    op: Op,
    of: Option<OneOrMany<Ref>>,
    multiplier: Option<f64>,
    #[serde(default)]
    round: Round,
    from: Option<reference::Written>,
    table: Option<Value>,
    /// What a lookup gives when no row fits.
    #[serde(default)]
    default: f64,
    section: Option<String>,
    hide_when: Option<HideWhen>,
    /// Whether it is shown with a plus sign.
    #[serde(default)]
    signed: bool,
}

impl TryFrom<Written> for Derived {
    type Error = String;

    fn try_from(mut keys: Written) -> Result<Self, String> {
        let formula = match keys.op {
            Op::Sum => Formula::Sum(keys.list()?),
            Op::Min => Formula::Min(keys.list()?),
            Op::Max => Formula::Max(keys.list()?),
            Op::Multiply => Formula::Multiply(keys.list()?),
            Op::Scale => {
                let of =
                    keys.of.take().filter(|of| !of.is_list).and_then(|mut of| of.entries.pop());
                Formula::Scale {
                    of: of.ok_or("\"of\" must be one value reference")?,
                    multiplier: required(keys.multiplier, "multiplier")?,
                    round: keys.round,
                }
            }
            Op::StepTable => Formula::StepTable {
                from: required(keys.from.take(), "from")?.try_into()?,
                table: serde_json::from_value(required(keys.table.take(), "table")?)
                    .map_err(|_| "\"table\" must be a list of pairs: a threshold and a value")?,
            },
            Op::EnumTable => match keys.from.as_mut().and_then(|from| from.live_state.take()) {
                Some(state) => Formula::StateTable { state, table: keys.lookup()? },
                None => Formula::FieldTable { field: keys.field()?, table: keys.lookup()? },
            },
            Op::WordsTable => Formula::WordsTable { field: keys.field()?, table: keys.lookup()? },
        };
        let Written { id, label, section, hide_when, signed, .. } = keys;
        Ok(Self { id, label, formula, section, hide_when, signed })
    }
}

impl Written {
    fn list(&mut self) -> Result<Vec<Ref>, &'static str> {
        let list = self.of.take().filter(|of| of.is_list);
        list.map(|of| of.entries).ok_or("\"of\" must be a list of value references")
    }

    fn field(&mut self) -> Result<String, String> {
        match required(self.from.take(), "from")?.try_into() {
            Ok(Ref::Field(id)) => Ok(id),
            _ => Err("\"from\" must name a field, or for an enumTable a liveState".into()),
        }
    }

    fn lookup(&mut self) -> Result<Lookup, String> {
        let rows = serde_json::from_value(required(self.table.take(), "table")?)
            .map_err(|_| "\"table\" must be an object whose values are numbers")?;
        Ok(Lookup { rows, default: self.default })
    }
}

/// What [`Derived::try_from`] asks of each `op`.
fn keys_by_op(schema: &mut Schema) {
    let number = json!({ "type": "number" });
    let pair = json!({ "type": "array", "items": number, "minItems": 2, "maxItems": 2 });
    let steps = json!({ "type": "array", "items": pair });
    let lookup = json!({ "type": "object", "additionalProperties": number });
    let rules: [(&[&str], &[&str], Value); 4] = [
        (&["sum", "min", "max", "multiply"], &["of"], json!({ "of": { "type": "array" } })),
        (&["scale"], &["of", "multiplier"], json!({ "of": { "type": "object" } })),
        (&["stepTable"], &["from", "table"], json!({ "table": steps })),
        (&["enumTable", "wordsTable"], &["from", "table"], json!({ "table": lookup })),
    ];
    for (ops, needed, types) in rules {
        when(schema, "op", ops, json!({ "allOf": [given(needed), { "properties": types }] }));
    }
}

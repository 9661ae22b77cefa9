//! Fields, and the list columns and item stats that are declared like them.

use std::collections::BTreeMap;

use loremesh_diagnostics::schema::{given, one_key_of, when};
use schemars::{JsonSchema, Schema};
use serde::Deserialize;
use serde_json::json;

use super::{Either, Ref, Scalar, exactly_one, named, one, reference, required, yes};

/// A typed value that a sheet, a row or an item stores.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Written")]
#[schemars(with = "Written")]
pub struct Field {
    pub id: String,
    pub label: String,
    pub kind: FieldKind,
    /// Whether `blank` is the author's `default`.
    pub has_default: bool,
    /// What the field reads while nothing is stored.
    pub blank: Scalar,
    pub section: Option<String>,
    pub hide_when: Option<HideWhen>,
    pub suggestions: Vec<String>,
    pub pick: Option<Ref>,
    /// For a column: a row must fill it.
    pub required: bool,
    /// For a number column: the columns that it adds up.
    pub sum: Option<Vec<String>>,
    pub roll: Option<ColumnRoll>,
    /// For an item stat: the GM is shown it.
    pub prompt_visible: bool,
}

named!(Field);

#[derive(Debug)]
pub enum FieldKind {
    Number { min: f64, max: f64, integer: bool },
    Text { max_length: usize },
    LongText { max_length: usize },
    Boolean,
    Enum { values: Vec<String>, labels: BTreeMap<String, String> },
    Dice,
}

/// A field's `type`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FieldType {
    Number,
    Text,
    LongText,
    Boolean,
    Enum,
    Dice,
}

impl FieldType {
    /// The word that a file uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Number => "number",
            Self::Text => "text",
            Self::LongText => "longtext",
            Self::Boolean => "boolean",
            Self::Enum => "enum",
            Self::Dice => "dice",
        }
    }
}

impl Field {
    pub(crate) fn field_type(&self) -> FieldType {
        match self.kind {
            FieldKind::Number { .. } => FieldType::Number,
            FieldKind::Text { .. } => FieldType::Text,
            FieldKind::LongText { .. } => FieldType::LongText,
            FieldKind::Boolean => FieldType::Boolean,
            FieldKind::Enum { .. } => FieldType::Enum,
            FieldKind::Dice => FieldType::Dice,
        }
    }

    /// An enum's values; none for any other type.
    pub fn values(&self) -> &[String] {
        if let FieldKind::Enum { values, .. } = &self.kind { values } else { &[] }
    }

    /// Whether `value` is a number, a text or a flag, as this field is.
    pub(crate) fn has_type_of(&self, value: &Scalar) -> bool {
        match self.kind {
            FieldKind::Number { .. } => matches!(value, Scalar::Number(_)),
            FieldKind::Boolean => matches!(value, Scalar::Flag(_)),
            _ => matches!(value, Scalar::Text(_)),
        }
    }

    /// What a stored value reads as. One of the wrong type, or no longer offered, is the blank.
    pub fn read<'v>(&'v self, stored: Option<&'v Scalar>) -> &'v Scalar {
        let usable = |value: &&Scalar| match (&self.kind, value) {
            (FieldKind::Enum { values, .. }, Scalar::Text(text)) => values.contains(text),
            _ => self.has_type_of(value),
        };
        stored.filter(usable).unwrap_or(&self.blank)
    }

    /// What a stored value is shown as. One that a layer no longer offers is still the character's.
    pub fn held<'v>(&'v self, stored: Option<&'v Scalar>) -> &'v Scalar {
        stored.filter(|value| self.has_type_of(value)).unwrap_or(&self.blank)
    }

    /// A value as people are shown it.
    pub fn show(&self, value: &Scalar) -> String {
        let label = match (&self.kind, value) {
            (FieldKind::Enum { labels, .. }, Scalar::Text(text)) => labels.get(text),
            _ => None,
        };
        label.cloned().unwrap_or_else(|| value.to_string())
    }
}

/// Dice that an editor offers to roll for a cell.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct ColumnRoll {
    #[serde(default = "one::<u32>")]
    pub count: u32,
    pub sides: Either<u32, RollSides>,
}

/// Another `column` of the row, or a value reference.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(try_from = "reference::Written")]
#[schemars(with = "reference::Written")]
pub enum RollSides {
    Column(String),
    Value(Ref),
}

impl TryFrom<reference::Written> for RollSides {
    type Error = String;

    fn try_from(mut keys: reference::Written) -> Result<Self, String> {
        keys.column
            .take()
            .map_or_else(|| keys.try_into().map(Self::Value), |id| Ok(Self::Column(id)))
    }
}

/// Hides a part of the sheet while a comparison holds.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(try_from = "WrittenHideWhen")]
#[schemars(with = "WrittenHideWhen")]
pub struct HideWhen {
    pub subject: Subject,
    pub test: Comparison,
}

#[derive(Debug)]
pub enum Subject {
    Field(String),
    /// Only a live text may ask this.
    Derived(String),
}

#[derive(Debug)]
pub enum Comparison {
    Equals(Scalar),
    NotEquals(Scalar),
    In(Vec<Scalar>),
}

impl Comparison {
    /// The values compared with.
    pub fn values(&self) -> &[Scalar] {
        match self {
            Self::Equals(value) | Self::NotEquals(value) => std::slice::from_ref(value),
            Self::In(values) => values,
        }
    }

    pub fn holds(&self, value: &Scalar) -> bool {
        self.values().contains(value) != matches!(self, Self::NotEquals(_))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = one_key_of(&["field", "derived"]))]
#[schemars(transform = one_key_of(&["equals", "notEquals", "in"]))]
struct WrittenHideWhen {
    field: Option<String>,
    derived: Option<String>,
    equals: Option<Scalar>,
    not_equals: Option<Scalar>,
    #[serde(rename = "in")]
    among: Option<Vec<Scalar>>,
}

impl TryFrom<WrittenHideWhen> for HideWhen {
    type Error = String;

    fn try_from(keys: WrittenHideWhen) -> Result<Self, String> {
        let subjects = [keys.field.map(Subject::Field), keys.derived.map(Subject::Derived)];
        let tests = [
            keys.equals.map(Comparison::Equals),
            keys.not_equals.map(Comparison::NotEquals),
            keys.among.map(Comparison::In),
        ];
        Ok(Self {
            subject: exactly_one(subjects, "field and derived")?,
            test: exactly_one(tests, "equals, notEquals and in")?,
        })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = keys_by_type)]
struct Written {
    id: String,
    label: String,
    #[serde(rename = "type")]
    field_type: FieldType,
    /// What it reads while nothing is stored.
    default: Option<Scalar>,
    /// A number's least value.
    min: Option<f64>,
    /// A number's greatest value.
    max: Option<f64>,
    /// Whether a number must be whole.
    #[serde(default = "yes")]
    integer: bool,
    /// The most characters of a text.
    max_length: Option<usize>,
    /// What an enum may be.
    values: Option<Vec<String>>,
    /// What people are shown for each of `values`.
    #[serde(default)]
    value_labels: BTreeMap<String, String>,
    #[serde(rename = "example")]
    _example: Option<String>,
    /// The id of the sheet's section that shows it.
    section: Option<String>,
    hide_when: Option<HideWhen>,
    #[serde(default)]
    suggestions: Vec<String>,
    pick: Option<Ref>,
    /// For a column: whether a row must fill it.
    #[serde(default)]
    required: bool,
    /// For a number column: the columns that it adds up.
    sum: Option<Vec<String>>,
    roll: Option<ColumnRoll>,
    /// For an item's stat: whether the GM is shown it.
    #[serde(default = "yes")]
    prompt_visible: bool,
}

impl TryFrom<Written> for Field {
    type Error = String;

    fn try_from(keys: Written) -> Result<Self, String> {
        let max_length = || required(keys.max_length, "maxLength");
        let empty = Scalar::Text(String::new());
        let (kind, blank) = match keys.field_type {
            FieldType::Number => {
                let (min, max) = (required(keys.min, "min")?, required(keys.max, "max")?);
                let blank = Scalar::Number(0f64.min(max).max(min));
                (FieldKind::Number { min, max, integer: keys.integer }, blank)
            }
            FieldType::Text => (FieldKind::Text { max_length: max_length()? }, empty),
            FieldType::LongText => (FieldKind::LongText { max_length: max_length()? }, empty),
            FieldType::Boolean => (FieldKind::Boolean, Scalar::Flag(false)),
            FieldType::Enum => {
                let values = required(keys.values, "values")?;
                let blank = values.first().cloned().map_or(empty, Scalar::Text);
                (FieldKind::Enum { values, labels: keys.value_labels }, blank)
            }
            FieldType::Dice => (FieldKind::Dice, empty),
        };
        Ok(Self {
            id: keys.id,
            label: keys.label,
            kind,
            has_default: keys.default.is_some(),
            blank: keys.default.unwrap_or(blank),
            section: keys.section,
            hide_when: keys.hide_when,
            suggestions: keys.suggestions,
            pick: keys.pick,
            required: keys.required,
            sum: keys.sum,
            roll: keys.roll,
            prompt_visible: keys.prompt_visible,
        })
    }
}

/// The keys that each `type` needs, and the type of its `default`.
fn keys_by_type(schema: &mut Schema) {
    let rules: [(&[&str], &[&str], &str); 5] = [
        (&["number"], &["min", "max"], "number"),
        (&["text", "longtext"], &["maxLength"], "string"),
        (&["boolean"], &[], "boolean"),
        (&["enum"], &["values"], "string"),
        (&["dice"], &[], "string"),
    ];
    for (types, needed, default) in rules {
        let default = json!({ "properties": { "default": { "type": [default, "null"] } } });
        when(schema, "type", types, json!({ "allOf": [given(needed), default] }));
    }
}

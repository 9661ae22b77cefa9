//! JSON Schemas for editors, made from the types that read the formats.
//!
//! A schema holds a file to its shape, and never refuses what its format's check accepts. The doc
//! comments on a format's types and keys are what an author's editor shows.

mod keys;

use std::borrow::Cow;
use std::marker::PhantomData;

use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value, json};

pub use self::keys::{any_key_of, forms, given, needs_when, one_key_of, when};
use crate::Shape;

const DEFINITIONS: &str = "#/definitions/";

type Describe = fn(&mut SchemaGenerator) -> Schema;

/// Schemas by name, which may refer to each other with [`named`].
#[derive(Debug, Default)]
pub struct Schemas {
    /// Each schema under its name, and its types under `<name>.<type>`. A type that is read
    /// strictly in one format and leniently in another so has a definition for each.
    definitions: Map<String, Value>,
}

impl Schemas {
    /// Adds the schema of something that is read with this `shape`. `describe` is usually
    /// `T::json_schema`. A strict part of a lenient format is added under a name of its own.
    pub fn add(&mut self, name: &str, shape: Shape, describe: Describe) {
        self.define(name, shape, describe, allow_comment);
        // A file may be pasted whole into a playtest.
        if let Some(Value::Object(remarks)) =
            self.definitions.get_mut(name).and_then(|root| root.get_mut("patternProperties"))
        {
            remarks.insert("^\\$schema$".into(), true.into());
        }
    }

    /// As [`add`](Self::add), for a strict format that takes no `$comment`, since it is read
    /// [verbatim](crate::Source::verbatim).
    pub fn add_verbatim(&mut self, name: &str, describe: Describe) {
        self.define(name, Shape::Strict, describe, |_| ());
    }

    fn define(&mut self, name: &str, shape: Shape, describe: Describe, remarks: fn(&mut Schema)) {
        // Draft 7 is the newest that all the common editors know in full.
        let mut generator = SchemaSettings::draft07().into_generator();
        let root = describe(&mut generator).to_value();
        let types = generator.take_definitions(false);
        let mut finish = RecursiveTransform(|schema: &mut Schema| {
            if matches!(shape, Shape::Strict) {
                refuse_null(schema);
                refuse_unknown_keys(schema);
            }
            remarks(schema);
            tidy(schema);
            if let Some(own) = target(schema).filter(|target| types.contains_key(*target)) {
                let scoped = format!("{DEFINITIONS}{name}.{own}");
                schema.insert("$ref".into(), scoped.into());
            }
        });
        let scoped = types.iter().map(|(own, schema)| (format!("{name}.{own}"), schema.clone()));
        for (key, mut definition) in scoped.chain([(name.to_owned(), root)]) {
            if let Ok(schema) = <&mut Schema>::try_from(&mut definition) {
                finish.transform(schema);
                generator.transforms_mut().for_each(|to_draft| to_draft.transform(schema));
            }
            self.definitions.insert(key, definition);
        }
    }

    /// The schema of a whole file, with all that it refers to. `None` if one of them is not here.
    pub fn document(&self, name: &str) -> Option<Value> {
        let root = self.definitions.get(name)?;
        let (mut used, mut waiting) = (Map::new(), targets(root));
        while let Some(key) = waiting.pop() {
            let definition = self.definitions.get(&key)?;
            if used.insert(key, definition.clone()).is_none() {
                waiting.extend(targets(definition));
            }
        }
        used.sort_keys();

        let mut document = Map::from_iter([
            ("$schema".to_owned(), schemars::consts::meta_schemas::DRAFT07.into()),
            ("title".to_owned(), format!("Loremesh {name}").into()),
        ]);
        document.extend(root.as_object()?.clone());
        let own = json!({ "description": "Where an editor finds the schema of this file." });
        document.get_mut("properties")?.as_object_mut()?.entry("$schema").or_insert(own);
        document.insert("definitions".into(), used.into());
        Some(document.into())
    }
}

/// Refers to what [`Schemas::add`] is given under this name, perhaps by another engine.
pub fn named(name: &str) -> Schema {
    Schema::new_ref(format!("{DEFINITIONS}{name}"))
}

/// For a part whose faults do not refuse its file: an editor completes it as `usual`, and any
/// value passes, since an `if` is followed for its keys and never fails.
pub fn suggest(usual: Schema) -> impl FnMut(&mut Schema) {
    move |schema| {
        schema.insert("if".into(), usual.clone().into());
        schema.insert("then".into(), true.into());
    }
}

/// Stands for a `T` that is only [suggested](suggest).
pub struct Suggested<T>(PhantomData<T>);

impl<T: JsonSchema> JsonSchema for Suggested<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Suggested{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = json_schema!({});
        suggest(generator.subschema_for::<T>())(&mut schema);
        schema
    }
}

fn target(schema: &Schema) -> Option<&str> {
    schema.get("$ref")?.as_str()?.strip_prefix(DEFINITIONS)
}

/// The name of each definition that `definition` refers to.
fn targets(definition: &Value) -> Vec<String> {
    let mut found = Vec::new();
    if let Ok(mut schema) = Schema::try_from(definition.clone()) {
        let note = |schema: &mut Schema| found.extend(target(schema).map(str::to_owned));
        RecursiveTransform(note).transform(&mut schema);
    }
    found
}

/// Takes away the `null` that an `Option` allows. One that means something is a `const`.
fn refuse_null(schema: &mut Schema) {
    let Some(keys) = schema.as_object_mut() else { return };
    for (key, null) in
        [("type", json!("null")), ("enum", Value::Null), ("anyOf", json!({ "type": "null" }))]
    {
        if let Some(Value::Array(choices)) = keys.get_mut(key) {
            choices.retain(|choice| *choice != null);
        }
    }
    let only = |choices: Option<&Value>| match choices?.as_array()?.as_slice() {
        [only] => Some(only.clone()),
        _ => None,
    };
    if let Some(only) = only(keys.get("type")) {
        keys.insert("type".into(), only);
    }
    if let Some(Value::Object(only)) = only(keys.get("anyOf")) {
        keys.shift_remove("anyOf");
        for (key, value) in only {
            keys.entry(key).or_insert(value);
        }
    }
}

fn refuse_unknown_keys(schema: &mut Schema) {
    // A condition on some of an object's keys has no type.
    let is_struct = schema.get("type").is_some_and(|kind| *kind == "object");
    if is_struct && schema.get("properties").is_some() {
        schema.ensure_object().entry("additionalProperties").or_insert(false.into());
    }
}

/// As a pattern, so that editors do not offer it among the keys.
fn allow_comment(schema: &mut Schema) {
    if schema.get("additionalProperties").is_some_and(|others| *others != true) {
        schema.insert("patternProperties".into(), json!({ "^\\$comment$": true }));
    }
}

/// Takes out what speaks of Rust: formats such as `uint32`, `None`, and a comment's line breaks.
fn tidy(schema: &mut Schema) {
    let Some(keys) = schema.as_object_mut() else { return };
    keys.retain(|key, value| key != "format" && !(key == "default" && value.is_null()));
    if let Some(Value::String(description)) = keys.get_mut("description") {
        *description = description.split_whitespace().collect::<Vec<_>>().join(" ");
    }
}

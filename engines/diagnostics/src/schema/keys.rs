//! Which keys of an object go together, for the types that work that out as they are read.
//! Most of these are for `#[schemars(transform = …)]`.

use schemars::Schema;
use serde_json::{Map, Value, json};

/// Holds for an object that has all these keys, none of them `null`.
pub fn given(keys: &[&str]) -> Value {
    let not_null = keys.iter().map(|key| (*key, json!({ "not": { "type": "null" } })));
    json!({ "required": keys, "properties": Value::from_iter(not_null) })
}

/// The object gives exactly one of these keys. `"pool amount"` is two keys that count as one.
pub fn one_key_of(choices: &'static [&'static str]) -> impl FnMut(&mut Schema) {
    move |schema| add_rule(schema, json!({ "oneOf": each_given(choices) }))
}

/// As [`one_key_of`], but the object may give several.
pub fn any_key_of(choices: &'static [&'static str]) -> impl FnMut(&mut Schema) {
    move |schema| add_rule(schema, json!({ "anyOf": each_given(choices) }))
}

fn each_given(choices: &[&str]) -> Value {
    choices.iter().map(|keys| given(&keys.split(' ').collect::<Vec<_>>())).collect()
}

/// While `key` is one of `values`, the object must fit `rule` as well.
pub fn when(schema: &mut Schema, key: &str, values: &[&str], rule: Value) {
    let test = json!({ "required": [key], "properties": { key: { "enum": values } } });
    add_rule(schema, json!({ "if": test, "then": rule }));
}

/// While `key` is `value`, the object needs these keys.
pub fn needs_when(
    key: &'static str,
    value: &'static str,
    needed: &'static [&'static str],
) -> impl FnMut(&mut Schema) {
    move |schema| when(schema, key, &[value], given(needed))
}

/// Splits an object that lists the keys of all its forms into those forms.
///
/// A form is written as its keys: `"on=fight outcome fight?"` has `on` with that very value,
/// `outcome`, and perhaps `fight`.
pub fn forms(forms: &'static [&'static str]) -> impl FnMut(&mut Schema) {
    move |schema| {
        let all_keys = schema.remove("properties").unwrap_or_default();
        schema.insert("anyOf".into(), forms.iter().map(|keys| form(keys, &all_keys)).collect());
    }
}

fn form(keys: &str, all_keys: &Value) -> Value {
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for word in keys.split(' ') {
        let (key, value) = word.split_once('=').unwrap_or((word.trim_end_matches('?'), ""));
        let mut schema = all_keys.get(key).cloned().unwrap_or(false.into());
        if let Some(schema) = schema.as_object_mut().filter(|_| !value.is_empty()) {
            schema.insert("const".into(), value.into());
        }
        properties.insert(key.to_owned(), schema);
        required.extend((!word.ends_with('?')).then_some(key));
    }
    json!({ "type": "object", "properties": properties, "required": required })
}

fn add_rule(schema: &mut Schema, rule: Value) {
    if let Value::Array(rules) = schema.ensure_object().entry("allOf").or_insert(json!([])) {
        rules.push(rule);
    }
}

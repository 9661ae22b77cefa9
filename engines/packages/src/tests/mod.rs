mod indexes;
mod packages;
mod translations;

use loremesh_diagnostics::{Checked, Severity};
use serde_json::{Map, Value, json};

use crate::{Document, Language, write_package};

fn ruleset() -> Value {
    serde_json::from_str(include_str!("heath.json")).unwrap()
}

fn with_catalog(mut ruleset: Value) -> Value {
    ruleset["catalogs"] = json!([
        { "id": "charms", "label": "Charms", "feeds": ["charms"], "asset": "catalogs/charms.json" }
    ]);
    ruleset
}

fn charms() -> Value {
    let values = json!({ "name": "Mist Call", "die": "1d6", "school": "air" });
    json!({ "schemaVersion": 1, "catalog": "charms", "entries": [
        { "id": "mist", "label": "Mist", "rows": [{ "list": "charms", "values": values }] }
    ] })
}

fn german() -> Value {
    json!({ "_meta": { "locale": "de" }, "package": { "name": "Heide" }, "ruleset": { "Wit": "Witz" } })
}

fn language(code: &str) -> Language {
    code.parse().unwrap()
}

fn bytes(value: &Value) -> Vec<u8> {
    value.to_string().into_bytes()
}

fn package(documents: &[(&str, Value)]) -> Value {
    let documents = documents
        .iter()
        .map(|(name, file)| Document { name: name.to_string(), bytes: bytes(file) });
    serde_json::from_slice(&write_package(Map::new(), documents.collect())).unwrap()
}

/// `value` with `new` at a JSON pointer, whose last key need not be there.
fn patched(mut value: Value, pointer: &str, new: Value) -> Value {
    let (holder, key) = pointer.rsplit_once('/').unwrap();
    value.pointer_mut(holder).unwrap()[key.replace("~1", "/")] = new;
    value
}

/// Each error as `code at path`.
fn errors<T>(checked: &Checked<T>) -> Vec<String> {
    let errors = checked.problems.iter().filter(|problem| problem.severity() == Severity::Error);
    let errors: Vec<_> = errors.map(|it| format!("{} at {}", it.code, it.path)).collect();
    assert_eq!(errors.is_empty(), checked.value.is_some(), "{errors:?}");
    errors
}

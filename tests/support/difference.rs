//! Comparing an answer with a part of one.

use serde_json::Value;

/// The first place where `found` is not as `expected`. Its objects may have more keys.
pub fn difference(expected: &Value, found: &Value) -> Option<String> {
    let within = |key: &dyn std::fmt::Display, expected: &Value, found: &Value| {
        difference(expected, found).map(|wrong| format!("{key} {wrong}"))
    };
    match (expected, found) {
        (Value::Object(fields), Value::Object(_)) => {
            fields.iter().find_map(|(key, field)| within(key, field, &found[key]))
        }
        (Value::Array(items), Value::Array(others)) if items.len() == others.len() => {
            items.iter().enumerate().find_map(|(place, item)| within(&place, item, &others[place]))
        }
        _ => (expected != found).then(|| {
            format!("is {:.300}, and should be {:.300}", found.to_string(), expected.to_string())
        }),
    }
}

//! JSON merge patches (RFC 7396).

use serde_json::{Map, Value};

pub(super) fn apply(target: &mut Value, patch: &Value) {
    let Value::Object(changes) = patch else { return target.clone_from(patch) };
    let mut members = match target.take() {
        Value::Object(members) => members,
        _ => Map::new(),
    };
    for (key, change) in changes {
        match change {
            Value::Null => drop(members.shift_remove(key)),
            _ => apply(members.entry(key).or_insert(Value::Null), change),
        }
    }
    *target = members.into();
}

/// The least patch that turns `before` into `after`.
pub(super) fn between(before: &Value, after: &Value) -> Value {
    let (Value::Object(before), Value::Object(after)) = (before, after) else {
        return after.clone();
    };
    let removed =
        before.keys().filter(|key| !after.contains_key(*key)).map(|key| (key.clone(), Value::Null));
    let changed = after.iter().filter(|(key, value)| before.get(*key) != Some(value));
    let changed = changed
        .map(|(key, value)| (key.clone(), between(before.get(key).unwrap_or(&Value::Null), value)));
    Value::Object(removed.chain(changed).collect())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_patch_holds_only_what_changed_and_gives_it_back() {
        let mut sheet = json!({ "fields": { "a": 1, "b": 2, "c": 3 }, "rows": [1], "same": {} });
        let after =
            json!({ "fields": { "a": 1, "b": 5 }, "rows": [1, 2], "same": {}, "new": { "x": 1 } });
        let patch = between(&sheet, &after);
        assert_eq!(
            patch,
            json!({ "fields": { "b": 5, "c": null }, "rows": [1, 2], "new": { "x": 1 } })
        );
        apply(&mut sheet, &patch);
        assert_eq!(sheet, after);
    }
}

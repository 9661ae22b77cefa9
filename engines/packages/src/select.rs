//! Finds values in a document by a dotted path, in blocks that the rules engine reads or not.

use serde_json::Value;

/// Every value at `path`, in which `*` is each member of a list or an object.
pub(crate) fn select<'v>(root: &'v Value, path: &str) -> Vec<&'v Value> {
    path.split('.').fold(vec![root], |holders, step| {
        let mut found = Vec::new();
        for holder in holders {
            match (holder, step) {
                (Value::Array(items), "*") => found.extend(items),
                (Value::Object(members), "*") => found.extend(members.values()),
                _ => found.extend(holder.get(step)),
            }
        }
        found
    })
}

/// The catalog entries that a ruleset holds inline, or that a catalog file holds.
pub(crate) fn entries(document: &Value) -> Vec<&Value> {
    [select(document, "catalogs.*.entries.*"), select(document, "entries.*")].concat()
}

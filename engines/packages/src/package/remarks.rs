//! What `$comment` and `$schema` may be in a package's ruleset and catalog files.

use loremesh_diagnostics::At;
use serde_json::Value;

use crate::manifest::require;

const LONGEST_COMMENT: usize = 2000;
const SCHEMA_START: &str = "https://raw.githubusercontent.com/Pasta-Devs/Marinara-Engine/";
const SCHEMA_END: &str = "/docs/extending/ruleset.schema.json";

pub(super) fn check(document: &Value, root: &At) {
    let message = format!("must be {SCHEMA_START}main{SCHEMA_END}, or be left out");
    require(&root.key("$schema"), !has_foreign_schema(document), message);
    check_within(document, root, true);
}

/// Whether the document has a `$schema` other than the one that a package may hold.
pub(super) fn has_foreign_schema(document: &Value) -> bool {
    document.get("$schema").is_some_and(|schema| {
        let url = schema.as_str().unwrap_or_default();
        let branch = url.strip_prefix(SCHEMA_START).and_then(|it| it.strip_suffix(SCHEMA_END));
        !matches!(branch, Some("main" | "staging"))
    })
}

fn check_within(value: &Value, at: &At, is_root: bool) {
    let holds_more = |value: &Value| value.is_array() || value.is_object();
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        if holds_more(item) {
            check_within(item, &at.index(index), false);
        }
    }
    for (key, member) in value.as_object().into_iter().flatten() {
        match (key.as_str(), member) {
            ("$comment", Value::String(text)) => at.key(key).length(text, 0..=LONGEST_COMMENT),
            ("$comment", _) => at.key(key).error("wrong-type", "must be text"),
            ("$schema", _) => require(&at.key(key), is_root, "belongs at the top of the file only"),
            _ if holds_more(member) => check_within(member, &at.key(key), false),
            _ => {}
        }
    }
}

//! The top-level keys, and the notes on what is carried without being played.

use std::collections::BTreeSet;

use loremesh_diagnostics::At;
use serde_json::Value;

use super::{Rules, is_slug};
use crate::format::{Clocks, Header};

const RESERVED_IDS: [&str; 2] = ["engine-legacy", "traditional"];

pub(super) fn check(header: &Header, root: &At) {
    root.key("schemaVersion").require(header.schema_version == 1, "must be 1");
    let at = root.key("id");
    if !is_slug(&header.id) || header.id.len() > 64 {
        at.error(
            "bad-id",
            "must be lower-case letters and digits, joined by hyphens, and at most 64 long",
        );
    }
    at.require(!RESERVED_IDS.contains(&header.id.as_str()), "this id is reserved");
    root.key("version").require(header.version >= 1, "must be 1 or more");
    root.key("name").text(&header.name, 80);
    root.may_say("edition", &header.edition, 160);
    root.may_say("gmReference", &header.gm_reference, 16_000);
    root.key("coverage").key("summary").text(&header.coverage.summary, 400);
    if let Some(license) = &header.license {
        for (key, text, longest) in
            [("spdx", &license.spdx, 64), ("attribution", &license.attribution, 4000)]
        {
            root.key("license").key(key).length(text.as_deref().unwrap_or_default(), 0..=longest);
        }
    }
    if let Some(clocks) = &header.clocks {
        check_clocks(clocks, &root.key("clocks"));
    }
}

fn check_clocks(clocks: &Clocks, at: &At) {
    at.may_list("sizes", &clocks.sizes, 1..=6);
    let mut seen = BTreeSet::new();
    for (at, size) in at.each("sizes", clocks.sizes.as_deref().unwrap_or_default()) {
        at.within(*size, 2..=12);
        at.require(seen.insert(size), "is listed twice");
    }
    at.may_be("max", clocks.max, 1..=12);
    at.may_say("text", &clocks.text, 400);
}

pub(super) fn note_unsupported(file: &Value, root: &At) {
    const NOTES: [(&str, &str); 5] = [
        (
            "combat",
            "attacks are not resolved: health, dying, initiative and effects on checks are read, and the rest is kept unread",
        ),
        ("battle", "attacks are not resolved: health is read, and the rest is kept unread"),
        ("sheet/builder", "there is no character builder, so this is kept unread"),
        ("party/builder", "there is no character builder, so this is kept unread"),
        ("clocks", "the GM cannot start clocks of its own, so this is kept unread"),
    ];
    for (path, note) in NOTES {
        if file.pointer(&format!("/{path}")).is_some_and(|value| !value.is_null()) {
            path.split('/').fold(root.clone(), |at, key| at.key(key)).warn("unsupported", note);
        }
    }
}

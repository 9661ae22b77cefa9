//! An index: the list of packages that a host offers, with their language packs.

mod entry;
mod official;
mod write;

use loremesh_diagnostics::schema::Suggested;
use loremesh_diagnostics::{Checked, Report, Source, describe, did_you_mean};
use schemars::{Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

pub use self::entry::{Download, Entry, Pack};
pub use self::write::{Publication, publish, write_index};
use crate::manifest::require;

/// The size limit of an index.
pub const MOST_INDEX_BYTES: usize = 2 << 20;
const KEYS: [&str; 4] = ["schemaVersion", "generatedAt", "packages", "provenance"];

/// The rulesets that an index lists, by name and then id.
#[derive(Debug, Clone, Default)]
pub struct Index {
    pub entries: Vec<Entry>,
}

impl Index {
    /// The entries of one package, which an index may list in several versions.
    pub fn versions<'i>(&'i self, id: &str) -> impl Iterator<Item = &'i Entry> {
        self.entries.iter().filter(move |entry| entry.manifest.id == id)
    }

    /// The newest version of a package.
    pub fn newest(&self, id: &str) -> Option<&Entry> {
        self.versions(id).max_by_key(|entry| entry.manifest.version.rank())
    }
}

/// Reads an index. An entry with a fault is dropped alone, with a warning.
pub fn check_index(source: &Source) -> Checked<Index> {
    source.check(|report| {
        let (root, file) = (report.root(), source.value());
        if source.file_bytes() > MOST_INDEX_BYTES {
            root.error("limit", format!("an index may be {} MiB at most", MOST_INDEX_BYTES >> 20));
            return None;
        }
        let keys = file.as_object().into_iter().flat_map(|members| members.keys());
        for key in keys.filter(|key| !KEYS.contains(&key.as_str())) {
            let hint = did_you_mean(key, KEYS);
            root.key(key).warn("unknown-key", format!("this key is not read{hint}"));
        }
        let member = |key| file.get(key).unwrap_or(&Value::Null);
        require(&root.key("schemaVersion"), member("schemaVersion") == 1, "must be 1");
        let is_time = member("generatedAt").as_str().is_some_and(is_utc_time);
        let example = "must be a time in UTC, such as 2026-11-02T09:00:00Z";
        require(&root.key("generatedAt"), is_time, example);
        require(&root.key("packages"), member("packages").is_array(), "must be a list");

        let mut entries = Vec::new();
        for (at, listed) in root.each("packages", member("packages").as_array()?) {
            if listed.pointer("/manifest/kind").is_some_and(|kind| *kind != json!(["ruleset"])) {
                continue;
            }
            let own = Report::default();
            let entry = Entry::read(listed, &own.root());
            let Some(fault) = own.errors().first().map(describe) else {
                if let Some((entry, excess)) =
                    entry.as_ref().and_then(|it| Some((it, it.excess()?)))
                {
                    let message = format!("{} cannot be installed: {excess}", entry.manifest.id);
                    at.key("artifact").key("bytes").warn("limit", message);
                }
                entries.extend(entry);
                continue;
            };
            let id = listed.pointer("/manifest/id").and_then(Value::as_str);
            let id = loremesh_text::cut(id.unwrap_or("this entry"), 80);
            at.warn("dropped-entry", format!("{id} is left out: {fault}"));
        }
        entries.sort_by_cached_key(|Entry { manifest, .. }| {
            (loremesh_text::fold(&manifest.name), manifest.id.clone())
        });
        Some(Index { entries })
    })
}

/// An entry is only suggested: an index may list other kinds of package, and a fault drops one alone.
pub(crate) fn schema(generator: &mut SchemaGenerator) -> Schema {
    json_schema!({
        "description": "An index: the packages that a host offers, with their language packs.",
        "type": "object",
        "properties": {
            "schemaVersion": { "const": 1 },
            "generatedAt": { "type": "string", "description": "In UTC: 2026-11-02T09:00:00Z." },
            "packages": generator.subschema_for::<Vec<Suggested<entry::Listed>>>(),
            "provenance": { "description": "Where the index comes from. It is not read." },
        },
        "required": ["schemaVersion", "generatedAt", "packages"],
    })
}

fn is_utc_time(text: &str) -> bool {
    text.is_ascii()
        && text.contains('T')
        && (text.ends_with('Z') || text.ends_with("+00:00"))
        && text.parse::<prost_types::Timestamp>().is_ok()
}

//! Writing a package file.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use loremesh_diagnostics::{Fault, Source, decode, load};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::Document;
use super::documents::{RULESET, Role};
use super::envelope::FORMAT;
use super::remarks::has_foreign_schema;
use crate::manifest::{Listing, sha256};
use crate::{Level, features};

/// Wraps documents in a package, for [`check_package`](crate::check_package) to judge.
///
/// `about` holds the author's part of the manifest. What it lacks comes from the ruleset, the
/// files are listed afresh, and the level is raised to the lowest that they need.
pub fn write_package(about: Map<String, Value>, documents: Vec<Document>) -> Vec<u8> {
    let declared = about.get("capabilityApi").and_then(|it| Level::deserialize(it).ok());
    let is_declared = about.contains_key("capabilityApi");
    let mut level = declared.unwrap_or(Level::RULESETS);
    let (mut manifest, mut listings, mut files) = (Map::new(), Vec::new(), Map::new());
    for Document { name, bytes } in documents {
        let role = Role::of(&name);
        let bytes = fitted(bytes, role);
        level = level.max(role.map_or(level, |role| role.needs().0));
        if let (Some(Role::Ruleset | Role::Catalog), Ok(source)) = (role, Source::parse(&bytes)) {
            level = level.max(features::newest(source.value(), bytes.len(), name == RULESET).0);
            if name == RULESET {
                manifest = default_manifest(source.value());
            }
        }
        files.insert(name.clone(), BASE64_STANDARD.encode(&bytes).into());
        listings.push(Listing { path: name, sha256: sha256(&bytes), bytes: bytes.len() as u64 });
    }
    let paths: Vec<_> = files.keys().collect();
    manifest.extend(about);
    // A level that cannot be read stays as it was written, for the check to refuse.
    if declared.is_some() || !is_declared {
        manifest.insert("capabilityApi".into(), json!(level));
    }
    manifest.insert("contributions".into(), json!({ "assets": { "paths": paths } }));
    manifest.insert("files".into(), json!(listings));
    let keys: [(_, Value); 4] = [
        ("format", FORMAT.into()),
        ("version", 1.into()),
        ("manifest", manifest.into()),
        ("files", files.into()),
    ];
    format!("{:#}\n", Value::from_iter(keys)).into_bytes()
}

/// The document as its author wrote it, in plain UTF-8, or compact if only that fits its limit.
fn fitted(bytes: Vec<u8>, role: Option<Role>) -> Vec<u8> {
    let bytes = decode(&bytes).map(|text| text.into_owned().into_bytes()).unwrap_or(bytes);
    let is_rules = matches!(role, Some(Role::Ruleset | Role::Catalog));
    let bytes = is_rules.then(|| without_foreign_schema(&bytes)).flatten().unwrap_or(bytes);
    match role {
        Some(role) if bytes.len() > role.most_bytes() => {
            Source::parse(&bytes).map_or(bytes, |source| source.canonical())
        }
        _ => bytes,
    }
}

/// An author's own `$schema` is for their editor, and other readers refuse a package that has it.
fn without_foreign_schema(bytes: &[u8]) -> Option<Vec<u8>> {
    let source = Source::verbatim(bytes).ok().filter(|it| has_foreign_schema(it.value()))?;
    let mut document = source.value().clone();
    document.as_object_mut()?.shift_remove("$schema");
    Some(format!("{document:#}\n").into_bytes())
}

fn default_manifest(ruleset: &Value) -> Map<String, Value> {
    let text = |key| ruleset.get(key).and_then(Value::as_str).unwrap_or_default();
    let version = ruleset.get("version").and_then(Value::as_u64).unwrap_or(1);
    let manifest = json!({
        "schemaVersion": 2,
        "capabilityApi": Level::RULESETS,
        // The format asks which Marinara built the package. None did, so the commit is zeros.
        "builtAgainst": { "engineVersion": "2.4.6", "engineCommit": "0".repeat(40) },
        "id": text("id"),
        "name": text("name"),
        "version": format!("{version}.0.0"),
        "description": "",
        "engine": { "min": "2.4.6", "maxExclusive": "4.0.0" },
        "kind": ["ruleset"],
        "entrypoints": {},
        "permissions": [],
    });
    manifest.as_object().cloned().unwrap_or_default()
}

/// The files of a ruleset, from the content that it was stored as. `ruleset.json` is the first.
pub fn stored_documents(content: &[u8]) -> Result<Vec<Document>, Fault> {
    #[derive(Deserialize)]
    struct Stored {
        ruleset: Box<RawValue>,
        assets: BTreeMap<String, Box<RawValue>>,
    }
    let Stored { ruleset, assets } = load(content)?;
    let assets = assets.into_iter().map(|(id, file)| (format!("catalogs/{id}.json"), file));
    let files = [(RULESET.to_owned(), ruleset)].into_iter().chain(assets);
    Ok(files.map(|(name, file)| Document { name, bytes: file.get().into() }).collect())
}

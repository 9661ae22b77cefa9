//! A package's manifest, in its file or in an index.

use std::collections::BTreeSet;

use loremesh_diagnostics::{At, Shape};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use crate::package::Role;
use crate::{Language, Level, Version};

const MOST_BYTES: usize = 64 << 10;
pub(crate) const LONGEST_NAME: usize = 120;
pub(crate) const LONGEST_DESCRIPTION: usize = 2000;

/// What a package says of itself. Its id and version are not those of the ruleset inside it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    #[schemars(extend("const" = 2))]
    schema_version: u32,
    pub capability_api: Level,
    built_against: Build,
    pub id: String,
    pub name: String,
    pub version: Version,
    #[serde(default)]
    pub description: String,
    /// Marinara's version numbers, which say nothing of Loremesh.
    engine: EngineRange,
    #[schemars(extend("const" = ["ruleset"]))]
    kind: Vec<String>,
    entrypoints: Map<String, Value>,
    contributions: Contributions,
    pub(crate) files: Vec<Listing>,
    permissions: Vec<Value>,
    #[serde(default)]
    restart_required: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Build {
    engine_version: Version,
    engine_commit: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct EngineRange {
    min: String,
    max_exclusive: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
struct Contributions {
    assets: Assets,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
struct Assets {
    paths: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Listing {
    pub path: String,
    pub sha256: String,
    pub bytes: u64,
}

impl Manifest {
    /// What the package's file is called.
    pub fn file_name(&self) -> String {
        format!("{}-{}.ruleset.json", self.id, self.version)
    }

    /// What the package's language pack is called.
    pub fn pack_name(&self, language: &Language) -> String {
        format!("{}-{}.{language}.json", self.id, self.version)
    }

    /// Its keys, as [`write_package`](crate::write_package) takes them.
    pub fn to_json(&self) -> Map<String, Value> {
        match serde_json::to_value(self) {
            Ok(Value::Object(keys)) => keys,
            _ => Map::new(),
        }
    }

    pub(crate) fn assets(&self) -> &[String] {
        &self.contributions.assets.paths
    }

    pub(crate) fn read(value: &Value, at: &At) -> Option<Self> {
        if value.to_string().len() > MOST_BYTES {
            at.error("limit", format!("is over the limit of {} KiB", MOST_BYTES >> 10));
            return None;
        }
        let manifest: Self = at.read(value, Shape::Strict)?;
        manifest.check_identity(at);
        manifest.check_holds_no_code(at);
        manifest.check_files(at);
        Some(manifest)
    }

    fn check_identity(&self, at: &At) {
        require(&at.key("schemaVersion"), self.schema_version == 2, "must be 2");
        at.key("capabilityApi").key("major").within(self.capability_api.major, 1..=u64::MAX);
        let commit = at.key("builtAgainst").key("engineCommit");
        check_hex(&self.built_against.engine_commit, 40, &commit);
        let is_word = |word: &str| {
            !word.is_empty() && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'))
        };
        let is_slug = self.id.split('-').all(is_word);
        require(&at.key("id"), is_slug, "must be lower-case words joined by hyphens");
        at.key("id").length(&self.id, 0..=80);
        at.key("name").length(&self.name, 1..=LONGEST_NAME);
        at.key("description").length(&self.description, 0..=LONGEST_DESCRIPTION);
        at.key("engine").key("min").length(&self.engine.min, 1..=MOST_BYTES);
        at.key("engine").key("maxExclusive").length(&self.engine.max_exclusive, 1..=MOST_BYTES);
    }

    fn check_holds_no_code(&self, at: &At) {
        let no_code = "must be empty, as a ruleset package holds no code";
        require(&at.key("kind"), self.kind == ["ruleset"], "must be [\"ruleset\"]");
        require(&at.key("entrypoints"), self.entrypoints.is_empty(), no_code);
        require(&at.key("permissions"), self.permissions.is_empty(), no_code);
        require(&at.key("restartRequired"), !self.restart_required, "must be false");
    }

    fn check_files(&self, at: &At) {
        at.key("files").count(self.files.len(), 1..=2000);
        at.unique("files", &self.files, |file| &file.path);
        for (at, file) in at.each("files", &self.files) {
            at.key("path").length(&file.path, 1..=240);
            check_hex(&file.sha256, 64, &at.key("sha256"));
        }

        let listed: BTreeSet<_> = self.files.iter().map(|file| &file.path).collect();
        let assets = at.key("contributions").key("assets");
        assets.key("paths").count(self.assets().len(), 1..=256);
        assets.unique("paths", self.assets(), String::as_str);
        for (at, path) in assets.each("paths", self.assets()) {
            require(&at, listed.contains(path), "is not among the manifest's \"files\"");
        }
        let roles = self.assets().iter().filter_map(|path| Role::of(path));
        if let Some((level, feature)) = roles.map(|role| role.needs()).max() {
            self.capability_api.check_reaches(level, feature, &at.key("capabilityApi"));
        }
    }
}

pub(crate) fn require(at: &At, holds: bool, message: impl AsRef<str>) {
    if !holds {
        at.error("invalid", message);
    }
}

pub(crate) fn check_hex(text: &str, digits: usize, at: &At) {
    let is_hex = text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
    require(at, is_hex && text.len() == digits, format!("must be {digits} lower-case hex digits"));
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

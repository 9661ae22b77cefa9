//! The documents of a package: their names, their base64, and the manifest's account of them.

use std::borrow::Cow;
use std::collections::BTreeMap;

use base64::DecodeError;
use base64::prelude::{BASE64_STANDARD, Engine};
use loremesh_diagnostics::At;
use loremesh_rules_engine::{MOST_CATALOG_BYTES, MOST_RULESET_BYTES};

use crate::manifest::sha256;
use crate::translation::MOST_TRANSLATION_BYTES;
use crate::{Language, Level, Manifest};

pub(crate) const RULESET: &str = "ruleset.json";
const MOST_BYTES_IN_ALL: usize = 96 << 20;

/// One file of a package.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Document {
    /// `ruleset.json`, `catalogs/<id>.json` or `locales/<language>.json`.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Document {
    /// A translation, as a package holds it.
    pub fn translation(language: &Language, bytes: Vec<u8>) -> Self {
        Self { name: format!("locales/{language}.json"), bytes }
    }
}

/// What a document is, by its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Ruleset,
    Catalog,
    Translation,
}

impl Role {
    pub fn of(name: &str) -> Option<Self> {
        let is_id = |id: &str| {
            id.len() <= 40
                && id.starts_with(|first: char| first.is_ascii_lowercase())
                && id.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
        };
        match name.strip_suffix(".json")?.split_once('/') {
            None if name == RULESET => Some(Self::Ruleset),
            Some(("catalogs", id)) if is_id(id) => Some(Self::Catalog),
            Some(("locales", code)) if code.parse::<Language>().is_ok() => Some(Self::Translation),
            _ => None,
        }
    }

    /// The level that a package needs to hold such a document at all.
    pub fn needs(self) -> (Level, &'static str) {
        match self {
            Self::Ruleset => (Level::RULESETS, "a ruleset"),
            Self::Catalog => (Level::CATALOGS, "a catalog"),
            Self::Translation => (Level::TRANSLATIONS, "a translation"),
        }
    }

    pub fn most_bytes(self) -> usize {
        match self {
            Self::Ruleset => MOST_RULESET_BYTES,
            Self::Catalog => MOST_CATALOG_BYTES,
            Self::Translation => MOST_TRANSLATION_BYTES,
        }
    }
}

/// Decodes nothing until every name and every size is right.
pub(super) fn decode(files: &BTreeMap<&str, Option<Cow<str>>>, at: &At) -> Option<Vec<Document>> {
    let mut bytes_in_all = 0;
    for (name, encoded) in files {
        let at = at.key(name);
        let Some(role) = Role::of(name) else {
            let names = "ruleset.json, catalogs/<id>.json and locales/<language>.json";
            at.error("wrong-name", format!("a package holds only {names}"));
            continue;
        };
        let Some(encoded) = encoded else {
            at.error("wrong-type", "must be the document in base64, as a string");
            continue;
        };
        let bytes = encoded.trim_end_matches('=').len().saturating_mul(3) / 4;
        bytes_in_all += bytes;
        if bytes > role.most_bytes() {
            let limit = role.most_bytes() >> 10;
            at.error("limit", format!("is {bytes} bytes, over the limit of {limit} KiB"));
        }
    }
    if bytes_in_all > MOST_BYTES_IN_ALL {
        let limit = MOST_BYTES_IN_ALL >> 20;
        at.error("limit", format!("the documents are over the limit of {limit} MiB together"));
    }
    if at.report().has_errors() {
        return None;
    }
    let decoded = files.iter().map(|(name, encoded)| {
        let bytes = utf8_in_base64(encoded.as_deref()?);
        let bytes = bytes.map_err(|fault| at.key(name).error("encoding", fault)).ok()?;
        Some(Document { name: (*name).to_owned(), bytes })
    });
    decoded.collect::<Vec<_>>().into_iter().collect()
}

fn utf8_in_base64(encoded: &str) -> Result<Vec<u8>, &'static str> {
    let bytes = BASE64_STANDARD.decode(encoded).map_err(|error| match error {
        _ if encoded.contains(char::is_whitespace) => "base64 may hold no space or line break",
        DecodeError::InvalidByte(..) => "holds a character that standard base64 does not",
        DecodeError::InvalidLastSymbol(..) => "is not canonical base64; encode the document again",
        DecodeError::InvalidLength(_) | DecodeError::InvalidPadding => {
            "is cut off, or lacks the = padding of base64"
        }
    })?;
    // UTF-16 with no mark is valid UTF-8 too, and its zeros give it away.
    let is_utf8 = str::from_utf8(&bytes).is_ok() && !bytes.iter().take(2).any(|byte| *byte == 0);
    is_utf8.then_some(bytes).ok_or("the document is not UTF-8")
}

/// Refuses any difference between the documents and what the manifest lists.
pub(super) fn check_listed(documents: &[Document], manifest: &Manifest, root: &At) {
    for (at, listed) in root.key("manifest").each("files", &manifest.files) {
        let Some(Document { name, bytes }) = documents.iter().find(|it| it.name == listed.path)
        else {
            at.error("missing-document", format!("the package does not hold {}", listed.path));
            continue;
        };
        if listed.bytes != bytes.len() as u64 {
            let message = format!("is {}, and {name} has {} bytes", listed.bytes, bytes.len());
            at.key("bytes").error("checksum", message);
        } else if listed.sha256 != sha256(bytes) {
            at.key("sha256").error("checksum", format!("is not the SHA-256 of {name}"));
        }
    }
    for Document { name, .. } in documents.iter().filter(|it| !manifest.assets().contains(&it.name))
    {
        let message = "is not among the manifest's contributions.assets.paths";
        root.key("files").key(name).error("unlisted-document", message);
    }
}

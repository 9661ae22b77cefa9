//! One package in an index.

use std::collections::BTreeMap;

use loremesh_diagnostics::{At, Shape};
use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use url::Url;

use crate::manifest::{LONGEST_DESCRIPTION, LONGEST_NAME, check_hex, require};
use crate::package::Role;
use crate::translation::MOST_TRANSLATION_BYTES;
use crate::{Language, Level, Manifest};

const MOST_PACKS: usize = 40;
const MOST_ARTIFACT_BYTES: u64 = 100 << 20;

/// A package that can be downloaded.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub manifest: Manifest,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub icon_url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub documentation_url: Option<String>,
    pub artifact: Download,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub locales: BTreeMap<Language, Pack>,
}

/// Where a file is, and what it must be.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Download {
    pub url: String,
    pub sha256: String,
    pub bytes: u64,
}

/// A language pack, and the package's card in that language.
#[derive(Debug, Clone, Serialize)]
pub struct Pack {
    #[serde(flatten)]
    pub file: Download,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Listed {
    #[serde(rename = "manifest")]
    #[schemars(with = "Manifest")]
    _manifest: IgnoredAny,
    #[serde(rename = "category")]
    _category: Option<Category>,
    icon_url: Option<String>,
    documentation_url: Option<String>,
    artifact: Download,
    locales: Option<BTreeMap<String, ListedPack>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Category {
    Writer,
    Tracker,
    Misc,
}

#[derive(Deserialize, JsonSchema)]
struct ListedPack {
    url: String,
    sha256: String,
    bytes: u64,
    #[serde(default, deserialize_with = "text_or_nothing")]
    name: Option<String>,
    #[serde(default, deserialize_with = "text_or_nothing")]
    description: Option<String>,
}

fn text_or_nothing<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    Ok(Value::deserialize(value)?.as_str().map(str::to_owned))
}

impl Pack {
    /// A name or a description of the wrong length is left out.
    pub(super) fn new(file: Download, name: Option<String>, description: Option<String>) -> Self {
        let fitting = |text: Option<String>, longest| {
            text.filter(|text| (1..=longest).contains(&loremesh_text::length(text)))
        };
        let description = fitting(description, LONGEST_DESCRIPTION);
        Self { file, name: fitting(name, LONGEST_NAME), description }
    }
}

impl Entry {
    pub(super) fn read(value: &Value, at: &At) -> Option<Self> {
        let Listed { icon_url, documentation_url, artifact, locales, .. } =
            at.read(value, Shape::Strict)?;
        let manifest = Manifest::read(value.get("manifest")?, &at.key("manifest"))?;
        for (key, url) in [("iconUrl", &icon_url), ("documentationUrl", &documentation_url)] {
            require(&at.key(key), url.as_deref().is_none_or(is_url), "is not a URL");
        }
        artifact.check(u64::MAX, &at.key("artifact"));

        if let Some(packs) = &locales {
            at.key("locales").count(packs.len(), 0..=MOST_PACKS);
            let level = at.key("manifest").key("capabilityApi");
            manifest.capability_api.check_reaches(Level::TRANSLATIONS, "a language pack", &level);
        }
        let packs = locales.into_iter().flatten().filter_map(|(code, listed)| {
            let at = at.key("locales").key(&code);
            let language: Language = code.parse().map_err(|it| at.error("invalid", it)).ok()?;
            require(&at, code != "en", "English needs no pack: it is the ruleset itself");
            let file = Download { url: listed.url, sha256: listed.sha256, bytes: listed.bytes };
            file.check(MOST_TRANSLATION_BYTES as u64, &at);
            require(&at.key("url"), file.url.starts_with("https://"), "must start with https://");
            let end = format!("/{}", manifest.pack_name(&language));
            require(&at.key("url"), file.path().ends_with(&end), format!("must end in {end}"));
            Some((language, Pack::new(file, listed.name, listed.description)))
        });
        let locales = packs.collect();
        Some(Self { manifest, icon_url, documentation_url, artifact, locales })
    }

    /// The pack that serves a reader, and its language.
    pub fn pack_for(&self, reader: &Language) -> Option<(&Language, &Pack)> {
        self.locales.get_key_value(&reader.choose(|it| self.locales.contains_key(it))?)
    }

    /// The package's name and description for a reader. Each falls back to English on its own.
    pub fn card(&self, reader: &Language) -> (&str, &str) {
        let pack = self.pack_for(reader).map(|(_, pack)| pack);
        (
            pack.and_then(|pack| pack.name.as_ref()).unwrap_or(&self.manifest.name),
            pack.and_then(|pack| pack.description.as_ref()).unwrap_or(&self.manifest.description),
        )
    }

    /// Says so, if its file is too large to be fetched.
    pub(super) fn excess(&self) -> Option<String> {
        (self.artifact.bytes > MOST_ARTIFACT_BYTES)
            .then(|| format!("its file is over the limit of {} MiB", MOST_ARTIFACT_BYTES >> 20))
    }

    /// Why it cannot be installed, if the entry alone shows that.
    pub fn obstacle(&self) -> Option<String> {
        let level = self.manifest.capability_api;
        let is_translation = |path: &String| Role::of(path) == Some(Role::Translation);
        if !self.artifact.path().to_ascii_lowercase().ends_with(".ruleset.json") {
            Some("its file is not a .ruleset.json".into())
        } else if let Some(excess) = self.excess() {
            Some(excess)
        } else if level < Level::INDEXED {
            Some(format!("it declares Capability API {level}; an index needs {}", Level::INDEXED))
        } else if self.manifest.assets().iter().any(is_translation) {
            Some("it holds translations, which an index must list as language packs".into())
        } else {
            level.obstacle()
        }
    }
}

impl Download {
    fn check(&self, most_bytes: u64, at: &At) {
        require(&at.key("url"), is_url(&self.url), "is not a URL");
        check_hex(&self.sha256, 64, &at.key("sha256"));
        at.key("bytes").within(self.bytes, 1..=most_bytes);
    }

    fn path(&self) -> String {
        Url::parse(&self.url).map(|url| url.path().to_owned()).unwrap_or_default()
    }
}

fn is_url(text: &str) -> bool {
    Url::parse(text).is_ok()
}

//! Translations: a ruleset's display strings in another language.

mod check;
mod glossary;
mod strings;

use std::collections::BTreeMap;

use indexmap::IndexMap;
use loremesh_diagnostics::{Fault, load};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::check::check_translation;
pub use self::glossary::Glossary;
pub use self::strings::{Coverage, display_strings};
use crate::Language;

pub(crate) const MOST_TRANSLATION_BYTES: usize = 8 << 20;

/// A translation that passed its checks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CheckedTranslation {
    pub language: Language,
    /// How many strings it translates.
    pub pairs: usize,
    /// What to store: the file in compact form, without the pairs left blank.
    pub content: Vec<u8>,
}

/// A ruleset's display strings in another language. A pair that is left blank stays in English.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Translation {
    #[serde(rename = "_meta")]
    meta: Meta,
    /// The package's `name` and `description`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub package: BTreeMap<String, String>,
    /// From the English string to its translation.
    #[serde(default)]
    pub ruleset: IndexMap<String, String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
struct Meta {
    locale: Language,
    #[serde(skip_serializing_if = "Option::is_none")]
    direction: Option<Direction>,
    #[serde(flatten)]
    notes: BTreeMap<String, String>,
}

/// Which way a language's text runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Ltr,
    Rtl,
}

impl Direction {
    /// By the script that the code names, or else the one that the language is usually written in.
    fn usual_for(language: &Language) -> Self {
        const LANGUAGES: [&str; 10] = ["ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi"];
        const SCRIPTS: [&str; 5] = ["Adlm", "Arab", "Hebr", "Nkoo", "Thaa"];
        let script = language.as_str().split('-').nth(1).filter(|subtag| subtag.len() == 4);
        let is_rtl =
            script.map_or(LANGUAGES.contains(&language.base()), |it| SCRIPTS.contains(&it));
        if is_rtl { Self::Rtl } else { Self::Ltr }
    }

    /// As HTML's `dir` takes it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Ltr => "ltr",
            Self::Rtl => "rtl",
        }
    }
}

impl Translation {
    /// One that translates nothing.
    pub fn new(language: Language) -> Self {
        let direction = Some(Direction::usual_for(&language));
        let meta = Meta { locale: language, direction, notes: BTreeMap::new() };
        Self { meta, package: BTreeMap::new(), ruleset: IndexMap::new() }
    }

    /// Reads [`CheckedTranslation::content`].
    pub fn load(content: &[u8]) -> Result<Self, Fault> {
        load(content)
    }

    pub fn language(&self) -> &Language {
        &self.meta.locale
    }

    /// The direction that the file gives, or else its language's usual one.
    pub fn direction(&self) -> Direction {
        self.meta.direction.unwrap_or_else(|| Direction::usual_for(self.language()))
    }
}

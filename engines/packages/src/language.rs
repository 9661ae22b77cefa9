//! Language codes, and the translations that a reader can use.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A code such as `ru`, `pt-BR` or `zh-Hans`. Codes are compared exactly.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct Language(String);

impl Language {
    /// The language that rulesets are written in.
    pub fn english() -> Self {
        Self("en".to_owned())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The translations that a reader of this language can use, the best first.
    pub fn candidates(&self) -> Vec<Self> {
        match self.base() {
            "en" => Vec::new(),
            base if base == self.0 => vec![self.clone()],
            base => vec![self.clone(), Self(base.to_owned())],
        }
    }

    /// The best of the translations on offer.
    pub fn choose(&self, is_offered: impl FnMut(&Self) -> bool) -> Option<Self> {
        self.candidates().into_iter().find(is_offered)
    }

    pub(crate) fn base(&self) -> &str {
        self.0.split('-').next().unwrap_or_default()
    }
}

impl FromStr for Language {
    type Err = String;

    fn from_str(code: &str) -> Result<Self, String> {
        let mut parts = code.split('-');
        let is_base = |base: &str| {
            (2..=3).contains(&base.len()) && base.bytes().all(|byte| byte.is_ascii_lowercase())
        };
        let is_subtag = |tag: &str| {
            (2..=8).contains(&tag.len()) && tag.bytes().all(|byte| byte.is_ascii_alphanumeric())
        };
        let fits = parts.next().is_some_and(is_base)
            && parts.by_ref().take(2).all(is_subtag)
            && parts.next().is_none();
        fits.then(|| Self(code.to_owned())).ok_or_else(|| {
            let code = loremesh_text::cut(code, 40);
            format!("{code:?} is not a language code, such as ru, pt-BR or zh-Hans")
        })
    }
}

impl TryFrom<String> for Language {
    type Error = String;

    fn try_from(code: String) -> Result<Self, String> {
        code.parse()
    }
}

impl fmt::Display for Language {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_a_lower_case_base_and_two_subtags_at_most() {
        for good in ["ru", "fil", "pt-BR", "zh-Hant-TW"] {
            assert!(good.parse::<Language>().is_ok(), "{good}");
        }
        for bad in ["", "r", "RU", "pt_BR", "pt-", "de-a", "zh-Hant-TW-xx", "../de"] {
            assert!(bad.parse::<Language>().is_err(), "{bad}");
        }
    }

    #[test]
    fn a_reader_falls_back_to_the_base_language_and_english_needs_nothing() {
        let candidates = |code: &str| -> Vec<_> {
            code.parse::<Language>().unwrap().candidates().into_iter().map(|it| it.0).collect()
        };
        assert_eq!(candidates("zh-Hant-TW"), ["zh-Hant-TW", "zh"]);
        assert_eq!(candidates("pt"), ["pt"]);
        assert!(candidates("en").is_empty() && candidates("en-GB").is_empty());
    }
}

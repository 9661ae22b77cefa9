//! The model that narrates. `docs/narrator.md` says more.

use std::num::NonZeroU32;

use serde::Deserialize;
use serde_json::{Map, Value};

const PROMPT_TOKENS: NonZeroU32 = NonZeroU32::new(8000).unwrap();
const SILENCE_SECONDS: NonZeroU32 = NonZeroU32::new(120).unwrap();
const TOTAL_SECONDS: NonZeroU32 = NonZeroU32::new(600).unwrap();

/// With no `url`, the built-in narrator tells the turns.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Narrator {
    pub url: Option<ModelUrl>,
    pub model: Option<String>,
    pub key: Option<ModelKey>,
    pub max_tokens: Option<NonZeroU32>,
    pub prompt_tokens: NonZeroU32,
    pub options: Options,
    pub starts_in_reasoning: bool,
    pub silence_seconds: NonZeroU32,
    pub total_seconds: NonZeroU32,
}

impl Default for Narrator {
    fn default() -> Self {
        Self {
            url: None,
            model: None,
            key: None,
            max_tokens: None,
            prompt_tokens: PROMPT_TOKENS,
            options: Options::default(),
            starts_in_reasoning: false,
            silence_seconds: SILENCE_SECONDS,
            total_seconds: TOTAL_SECONDS,
        }
    }
}

/// May hold a password, so no message quotes it.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct ModelUrl(pub String);

impl TryFrom<String> for ModelUrl {
    type Error = String;

    fn try_from(url: String) -> Result<Self, String> {
        super::addresses::with_scheme(url, ["http://", "https://"]).map(Self)
    }
}

/// Has no `Debug`, so that it cannot be logged by accident.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct ModelKey(pub String);

/// Fields for every request, written as a JSON object.
#[derive(Default, Deserialize)]
#[serde(try_from = "String")]
pub struct Options(pub Map<String, Value>);

impl TryFrom<String> for Options {
    type Error = String;

    fn try_from(json: String) -> Result<Self, String> {
        let expected = |_| r#"expected a JSON object, such as {"temperature": 0.8}"#.to_owned();
        serde_json::from_str(&json).map(Self).map_err(expected)
    }
}

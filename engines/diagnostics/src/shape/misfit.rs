//! serde's errors, in an author's words.

use std::fmt::Display;

use serde::de::{Error, Expected, Unexpected};

use crate::did_you_mean;

#[derive(Debug, thiserror::Error)]
#[error("{reason:?}")]
pub(super) struct Misfit {
    /// Innermost step first.
    pub path: Vec<String>,
    pub reason: Reason,
}

#[derive(Debug)]
pub(super) enum Reason {
    Missing(&'static str),
    UnknownKey {
        key: String,
        known: &'static [&'static str],
    },
    /// A number or a truth value in quotes.
    Quoted {
        text: String,
        message: String,
    },
    Other {
        code: &'static str,
        message: String,
    },
}

impl Misfit {
    fn new(reason: Reason) -> Self {
        Self { path: Vec::new(), reason }
    }

    pub fn other(code: &'static str, message: String) -> Self {
        Self::new(Reason::Other { code, message })
    }

    fn quoted(text: &str, message: String) -> Self {
        Self::new(Reason::Quoted { text: text.to_owned(), message })
    }

    pub fn under(mut self, step: impl ToString) -> Self {
        self.path.push(step.to_string());
        self
    }
}

impl Error for Misfit {
    fn custom<T: Display>(message: T) -> Self {
        Self::other("invalid", message.to_string())
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let wanted = wanted(expected);
        let message = format!("must be {wanted}, not {}", found_words(found));
        match found {
            Unexpected::Str(text) if wanted.contains("number") && text.parse::<f64>().is_ok() => {
                Self::quoted(text, format!("{message}; write the number without quotes"))
            }
            Unexpected::Str(text @ ("true" | "false")) if wanted.contains("true") => {
                Self::quoted(text, format!("{message}; write it without quotes"))
            }
            _ => Self::other("wrong-type", message),
        }
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let message = match found {
            Unexpected::Signed(number) if number < 0 && expected.to_string().starts_with('u') => {
                format!("must not be negative, and is {number}")
            }
            Unexpected::Signed(_) | Unexpected::Unsigned(_) => {
                format!("{} is out of range", found_words(found))
            }
            _ => format!("must be {}, not {}", wanted(expected), found_words(found)),
        };
        Self::other("out-of-range", message)
    }

    fn invalid_length(length: usize, expected: &dyn Expected) -> Self {
        Self::other("wrong-type", format!("must be {}, and has {length} entries", wanted(expected)))
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        let (hint, name) = (did_you_mean(name, known), loremesh_text::cut(name, 80));
        Self::other("unknown-name", format!("{name:?} is not one of {}{hint}", known.join(", ")))
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        Self::new(Reason::UnknownKey { key: key.to_owned(), known })
    }

    fn missing_field(key: &'static str) -> Self {
        Self::new(Reason::Missing(key))
    }
}

fn wanted(expected: &dyn Expected) -> String {
    let said = expected.to_string();
    let words = match said.as_str() {
        "u8" | "u16" | "u32" | "u64" | "usize" | "i8" | "i16" | "i32" | "i64" => "a whole number",
        "f32" | "f64" => "a number",
        "a boolean" => "true or false",
        "a string" | "variant identifier" => "a text",
        "a sequence" => "a list",
        "a map" => "an object",
        other if other.starts_with("struct ") || other.starts_with("internally tagged") => {
            "an object"
        }
        _ => return said,
    };
    words.to_owned()
}

fn found_words(found: Unexpected<'_>) -> String {
    match found {
        Unexpected::Bool(value) => value.to_string(),
        Unexpected::Unsigned(number) => number.to_string(),
        Unexpected::Signed(number) => number.to_string(),
        Unexpected::Float(number) => loremesh_text::number(number),
        Unexpected::Str(text) => format!("the text {:?}", loremesh_text::cut(text, 40)),
        Unexpected::Unit | Unexpected::Option => "null".to_owned(),
        Unexpected::Seq => "a list".to_owned(),
        Unexpected::Map => "an object".to_owned(),
        other => other.to_string(),
    }
}

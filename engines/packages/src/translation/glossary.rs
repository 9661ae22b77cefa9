//! Shows an English string in a reader's language.

use std::sync::Arc;

use loremesh_diagnostics::{Code, Fault};

use super::{MOST_TRANSLATION_BYTES, Translation};
use crate::version::is_number;

/// How many times a string is taken apart, and the longest that is. They bound the work, and the
/// length of the result.
const DEEPEST: u8 = 32;
const LONGEST_IN_PARTS: usize = 4000;

/// The translations that a reader can use, the best first.
#[derive(Debug, Clone, Default)]
pub struct Glossary(pub Vec<Arc<Translation>>);

impl Glossary {
    /// `text` translated whole, or else part by part: "Goblin 2", "Prone, Stunned",
    /// "Guard (Prone)", "Hit: Goblin". What has no translation stays as it is.
    pub fn translate(&self, text: &str) -> String {
        self.phrase(text, if text.len() <= LONGEST_IN_PARTS { DEEPEST } else { 0 })
    }

    /// Each text translated. A short key may have a long translation, so the answer has a limit.
    pub fn translate_all(&self, texts: &[String]) -> Result<Vec<String>, Fault> {
        let mut bytes = 0;
        let translated = texts.iter().map(|text| {
            let shown = self.translate(text);
            bytes += shown.len();
            (bytes <= MOST_TRANSLATION_BYTES).then_some(shown)
        });
        translated.collect::<Option<_>>().ok_or_else(|| {
            let limit = MOST_TRANSLATION_BYTES >> 20;
            Fault::new(Code::Limit, format!("the translated texts may be {limit} MiB at most"))
        })
    }

    fn lookup(&self, text: &str) -> Option<&str> {
        self.0.iter().find_map(|translation| translation.ruleset.get(text)).map(String::as_str)
    }

    /// A key, alone or with a number after it.
    fn known(&self, text: &str) -> Option<String> {
        self.lookup(text).map(str::to_owned).or_else(|| {
            let (name, number) = text.rsplit_once(' ').filter(|(_, last)| is_number(last))?;
            Some(format!("{} {number}", self.lookup(name)?))
        })
    }

    fn name(&self, text: &str) -> String {
        self.known(text).unwrap_or_else(|| text.to_owned())
    }

    fn phrase(&self, text: &str, depth: u8) -> String {
        let in_parts = || self.parts(text, depth.checked_sub(1)?);
        self.known(text).or_else(in_parts).unwrap_or_else(|| text.to_owned())
    }

    fn parts(&self, text: &str, depth: u8) -> Option<String> {
        let labelled = text.split_once(": ");
        if labelled.map_or(text, |(label, _)| label).contains(", ") {
            let piece = |piece: &str| {
                if piece.contains(": ") { self.phrase(piece, depth) } else { self.name(piece) }
            };
            return Some(text.split(", ").map(piece).collect::<Vec<_>>().join(", "));
        }
        match labelled {
            Some(("", _)) => None,
            Some((label, rest)) => {
                Some(format!("{}: {}", self.name(label), self.phrase(rest, depth)))
            }
            None => {
                let (front, aside) = text.strip_suffix(')')?.rsplit_once(" (")?;
                (!aside.contains(['(', ')']))
                    .then(|| format!("{} ({})", self.phrase(front, depth), self.name(aside)))
            }
        }
    }
}

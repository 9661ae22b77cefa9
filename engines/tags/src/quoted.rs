//! A quoted value, whose quotes may be curly, escaped, nested or never closed.

use crate::body::{ends_or_has_key, ends_paragraph, is_separator, key, opens_tag};
use crate::{part, tail};

/// Each way to open a value, and the quotes that may close it.
const QUOTES: [(&str, &[&str]); 10] = [
    ("\"", &["\"", "”"]),
    ("'", &["'", "’"]),
    ("\\\"", &["\\\""]),
    ("\\'", &["\\'"]),
    ("“", &["”", "“", "\""]),
    ("”", &["”", "\""]),
    ("„", &["“", "”", "\""]),
    ("«", &["»"]),
    ("‘", &["’", "‘", "'"]),
    ("’", &["’", "'"]),
];

pub(crate) struct Quoted {
    pub value: String,
    /// How much of the text was read, quotes included.
    pub length: usize,
    /// How far the text was searched for the value's end.
    pub reach: usize,
}

/// Reads the quoted value that `text` starts with, if it starts with one.
pub(crate) fn read(text: &str) -> Option<Quoted> {
    let (open, closers) = QUOTES.iter().find(|(open, _)| text.starts_with(open))?;
    let inside = tail(text, open.len());
    let ((end, closer_length), reach) = find_end(inside, closers);
    let value = part(inside, 0, end).replace("\\\"", "\"").replace("\\'", "'");
    Some(Quoted { value, length: open.len() + end + closer_length, reach: open.len() + reach })
}

/// Where the value ends and the length of the quote there, and how far the search went.
///
/// A quote followed by the next key or the tag's end is surely the last. Failing that, the value
/// ends at its last quote before any bracket, or else at the first bracket or blank line, so
/// that a forgotten quote does not swallow the tags after it.
fn find_end(inside: &str, closers: &[&str]) -> ((usize, usize), usize) {
    let mut fallback = None;
    let mut may_be_prose = false;
    let mut tag_may_have_ended = false;
    let mut in_quoted_tag = false;
    let mut depth = 0usize;
    let mut characters = inside.char_indices();
    let reach = loop {
        let Some((at, character)) = characters.next() else { break inside.len() };
        let rest = tail(inside, at);
        match (character, closers.iter().find(|closer| rest.starts_with(**closer))) {
            (_, Some(_)) if in_quoted_tag => {}
            (_, Some(closer)) if ends_value(tail(rest, closer.len())) => {
                return ((at, closer.len()), at + closer.len());
            }
            (_, Some(closer)) if tag_may_have_ended => break at + closer.len(),
            (_, Some(closer)) if !may_be_prose => fallback = Some((at, closer.len())),
            ('\\', None) => drop(characters.next()),
            ('\n', _) if tag_may_have_ended => break at,
            ('\n', _) if ends_paragraph(rest) => {
                fallback.get_or_insert((at, 0));
                may_be_prose = true;
            }
            ('[', _) if opens_tag(rest) => {
                fallback.get_or_insert((at, 0));
                if in_quoted_tag || tag_may_have_ended {
                    break at;
                }
                (in_quoted_tag, may_be_prose) = (true, true);
            }
            ('[', _) => depth += 1,
            (']', _) if depth > 0 => depth -= 1,
            (']', _) if in_quoted_tag => in_quoted_tag = false,
            (']', _) => {
                if fallback.is_some_and(|(_, quote)| quote > 0) {
                    break at;
                }
                fallback.get_or_insert((at, 0));
                (tag_may_have_ended, may_be_prose) = (true, true);
            }
            _ => {}
        }
    };
    (fallback.unwrap_or((inside.len(), 0)), reach)
}

/// Whether `after` is the tag's end or the next key, perhaps behind one bare word.
fn ends_value(after: &str) -> bool {
    let next = after.trim_start_matches(is_separator);
    let past_word = next.trim_start_matches(|c: char| c.is_ascii_alphabetic()).trim_start();
    let has_word = next.len() < after.len() && past_word.len() < next.len();
    ends_or_has_key(next) || (has_word && key(past_word).is_some())
}

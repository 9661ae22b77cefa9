//! What stands between `[name:` and `]`.

use std::collections::BTreeMap;

use crate::quoted::{self, Quoted};
use crate::{part, tail};

const LONGEST_NAME: usize = 40;

/// What ended a body, with its offset.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) enum End {
    Bracket(usize),
    /// Another tag began first, so this one was only prose.
    Opener(usize),
    #[default]
    Text,
}

#[derive(Default)]
pub(crate) struct Body {
    pub attributes: BTreeMap<String, String>,
    pub words: Vec<String>,
    pub end: End,
}

/// The name and the length of the `[name:` that `text` starts with.
pub(crate) fn opener(text: &str) -> Option<(&str, usize)> {
    let (name, rest) = name_before(text.strip_prefix('[')?.trim_start_matches(' '), ':')?;
    Some((name, text.len() - rest.len()))
}

/// The key of the `key=` that `text` starts with, and what follows.
pub(crate) fn key(text: &str) -> Option<(&str, &str)> {
    name_before(text, '=')
}

fn name_before(text: &str, mark: char) -> Option<(&str, &str)> {
    let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    let length = text.bytes().take(LONGEST_NAME).take_while(in_name).count();
    let (name, rest) = text.split_at_checked(length)?;
    name.starts_with(|first: char| first.is_ascii_alphabetic()).then_some(())?;
    Some((name, rest.trim_start_matches([' ', '\t']).strip_prefix(mark)?))
}

/// Whether a body starts with `key=value` or JSON, which prose in brackets does not.
pub(crate) fn is_structured(body: &str) -> bool {
    let body = body.trim_start();
    let opens_json_list = |rest: &str| {
        rest.trim_start().starts_with(|next: char| "{[\"]".contains(next) || next.is_ascii_digit())
    };
    key(body).is_some()
        || body.starts_with('{')
        || body.strip_prefix('[').is_some_and(opens_json_list)
}

/// Reads the body that `text` starts with.
pub(crate) fn read(text: &str) -> Body {
    let mut body = Body::default();
    let mut rest = text;
    body.end = loop {
        rest = rest.trim_start_matches(is_separator);
        let offset = text.len() - rest.len();
        if rest.is_empty() {
            break End::Text;
        } else if rest.starts_with(']') {
            break End::Bracket(offset);
        } else if opener(rest).is_some() {
            break End::Opener(offset);
        }
        let attribute = key(rest);
        let start = attribute.map_or(rest, |(_, after)| value_start(after));
        let (value, length) = match quoted::read(start) {
            Some(Quoted { value, length }) => (value, length),
            None => {
                let length = bare_length(start, attribute.is_some());
                (part(start, 0, length).trim_end_matches(is_separator).to_owned(), length)
            }
        };
        match attribute {
            Some((key, _)) => drop(body.attributes.insert(key.to_ascii_lowercase(), value)),
            None if value.is_empty() => {}
            None => body.words.push(value),
        }
        rest = tail(start, length);
    };
    body
}

pub(crate) fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';')
}

/// Skips the spaces after `=`, unless the value is empty and the next key follows.
fn value_start(after_equals: &str) -> &str {
    let trimmed = after_equals.trim_start();
    if key(trimmed).is_some() { after_equals } else { trimmed }
}

/// How far unquoted text runs: a value to the next key, a word to the next space, and either to
/// the end of the tag. Brackets nest, and hide nothing but inside a JSON string.
fn bare_length(text: &str, is_value: bool) -> usize {
    let mut depth = 0usize;
    let mut in_string = false;
    let mut after_space = false;
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' if in_string => drop(characters.next()),
            '"' | '\n' if in_string => in_string = false,
            _ if in_string => {}
            '"' if depth > 0 => in_string = true,
            '[' if opener(tail(text, at)).is_some() => return at,
            '[' | '{' => depth += 1,
            ']' | '}' if depth > 0 => depth -= 1,
            ']' => return at,
            _ if depth > 0 => {}
            _ if !is_value && character.is_whitespace() => return at,
            _ if after_space && key(tail(text, at)).is_some() => return at,
            _ => {}
        }
        after_space = is_separator(character);
    }
    text.len()
}

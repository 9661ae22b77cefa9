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
    /// The tag was never closed, and prose goes on from the next line.
    Line(usize),
    #[default]
    Text,
}

#[derive(Default)]
pub(crate) struct Body {
    pub attributes: BTreeMap<String, String>,
    pub words: Vec<String>,
    pub end: End,
    /// How far the text was searched for a closing quote, which may be past the body's end.
    pub reach: usize,
}

/// The start of a tag.
pub(crate) struct Opener<'a> {
    written_name: &'a str,
    pub length: usize,
    /// Without one, only a known name makes a tag.
    pub has_colon: bool,
}

impl Opener<'_> {
    pub fn name(&self) -> String {
        self.written_name.replace('\\', "").to_ascii_lowercase()
    }
}

/// The `[name:` that `text` starts with. Markdown may have emphasised or escaped the name, and the
/// colon may be missing if a key follows, or nothing at all.
pub(crate) fn opener(text: &str) -> Option<Opener<'_>> {
    let inside = text.strip_prefix('[')?.trim_start_matches(' ');
    let stars = inside.bytes().take(3).take_while(|byte| *byte == b'*').count();
    let (emphasis, inside) = inside.split_at(stars);
    let (written_name, rest) = name(inside)?;
    let rest = rest.strip_prefix(emphasis).unwrap_or(rest).trim_start_matches([' ', '\t']);
    let (has_colon, body) = match rest.strip_prefix(':') {
        Some(body) => (true, body.strip_prefix(emphasis).unwrap_or(body)),
        None if rest.is_empty() || key(rest).is_some() => (false, rest),
        None => return None,
    };
    Some(Opener { written_name, length: text.len() - body.len(), has_colon })
}

/// Whether `text` starts with what is surely another tag.
pub(crate) fn opens_tag(text: &str) -> bool {
    opener(text).is_some_and(|opener| opener.has_colon)
}

/// The key of the `key=` that `text` starts with, and what follows.
pub(crate) fn key(text: &str) -> Option<(&str, &str)> {
    let (key, rest) = name(text)?;
    Some((key, rest.trim_start_matches([' ', '\t']).strip_prefix('=')?))
}

fn name(text: &str) -> Option<(&str, &str)> {
    let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-\\".contains(byte);
    let length = text.bytes().take(LONGEST_NAME).take_while(in_name).count();
    text.split_at_checked(length)
        .filter(|(name, _)| name.starts_with(|c: char| c.is_ascii_alphabetic()))
}

/// Whether `text` starts with the tag's end, which Markdown may have escaped, or with a key.
pub(crate) fn ends_or_has_key(text: &str) -> bool {
    text.starts_with(']') || text.starts_with("\\]") || key(text).is_some()
}

/// Whether a line break is the first of a blank line's two.
pub(crate) fn ends_paragraph(from_line_break: &str) -> bool {
    tail(from_line_break, 1).trim_start_matches([' ', '\t', '\r']).starts_with('\n')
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
        let gap_start = text.len() - rest.len();
        rest = rest.trim_start_matches(is_separator);
        let offset = text.len() - rest.len();
        if rest.is_empty() {
            break End::Text;
        } else if rest.starts_with(']') {
            break End::Bracket(offset);
        } else if rest.starts_with("\\]") {
            break End::Bracket(offset + 1);
        } else if opens_tag(rest) {
            break End::Opener(offset);
        } else if let Some(line_break) = part(text, gap_start, offset).find(['\r', '\n'])
            && !goes_on_with_tag(rest)
        {
            break End::Line(gap_start + line_break);
        }
        let attribute = key(rest);
        let start = attribute.map_or(rest, |(_, after)| value_start(after));
        let (value, length) = match quoted::read(start) {
            Some(Quoted { value, length, reach }) => {
                body.reach = body.reach.max(text.len() - start.len() + reach);
                (value, length)
            }
            None => {
                let length = bare_length(start, attribute.is_some());
                (part(start, 0, length).trim_end_matches(is_separator).to_owned(), length)
            }
        };
        match attribute {
            Some((key, _)) => {
                drop(body.attributes.insert(key.replace('\\', "").to_ascii_lowercase(), value))
            }
            None if value.is_empty() => {}
            None => body.words.push(value),
        }
        rest = tail(start, length);
    };
    body
}

/// Whether a new line still belongs to the tag: it has JSON, a key, or one last word.
fn goes_on_with_tag(line: &str) -> bool {
    let past_word = name(line).map_or(line, |(_, rest)| rest.trim_start_matches(' '));
    line.starts_with('{') || ends_or_has_key(line) || ends_or_has_key(past_word)
}

pub(crate) fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';')
}

/// Whether no look ahead for a name, a key or a blank line passes over this character.
pub(crate) fn stops_looking(character: char) -> bool {
    !is_separator(character) && !character.is_ascii_alphanumeric() && !"_-\\*".contains(character)
}

/// Whether more text could change what the `[` that `text` starts with opens. That takes a look
/// past a colon, and past the bracket of a JSON list, at most.
pub(crate) fn may_yet_open(text: &str) -> bool {
    let mut stops = tail(text, 1).chars().filter(|character| stops_looking(*character));
    (0..3).map(|_| stops.next()).find(|stop| matches!(stop, None | Some(']'))) == Some(None)
}

/// Skips the spaces after `=`, unless the value is empty and the next key follows.
fn value_start(after_equals: &str) -> &str {
    let trimmed = after_equals.trim_start_matches([' ', '\t']);
    if key(trimmed).is_some() { after_equals } else { trimmed }
}

/// How far unquoted text runs: a value to the next key, a word to the next space, and either to
/// the end of the line or the tag. Brackets nest, and hide nothing but inside a JSON string.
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
            '[' if opens_tag(tail(text, at)) => return at,
            '\r' | '\n' if depth == 0 => return at,
            '\n' if ends_paragraph(tail(text, at)) => return at,
            '\\' if depth == 0 && tail(text, at).starts_with("\\]") => return at,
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

//! Markdown round a tag, or round several in a row.

use crate::{Flaw, Token, part, tail};

const MARKS: [char; 4] = ['*', '_', '`', '~'];
const FENCE: &str = "```";

/// Moves the emphasis that wraps tags out of the prose on either side.
pub(crate) fn separate(tokens: Vec<Token<'_>>) -> Vec<Token<'_>> {
    let mut done = Vec::with_capacity(tokens.len());
    // The prose before the current row of tags is held back with them, until the row ends.
    let mut before = "";
    let mut row = Vec::new();
    for token in tokens {
        match token {
            Token::Prose(text) if !row.is_empty() && text.trim().is_empty() => row.push(token),
            Token::Prose(after) => {
                let (left, right) = if row.is_empty() { (0, 0) } else { wrapping(before, after) };
                push_before(&mut done, before, left);
                done.append(&mut row);
                push_text(&mut done, Token::Emphasis, part(after, 0, right));
                before = tail(after, right);
            }
            Token::Command(_) | Token::Flawed { .. } => row.push(token),
            Token::Reasoning(_) | Token::Emphasis(_) => {
                push_text(&mut done, Token::Prose, std::mem::take(&mut before));
                done.append(&mut row);
                done.push(token);
            }
        }
    }
    let is_cut_off = matches!(row.last(), Some(Token::Flawed { flaw: Flaw::Truncated, .. }));
    push_before(&mut done, before, if is_cut_off { dangling(before) } else { 0 });
    done.append(&mut row);
    done
}

/// How many bytes at the end of `before` open emphasis round a tag that the reply's end cut off.
pub(crate) fn dangling(before: &str) -> usize {
    let unmarked = before.trim_end_matches(MARKS);
    if unmarked.ends_with(|c: char| !c.is_whitespace()) { 0 } else { before.len() - unmarked.len() }
}

/// The start of `prose` that no tag after it can make emphasis of. It ends in no white space.
pub(crate) fn surely_prose(prose: &str) -> &str {
    let prose = prose.trim_end();
    let fence = prose.trim_end_matches(names_language).strip_suffix(FENCE);
    fence.unwrap_or(prose).trim_end_matches(MARKS).trim_end()
}

/// Whether `after` holds all of the prose after a tag that [`wrapping`] looks at.
pub(crate) fn is_past_marks(after: &str) -> bool {
    !after.trim_start().trim_start_matches(MARKS).is_empty()
}

/// Pushes prose whose last `marks` bytes are emphasis.
fn push_before<'a>(tokens: &mut Vec<Token<'a>>, text: &'a str, marks: usize) {
    push_text(tokens, Token::Prose, part(text, 0, text.len() - marks));
    push_text(tokens, Token::Emphasis, tail(text, text.len() - marks));
}

fn push_text<'a>(tokens: &mut Vec<Token<'a>>, kind: fn(&'a str) -> Token<'a>, text: &'a str) {
    if !text.is_empty() {
        tokens.push(kind(text));
    }
}

/// How many bytes at the end of `before` and at the start of `after` are a matching pair.
pub(crate) fn wrapping(before: &str, after: &str) -> (usize, usize) {
    code_fence(before, after).unwrap_or_else(|| {
        let pairs = before.bytes().rev().zip(after.bytes());
        let length = pairs
            .take_while(|(left, right)| left == right && MARKS.contains(&char::from(*left)))
            .count();
        // In `*sighs*[tag]*leaves*` the marks belong to the words.
        let between_words = part(before, 0, before.len() - length)
            .ends_with(|c: char| !c.is_whitespace())
            && tail(after, length).starts_with(char::is_alphanumeric);
        if between_words { (0, 0) } else { (length, length) }
    })
}

fn code_fence(before: &str, after: &str) -> Option<(usize, usize)> {
    let outside = before.trim_end().trim_end_matches(names_language).strip_suffix(FENCE)?;
    let beyond = after.trim_start().strip_prefix(FENCE)?;
    // After an odd number of fences, this one closes a block of the GM's own.
    let opens = outside.matches(FENCE).count().is_multiple_of(2);
    opens.then_some((before.len() - outside.len(), after.len() - beyond.len()))
}

fn names_language(character: char) -> bool {
    character.is_ascii_alphanumeric()
}

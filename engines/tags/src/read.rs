//! A reply as a row of tokens.

use loremesh_proto::turn::v1::{Command, Origin};

use crate::body::{self, Body, End};
use crate::reasoning::{self, Stretch};
use crate::{emphasis, part, tail};

/// How many tags of one reply are applied.
pub const MAX_TAGS: usize = 256;
/// The longest body of a tag, in UTF-16 units.
pub const MAX_BODY_LENGTH: usize = 1500;

/// A part of a reply.
#[derive(Debug, Clone, PartialEq)]
pub enum Token<'a> {
    Prose(&'a str),
    Reasoning(&'a str),
    /// Markdown round a tag, which leaves the narration with it.
    Emphasis(&'a str),
    Command(Command),
    /// A tag that no evaluator should see.
    Flawed {
        name: String,
        flaw: Flaw,
    },
}

/// Why the reader itself refuses a tag.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    Unknown,
    Truncated,
    TooLong,
    TooMany,
}

impl Flaw {
    /// The refusal's reason code.
    pub fn code(self) -> &'static str {
        match self {
            Self::Unknown => "unknown-tag",
            Self::Truncated => "truncated",
            Self::TooLong | Self::TooMany => "limit",
        }
    }
}

/// Reads a GM's reply. `is_known` is asked about names in lower case.
pub fn read(reply: &str, is_known: impl Fn(&str) -> bool) -> Vec<Token<'_>> {
    let mut reader = Reader { tokens: Vec::new(), tags: 0, is_known };
    for stretch in reasoning::split(reply) {
        match stretch {
            Stretch::Reasoning(text) => reader.tokens.push(Token::Reasoning(text)),
            Stretch::Said(text) => drop(reader.read_said(text, Text::Whole)),
        }
    }
    emphasis::separate(reader.tokens)
}

/// Whether a stretch of a reply is all there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Text {
    Whole,
    Growing,
}

pub(crate) struct Reader<'a, F> {
    pub tokens: Vec<Token<'a>>,
    pub tags: usize,
    pub is_known: F,
}

impl<'a, F: Fn(&str) -> bool> Reader<'a, F> {
    /// Reads as much of `text` as nothing after it could change, and returns that length.
    pub fn read_said(&mut self, text: &'a str, state: Text) -> usize {
        let grows = state == Text::Growing;
        let (mut prose_start, mut at) = (0, 0);
        let end = loop {
            let Some(bracket) = tail(text, at).find('[').map(|offset| at + offset) else {
                break text.len();
            };
            if grows && body::may_yet_open(tail(text, bracket)) {
                break bracket;
            }
            at = bracket + 1;
            let Some(opener) = body::opener(tail(text, bracket)) else { continue };
            let (name, body_start) = (opener.name(), bracket + opener.length);
            let rest = tail(text, body_start);
            let is_tag = (self.is_known)(&name) || (opener.has_colon && body::is_structured(rest));
            if !is_tag {
                continue;
            }
            let body = body::read(rest);
            if grows && !is_settled(&body, rest) {
                break bracket;
            }
            let length = match body.end {
                End::Bracket(offset) => offset + 1,
                End::Text => cut_off_length(rest),
                End::Line(offset) => match next_opener(tail(rest, offset)) {
                    Some(distance) => {
                        at = body_start + offset + distance;
                        continue;
                    }
                    None => offset,
                },
                End::Opener(offset) => {
                    at = body_start + offset;
                    continue;
                }
            };
            // Markdown may have escaped the bracket.
            let before = part(text, prose_start, bracket);
            self.push_prose(before.strip_suffix('\\').unwrap_or(before));
            self.push_tag(name, rest, body);
            at = body_start + length;
            prose_start = at;
        };
        let prose = part(text, prose_start, end);
        let prose = prose.strip_suffix('\\').filter(|_| grows).unwrap_or(prose);
        self.push_prose(prose);
        prose_start + prose.len()
    }

    fn push_prose(&mut self, text: &'a str) {
        if !text.is_empty() {
            self.tokens.push(Token::Prose(text));
        }
    }

    fn push_tag(&mut self, name: String, rest: &str, body: Body) {
        self.tags += 1;
        let raw = match body.end {
            _ if self.tags > MAX_TAGS => Err(Flaw::TooMany),
            End::Bracket(_) if !(self.is_known)(&name) => Err(Flaw::Unknown),
            End::Bracket(end) => Some(part(rest, 0, end).trim_end_matches('\\').trim())
                .filter(|raw| loremesh_text::length(raw) <= MAX_BODY_LENGTH)
                .ok_or(Flaw::TooLong),
            End::Line(_) | End::Text | End::Opener(_) => Err(Flaw::Truncated),
        };
        self.tokens.push(match raw {
            Ok(raw) => Token::Command(Command {
                attributes: body.attributes,
                words: body.words,
                raw: raw.to_owned(),
                ..Command::new(&name, Origin::Gm)
            }),
            Err(flaw) => Token::Flawed { name, flaw },
        });
    }
}

/// Whether `body`, read from `rest`, would end as it does whatever followed `rest`.
fn is_settled(body: &Body, rest: &str) -> bool {
    let has_ended = match body.end {
        End::Bracket(_) | End::Opener(_) => true,
        End::Line(offset) => {
            let next = tail(rest, offset).trim_start_matches(|c| !matches!(c, '[' | ']'));
            next.starts_with(']') || !body::may_yet_open(next)
        }
        End::Text => false,
    };
    has_ended && tail(rest, body.reach).contains(body::stops_looking)
}

/// Where another tag opens, if it does so before any other bracket.
fn next_opener(text: &str) -> Option<usize> {
    text.find(['[', ']']).filter(|at| body::opens_tag(tail(text, *at)))
}

/// A tag that never closes takes the rest of its paragraph, and spares the story after it.
fn cut_off_length(rest: &str) -> usize {
    rest.match_indices('\n')
        .map(|(at, _)| at)
        .find(|at| body::ends_paragraph(tail(rest, *at)))
        .unwrap_or(rest.len())
}

//! A reply's narration, while the reply is still arriving.
//!
//! It runs the same three passes as [`read`](crate::read): reasoning, tags, emphasis. Each holds
//! back just the text whose meaning more text could change.

mod prose;
#[cfg(test)]
mod tests;

use self::prose::Prose;
use crate::read::{Reader, Text};
use crate::reasoning::{Marker, marker_at, may_be_marker};
use crate::{Flaw, Token, part, tail};

/// Held text is read again only once it has grown by this share, which keeps the time linear.
const GROWTH_DIVISOR: usize = 32;

/// The prose of a reply that comes in chunks. However the reply is split, the final text is that
/// of its [`Token::Prose`], joined by [`Seamed`](crate::Seamed).
pub struct Narration {
    is_known: fn(&str) -> bool,
    /// What may be the start of a marker of reasoning.
    unsplit: String,
    in_reasoning: bool,
    /// Said, and not yet told into prose and tags.
    unread: String,
    tags: usize,
    prose: Prose,
    /// How much was held back after the last reading.
    held: usize,
    is_withheld: bool,
    restarts: u32,
}

impl Narration {
    /// `is_known` is asked about tags' names in lower case.
    pub fn new(is_known: fn(&str) -> bool) -> Self {
        Self {
            is_known,
            unsplit: String::new(),
            in_reasoning: false,
            unread: String::new(),
            tags: 0,
            prose: Prose::default(),
            held: 0,
            is_withheld: false,
            restarts: 0,
        }
    }

    /// For a model that starts in reasoning without marking it. Nothing shows before its first
    /// marker, or the end of the reply.
    pub fn withheld(self) -> Self {
        Self { is_withheld: true, ..self }
    }

    /// The narration so far. It only grows, except when [`restarts`](Self::restarts) rises.
    pub fn text(&self) -> &str {
        if self.is_withheld { "" } else { self.prose.text() }
    }

    /// How often a closing marker with no opening one has made reasoning of all before it.
    pub fn restarts(&self) -> u32 {
        self.restarts
    }

    /// Takes the next chunk of the reply.
    pub fn push(&mut self, chunk: &str) {
        let text = std::mem::take(&mut self.unsplit) + chunk;
        let (mut start, mut end) = (0, text.len());
        for (at, _) in text.match_indices(['<', '[']) {
            if let Some((length, marker)) = marker_at(tail(&text, at)) {
                self.say(part(&text, start, at));
                self.mark(marker);
                start = at + length;
            } else if may_be_marker(tail(&text, at)) {
                end = at;
            }
        }
        self.say(part(&text, start, end));
        tail(&text, end).clone_into(&mut self.unsplit);

        if self.unread.len() + self.prose.held() > self.held + self.held / GROWTH_DIVISOR {
            self.read(Text::Growing);
            self.prose.release();
            self.held = self.unread.len() + self.prose.held();
        }
    }

    /// Takes the end of the reply, which settles all that was held back.
    pub fn finish(&mut self) {
        let rest = std::mem::take(&mut self.unsplit);
        self.say(&rest);
        self.read(Text::Whole);
        self.prose.finish();
        self.is_withheld = false;
    }

    fn say(&mut self, text: &str) {
        if !self.in_reasoning {
            self.unread.push_str(text);
        }
    }

    fn mark(&mut self, marker: Marker) {
        match (marker, self.in_reasoning) {
            (Marker::Open, false) => {
                self.read(Text::Whole);
                self.prose.interrupt();
            }
            (Marker::Close, false) => {
                *self = Self { restarts: self.restarts + 1, ..Self::new(self.is_known) };
            }
            (_, true) => {}
        }
        (self.in_reasoning, self.is_withheld, self.held) = (marker == Marker::Open, false, 0);
    }

    fn read(&mut self, state: Text) {
        let mut reader = Reader { tokens: Vec::new(), tags: self.tags, is_known: self.is_known };
        let length = reader.read_said(&self.unread, state);
        self.tags = reader.tags;
        for token in reader.tokens {
            match token {
                Token::Prose(text) => self.prose.push(text),
                tag => self.prose.cut(matches!(tag, Token::Flawed { flaw: Flaw::Truncated, .. })),
            }
        }
        self.unread.drain(..length);
    }
}

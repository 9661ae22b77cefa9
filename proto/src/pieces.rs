//! Conveniences for the messages that every evaluator reads and writes.

use crate::turn::v1::{
    Answer, Command, FightLine, Origin, Page, Piece, Record, Section, Segment, Signal, piece,
    segment, signal,
};

impl Origin {
    /// Whether the story script wrote the command, which a GM cannot claim for a tag.
    pub fn is_story(self) -> bool {
        matches!(self, Self::StoryEvent | Self::StoryMark)
    }
}

impl Command {
    /// A command with no attributes yet.
    pub fn new(name: &str, origin: Origin) -> Self {
        Self { name: name.to_owned(), origin: origin.into(), ..Self::default() }
    }

    /// Adds an attribute. Keys are lower case.
    #[must_use]
    pub fn with(mut self, key: &str, value: impl ToString) -> Self {
        self.attributes.insert(key.to_owned(), value.to_string());
        self
    }

    /// An attribute's trimmed value, which may be empty. Keys are lower case.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.attributes.get(key).map(|value| value.trim())
    }

    /// An attribute's trimmed value, unless it is empty.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key).filter(|value| !value.is_empty())
    }

    /// Whether the tag holds this bare word, in any case.
    pub fn has_word(&self, word: &str) -> bool {
        self.words.iter().any(|held| held.eq_ignore_ascii_case(word))
    }
}

impl Record {
    /// Adds what a client shows for this record.
    #[must_use]
    pub fn shown_as(mut self, kind: segment::Kind) -> Self {
        self.segment = Some(Segment { kind: Some(kind) });
        self
    }

    /// Adds what the GM is told about this record on the next turn.
    #[must_use]
    pub fn noting(mut self, note: impl Into<String>) -> Self {
        self.note = note.into();
        self
    }
}

impl From<Record> for Piece {
    fn from(record: Record) -> Self {
        Self { kind: Some(piece::Kind::Record(record)) }
    }
}

impl From<Command> for Piece {
    fn from(command: Command) -> Self {
        Self { kind: Some(piece::Kind::Command(command)) }
    }
}

impl From<Page> for Piece {
    fn from(page: Page) -> Self {
        Self { kind: Some(piece::Kind::Page(page)) }
    }
}

impl From<Record> for Answer {
    fn from(record: Record) -> Self {
        Self { pieces: vec![record.into()] }
    }
}

impl<P: Into<Piece>> FromIterator<P> for Answer {
    fn from_iter<I: IntoIterator<Item = P>>(pieces: I) -> Self {
        Self { pieces: pieces.into_iter().map(Into::into).collect() }
    }
}

impl Signal {
    /// A signal raised on behalf of `origin`.
    pub fn new(origin: Origin, kind: signal::Kind) -> Self {
        Self { origin: origin.into(), kind: Some(kind) }
    }
}

impl Section {
    /// A titled part of the prompt. One with an empty body is left out.
    pub fn new(title: &str, body: impl Into<String>) -> Self {
        Self { title: title.to_owned(), body: body.into() }
    }
}

impl FightLine {
    /// Makes `text` of the pattern and the line's parts.
    pub fn fill_blanks(&mut self) {
        let amount = self.amount.to_string();
        let blanks = [("who}", &self.who), ("what}", &self.what), ("amount}", &amount)];
        let mut pieces = self.pattern.split('{');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let filled =
                blanks.iter().find_map(|(it, part)| Some([part.as_str(), piece.strip_prefix(it)?]));
            text.extend(filled.unwrap_or(["{", piece]));
        }
        self.text = text;
    }
}

//! Why a tag was refused.

use loremesh_proto::turn::v1::{Command, Record};
use loremesh_tags::Tag;
use loremesh_text::{cut, one_line};

/// The longest value that an answer quotes.
pub(crate) const LONGEST_VALUE: usize = 120;

/// A reason's code, and a sentence that tells the GM how to mend the tag.
#[derive(Debug, Clone)]
pub(crate) struct Refusal {
    pub code: &'static str,
    /// Follows the code in the answered tag, as in `bad-amount: integer 0 to 7`.
    detail: Option<String>,
    note: String,
}

impl Refusal {
    pub fn new(code: &'static str, note: impl Into<String>) -> Self {
        Self { code, detail: None, note: note.into() }
    }

    /// For a `name` that is no `what`. `hint` is a near name from `did_you_mean`, or empty.
    pub fn unknown(code: &'static str, what: &str, name: &str, hint: &str) -> Self {
        let end = if hint.is_empty() { "." } else { hint };
        Self::new(code, format!("There is no {what} {:?}{end}", cut(name, LONGEST_VALUE)))
    }

    pub fn unsupported(what: &str) -> Self {
        Self::new(
            "unsupported",
            format!("{what} is not supported in this game. Narrate it without a tag."),
        )
    }

    /// The same note under another code.
    pub fn recoded(self, code: &'static str) -> Self {
        Self { code, ..self }
    }

    pub fn detailed(self, detail: String) -> Self {
        Self { detail: Some(detail), ..self }
    }

    /// What went wrong, and how to mend it.
    pub fn note(&self) -> &str {
        &self.note
    }

    /// Ends `tag` as refused.
    pub fn on(&self, tag: Tag) -> Record {
        let record = match &self.detail {
            Some(detail) => tag.refused(&format!("{}: {detail}", self.code)),
            None => tag.refused(self.code),
        };
        Record { refusal: self.code.to_owned(), ..record }.noting(one_line(&self.note))
    }

    /// Refuses a command that could not be understood, and quotes it.
    pub fn quoting(&self, command: &Command) -> Record {
        self.on(Tag::new(&command.name).with("raw", cut(command.raw.trim(), LONGEST_VALUE)))
    }
}

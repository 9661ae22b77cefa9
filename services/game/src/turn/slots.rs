//! A text whose tags are answered in place, step by step.

use loremesh_proto::game::v1::{Part, part};
use loremesh_proto::turn::v1::{Answer, Command, Piece, Record, piece};
use loremesh_runtime::{Error, Result};
use loremesh_tags::{MAX_TAGS, Tag, Token};

use super::tags::{Step, is_routed, refuse, step_of};

/// How many tags of a reply are answered. The rest are left out, as a refusal is many times as long
/// as the shortest tag, and a turn must fit in a message.
const MOST_ANSWERED: usize = 4 * MAX_TAGS;

pub(super) struct Slots(Vec<Slot>);

enum Slot {
    Done(part::Kind),
    Open(Command),
}

impl Slot {
    fn awaiting(&self, step: Step) -> Option<&Command> {
        match self {
            Self::Open(command) if step_of(&command.name) == Some(step) => Some(command),
            _ => None,
        }
    }

    fn of(piece: Piece) -> Option<Self> {
        piece.kind.map(|kind| match kind {
            piece::Kind::Record(record) => Self::Done(part::Kind::Record(record)),
            piece::Kind::Page(page) => Self::Done(part::Kind::Page(page)),
            piece::Kind::Command(command) => Self::Open(command),
        })
    }
}

impl Slots {
    /// Puts a record before all that is there.
    pub fn open_with(&mut self, record: Record) {
        self.0.insert(0, Slot::Done(part::Kind::Record(record)));
    }

    /// Puts a command after all that is there.
    pub fn close_with(&mut self, command: Command) {
        self.0.push(Slot::Open(command));
    }

    /// The first record, if it is a refusal.
    pub fn first_refusal(&self) -> Option<&Record> {
        match self.0.first()? {
            Slot::Done(part::Kind::Record(record)) if !record.refusal.is_empty() => Some(record),
            _ => None,
        }
    }

    /// The GM's reply. This is the only time that it is read.
    pub fn of_reply(reply: &str) -> Self {
        let slot = |token| match token {
            Token::Prose(text) => Slot::Done(part::Kind::Prose(text.to_owned())),
            Token::Reasoning(text) => Slot::Done(part::Kind::Reasoning(text.to_owned())),
            Token::Emphasis(text) => Slot::Done(part::Kind::Emphasis(text.to_owned())),
            Token::Flawed { name, flaw } => Slot::Done(part::Kind::Record(refuse(&name, flaw))),
            Token::Command(command) => Slot::Open(command),
        };
        let written = |token: &Token| match token {
            Token::Command(Command { name, raw, .. }) => {
                Some(Slot::Done(part::Kind::Written(format!("[{name}:{raw}]"))))
            }
            _ => None,
        };
        let mut tags = 0;
        let tokens = loremesh_tags::read(reply, is_routed).into_iter().filter(|token| {
            let is_tag = matches!(token, Token::Command(_) | Token::Flawed { .. });
            tags += usize::from(is_tag);
            !is_tag || tags <= MOST_ANSWERED
        });
        Self(tokens.flat_map(|token| written(&token).into_iter().chain([slot(token)])).collect())
    }

    /// The story's opening text.
    pub fn of_opening(pieces: Vec<Piece>) -> Self {
        Self(pieces.into_iter().filter_map(Slot::of).collect())
    }

    /// The commands that await `step`, in order.
    pub fn commands(&self, step: Step) -> Vec<Command> {
        self.0.iter().filter_map(|slot| slot.awaiting(step)).cloned().collect()
    }

    /// Puts each of `step`'s answers where its command stood.
    pub fn fill(&mut self, step: Step, answers: Vec<Answer>) -> Result<()> {
        if answers.len() != self.0.iter().filter_map(|slot| slot.awaiting(step)).count() {
            return Err(Error::internal(format!(
                "{step:?} did not give one answer to each command"
            )));
        }
        let mut answers = answers.into_iter();
        for slot in std::mem::take(&mut self.0) {
            match slot.awaiting(step).and_then(|_| answers.next()) {
                Some(answer) => self.0.extend(answer.pieces.into_iter().filter_map(Slot::of)),
                None => self.0.push(slot),
            }
        }
        Ok(())
    }

    /// The finished text. A command is still open only if a newer evaluator wrote one that this
    /// route has no step for.
    pub fn into_parts(self) -> Vec<Part> {
        let finished = |slot| match slot {
            Slot::Done(kind) => kind,
            Slot::Open(command) => {
                part::Kind::Record(Tag::new(&command.name).refused("unsupported"))
            }
        };
        self.0.into_iter().map(|slot| Part { kind: Some(finished(slot)) }).collect()
    }
}

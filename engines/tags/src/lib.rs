//! The one reader of the tags in a GM's reply, and the writer of their answers.
//!
//! Models write tags loosely, so the reader is lenient about case, quotes and Markdown. It takes
//! time linear in the reply, whatever the reply holds.

mod body;
mod changes;
mod emphasis;
mod narration;
mod quoted;
mod read;
mod reasoning;
mod seamed;
mod write;

pub use changes::{ChangeKind, DeedKind};
pub use narration::Narration;
pub use read::{Flaw, MAX_BODY_LENGTH, MAX_TAGS, Token, read};
pub use reasoning::said;
pub use seamed::Seamed;
pub use write::Tag;

#[cfg(test)]
mod tests;

/// `text[start..end]`. Every offset in this crate comes from a match, so it is on a boundary.
fn part(text: &str, start: usize, end: usize) -> &str {
    text.get(start..end).unwrap_or_default()
}

/// `text[start..]`.
fn tail(text: &str, start: usize) -> &str {
    part(text, start, text.len())
}

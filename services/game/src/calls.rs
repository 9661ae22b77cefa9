//! The calls of the game service, grouped by what they act on.

mod archive;
mod checkpoints;
mod clock;
mod explain;
mod fights;
mod games;
mod head;
mod history;
mod maps;
mod media;
mod party;
mod sessions;
mod shop;
mod story;
mod table;
mod turns;
mod upgrade;
mod world_edits;

use loremesh_diagnostics::Code;
use loremesh_runtime::{Error, Result};

pub(crate) use self::table::{allowed_speaker, member};
pub(crate) use self::turns::{Commit, MESSAGE_BYTES};

const LONGEST_NAME: usize = 200;
/// The names of things are up to 120 UTF-16 units, of up to three bytes each.
const LONGEST_FIELD: usize = 360;
const MOST_DICE: usize = 1000;

/// Refuses a field that is longer than `limit` bytes.
pub(crate) fn within_limit(field: &str, text: &str, limit: usize) -> Result<()> {
    if text.len() > limit {
        return Err(Error::new(
            Code::Limit,
            format!("{field} is {} bytes long, and the limit is {limit}", text.len()),
        ));
    }
    Ok(())
}

/// Refuses a name that is too long, or not one line of text.
pub(crate) fn check_name(field: &str, name: &str) -> Result<()> {
    check_line(field, name, LONGEST_NAME)
}

/// As [`check_name`], with room for any name that a member may have.
pub(crate) fn check_speaker(name: &str) -> Result<()> {
    check_line("speaker", name, LONGEST_FIELD)
}

fn check_line(field: &str, name: &str, limit: usize) -> Result<()> {
    within_limit(field, name, limit)?;
    if name.contains(loremesh_text::is_control) {
        return Err(Error::new(
            Code::InvalidArgument,
            format!("{field} holds a line break or a control character"),
        ));
    }
    Ok(())
}

/// Refuses scripted dice outside a test, and too many of them.
fn check_dice(game: &crate::store::GameRow, dice: &[u32]) -> Result<()> {
    if dice.len() > MOST_DICE {
        return Err(Error::new(
            Code::Limit,
            format!("a call takes {MOST_DICE} scripted dice at most"),
        ));
    }
    if !dice.is_empty() && !game.setup.shown.as_ref().is_some_and(|setup| setup.test) {
        return Err(Error::new(
            Code::NotATest,
            "only a game created with `test` takes scripted dice",
        ));
    }
    Ok(())
}

fn no_turn() -> Error {
    Error::new(Code::NoTurn, "the game has no turn yet")
}

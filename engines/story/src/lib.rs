//! The story engine: checks a script, compiles it, and plays its part in each turn.
//!
//! - [`check`] and [`check_people`] say what is wrong with a script and with a people file, whose
//!   shapes are in [`format`](mod@format).
//! - [`Script::compile`] binds an accepted script to its world, once.
//! - [`start`] decides a game's intro, [`open`] fires events before the GM writes, [`mark`] answers
//!   the GM's story tags, [`preview`] looks ahead from a fight, [`next_session`] carries a game on,
//!   [`describe`] shows how things stand, and [`explain`] says why events fire or do not. Each is a
//!   function of its arguments.

mod check;
pub mod format;
mod play;
mod script;
mod words;

pub use check::{check, check_intro, check_people};
pub use format::add_schemas;
pub use play::{LONGEST_CASCADE, describe, explain, mark, next_session, open, preview, start};
pub use script::Script;

#[cfg(test)]
mod tests;

//! One file for each command.

pub mod bench;
pub mod catalog;
pub mod check;
mod client;
pub mod completions;
pub mod games;
pub mod health;
pub mod init;
pub mod keys;
mod layer_diff;
pub mod migrate;
pub mod play;
pub mod playtest;
pub mod rules;
pub mod schema;
pub mod serve;
mod storage;
pub mod story;
pub mod world;

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use self::storage::Storage;

/// Such as "1 error" and "2 errors".
fn counted(count: usize, what: &str) -> String {
    format!("{count} {what}{}", if count == 1 { "" } else { "s" })
}

/// Prints a line of the result. A reader that has gone, as `head` does, is no error.
fn print(line: impl Display) -> io::Result<()> {
    match writeln!(io::stdout().lock(), "{line}") {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

fn print_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    Ok(print(serde_json::to_string_pretty(value)?)?)
}

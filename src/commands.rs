//! One file for each command.

pub mod catalog;
pub mod check;
mod layer_diff;
pub mod playtest;
pub mod rules;
pub mod serve;
pub mod world;

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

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

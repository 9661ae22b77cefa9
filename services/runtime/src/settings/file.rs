//! An operator's text files, as people really save them.

use std::borrow::Cow;
use std::io;
use std::path::Path;

use loremesh_diagnostics::{decode, describe};
use toml::de::DeTable;

/// The text of a file in UTF-8 or UTF-16, without its byte-order mark.
pub fn read_text(path: &Path) -> io::Result<String> {
    let bytes = std::fs::read(path)?;
    decode(&bytes).map(Cow::into_owned).map_err(|problem| io::Error::other(describe(&problem)))
}

/// The text of a file that is well-formed TOML. An error quotes no line, which may hold a secret.
pub(super) fn read_toml(path: &Path) -> Result<String, String> {
    let text = read_text(path).map_err(|error| error.to_string())?;
    let Some(error) = DeTable::parse(&text).err() else { return Ok(text) };
    let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
    let index = before.matches('\n').count();
    let line = text.lines().nth(index).unwrap_or_default().trim();
    let cause = if line.starts_with("```") {
        "a Markdown code fence is round it; keep only what is inside"
    } else if line.contains(['“', '”', '‘', '’']) {
        "a curly quote stands where TOML needs a straight one"
    } else if line.starts_with("//") || line.starts_with(';') {
        "a comment starts with #"
    } else if line.ends_with(',') && line.contains('=') {
        "a trailing comma, which TOML does not allow here"
    } else if line.contains('\\') {
        "a text with a backslash needs single quotes, as in 'C:\\data'"
    } else {
        error.message()
    };
    Err(format!("line {}: not valid TOML: {cause}", index + 1))
}

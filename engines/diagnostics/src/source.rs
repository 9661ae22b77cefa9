//! An authored JSON file, as people really save it.

use std::borrow::Cow;

use serde_json::Value;

use crate::locate::Locator;
use crate::{Checked, Problem, Report, Severity, json};

/// A file that is well-formed JSON.
#[derive(Debug)]
pub struct Source {
    text: String,
    value: Value,
    repeated_keys: Vec<Vec<String>>,
    file_bytes: usize,
}

impl Source {
    /// Reads UTF-8 or UTF-16, with or without a byte-order mark.
    ///
    /// `$comment` is dropped everywhere and `$schema` at the root, and `2.0` becomes `2`.
    pub fn parse(bytes: &[u8]) -> Result<Self, Problem> {
        Self::read(bytes, false)
    }

    /// As [`parse`](Self::parse), for a format that has its own rules for `$comment` and `$schema`.
    pub fn verbatim(bytes: &[u8]) -> Result<Self, Problem> {
        Self::read(bytes, true)
    }

    fn read(bytes: &[u8], verbatim: bool) -> Result<Self, Problem> {
        let text = decode(bytes)?.into_owned();
        let (value, repeated_keys) = json::parse(&text, verbatim)?;
        Ok(Self { text, value, repeated_keys, file_bytes: bytes.len() })
    }

    /// The file's content.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// The size of the file as it was saved.
    pub fn file_bytes(&self) -> usize {
        self.file_bytes
    }

    /// The content in compact form, the same however the file was indented or encoded.
    pub fn canonical(&self) -> Vec<u8> {
        self.value.to_string().into_bytes()
    }

    /// Runs `check`, and gives each problem that it reports a line and a column.
    /// The value is kept only if no problem is an error.
    pub fn check<T>(&self, check: impl FnOnce(&Report) -> Option<T>) -> Checked<T> {
        let report = Report::default();
        for path in &self.repeated_keys {
            let at = path.iter().fold(report.root(), |at, step| at.key(step));
            at.warn("repeated-key", "this key is written more than once, and the last one counts");
        }
        let value = check(&report);
        let mut locator = Locator::new(&self.text);
        report.finish(value, |path| locator.position(path))
    }
}

/// A problem with the file as a whole, before it has any structure.
pub(crate) fn unreadable(code: &str, (line, column): (u32, u32), message: String) -> Problem {
    let severity = Severity::Error.into();
    Problem { severity, code: code.to_owned(), line, column, message, ..Problem::default() }
}

/// A file's text, from UTF-8 or UTF-16, without its byte-order mark.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Problem> {
    match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Err(miscoded((1, 1), "is UTF-32")),
        [0xef, 0xbb, 0xbf, rest @ ..] => utf8(rest),
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        // JSON starts with an ASCII character, so a zero beside it gives UTF-16 away.
        [1..=0x7f, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=0x7f, ..] => utf16(bytes, u16::from_be_bytes),
        _ => utf8(bytes),
    }
}

fn utf8(bytes: &[u8]) -> Result<Cow<'_, str>, Problem> {
    str::from_utf8(bytes).map(Cow::Borrowed).map_err(|_| {
        let readable = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        miscoded(crate::locate::position_after(readable), "is not UTF-8")
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, str>, Problem> {
    let (pairs, odd_byte) = bytes.as_chunks();
    match char::decode_utf16(pairs.iter().copied().map(unit)).collect() {
        Ok(text) if odd_byte.is_empty() => Ok(Cow::Owned(text)),
        _ => Err(miscoded((1, 1), "is broken UTF-16")),
    }
}

fn miscoded(position: (u32, u32), fault: &str) -> Problem {
    unreadable("encoding", position, format!("the file's encoding {fault}; save it as UTF-8"))
}

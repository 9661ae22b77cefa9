//! From a file's bytes to its text.

use std::borrow::Cow;

use crate::Problem;
use crate::locate::position_after;
use crate::source::unreadable;

/// A file's text, from UTF-8 or UTF-16, without its byte-order mark.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Problem> {
    match bytes {
        [b'P', b'K', 3, 4, ..] | [0x1f, 0x8b, ..] => Err(unreadable(
            "encoding",
            (1, 1),
            "the file is a zip or gzip archive, not text".into(),
        )),
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Err(miscoded("", "is UTF-32")),
        [1..=0x7f, 0, 0, 0, ..] | [0, 0, 0, 1..=0x7f, ..] => Err(miscoded("", "is UTF-32")),
        [0xef, 0xbb, 0xbf, rest @ ..] => utf8(rest),
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        // Each format starts with an ASCII character, so a zero beside it gives UTF-16 away.
        [1..=0x7f, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=0x7f, ..] => utf16(bytes, u16::from_be_bytes),
        _ => utf8(bytes),
    }
}

fn utf8(bytes: &[u8]) -> Result<Cow<'_, str>, Problem> {
    str::from_utf8(bytes).map(Cow::Borrowed).map_err(|_| {
        miscoded(bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid()), "is not UTF-8")
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, str>, Problem> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    let read = char::decode_utf16(pairs.iter().copied().map(unit))
        .try_for_each(|character| character.map(|character| text.push(character)));
    if read.is_ok() && odd_byte.is_empty() {
        Ok(Cow::Owned(text))
    } else {
        Err(miscoded(&text, "is broken UTF-16"))
    }
}

/// The fault follows `readable`.
fn miscoded(readable: &str, fault: &str) -> Problem {
    let message = format!("the file's encoding {fault}; save it as UTF-8");
    unreadable("encoding", position_after(readable), message)
}

//! One page of a list.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use loremesh_diagnostics::Code;
use prost::Message;

use crate::limits::{PAGE_BYTES, PAGE_ROWS};
use crate::{Error, Result};

const DEFAULT_ROWS: u32 = 50;

/// The page that a request asks for. Pages go by key, so rows added meanwhile shift nothing.
pub struct Page {
    /// The key of the last row of the page before; empty for the first page.
    pub after: String,
    rows: usize,
}

impl Page {
    /// From a request's `page_size` and `page_token`.
    pub fn new(size: u32, token: &str) -> Result<Self> {
        let key =
            BASE64_URL_SAFE_NO_PAD.decode(token).ok().and_then(|key| String::from_utf8(key).ok());
        let rows = if size == 0 { DEFAULT_ROWS } else { size.min(PAGE_ROWS) };
        Ok(Self { after: key.ok_or_else(Self::unknown_token)?, rows: rows as usize })
    }

    /// The refusal of a token that no page ended with.
    pub fn unknown_token() -> Error {
        Error::new(Code::InvalidArgument, "page_token is not one that this list gave")
    }

    /// One more than the page holds, which tells whether another page follows.
    pub fn rows_to_read(&self) -> usize {
        self.rows + 1
    }

    /// Cuts `rows` to the page, and returns the next page's token. A page holds one row at least.
    pub fn end<R: Message>(&self, rows: &mut Vec<R>, key: impl Fn(&R) -> String) -> String {
        let mut bytes = 0;
        let fitting = rows.iter().take(self.rows).take_while(|row| {
            bytes += row.encoded_len();
            bytes <= PAGE_BYTES
        });
        let kept = fitting.count().max(1);
        let is_last = kept >= rows.len();
        rows.truncate(kept);
        rows.last().filter(|_| !is_last).map(|last| Self::token(&key(last))).unwrap_or_default()
    }

    /// The token of the page that follows the row with this key.
    pub fn token(key: &str) -> String {
        BASE64_URL_SAFE_NO_PAD.encode(key)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_ends_at_its_rows_or_its_bytes() {
        let page = Page::new(1000, "").unwrap();
        // A row is its text, a byte of tag and three of length.
        let third = (1 << 20) - 4;
        for (count, length, kept) in
            [(200, 1, 200), (201, 1, 200), (3, third, 3), (3, third + 1, 2), (2, 4 << 20, 1)]
        {
            let mut rows = vec!["x".repeat(length); count];
            let token = page.end(&mut rows, |_| "key".into());
            assert_eq!(rows.len(), kept);
            assert_eq!(Page::new(0, &token).unwrap().after, if kept < count { "key" } else { "" });
        }
        assert!(Page::new(0, "no such token").is_err());
    }
}

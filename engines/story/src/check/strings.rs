//! The format's kinds of string and list.

use std::ops::RangeInclusive;

use loremesh_diagnostics::At;

/// Checks that several parts of a script share.
pub(super) trait Strings: Sized {
    /// Refuses anything but 1 to 40 of `a-z 0-9 _ -`.
    fn id(&self, id: &str);

    /// Refuses a text that could not stand between the quotes of a tag.
    fn word(&self, word: &str, most: usize);

    /// Refuses a bad name of a track, a condition or a save. Blanks round it do not count.
    fn sheet_name(&self, name: &str) {
        self.word(name.trim(), 40);
    }

    /// Checks the text under `key`, if it is written.
    fn text_if_any(&self, key: &str, text: &Option<String>, most: usize);

    /// Checks the length of the list under `key`, and gives its entries with their places.
    /// Those past the limit are left out, so that an overlong list is refused quickly.
    fn entries<'l, T>(
        &self,
        key: &str,
        list: &'l [T],
        length: RangeInclusive<usize>,
    ) -> Vec<(Self, &'l T)>;

    /// As [`entries`](Self::entries), for a list that may be absent.
    fn entries_if_any<'l, T>(
        &self,
        key: &str,
        list: &'l Option<Vec<T>>,
        length: RangeInclusive<usize>,
    ) -> Vec<(Self, &'l T)> {
        list.as_ref().map_or_else(Vec::new, |list| self.entries(key, list, length))
    }
}

impl Strings for At<'_> {
    fn id(&self, id: &str) {
        self.length(id, 1..=40);
        if !id.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-')) {
            self.error("bad-id", "an id may hold only a-z, 0-9, _ and -");
        }
    }

    fn word(&self, word: &str, most: usize) {
        self.text(word, most);
        if word.contains('"') {
            self.error(
                "unsafe-text",
                "holds a double quote, which text written into a tag may not",
            );
        }
    }

    fn text_if_any(&self, key: &str, text: &Option<String>, most: usize) {
        if let Some(text) = text {
            self.key(key).text(text, most);
        }
    }

    fn entries<'l, T>(
        &self,
        key: &str,
        list: &'l [T],
        length: RangeInclusive<usize>,
    ) -> Vec<(Self, &'l T)> {
        let most = *length.end();
        self.key(key).count(list.len(), length);
        self.each(key, list).take(most).collect()
    }
}

/// Whether `text` is one or more ASCII digits.
pub(super) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

//! The limits and small checks that the parts of a world file share.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use loremesh_diagnostics::At;

/// A kit's labels and words.
pub const WORD: usize = 80;
/// A name that an author gives to a place or a group.
pub const NAME: usize = 60;
/// A name that an author gives to a person.
pub const PERSON_NAME: usize = 40;
pub const NOTE: usize = 240;

pub const SNAPSHOT_ID: usize = 80;
pub const SNAPSHOT_NAME: usize = 200;
pub const SNAPSHOT_TEXT: usize = 4000;

/// Checks of one member of the object that an [`At`] points at.
pub trait Members<'r> {
    /// Bounds the length of the list under `key`, and gives each entry with its place.
    fn list<'l, T>(
        &self,
        key: &str,
        list: &'l [T],
        length: RangeInclusive<usize>,
    ) -> Vec<(At<'r>, &'l T)>;

    /// A list of texts of at most `max` characters each.
    fn texts(&self, key: &str, list: &[String], length: RangeInclusive<usize>, max: usize) {
        self.list(key, list, length).iter().for_each(|(at, text)| at.text(text, max));
    }

    /// A text that may be absent.
    fn optional_text(&self, key: &str, text: &Option<String>, max: usize);

    /// An id of the form that kits use.
    fn kit_id(&self, key: &str, id: &str);
}

impl<'r> Members<'r> for At<'r> {
    fn list<'l, T>(
        &self,
        key: &str,
        list: &'l [T],
        length: RangeInclusive<usize>,
    ) -> Vec<(At<'r>, &'l T)> {
        self.key(key).count(list.len(), length);
        self.each(key, list).collect()
    }

    fn optional_text(&self, key: &str, text: &Option<String>, max: usize) {
        if let Some(text) = text {
            self.key(key).text(text, max);
        }
    }

    fn kit_id(&self, key: &str, id: &str) {
        let fits = id.starts_with(|first: char| first.is_ascii_lowercase())
            && id.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
        if fits {
            self.key(key).length(id, 1..=40);
        } else {
            let message = "must start with a small letter, and hold only a to z, 0 to 9 and _";
            self.key(key).error("invalid-id", message);
        }
    }
}

/// Notes a reference that fits nothing, where that costs the file only the reference.
pub fn note_loose(at: &At, what: &str, name: &str) {
    let name = loremesh_text::cut(name, 120);
    at.warn("unknown-name", format!("there is no {what} {name:?}, so this reference is dropped"));
}

/// Whether any two of `ids` are the same.
pub fn has_repeats<'a>(ids: impl IntoIterator<Item = &'a String>) -> bool {
    let mut seen = BTreeSet::new();
    !ids.into_iter().all(|id| seen.insert(id))
}

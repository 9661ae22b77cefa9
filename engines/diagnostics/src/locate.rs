//! From a path to a line and a column. Only files with problems pay for this.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

/// The line and column, both from 1, of whatever follows `text`.
pub(crate) fn position_after(text: &str) -> (u32, u32) {
    let line = text.bytes().filter(|byte| *byte == b'\n').count();
    let column = text.rsplit('\n').next().map_or(0, |last| last.chars().count());
    let from_one = |count: usize| u32::try_from(count + 1).unwrap_or(u32::MAX);
    (from_one(line), from_one(column))
}

pub(crate) struct Locator<'t> {
    text: &'t str,
    /// The members of each object or list opened so far, by its offset.
    opened: BTreeMap<usize, BTreeMap<String, &'t RawValue>>,
}

impl<'t> Locator<'t> {
    pub(crate) fn new(text: &'t str) -> Self {
        Self { text, opened: BTreeMap::new() }
    }

    /// Where the value at `path` starts, or its nearest ancestor that the file holds.
    pub(crate) fn position(&mut self, path: &[String]) -> (u32, u32) {
        let value = self.find(path);
        position_after(self.text.get(..self.offset(value)).unwrap_or_default())
    }

    /// The text of that value.
    pub(crate) fn find(&mut self, path: &[String]) -> &'t str {
        let mut value = self.text.trim_start();
        for step in path {
            let members = self.opened.entry(self.offset(value)).or_insert_with(|| members(value));
            match members.get(step) {
                Some(member) => value = member.get(),
                None => break,
            }
        }
        value
    }

    fn offset(&self, part: &str) -> usize {
        part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr())
    }
}

fn members(json: &str) -> BTreeMap<String, &RawValue> {
    match serde_json::from_str::<Vec<&RawValue>>(json) {
        Ok(items) => items.into_iter().enumerate().map(|(n, item)| (n.to_string(), item)).collect(),
        Err(_) => serde_json::from_str(json).unwrap_or_default(),
    }
}

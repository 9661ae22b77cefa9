//! Everyone in a world who has a name, to be found in a text in one pass.

use aho_corasick::{AhoCorasick, MatchKind};

use crate::file::snapshot::Snapshot;

#[derive(Debug)]
pub struct Roll {
    names: Option<AhoCorasick>,
    /// In the order of `names`.
    ids: Vec<String>,
}

impl Roll {
    pub fn of(snapshot: &Snapshot) -> Self {
        let named = || snapshot.people().filter(|person| person.named);
        let names = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .build(named().map(|person| &person.name));
        Self { names: names.ok(), ids: named().map(|person| person.id.clone()).collect() }
    }

    /// The id of the first bearer of each full name in `text`, unless it is part of a longer word.
    pub fn named_in<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a str> {
        let is_letter = |at: Option<usize>| {
            at.and_then(|at| text.as_bytes().get(at)).is_some_and(u8::is_ascii_alphabetic)
        };
        let found = self.names.iter().flat_map(move |names| names.find_iter(text));
        found
            .filter(move |it| !is_letter(it.start().checked_sub(1)) && !is_letter(Some(it.end())))
            .filter_map(|it| self.ids.get(it.pattern().as_usize()).map(String::as_str))
    }
}

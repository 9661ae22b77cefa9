//! Entries in script order, which can also be found by id.

use std::collections::BTreeMap;

#[derive(Debug)]
pub(crate) struct List<T> {
    entries: Vec<T>,
    ids: Vec<String>,
    indexes: BTreeMap<String, usize>,
    /// The ids with a space after each, and where each starts in that. Its length comes last.
    joined: String,
    starts: Vec<usize>,
}

impl<T> List<T> {
    pub fn get(&self, id: &str) -> Option<&T> {
        self.at(self.index_of(id)?)
    }

    pub fn iter(&self) -> std::slice::Iter<'_, T> {
        self.entries.iter()
    }

    pub fn at(&self, index: usize) -> Option<&T> {
        self.entries.get(index)
    }

    pub fn ids(&self) -> &[String] {
        &self.ids
    }

    pub fn index_of(&self, id: &str) -> Option<usize> {
        self.indexes.get(id).copied()
    }

    /// How many ids in a row, from the index `from` on, `words` begins with, and the rest of it.
    /// Each word has a space after it.
    pub fn run_in<'w>(&self, words: &'w str, from: usize) -> (usize, &'w str) {
        let Some([start, later @ ..]) = self.starts.get(from..) else { return (0, words) };
        let ids = self.joined.as_bytes().get(*start..).unwrap_or_default();
        let alike = start + shared_length(ids, words.as_bytes());
        let ends = later.iter().take_while(|end| **end <= alike);
        let (count, end) = ends.fold((0, start), |(count, _), end| (count + 1, end));
        (count, words.get(end - start..).unwrap_or_default())
    }
}

/// How many bytes both start with.
fn shared_length(a: &[u8], b: &[u8]) -> usize {
    const BLOCK: usize = 16;
    let blocks = a.as_chunks::<BLOCK>().0.iter().zip(b.as_chunks::<BLOCK>().0);
    let most = BLOCK * blocks.take_while(|(a, b)| a == b).count();
    most + a.iter().zip(b).skip(most).take_while(|(a, b)| a == b).count()
}

impl<T> FromIterator<(String, T)> for List<T> {
    fn from_iter<I: IntoIterator<Item = (String, T)>>(entries: I) -> Self {
        let (ids, entries): (Vec<String>, _) = entries.into_iter().unzip();
        let (mut joined, mut starts) = (String::new(), vec![0]);
        for id in &ids {
            joined.extend([id.as_str(), " "]);
            starts.push(joined.len());
        }
        Self { entries, indexes: ids.iter().cloned().zip(0..).collect(), ids, joined, starts }
    }
}

//! Entries in script order, which can also be found by id.

use std::collections::BTreeMap;

#[derive(Debug)]
pub(crate) struct List<T> {
    entries: Vec<T>,
    ids: Vec<String>,
    indexes: BTreeMap<String, usize>,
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
}

impl<T> FromIterator<(String, T)> for List<T> {
    fn from_iter<I: IntoIterator<Item = (String, T)>>(entries: I) -> Self {
        let (ids, entries): (Vec<_>, _) = entries.into_iter().unzip();
        Self { entries, indexes: ids.iter().cloned().zip(0..).collect(), ids }
    }
}

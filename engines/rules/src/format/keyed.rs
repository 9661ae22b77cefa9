//! Lists whose entries are found by id.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;

use loremesh_diagnostics::did_you_mean;
use loremesh_text::fold;
use schemars::JsonSchema;
use serde::Deserialize;

/// Something that has an id for files and a label for people.
pub trait Named {
    fn id(&self) -> &str;
    fn label(&self) -> &str;
}

/// Implements [`Named`] for structs that have `id` and `label` fields.
macro_rules! named {
    ($($kind:ty),*) => {$(
        impl $crate::format::Named for $kind {
            fn id(&self) -> &str {
                &self.id
            }

            fn label(&self) -> &str {
                &self.label
            }
        }
    )*};
}
pub(crate) use named;

/// A word that a ruleset declares, and nothing more.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Term {
    pub id: String,
    pub label: String,
}

named!(Term);

/// A list in file order, with an index by id. Clones share their entries.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(from = "Vec<T>", bound = "T: Named + Deserialize<'de>")]
#[schemars(with = "Vec<T>", bound = "T: JsonSchema", inline, description = "")]
pub struct Keyed<T> {
    entries: Arc<[T]>,
    positions: Arc<BTreeMap<String, usize>>,
}

impl<T: Named> Keyed<T> {
    /// The place in the list of the entry with exactly this id.
    pub fn position(&self, id: &str) -> Option<usize> {
        self.positions.get(id).copied()
    }

    /// The entry with exactly this id.
    pub fn by_id(&self, id: &str) -> Option<&T> {
        self.entries.get(self.position(id)?)
    }

    /// The entry that a tag names: by id, else by label, in any case.
    pub fn find(&self, name: &str) -> Option<&T> {
        self.by_id(name).or_else(|| {
            let name = fold(name);
            self.by_id(&name).or_else(|| self.iter().find(|entry| fold(entry.label()) == name))
        })
    }

    /// The ids, in file order.
    pub fn ids(&self) -> impl Iterator<Item = &str> + Clone {
        self.iter().map(Named::id)
    }

    /// `; did you mean "…"?` for a name that [`find`](Self::find) missed, or nothing.
    pub fn hint(&self, name: &str) -> String {
        did_you_mean(name, self.iter().flat_map(|entry| [entry.id(), entry.label()]))
    }
}

impl<T: Named> From<Vec<T>> for Keyed<T> {
    fn from(entries: Vec<T>) -> Self {
        // Reversed, so that the first of a repeated id wins.
        let positions = entries.iter().enumerate().rev();
        let positions = positions.map(|(position, entry)| (entry.id().to_owned(), position));
        Self { positions: Arc::new(positions.collect()), entries: entries.into() }
    }
}

impl<T> Clone for Keyed<T> {
    fn clone(&self) -> Self {
        Self { entries: Arc::clone(&self.entries), positions: Arc::clone(&self.positions) }
    }
}

impl<T> Default for Keyed<T> {
    fn default() -> Self {
        Self { entries: Arc::default(), positions: Arc::default() }
    }
}

impl<T> Deref for Keyed<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.entries
    }
}

impl<'k, T> IntoIterator for &'k Keyed<T> {
    type Item = &'k T;
    type IntoIter = std::slice::Iter<'k, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

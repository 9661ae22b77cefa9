//! Values that are stored by id, and read in play by index.

use crate::script::List;

pub(super) struct Ledger<'s, V> {
    ids: &'s [String],
    values: Vec<Option<V>>,
    /// Those of ids that today's script lacks, kept for the day that it has them again.
    strays: Vec<(String, V)>,
    /// The ids as they were stored, for as long as writing them again would give the same.
    stored_ids: Option<String>,
}

impl<'s, V: Copy> Ledger<'s, V> {
    pub fn read<T>(list: &'s List<T>, ids: String, stored: &[V]) -> Self {
        let (mut values, mut strays) = (vec![None; list.ids().len()], Vec::new());
        let (mut index_of, mut next, mut is_in_order) = (list.finder(), 0, true);
        for (id, value) in ids.split_ascii_whitespace().zip(stored.iter().copied()) {
            match index_of(id).and_then(|index| Some((index, values.get_mut(index)?))) {
                Some((index, held)) => {
                    is_in_order &= index >= next;
                    (*held, next) = (Some(value), index + 1);
                }
                None => strays.push((id.to_owned(), value)),
            }
        }
        let stored_ids = (is_in_order && strays.is_empty()).then_some(ids);
        Self { ids: list.ids(), values, strays, stored_ids }
    }

    /// The ids and the values, to be stored.
    pub fn write(self) -> (String, Vec<V>) {
        if let Some(ids) = self.stored_ids {
            return (ids, self.values.into_iter().flatten().collect());
        }
        let known = self.ids.iter().zip(&self.values).filter_map(|(id, it)| Some((id, (*it)?)));
        let (mut ids, mut values) = (String::new(), Vec::with_capacity(self.values.len()));
        for (id, value) in known.chain(self.strays.iter().map(|(id, value)| (id, *value))) {
            ids.push_str(id);
            ids.push(' ');
            values.push(value);
        }
        ids.pop();
        (ids, values)
    }

    pub fn get(&self, index: usize) -> Option<V> {
        *self.values.get(index)?
    }

    pub fn set(&mut self, index: usize, value: V) {
        if self.values.get_mut(index).is_some_and(|held| held.replace(value).is_none()) {
            self.stored_ids = None;
        }
    }
}

//! Values that are stored by id, and read in play by index.

use crate::script::List;

pub(super) struct Ledger<'s, V> {
    ids: &'s [String],
    values: Vec<Option<V>>,
    /// Those of ids that today's script lacks, kept for the day that it has them again.
    strays: Vec<(String, V)>,
}

impl<'s, V: Copy> Ledger<'s, V> {
    pub fn read<T>(list: &'s List<T>, ids: &str, stored: &[V]) -> Self {
        let (mut values, mut strays) = (vec![None; list.ids().len()], Vec::new());
        let mut index_of = list.finder();
        for (id, value) in ids.split_ascii_whitespace().zip(stored.iter().copied()) {
            match index_of(id).and_then(|index| values.get_mut(index)) {
                Some(held) => *held = Some(value),
                None => strays.push((id.to_owned(), value)),
            }
        }
        Self { ids: list.ids(), values, strays }
    }

    /// The ids and the values, to be stored.
    pub fn write(&self) -> (String, Vec<V>) {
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
        if let Some(held) = self.values.get_mut(index) {
            *held = Some(value);
        }
    }
}

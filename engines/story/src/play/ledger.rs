//! Values that are stored by id, and read in play by index.

use loremesh_proto::story::v1 as stored;

use crate::script::List;

pub(super) struct Ledger<'s, V> {
    ids: &'s [String],
    values: Vec<Option<V>>,
    /// Those of ids that today's script lacks, kept for the day that it has them again.
    strays: Vec<(String, V)>,
    /// The ids as they were stored, for as long as writing them again would give the same.
    stored_ids: Option<String>,
}

impl<'s, V: Packed> Ledger<'s, V> {
    /// The ids were written in script order, so one walk through `list` finds them all, unless an
    /// edit has moved or removed some. Only those that it leaves are looked up.
    pub fn read<T>(list: &'s List<T>, stored: Option<stored::Ledger>) -> Self {
        let stored::Ledger { mut ids, values: packed } = stored.unwrap_or_default();
        let (mut values, mut strays) = (vec![None; list.ids().len()], Vec::new());
        if !ids.is_empty() {
            ids.push(' ');
        }
        let (mut unread, mut packed, mut index) = (ids.as_str(), packed.as_slice(), 0);
        while index < values.len() && !unread.is_empty() {
            let (count, rest) = list.run_in(unread, index);
            for held in values.get_mut(index..index + count).unwrap_or_default() {
                *held = V::unpack(&mut packed);
            }
            // The id that ends a run has no value.
            (index, unread) = (index + count + 1, rest);
        }
        let left = std::iter::from_fn(|| V::unpack(&mut packed));
        for (id, value) in unread.split_ascii_whitespace().zip(left) {
            match list.index_of(id).and_then(|index| values.get_mut(index)) {
                Some(held) => *held = Some(value),
                None => strays.push((id.to_owned(), value)),
            }
        }
        let is_in_order = unread.is_empty();
        ids.pop();
        Self { ids: list.ids(), values, strays, stored_ids: is_in_order.then_some(ids) }
    }

    pub fn write(self) -> stored::Ledger {
        let mut values = Vec::with_capacity(self.values.len());
        self.values.iter().flatten().for_each(|value| value.pack(&mut values));
        self.strays.iter().for_each(|(_, value)| value.pack(&mut values));
        let ids = self.stored_ids.unwrap_or_else(|| {
            let known = self.ids.iter().zip(&self.values).filter_map(|(id, it)| it.map(|_| id));
            let all = known.chain(self.strays.iter().map(|(id, _)| id));
            all.map(String::as_str).collect::<Vec<_>>().join(" ")
        });
        stored::Ledger { ids, values }
    }

    /// By index.
    pub fn values(&self) -> &[Option<V>] {
        &self.values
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

/// A value as a ledger stores it.
pub(super) trait Packed: Copy {
    fn pack(self, bytes: &mut Vec<u8>);
    /// Takes one from the start of `bytes`.
    fn unpack(bytes: &mut &[u8]) -> Option<Self>;
}

impl Packed for bool {
    #[inline]
    fn pack(self, bytes: &mut Vec<u8>) {
        bytes.push(self.into());
    }

    #[inline]
    fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        bytes.split_off_first().map(|byte| *byte != 0)
    }
}

/// Stands before a number that is not small and whole.
const DOUBLE_FOLLOWS: i8 = i8::MIN;

impl Packed for f64 {
    #[inline]
    fn pack(self, bytes: &mut Vec<u8>) {
        let small = self as i8;
        if f64::from(small).to_bits() == self.to_bits() && small != DOUBLE_FOLLOWS {
            bytes.push(small.cast_unsigned());
        } else {
            bytes.push(DOUBLE_FOLLOWS.cast_unsigned());
            bytes.extend(self.to_le_bytes());
        }
    }

    #[inline]
    fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        match bytes.split_off_first()?.cast_signed() {
            DOUBLE_FOLLOWS => {
                let double = f64::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?);
                Some(double).filter(|double| double.is_finite())
            }
            small => Some(small.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(ids: &[&str]) -> List<()> {
        ids.iter().map(|id| (id.to_string(), ())).collect()
    }

    #[test]
    fn a_small_whole_number_takes_a_byte_and_every_number_comes_back_exactly() {
        let small = [0.0, 1.0, 127.0, -127.0].map(|number| (number, 1));
        let others = [128.0, -128.0, -0.0, 0.1, f64::MAX, f64::MIN].map(|number| (number, 9));
        for (number, length) in small.into_iter().chain(others) {
            let mut bytes = Vec::new();
            number.pack(&mut bytes);
            assert_eq!(bytes.len(), length, "{number}");
            let read = f64::unpack(&mut bytes.as_slice());
            assert_eq!(read.map(f64::to_bits), Some(number.to_bits()));
        }
    }

    #[test]
    fn any_choice_of_ids_is_read_back_in_one_walk() {
        let long = "a_name_longer_than_two_blocks_of_bytes";
        let list = list(&["a", "ab", long, "b", &format!("{long}s"), "abc", "c"]);
        for chosen in 0..1 << 7 {
            let mut ledger = Ledger::<f64>::read(&list, None);
            (0..7).filter(|at| chosen & (1 << at) != 0).for_each(|at| ledger.set(at, at as f64));
            let (values, stored) = (ledger.values().to_vec(), ledger.write());
            let read = Ledger::<f64>::read(&list, Some(stored.clone()));
            assert_eq!((read.values, read.stored_ids), (values, Some(stored.ids)));
        }
    }

    #[test]
    fn values_follow_their_ids_into_another_script_and_back() {
        let (first, edited) = (list(&["a", "ab", "b", "c"]), list(&["c", "a", "abc", "ab"]));
        let mut ledger = Ledger::<f64>::read(&first, None);
        [(1, 0.5), (2, 2.0), (3, 300.0)].into_iter().for_each(|(at, it)| ledger.set(at, it));
        let stored = ledger.write();
        assert_eq!(stored.ids, "ab b c");

        let ledger = Ledger::<f64>::read(&edited, Some(stored.clone()));
        assert_eq!(ledger.values(), [Some(300.0), None, None, Some(0.5)]);
        assert_eq!(Ledger::<f64>::read(&first, Some(ledger.write())).write(), stored);
    }
}

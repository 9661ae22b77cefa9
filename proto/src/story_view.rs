//! Reading the story's packed flags.

use std::collections::BTreeMap;

use prost_types::Value;

use crate::story::v1::StoryView;

impl StoryView {
    /// Each flag's id and its value, which is a boolean or a number.
    pub fn flags(&self) -> BTreeMap<String, Value> {
        let bools = self.bools.iter().flat_map(|it| entries(&it.ids, &it.values));
        let numbers = self.numbers.iter().flat_map(|it| entries(&it.ids, &it.values));
        bools.chain(numbers).collect()
    }
}

fn entries<V: Copy + Into<Value>>(
    ids: &str,
    values: &[V],
) -> impl Iterator<Item = (String, Value)> {
    ids.split_ascii_whitespace().zip(values).map(|(id, value)| (id.to_owned(), (*value).into()))
}

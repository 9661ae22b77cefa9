//! What an unfit edit costs: a save is refused, and an import goes on with a note.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use loremesh_diagnostics::At;
use serde_json::Value;

#[derive(Default)]
pub(super) struct Judge {
    /// How a note begins. Without one, a fault is an error.
    note: Option<&'static str>,
    faults: Cell<usize>,
    /// Each as the key of its list and its index.
    dropped: RefCell<BTreeSet<(&'static str, usize)>>,
}

impl Judge {
    pub fn refusing() -> Self {
        Self::default()
    }

    pub fn noting(note: &'static str) -> Self {
        Self { note: Some(note), ..Self::default() }
    }

    pub fn unfit(&self, at: &At, is_unfit: bool, why: impl AsRef<str>) {
        if is_unfit {
            self.report(at, self.note, why.as_ref());
        }
    }

    /// A fault that costs an import only the `nth` entry of `list`.
    pub fn drop_entry(&self, at: &At, list: &'static str, nth: usize, why: &str) {
        self.dropped.borrow_mut().insert((list, nth));
        self.report(at, self.note.and(Some("this entry is dropped")), why);
    }

    pub fn faults(&self) -> usize {
        self.faults.get()
    }

    pub fn has_dropped(&self) -> bool {
        !self.dropped.borrow().is_empty()
    }

    pub fn without_dropped(&self, mut edits: Value) -> Value {
        for (list, nth) in self.dropped.borrow().iter().rev() {
            let entries = edits.get_mut(list).and_then(Value::as_array_mut);
            entries.filter(|entries| *nth < entries.len()).map(|entries| entries.remove(*nth));
        }
        edits
    }

    fn report(&self, at: &At, note: Option<&str>, why: &str) {
        self.faults.update(|count| count + 1);
        match note {
            Some(note) => at.warn("dropped", format!("{note}: {why}")),
            None => at.error("unfit", why),
        }
    }
}

//! A place in a file, and the checks that most formats share.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::rc::Rc;

use crate::{Report, Severity, did_you_mean};

/// Points at a place in the file being checked, and reports problems there.
#[derive(Clone)]
pub struct At<'r> {
    report: &'r Report,
    last: Option<Rc<Link>>,
}

struct Link {
    before: Option<Rc<Link>>,
    step: Step,
}

enum Step {
    Key(String),
    Index(usize),
}

impl<'r> At<'r> {
    pub(crate) fn root(report: &'r Report) -> Self {
        Self { report, last: None }
    }

    /// The report that problems go to.
    pub fn report(&self) -> &'r Report {
        self.report
    }

    /// The member `key` of the object here.
    #[must_use]
    pub fn key(&self, key: &str) -> Self {
        self.step(Step::Key(key.to_owned()))
    }

    /// The entry `index` of the typed list here. Problems carry its index in the file, which
    /// differs if an earlier entry was too broken to keep.
    #[must_use]
    pub fn index(&self, index: usize) -> Self {
        self.step(Step::Index(index))
    }

    /// Each entry of the list under `key`, with its place.
    pub fn each<'l, T>(
        &self,
        key: &str,
        list: &'l [T],
    ) -> impl Iterator<Item = (Self, &'l T)> + use<'r, 'l, T> {
        let at = self.key(key);
        list.iter().enumerate().map(move |(index, entry)| (at.index(index), entry))
    }

    /// Refuses the file.
    pub fn error(&self, code: &str, message: impl AsRef<str>) {
        self.report.add(Severity::Error, self.path(), code, message.as_ref());
    }

    /// Accepts the file, with a note.
    pub fn warn(&self, code: &str, message: impl AsRef<str>) {
        self.report.add(Severity::Warning, self.path(), code, message.as_ref());
    }

    /// Refuses a `name` that is not among `known`, and suggests the near one. `what` is the
    /// author's word for it, such as "flag". Returns whether the name is known.
    pub fn known<S: AsRef<str>>(
        &self,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = S, IntoIter: Clone>,
    ) -> bool {
        let known = known.into_iter();
        let found = known.clone().any(|candidate| candidate.as_ref() == name);
        if !found {
            self.unknown(what, name, known);
        }
        found
    }

    /// As [`known`](Self::known), for a name that the caller has already failed to find.
    pub fn unknown<S: AsRef<str>>(
        &self,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) {
        if !self.report.was_dropped(name) && !self.report.is_full(Severity::Error) {
            let hint = did_you_mean(name, known);
            let name = loremesh_text::cut(name, 120);
            self.error("unknown-name", format!("there is no {what} {name:?}{hint}"));
        }
    }

    /// Refuses each entry of the list under `key` whose id an earlier entry has.
    pub fn unique<T>(&self, key: &str, list: &[T], id: impl Fn(&T) -> &str) {
        let mut seen = BTreeSet::new();
        for (index, entry) in list.iter().enumerate() {
            if !seen.insert(id(entry)) {
                let message = format!("{:?} is already used in this list", id(entry));
                self.key(key).index(index).error("repeated", message);
            }
        }
    }

    /// Refuses a number outside `range`.
    pub fn within<N: PartialOrd + Display>(&self, number: N, range: RangeInclusive<N>) {
        if !range.contains(&number) {
            let (least, most) = range.into_inner();
            self.error("out-of-range", format!("must be from {least} to {most}, not {number}"));
        }
    }

    /// Refuses a list whose length is outside `range`.
    pub fn count(&self, length: usize, range: RangeInclusive<usize>) {
        // An entry that was too broken to keep has had its own report, and is still in the file.
        let short = length < *range.start();
        let dropped = if short { self.report.dropped_from(&self.path()) } else { 0 };
        self.bound("entries", length + dropped, range);
    }

    /// Refuses a text whose length in UTF-16 units is outside `range`.
    pub fn length(&self, text: &str, range: RangeInclusive<usize>) {
        self.bound("characters", loremesh_text::length(text), range);
    }

    /// Refuses a text that is empty, longer than `max`, or unsafe in a prompt.
    pub fn text(&self, text: &str, max: usize) {
        self.length(text, 1..=max);
        if let Some(hazard) = loremesh_text::prompt_hazard(text) {
            self.error("unsafe-text", format!("holds {hazard}, which text for the GM may not"));
        }
    }

    fn bound(&self, units: &str, found: usize, range: RangeInclusive<usize>) {
        let (least, most) = range.into_inner();
        if found > most {
            self.error("limit", format!("has {found} {units}, and the limit is {most}"));
        } else if found == 0 && least == 1 {
            self.error("too-few", "must not be empty");
        } else if found < least {
            self.error("too-few", format!("needs at least {least} {units}, and has {found}"));
        }
    }

    fn step(&self, step: Step) -> Self {
        Self { report: self.report, last: Some(Rc::new(Link { before: self.last.clone(), step })) }
    }

    pub(crate) fn path(&self) -> Vec<String> {
        let links = std::iter::successors(self.last.as_deref(), |link| link.before.as_deref());
        let mut path = Vec::new();
        for link in links.collect::<Vec<_>>().into_iter().rev() {
            path.push(match &link.step {
                Step::Key(key) => key.clone(),
                Step::Index(nth) => self.report.index_in_file(&path, *nth).to_string(),
            });
        }
        path
    }
}

//! Gives JSON a serde type, and reports every part that does not fit.
//!
//! serde stops at its first error, so each misfit is reported and left out, and reading starts
//! again. A required key that is left out takes its whole entry along. Whatever remains goes on
//! to the format's own checks, so that an author sees both kinds of problem in one run.

mod misfit;
mod reader;

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use serde::de::DeserializeOwned;
use serde_json::Value;

use self::misfit::{Misfit, Reason};
use self::reader::{Pass, Reader, address};
use crate::{At, Code, Fault, Report, Severity, did_you_mean};

/// The values that all passes together may visit, so that a large broken file is refused quickly.
const WORK_LIMIT: usize = 5_000_000;

/// How strictly a format takes keys that it does not know.
///
/// Plain structs need no attribute. Mark a `#[serde(tag = …)]` enum `deny_unknown_fields`, or its
/// unknown keys go unseen; they are then still only as bad as this says. Avoid `flatten`, and
/// give an `untagged` enum an `expecting` text. A hand-written reader that needs one of several
/// keys fails with `missing_field("this|that")`.
#[derive(Debug, Clone, Copy)]
pub enum Shape {
    /// An unknown key is an error, and so is `null` for an optional key.
    Strict,
    /// An unknown key is a warning.
    Lenient,
    /// As `Strict` under these top-level keys, and as `Lenient` elsewhere.
    StrictUnder(&'static [&'static str]),
}

impl Shape {
    fn is_strict(self, top_key: Option<&str>) -> bool {
        match self {
            Self::Strict => true,
            Self::Lenient => false,
            Self::StrictUnder(keys) => top_key.is_some_and(|key| keys.contains(&key)),
        }
    }
}

impl At<'_> {
    /// Reads `value`, which stands here in the file, as a `T`.
    /// `None` if too little of it fits; an error has then been reported.
    pub fn read<T: DeserializeOwned>(&self, value: &Value, shape: Shape) -> Option<T> {
        let pass = Pass {
            shape,
            left_out: RefCell::new(BTreeSet::new()),
            unknown_keys: RefCell::new(Vec::new()),
            visited: Cell::new(0),
        };
        loop {
            let outcome = T::deserialize(Reader::root(value, &pass));
            for (path, known) in pass.unknown_keys.take() {
                self.unknown_key(shape, &path, known);
            }
            let Err(misfit) = outcome else { return outcome.ok() };
            let culprit = self.blame(value, misfit, &pass);
            let go_on = self.leave_out(value, &culprit, &pass);
            if !go_on || self.report().is_full(Severity::Error) || pass.visited.get() > WORK_LIMIT {
                if !self.report().has_errors() {
                    self.error("limit", "there are too many unknown keys to read on");
                }
                return None;
            }
        }
    }

    /// Reports a misfit, and returns the path of what must be left out to get past it.
    fn blame(&self, root: &Value, misfit: Misfit, pass: &Pass) -> Vec<String> {
        let Misfit { mut path, reason } = misfit;
        path.reverse();
        let holder = follow(root, &path);
        match reason {
            Reason::UnknownKey { key, known } => {
                if let Some(below) = holder.and_then(|holder| pass.find_key(holder, &key)) {
                    path.extend(below);
                }
                self.unknown_key(pass.shape, &path, known);
            }
            // The key is there, and was left out after its own report.
            Reason::Missing(keys)
                if holder.is_some_and(|it| keys.split('|').any(|key| it.get(key).is_some())) => {}
            Reason::Missing(keys) if keys.contains('|') => {
                let message = format!("needs one of the keys {}", keys.replace('|', ", "));
                self.along(&path).error("missing-key", message);
            }
            Reason::Missing(key) => {
                self.along(&path).key(key).error("missing-key", format!("{key:?} is required"));
            }
            Reason::Quoted { text, message } => {
                let below = holder.and_then(|holder| pass.find_text(holder, &text));
                self.along(&path).along(&below.unwrap_or_default()).error("wrong-type", message);
            }
            Reason::Other { code, message } => self.along(&path).error(code, message),
        }
        path
    }

    fn leave_out(&self, root: &Value, path: &[String], pass: &Pass) -> bool {
        let (Some((last, parent)), Some(value)) = (path.split_last(), follow(root, path)) else {
            return false;
        };
        if let (Some(Value::Array(_)), Ok(index)) = (follow(root, parent), last.parse()) {
            self.report().drop_entry(self.along(parent).path(), index);
        }
        let entries = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        for id in entries.iter().filter_map(|entry| entry.get("id")?.as_str()) {
            self.report().drop_id(id);
        }
        pass.left_out.borrow_mut().insert(address(value))
    }

    fn unknown_key(&self, shape: Shape, path: &[String], known: &[&str]) {
        let key = path.last().map_or("", String::as_str);
        let hint = did_you_mean(key, known);
        let key = loremesh_text::cut(key, 80);
        if shape.is_strict(path.first().map(String::as_str)) {
            self.along(path).error("unknown-key", format!("{key:?} is not a key here{hint}"));
        } else {
            let message =
                format!("{key:?} is not a key that Loremesh knows, and is kept unread{hint}");
            self.along(path).warn("unknown-key", message);
        }
    }

    fn along(&self, path: &[String]) -> Self {
        path.iter().fold(self.clone(), |at, step| at.key(step))
    }
}

pub(crate) fn follow<'v>(root: &'v Value, path: &[String]) -> Option<&'v Value> {
    path.iter().try_fold(root, |value, step| match value {
        Value::Array(items) => items.get(step.parse::<usize>().ok()?),
        _ => value.get(step),
    })
}

/// Reads content that was checked before it was stored.
pub fn load<T: DeserializeOwned>(stored: &[u8]) -> Result<T, Fault> {
    let damaged = |cause: String| Fault::new(Code::DamagedData, format!("stored content: {cause}"));
    // The direct way fails only where the check let an unknown key through with a warning.
    serde_json::from_slice(stored).or_else(|error| {
        let value = serde_json::from_slice(stored).map_err(|error| damaged(error.to_string()))?;
        let report = Report::default();
        let read = report.root().read(&value, Shape::Lenient);
        read.filter(|_| !report.has_errors()).ok_or_else(|| damaged(error.to_string()))
    })
}

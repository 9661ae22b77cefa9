//! Every problem of one file.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use crate::{At, Code, Fault, Problem, Severity};

/// The most problems that one file reports.
pub const MAX_PROBLEMS: usize = 200;
const MAX_MESSAGE_LENGTH: usize = 400;

/// What checking a file found.
#[derive(Debug)]
pub struct Checked<T> {
    /// Present if the file is accepted.
    pub value: Option<T>,
    /// Errors first, then warnings.
    pub problems: Vec<Problem>,
}

impl<T> Checked<T> {
    /// A file with no problem.
    pub fn accepted(value: T) -> Self {
        Self { value: Some(value), problems: Vec::new() }
    }

    /// A file refused for one problem.
    pub fn refused(problem: Problem) -> Self {
        Self { value: None, problems: vec![problem] }
    }

    /// Turns the value into another, and keeps the problems.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Checked<U> {
        Checked { value: self.value.map(convert), problems: self.problems }
    }

    /// The value and its warnings, or a fault that quotes the errors of `what`.
    pub fn accept(self, code: Code, what: &str) -> Result<(T, Vec<Problem>), Fault> {
        match self.value {
            Some(value) => Ok((value, self.problems)),
            None => Err(Fault::refusing(code, what, &self.problems)),
        }
    }
}

/// A problem on one line: `flags.0.id (line 4, column 9): message`.
pub fn describe(problem: &Problem) -> String {
    let Problem { file, path, line, column, message, .. } = problem;
    let place = match (path.as_str(), line) {
        (path, 0) => path.to_owned(),
        ("", _) => format!("line {line}, column {column}"),
        _ => format!("{path} (line {line}, column {column})"),
    };
    let parts = [file.as_str(), &place, message];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
}

struct Finding {
    path: Vec<String>,
    problem: Problem,
}

/// Collects problems while a file is checked. [`Source::check`](crate::Source::check) makes one.
#[derive(Default)]
pub struct Report {
    errors: RefCell<Vec<Finding>>,
    warnings: RefCell<Vec<Finding>>,
    error_count: Cell<usize>,
    /// For each list, the indexes of the entries that were too broken to be given a type.
    dropped_entries: RefCell<BTreeMap<Vec<String>, BTreeSet<usize>>>,
    /// The ids of those entries, so that references to them are not blamed as well.
    dropped_ids: RefCell<BTreeSet<String>>,
}

impl Report {
    /// Points at the whole file.
    pub fn root(&self) -> At<'_> {
        At::root(self)
    }

    /// Whether any error has been reported.
    pub fn has_errors(&self) -> bool {
        self.error_count.get() > 0
    }

    /// The errors reported so far, with no line or column.
    pub fn errors(&self) -> Vec<Problem> {
        self.errors.borrow().iter().map(|finding| finding.problem.clone()).collect()
    }

    /// The warnings reported so far, with no line or column.
    pub fn warnings(&self) -> Vec<Problem> {
        self.warnings.borrow().iter().map(|finding| finding.problem.clone()).collect()
    }

    /// Adds the problems of a file that lies beside this one, already located.
    pub fn adopt(&self, file: &str, problems: Vec<Problem>) {
        for problem in problems {
            self.push(Finding {
                path: Vec::new(),
                problem: Problem { file: file.into(), ..problem },
            });
        }
    }

    pub(crate) fn is_full(&self, severity: Severity) -> bool {
        self.list(severity).borrow().len() >= MAX_PROBLEMS
    }

    pub(crate) fn add(&self, severity: Severity, path: Vec<String>, code: &str, message: &str) {
        let problem = Problem {
            severity: severity.into(),
            code: code.to_owned(),
            path: loremesh_text::cut(&path.join("."), MAX_MESSAGE_LENGTH).to_owned(),
            message: loremesh_text::cut(message, MAX_MESSAGE_LENGTH).to_owned(),
            ..Problem::default()
        };
        self.push(Finding { path, problem });
    }

    fn push(&self, finding: Finding) {
        let severity = finding.problem.severity();
        self.error_count.update(|count| count + usize::from(severity == Severity::Error));
        if !self.is_full(severity) {
            self.list(severity).borrow_mut().push(finding);
        }
    }

    fn list(&self, severity: Severity) -> &RefCell<Vec<Finding>> {
        if severity == Severity::Error { &self.errors } else { &self.warnings }
    }

    pub(crate) fn drop_entry(&self, list: Vec<String>, index: usize) {
        self.dropped_entries.borrow_mut().entry(list).or_default().insert(index);
    }

    pub(crate) fn dropped_from(&self, list: &[String]) -> usize {
        self.dropped_entries.borrow().get(list).map_or(0, BTreeSet::len)
    }

    pub(crate) fn drop_id(&self, id: &str) {
        self.dropped_ids.borrow_mut().insert(id.to_owned());
    }

    pub(crate) fn was_dropped(&self, id: &str) -> bool {
        self.dropped_ids.borrow().contains(id)
    }

    /// The index in the file of the `nth` entry that `list` kept.
    pub(crate) fn index_in_file(&self, list: &[String], nth: usize) -> usize {
        let entries = self.dropped_entries.borrow();
        let dropped = entries.get(list).into_iter().flatten();
        dropped.fold(nth, |index, gone| index + usize::from(*gone <= index))
    }

    pub(crate) fn finish<T>(
        self,
        value: Option<T>,
        mut locate: impl FnMut(&mut Problem, &[String]),
    ) -> Checked<T> {
        let value = value.filter(|_| !self.has_errors());
        let findings = self.errors.into_inner().into_iter().chain(self.warnings.into_inner());
        let problems = findings.take(MAX_PROBLEMS).map(|Finding { path, mut problem }| {
            if problem.file.is_empty() {
                locate(&mut problem, &path);
            }
            problem
        });
        Checked { value, problems: problems.collect() }
    }
}

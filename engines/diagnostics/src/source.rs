//! An authored JSON file, as people really save it.

use serde_json::Value;

use crate::locate::Locator;
use crate::{Checked, Problem, Report, Severity, decode, json, quoted};

/// The code of the warning that an object has a key twice. Whoever reads a file must pass it on.
pub const REPEATED_KEY: &str = "repeated-key";

/// A file that is well-formed JSON.
#[derive(Debug)]
pub struct Source {
    text: String,
    value: Value,
    repeated_keys: Vec<Vec<String>>,
    file_bytes: usize,
}

impl Source {
    /// Reads UTF-8 or UTF-16, with or without a byte-order mark.
    ///
    /// `$comment` is dropped everywhere and `$schema` at the root, and `2.0` becomes `2`.
    pub fn parse(bytes: &[u8]) -> Result<Self, Problem> {
        Self::read(bytes, false)
    }

    /// As [`parse`](Self::parse), for a format that has its own rules for `$comment` and `$schema`.
    pub fn verbatim(bytes: &[u8]) -> Result<Self, Problem> {
        Self::read(bytes, true)
    }

    fn read(bytes: &[u8], verbatim: bool) -> Result<Self, Problem> {
        let text = decode(bytes)?.into_owned();
        let (value, repeated_keys) = json::parse(&text, verbatim)?;
        Ok(Self { text, value, repeated_keys, file_bytes: bytes.len() })
    }

    /// The file's content.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// The size of the file as it was saved.
    pub fn file_bytes(&self) -> usize {
        self.file_bytes
    }

    /// The content in compact form, the same however the file was indented or encoded.
    pub fn canonical(&self) -> Vec<u8> {
        self.value.to_string().into_bytes()
    }

    /// The content, with a warning for each repeated key, for a reader with no checks of its own.
    pub fn unchecked(&self) -> Checked<&Value> {
        self.check(|_| Some(&self.value))
    }

    /// Runs `check`, and gives each problem that it reports a line and a column.
    /// The value is kept only if no problem is an error.
    pub fn check<T>(&self, check: impl FnOnce(&Report) -> Option<T>) -> Checked<T> {
        let report = Report::default();
        for path in &self.repeated_keys {
            let at = path.iter().fold(report.root(), |at, step| at.key(step));
            at.warn(REPEATED_KEY, "this key is repeated, and only its last value is read");
        }
        let value = check(&report);
        let mut locator = Locator::new(&self.text);
        report.finish(value, |problem, path| {
            (problem.line, problem.column) = locator.position(path);
            quoted::point_out(problem, path, &self.value, &mut locator);
        })
    }

    /// The value at `path` as a file of its own, in which it stands at the same line and column.
    pub fn excerpt(&self, path: &[String]) -> String {
        let mut locator = Locator::new(&self.text);
        let (line, column) = locator.position(path);
        let [lines, indent] =
            [("\n", line), (" ", column)].map(|(gap, nth)| gap.repeat(nth as usize - 1));
        [&lines, &indent, locator.find(path)].concat()
    }
}

/// A problem with the file as a whole, before it has any structure.
pub(crate) fn unreadable(code: &str, (line, column): (u32, u32), message: String) -> Problem {
    let severity = Severity::Error.into();
    Problem { severity, code: code.to_owned(), line, column, message, ..Problem::default() }
}

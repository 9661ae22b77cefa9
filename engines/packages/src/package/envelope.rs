//! A package's outer object, read without copying the documents, which are nearly all of the file.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use loremesh_diagnostics::{Checked, Problem, Report, Severity, Shape, Source, decode, skim};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::manifest::require;

pub(super) const FORMAT: &str = "marinara-ruleset";
const MOST_DOCUMENTS: usize = 53;
/// Well past any valid envelope, and small enough to parse whatever it holds.
const MOST_MEMBERS: usize = 256;
const MOST_OUTLINE_BYTES: usize = 1 << 20;

/// Whether a file is a package, or is one that has been cut off or broken.
pub fn is_package(bytes: &[u8]) -> bool {
    let Ok(text) = decode(bytes) else { return false };
    let mut marks = text.match_indices("\"format\"").filter_map(|(at, key)| {
        text.get(at + key.len()..)?.trim_start().strip_prefix(':')?.trim_start().strip_prefix('"')
    });
    let names_format =
        |value: &str| value.strip_prefix(FORMAT).is_some_and(|it| it.starts_with('"'));
    marks.any(names_format)
        && skim::<Members>(&text).map_or(true, |members| {
            members.last("format").and_then(string).is_some_and(|format| format == FORMAT)
        })
}

pub(super) struct Envelope<'t> {
    pub manifest: &'t Value,
    /// Each document's name, and its base64 if it is a string.
    pub files: BTreeMap<&'t str, Option<Cow<'t, str>>>,
}

/// A package: a ruleset's files in one, as `loremesh rules pack` writes it.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Keys {
    #[serde(rename = "$schema")]
    #[schemars(skip)]
    _schema: Option<IgnoredAny>,
    #[schemars(extend("const" = FORMAT))]
    format: String,
    #[schemars(extend("const" = 1))]
    version: u32,
    #[serde(rename = "manifest")]
    #[schemars(with = "crate::Manifest")]
    _manifest: IgnoredAny,
    /// Each file's content in base64, by its path.
    #[schemars(with = "BTreeMap<String, String>")]
    files: BTreeMap<String, IgnoredAny>,
}

impl Envelope<'_> {
    pub fn check<T>(text: &str, check: impl FnOnce(Envelope, &Report) -> Option<T>) -> Checked<T> {
        let documents = match skim::<Members>(text) {
            Ok(members) => members.last("files").and_then(|files| skim(files).ok()),
            Err(problem) => return Checked::refused(problem),
        };
        let documents: Members = documents.unwrap_or_default();
        let outline = match Outline::new(text, &documents) {
            Ok(outline) => outline,
            Err(problem) => return Checked::refused(problem),
        };
        let mut checked = outline.source.check(|report| {
            let (root, value) = (report.root(), outline.source.value());
            let keys: Keys = root.read(value, Shape::Strict)?;
            require(&root.key("format"), keys.format == FORMAT, format!("must be {FORMAT:?}"));
            require(&root.key("version"), keys.version == 1, "must be 1");
            root.key("files").count(keys.files.len(), 0..=MOST_DOCUMENTS);
            if report.has_errors() {
                return None;
            }
            let files = documents.0.iter().map(|(name, value)| (name.as_str(), string(value)));
            check(Envelope { manifest: value.get("manifest")?, files: files.collect() }, report)
        });
        checked.problems.iter_mut().for_each(|problem| outline.restore_column(problem));
        checked
    }
}

/// The file with each document cut down to `""`.
struct Outline {
    source: Source,
    /// The line and column of each cut, and how many characters it took out.
    cuts: Vec<(usize, usize, usize)>,
}

impl Outline {
    fn new(text: &str, documents: &Members) -> Result<Self, Problem> {
        let strings: Vec<_> =
            documents.0.iter().map(|it| it.1).filter(|value| value.starts_with('"')).collect();
        if text.len() - strings.iter().map(|it| it.len()).sum::<usize>() > MOST_OUTLINE_BYTES {
            let message = format!(
                "a package holds {MOST_DOCUMENTS} documents at most, each a string, and a manifest of 64 KiB at most"
            );
            let (severity, code) = (Severity::Error.into(), "limit".to_owned());
            return Err(Problem {
                severity,
                code,
                line: 1,
                column: 1,
                message,
                ..Problem::default()
            });
        }
        let (mut outline, mut cuts, mut from) = (String::new(), Vec::new(), 0);
        for value in strings {
            let start = value.as_ptr().addr() - text.as_ptr().addr();
            outline.push_str(text.get(from..start).unwrap_or_default());
            outline.push_str("\"\"");
            let column = outline.rsplit('\n').next().map_or(0, |line| line.chars().count());
            cuts.push((outline.matches('\n').count() + 1, column, value.chars().count() - 2));
            from = start + value.len();
        }
        outline.push_str(text.get(from..).unwrap_or_default());
        Ok(Self { source: Source::verbatim(outline.as_bytes())?, cuts })
    }

    fn restore_column(&self, problem: &mut Problem) {
        let (line, column) = (problem.line as usize, problem.column as usize);
        if problem.file.is_empty() {
            let before = self.cuts.iter().filter(|cut| cut.0 == line && cut.1 < column);
            let column = column + before.map(|cut| cut.2).sum::<usize>();
            problem.column = column.try_into().unwrap_or(u32::MAX);
        }
    }
}

/// The string that this JSON is, borrowed unless it has escapes.
fn string(json: &str) -> Option<Cow<'_, str>> {
    let inside = json.strip_prefix('"')?.strip_suffix('"')?;
    if inside.contains('\\') { skim(json).ok().map(Cow::Owned) } else { Some(inside.into()) }
}

/// The first members of an object, in order, each value as its JSON text.
#[derive(Default)]
struct Members<'t>(Vec<(String, &'t str)>);

impl<'t> Members<'t> {
    fn last(&self, key: &str) -> Option<&'t str> {
        self.0.iter().rfind(|member| member.0 == key).map(|member| member.1)
    }
}

impl<'t> Deserialize<'t> for Members<'t> {
    fn deserialize<D: Deserializer<'t>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_map(Self::default())
    }
}

impl<'t> Visitor<'t> for Members<'t> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'t>>(mut self, mut members: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = members.next_entry::<String, &RawValue>()? {
            if self.0.len() < MOST_MEMBERS {
                self.0.push((key, value.get()));
            }
        }
        Ok(self)
    }
}

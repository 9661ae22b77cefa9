//! A file's problems, for a person at a terminal and for a program.

use std::io::IsTerminal;

use loremesh_diagnostics::{Problem, Severity, decode, describe};
use loremesh_packages_engine::is_package;
use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, NamedSource, Report,
    SourceOffset,
};
use serde_json::{Value, json};

use crate::files::Input;

/// A longer line, as in a minified file, is not worth quoting.
const LONGEST_QUOTED_LINE: usize = 240;

pub fn is_error(problem: &Problem) -> bool {
    problem.severity() == Severity::Error
}

fn severity(problem: &Problem) -> &'static str {
    if is_error(problem) { "error" } else { "warning" }
}

pub fn to_json(problem: &Problem) -> Value {
    let Problem { code, path, line, column, message, file, .. } = problem;
    let message = if file.is_empty() { message.clone() } else { format!("{file}: {message}") };
    json!({ "severity": severity(problem), "code": code, "path": path, "line": line, "column": column, "message": message })
}

/// Writes problems to standard error: an error with the line at fault, a warning in one line.
pub fn show<'a>(input: &Input, problems: impl IntoIterator<Item = &'a Problem>) {
    for problem in problems {
        // What a package holds is not on the disk, whatever lies beside it.
        let is_beside = !problem.file.is_empty() && !is_package(&input.bytes);
        if let Some(beside) = is_beside.then(|| input.named(&problem.file)).flatten() {
            show(&beside, [&Problem { file: String::new(), ..problem.clone() }]);
            continue;
        }
        match is_error(problem).then(|| quoted(input, problem)).flatten() {
            Some(picture) => eprintln!("{picture}"),
            None => {
                eprintln!("{}: {}: {}", severity(problem), input.path.display(), describe(problem))
            }
        }
    }
}

fn quoted(input: &Input, problem: &Problem) -> Option<String> {
    let text = &*decode(&input.bytes).ok()?;
    let mut lines =
        text.lines().skip((problem.line.checked_sub(1)? as usize).saturating_sub(1)).take(3);
    if !problem.file.is_empty()
        || lines.any(|line| line.len() > LONGEST_QUOTED_LINE || line.contains('\0'))
    {
        return None;
    }
    let offset = SourceOffset::from_location(text, problem.line as usize, problem.column as usize);
    let marked = text.get(offset.offset()..)?.chars().next()?.len_utf8();
    let place =
        if problem.path.is_empty() { String::new() } else { format!(" at {}", problem.path) };
    let diagnostic = MietteDiagnostic::new(&problem.message)
        .with_code(format!("error: {}{place}", problem.code))
        .with_label(LabeledSpan::new(None, offset.offset(), marked));
    let report = Report::new(diagnostic)
        .with_source_code(NamedSource::new(input.path.display().to_string(), text.to_owned()));

    let in_colour = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let theme =
        if in_colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let mut picture = String::new();
    let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false);
    handler.render_report(&mut picture, report.as_ref()).ok()?;
    Some(picture)
}

//! Points out a number in quotes, where a format's own check said only that something is amiss.

use serde_json::Value;

use crate::Problem;
use crate::locate::Locator;
use crate::shape::follow;

/// The codes that such a number leads to.
const CODES: [&str; 4] = ["wrong-type", "invalid", "dropped", "version"];
/// How far below a problem's place the number is looked for, in levels and in members of each.
const DEPTH: usize = 3;
const WIDTH: usize = 32;

pub(crate) fn point_out(
    problem: &mut Problem,
    path: &[String],
    file: &Value,
    locator: &mut Locator,
) {
    if !CODES.contains(&problem.code.as_str()) || problem.message.contains("quotes") {
        return;
    }
    let mut below = path.to_vec();
    let Some(text) = follow(file, path).and_then(|value| find(value, DEPTH, &mut below)) else {
        return;
    };
    let (line, _) = locator.position(&below);
    let place = if line == problem.line { String::new() } else { format!(", on line {line},") };
    problem.message +=
        &format!("; if {text:?}{place} is meant as a number, write it without quotes");
}

/// The first number in quotes, whose steps are added to `path`.
fn find<'v>(value: &'v Value, depth: usize, path: &mut Vec<String>) -> Option<&'v str> {
    if let Value::String(text) = value {
        return (text.len() <= 20 && text.parse().is_ok_and(f64::is_finite)).then_some(text);
    }
    let depth = depth.checked_sub(1)?;
    let items = value.as_array().into_iter().flatten().enumerate();
    let items = items.map(|(index, item)| (index.to_string(), item));
    let members = value.as_object().into_iter().flatten().map(|(key, it)| (key.clone(), it));
    items.chain(members).take(WIDTH).find_map(|(step, below)| {
        path.push(step);
        find(below, depth, path).or_else(|| path.pop().and(None))
    })
}

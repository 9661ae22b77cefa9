//! Tests through the public calls.

mod built_in;
mod drawing;
mod drawn_packs;
mod image_packs;

use loremesh_diagnostics::{Checked, Severity, Source};
use serde_json::{Value, json};

use crate::Pack;

fn check(file: &Value) -> Checked<Pack> {
    let source = Source::parse(file.to_string().as_bytes()).unwrap();
    source.check(|report| crate::check(report, &source))
}

/// The paths of a file's errors, in order of path.
fn errors(file: &Value) -> Vec<String> {
    let checked = check(file);
    let errors = checked.problems.iter().filter(|it| it.severity() == Severity::Error);
    let mut paths: Vec<_> = errors.map(|problem| problem.path.clone()).collect();
    assert_eq!(checked.value.is_some(), paths.is_empty());
    paths.sort();
    paths
}

fn flat(index: &str) -> Value {
    json!(vec![index.repeat(16); 16])
}

fn drawn_pack() -> Value {
    json!({
        "tilePackVersion": 1, "id": "fen/reeds-2", "name": "Reeds", "family": "fantasy", "version": 3,
        "palette": ["#ff00ff", "#88AA6680"], "tiles": { "grass": [flat("0")], "party": [flat(".")] },
    })
}

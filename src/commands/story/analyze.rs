//! `loremesh story analyze`

use anyhow::{Context, Result};
use loremesh_analysis::{Analysis, Reachable, analyze};
use loremesh_diagnostics::REPEATED_KEY;
use serde_json::json;

use super::campaign::Paths;
use crate::commands::client::{print, print_table};
use crate::commands::{counted, print_json};
use crate::problems;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    paths: Paths,
    /// Print the findings and the warnings as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Arguments { paths, json }: &Arguments) -> Result<()> {
    let documents = paths.read()?;
    let campaign = documents.campaign()?;
    let checked = documents.input.source()?.check(|report| {
        let at = if documents.is_in_world { report.root().key("story") } else { report.root() };
        Some(analyze(&campaign, &at))
    });
    let Analysis { unreachable, endings } =
        checked.value.context("the story was not analyzed")??;
    if *json {
        let warnings: Vec<_> = checked.problems.iter().map(problems::to_json).collect();
        return print_json(
            &json!({ "unreachable": unreachable, "endings": endings, "warnings": warnings }),
        );
    }

    // A repeated key was shown when the file was read.
    problems::show(&documents.input, checked.problems.iter().filter(|it| it.code != REPEATED_KEY));
    let rows: Vec<_> =
        unreachable.into_iter().map(|it| [format!("  {}", it.kind), it.id, it.why]).collect();
    print(match rows.len() {
        0 => "Nothing was found that can never happen.".to_owned(),
        count => format!("{} can never happen:", counted(count, "thing")),
    })?;
    print_table(&rows)?;
    let rows = endings.into_iter().map(|ending| {
        let outlook = match ending.reachable {
            Reachable::Yes => "can be reached",
            Reachable::No => "cannot be reached",
            Reachable::Unknown => "unknown: `story solve` searches further",
        };
        [format!("  {}", ending.id), outlook.to_owned()]
    });
    let rows: Vec<_> = rows.collect();
    print(if rows.is_empty() { "The story has no endings." } else { "Endings:" })?;
    print_table(&rows)
}

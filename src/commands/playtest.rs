//! `loremesh playtest`

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use loremesh_diagnostics::describe;
use loremesh_runtime::settings::HttpUrl;

use crate::Outcome;
use crate::files::Input;
use crate::playtest::{self, Tallies, junit};
use crate::problems::is_error;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Play on this server, instead of on a mesh that is thrown away afterwards
    #[arg(long, value_name = "URL", value_parser = |url: &str| HttpUrl::try_from(url.to_owned()))]
    server: Option<HttpUrl>,
    /// The key to send to the server
    #[arg(long, env = "LOREMESH_KEY", hide_env_values = true)]
    key: Option<String>,
    /// List the events, endings, cutscenes, fights and quests that no playtest reached
    #[arg(long)]
    coverage: bool,
    /// Write the results to this file as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

pub async fn run(arguments: Arguments) -> Result<Outcome> {
    arguments.junit.as_deref().map_or(Ok(()), make_way_for_report)?;
    let scratch;
    let gateway = match &arguments.server {
        Some(server) => super::client::connect(server, arguments.key.as_deref())?,
        None => {
            scratch = playtest::throw_away_mesh().await?;
            scratch.0.clone()
        }
    };

    let (mut cases, mut tallies) = (Vec::new(), arguments.coverage.then(Tallies::default));
    for path in &arguments.files {
        let (file, mut title, started) = (path.display().to_string(), None, Instant::now());
        let mut problems = Vec::new();
        let played = async {
            let input = Input::read(path)?;
            let checked = playtest::read(&input.bytes);
            problems.extend(checked.problems.iter().filter(|it| is_error(it)).map(describe));
            let test = input.accept(checked)?;
            title.clone_from(&test.name);
            playtest::play(&input, test, gateway.clone(), tallies.as_mut()).await
        };
        let failure = played.await.err().map(|why| format!("{why:#}"));
        let name = title.as_ref().map_or(file.clone(), |title| format!("{file}: {title}"));
        super::print(match &failure {
            None => format!("ok      {name}"),
            Some(why) => format!("FAILED  {name}\n  {}", why.replace('\n', "\n  ")),
        })?;
        // The terminal has been shown those already.
        let failure = failure.map(|why| [vec![why], problems].concat().join("\n"));
        cases.push(junit::Case { file, title, took: started.elapsed(), failure });
    }
    tallies.iter().flat_map(Tallies::report).try_for_each(super::print)?;
    let failed = cases.iter().filter(|case| case.failure.is_some()).count();
    super::print(format!("{} passed, {failed} failed", cases.len() - failed))?;
    if let Some(path) = &arguments.junit {
        std::fs::write(path, junit::report(&cases))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(Outcome::fine_if(failed == 0))
}

/// `--junit *.json` would take the first playtest for the report's name.
fn make_way_for_report(path: &Path) -> Result<()> {
    let there = path.is_file().then(|| std::fs::read(path).ok()).flatten().unwrap_or_default();
    let name = path.display();
    ensure!(
        matches!(there.trim_ascii_start().first(), None | Some(b'<')),
        "--junit would write over {name}, which is not an earlier report"
    );
    let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    made.with_context(|| format!("cannot write {name}"))
}

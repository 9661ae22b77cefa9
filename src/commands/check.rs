//! `loremesh check`

mod watch;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use loremesh_catalog::{Authored, Inspection, Kind, MAP_PACK_FILE, Need};
use loremesh_diagnostics::{Problem, Severity};
use loremesh_proto::world::v1::Gazetteer;
use loremesh_rules_engine::Ruleset;
use serde_json::json;

use self::watch::Watch;
use super::counted;
use crate::files::Input;
use crate::{Outcome, playtest, problems};

#[derive(clap::Args)]
pub struct Arguments {
    /// Each file's kind is told by its content. A folder is a map pack
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The world that stories and people files are checked against
    #[arg(long, value_name = "FILE")]
    world: Option<PathBuf>,
    /// The ruleset that layer files and overlays are checked against
    #[arg(long, value_name = "FILE")]
    ruleset: Option<PathBuf>,
    /// Print the problems as JSON
    #[arg(long)]
    json: bool,
    /// Check again whenever one of the files changes, or one that they name
    #[arg(long)]
    watch: bool,
}

impl Arguments {
    /// Every file that a check would look for now.
    fn paths(&self) -> BTreeSet<PathBuf> {
        let mut paths = BTreeSet::new();
        for path in self.files.iter().chain(&self.world).chain(&self.ruleset) {
            let path = if path.is_dir() { path.join(MAP_PACK_FILE) } else { path.clone() };
            paths.extend(Input::read(&path).iter().flat_map(Input::named_paths));
            paths.insert(path);
        }
        paths
    }
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    if !arguments.watch {
        return check_all(arguments);
    }
    loop {
        // The watch starts first, so that a save in the middle of a check is not missed.
        let watch = Watch::start(|| arguments.paths())?;
        if let Err(error) = check_all(arguments) {
            eprintln!("error: {error:#}");
        }
        eprintln!("Watching {}. Ctrl-C stops.\n", counted(watch.files(), "file"));
        watch.wait()?;
    }
}

fn check_all(arguments: &Arguments) -> Result<Outcome> {
    let world = arguments.world.as_deref().map(|path| Input::read(path)?.world()).transpose()?;
    let ruleset =
        arguments.ruleset.as_deref().map(|path| Input::read(path)?.ruleset()).transpose()?;
    let (mut files, mut all_fine) = (Vec::new(), true);
    for path in &arguments.files {
        let (input, kind, found, need) = check(path, world.as_ref(), ruleset.as_ref());
        let errors = found.iter().filter(|problem| problems::is_error(problem)).count();
        all_fine &= errors == 0;
        if arguments.json {
            let found: Vec<_> = found.iter().map(problems::to_json).collect();
            let needs = need.map(|it| json!({ "level": it.level.to_string(), "for": it.feature }));
            let (file, kind) = (path.display().to_string(), kind.as_str());
            files.push(json!({ "file": file, "kind": kind, "needs": needs, "problems": found }));
        } else {
            problems::show(&input, &found);
            let unchecked = match kind {
                Kind::Story if world.is_none() => " (give --world to check its places and people)",
                Kind::People if world.is_none() => " (give --world to check its people)",
                Kind::Layer | Kind::Overlay if ruleset.is_none() => {
                    " (give --ruleset to check what it names)"
                }
                _ => "",
            };
            let needs = need.map_or_else(String::new, |Need { level, feature }| {
                format!("; needs Capability API {level}, for {feature}")
            });
            super::print(format!(
                "{}: {kind}, {}{unchecked}{needs}",
                path.display(),
                tally(errors, found.len() - errors)
            ))?;
        }
    }
    if arguments.json && arguments.watch {
        super::print(json!({ "files": files }))?;
    } else if arguments.json {
        super::print_json(&json!({ "files": files }))?;
    }
    Ok(Outcome::fine_if(all_fine))
}

fn check(
    path: &Path,
    world: Option<&Gazetteer>,
    ruleset: Option<&Ruleset>,
) -> (Input, Kind, Vec<Problem>, Option<Need>) {
    let input = match Input::read_file_or_pack(path) {
        Ok(input) => input,
        Err(error) => {
            let (severity, message) = (Severity::Error.into(), format!("{error:#}"));
            let problem =
                Problem { severity, code: "unreadable".into(), message, ..Problem::default() };
            return (
                Input { path: path.to_owned(), bytes: Vec::new() },
                Kind::Unknown,
                vec![problem],
                None,
            );
        }
    };
    let Inspection { kind, checked } = input.inspect(world, ruleset);
    let need = checked.value.as_ref().and_then(Authored::need);
    let problems = if kind == Kind::Playtest { playtest::check(&input) } else { checked.problems };
    (input, kind, problems, need)
}

fn tally(errors: usize, warnings: usize) -> String {
    match (errors, warnings) {
        (0, 0) => "fine".to_owned(),
        (0, _) => format!("fine, with {}", counted(warnings, "warning")),
        (_, 0) => format!("refused for {}", counted(errors, "error")),
        _ => format!(
            "refused for {}, with {}",
            counted(errors, "error"),
            counted(warnings, "warning")
        ),
    }
}

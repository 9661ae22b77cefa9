//! `loremesh story solve`

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use loremesh_analysis::{Solution, solve};
use serde_json::{Value, json};

use super::campaign::{Documents, Paths};
use crate::commands::{counted, print};
use crate::files::Input;
use crate::playtest;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    paths: Paths,
    /// The id of the ending to reach
    #[arg(long, value_name = "ID")]
    ending: String,
    /// Write the playtest to this file, and not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Give up after trying this many turns
    #[arg(long, value_name = "N", default_value_t = 20_000)]
    max_turns: usize,
}

pub async fn run(Arguments { paths, ending, out, max_turns }: &Arguments) -> Result<()> {
    let documents = paths.read()?;
    if let Some(out) = out.as_ref().filter(|out| paths.include(out)) {
        bail!("--out would overwrite {}, which the playtest needs", out.display());
    }
    let steps = match solve(&documents.campaign()?, ending, *max_turns)? {
        Solution::Found(steps) => steps,
        Solution::Impossible(why) => bail!("the ending {ending:?} cannot be reached: {why}"),
        Solution::GaveUp { turns, ran_out } => {
            let advice = match (ran_out, &paths.ruleset) {
                (true, _) => "Raise --max-turns to search further.",
                (false, None) => "It has nothing else to try. A rest or an item needs --ruleset.",
                (false, Some(_)) => "It has nothing else to try.",
            };
            let tried = counted(turns, "turn");
            bail!("gave up on {ending:?} after trying {tried}; there may still be a way. {advice}");
        }
    };

    let path = out.clone().unwrap_or_else(|| "solved.playtest.json".into());
    let folder = std::path::absolute(&path)?.parent().map(Path::to_owned).unwrap_or_default();
    let folder =
        folder.canonicalize().with_context(|| format!("cannot write {}", path.display()))?;
    let mut test = set_up(paths, &documents, &folder)?;
    test.splice(
        0..0,
        [("playtest", json!(1)), ("name", json!(format!("A way to the ending {ending}")))],
    );
    test.push(("steps", steps.into()));
    let text = playtest::write(test.into_iter().collect());
    let input = Input { path, bytes: text.clone().into_bytes() };
    // The search rolls other dice than a game does, so a way that hangs on a roll may fail here.
    playtest::verify(&input).await.context("a way was found, and it failed when it was played")?;
    match out {
        Some(out) => std::fs::write(out, text + "\n")
            .with_context(|| format!("cannot write {}", out.display())),
        None => Ok(print(text)?),
    }
}

/// The documents, as a playtest in `folder` names them.
fn set_up(
    paths: &Paths,
    documents: &Documents,
    folder: &Path,
) -> Result<Vec<(&'static str, Value)>> {
    let story = Some(paths.story.clone());
    let (world, story) =
        if documents.is_in_world { (&story, &None) } else { (&paths.world, &story) };
    let files = [
        ("ruleset", &paths.ruleset),
        ("world", world),
        ("story", story),
        ("people", &paths.people),
        ("overlay", &paths.overlay),
    ];
    let files = files.into_iter().filter_map(|(key, path)| Some((key, path.as_ref()?)));
    let mut keys = files
        .map(|(key, path)| Ok((key, relative(path, folder)?.into())))
        .collect::<Result<Vec<_>>>()?;
    let as_path = |path: String| if path.contains(['.', '/']) { path } else { format!("./{path}") };
    let layer = |layer: &PathBuf| match documents.layer_files.contains(layer) {
        true => relative(layer, folder).map(as_path),
        false => Ok(layer.to_string_lossy().into_owned()),
    };
    if !paths.layers.is_empty() {
        keys.push(("layers", paths.layers.iter().map(layer).collect::<Result<Value>>()?));
    }
    Ok(keys)
}

/// With `/`, which every system reads.
fn relative(path: &Path, folder: &Path) -> Result<String> {
    let path = path.canonicalize().with_context(|| format!("cannot read {}", path.display()))?;
    let shared = path.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let unnamed = || format!("a playtest cannot name {}: its name is not UTF-8", path.display());
    if shared == 0 {
        return path.to_str().map(str::to_owned).with_context(unnamed);
    }
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let steps = up.chain(path.components().skip(shared)).map(|it| it.as_os_str().to_str());
    Ok(steps.collect::<Option<Vec<_>>>().with_context(unnamed)?.join("/"))
}

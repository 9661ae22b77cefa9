//! `loremesh world`

mod draw;
mod premise;
mod summary;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use loremesh_catalog::{Authored, edit_world};
use loremesh_diagnostics::did_you_mean;
use loremesh_text::fold;
use loremesh_world_engine::file::brief::Grounding;
use loremesh_world_engine::file::kit::Scale;
use loremesh_world_engine::file::land::Place;
use loremesh_world_engine::file::snapshot::Snapshot;
use loremesh_world_engine::{
    CheckedKit, CheckedWorld, NewWorld, STARTER_KITS, Saving, check_kit, export,
};

use crate::files::{Input, names_a_file};
use crate::{Outcome, problems};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Generate a world. The same arguments give the same file, unless a model writes the brief
    New(New),
    /// List a world's places, or say all there is about one
    Show {
        world: PathBuf,
        /// A place's id or name
        #[arg(long)]
        place: Option<String>,
    },
    /// Draw the overworld, a town or a site's map, as a PNG
    Draw(draw::Arguments),
    /// Apply hand edits to a world, or refuse them all and say why
    Apply {
        world: PathBuf,
        edits: PathBuf,
        /// Undo each earlier edit that the file leaves out
        #[arg(long)]
        replace: bool,
        /// Write here, and not to standard output
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
}

#[derive(clap::Args)]
pub struct New {
    /// A starter kit's id, or the path of a kit file
    #[arg(long, value_name = "ID or FILE")]
    kit: PathBuf,
    #[arg(long)]
    seed: u32,
    /// The premise, and the places, groups and events that the world must have
    #[arg(long, value_name = "FILE", group = "given")]
    brief: Option<PathBuf>,
    #[command(flatten)]
    premise: premise::Premise,
    /// Invent no places beyond the brief's
    #[arg(long, requires = "given")]
    strict: bool,
    /// In place of the kit's: site, town, region, realm, world or sector
    #[arg(long)]
    scale: Option<Scale>,
    /// In place of the kit's label
    #[arg(long, default_value = "", hide_default_value = true)]
    name: String,
    /// Write here, and not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub async fn run(command: Command) -> Result<Outcome> {
    match command {
        Command::New(new) => generate(new).await?,
        Command::Draw(arguments) => draw::run(arguments)?,
        Command::Show { world, place } => {
            let (world, _) = read_world(&world)?;
            summary::of(&world, place.as_deref())?
                .trim_end()
                .lines()
                .try_for_each(super::client::print)?;
        }
        Command::Apply { world, edits, replace, out } => {
            let ((world, story), edits) = (read_world(&world)?, Input::read(&edits)?);
            let saving = if replace { Saving::Replace } else { Saving::Merge };
            // A story that did not fit before is carried along, and cannot hold the edits up.
            let fitting =
                story.as_ref().filter(|story| story.fits).map_or(&[][..], |it| &it.script);
            let edited = edit_world(&world.content, fitting, &edits.source()?, saving)?;
            let script = story.as_ref().map(|story| story.script.as_slice());
            write(&export(&edits.accept_with_warnings(edited)?, script)?, out.as_deref())?;
        }
    }
    Ok(Outcome::Fine)
}

async fn generate(New { kit, seed, brief, premise, strict, scale, name, out }: New) -> Result<()> {
    let kit = if names_a_file(&kit, STARTER_KITS, Path::new("")) {
        let file = Input::read(&kit)?;
        let source = file.source()?;
        file.accept_with_warnings(source.check(|report| check_kit(report, &source)))?
    } else {
        CheckedKit::starter(&kit.to_string_lossy())?
    };
    let scale = scale.unwrap_or(kit.kit.scale);
    let brief = brief.map(|path| Input::read(&path)).transpose()?;
    let grounding = if strict { Grounding::Strict } else { Grounding::Expand };
    let kit = kit.at_scale(scale);
    let source = match &brief {
        Some(brief) => Some(brief.source()?),
        None => premise.brief(&kit, seed, grounding).await?,
    };
    let new = NewWorld { name: &name, kit, seed, grounding, brief: source.as_ref() };
    let world = match &brief {
        Some(brief) => brief.accept_with_warnings(new.generate())?,
        None => new.generate().value.context("the kit's summary cannot serve as a premise")?,
    };
    write(&export(&world.content, None)?, out.as_deref())
}

struct Story {
    script: Vec<u8>,
    fits: bool,
}

/// A world file as it would be stored, and its story as it is written.
fn read_world(path: &Path) -> Result<(CheckedWorld, Option<Story>)> {
    let file = Input::read(path)?;
    let inspection = file.inspect(None, None);
    let mut checked = inspection.checked;
    checked.problems.retain(|problem| problems::is_error(problem) || problem.code != "unsupported");
    let Authored::World { world, story: fitting } = file.accept_with_warnings(checked)? else {
        bail!("{} is a {}, not a world", path.display(), inspection.kind);
    };
    let source = file.source()?;
    let story = source.value().get("story").filter(|story| !story.is_null());
    Ok((
        world,
        story.map(|it| Story { script: it.to_string().into_bytes(), fits: fitting.is_some() }),
    ))
}

/// The place with this id, else the one with this name.
fn find_place<'w>(snapshot: &'w Snapshot, wanted: &str) -> Result<&'w Place> {
    let places = &snapshot.land().places;
    let by_name = || places.iter().find(|place| fold(&place.name) == fold(wanted));
    places.iter().find(|place| place.id == wanted).or_else(by_name).with_context(|| {
        let hint = did_you_mean(wanted, places.iter().map(|place| &place.name));
        format!("there is no place {wanted:?}{hint}")
    })
}

/// A file is replaced in one step, so writing over the world that was read cannot lose it.
fn write(world: &[u8], out: Option<&Path>) -> Result<()> {
    let Some(out) = out else {
        return Ok(super::print(String::from_utf8_lossy(world).trim_end())?);
    };
    let mut partial = out.as_os_str().to_owned();
    partial.push(".partial");
    let written = match out.symlink_metadata() {
        Ok(old) if old.is_file() => {
            std::fs::write(&partial, world).and_then(|()| std::fs::rename(&partial, out))
        }
        _ => std::fs::write(out, world),
    };
    written.with_context(|| format!("cannot write {}", out.display()))
}

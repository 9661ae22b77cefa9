//! `loremesh rules`

mod index;
mod pack;
mod strings;
mod translate;

use std::path::{Path, PathBuf};

use anyhow::Result;
use loremesh_diagnostics::{Checked, Problem};
use loremesh_rules_engine::{Choice, Rulebook, Ruleset, layers, view_sheet};

use crate::files::{Input, names_a_file};
use crate::{Outcome, problems, views};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a ruleset with its chosen layers merged in
    Resolve {
        #[command(flatten)]
        book: Book,
        /// Leave out unknown and conflicting layers, as a running game does, instead of refusing
        #[arg(long)]
        lenient: bool,
    },
    /// Say what the chosen layers change in a ruleset
    Diff {
        #[command(flatten)]
        book: Book,
    },
    /// Migrate a character sheet, and print everything that follows from it
    Sheet {
        #[command(flatten)]
        book: Book,
        sheet: PathBuf,
        /// The character's pools, tracks and conditions
        #[arg(long, value_name = "FILE")]
        live: Option<PathBuf>,
    },
    /// Print texts as a translation shows them, one a line
    Translate(translate::Arguments),
    /// Print a translation file to fill in, or say how complete one is
    Strings(strings::Arguments),
    /// Make a package file of a folder
    Pack(pack::Arguments),
    /// Make an index of packages, with their language packs, for any static host
    Index(index::Arguments),
}

/// A ruleset, and a choice of its layers.
#[derive(clap::Args)]
pub struct Book {
    /// A ruleset, or a package
    pub ruleset: PathBuf,
    /// A layer's id, or the path of a layer file
    #[arg(long = "layer", value_name = "ID or FILE")]
    pub layers: Vec<PathBuf>,
}

impl Book {
    pub fn resolve(self, lenient: bool) -> Result<Rulebook> {
        let (ruleset, choice) = self.read(lenient)?;
        Ok(Rulebook::resolve(&ruleset, &choice)?)
    }

    pub fn read(self, lenient: bool) -> Result<(Ruleset, Choice)> {
        let ruleset = Input::read(&self.ruleset)?.ruleset()?;
        let (files, ids): (Vec<_>, Vec<_>) =
            self.layers.iter().partition(|layer| is_layer_file(layer, &ruleset));
        let layers = ids.iter().map(|id| id.to_string_lossy().into_owned()).collect();
        let layer_files = files.iter().map(|path| Input::read(path)?.layer(&ruleset));
        let choice = Choice { layers, layer_files: layer_files.collect::<Result<_>>()? };
        if !lenient {
            choice.check(&ruleset)?;
        }
        Ok((ruleset, choice))
    }
}

/// Whether a `--layer` is a path, and not an id.
pub fn is_layer_file(layer: &Path, ruleset: &Ruleset) -> bool {
    names_a_file(layer, ruleset.layers().into_iter().map(|layer| layer.id), Path::new(""))
}

pub fn run(command: Command) -> Result<Outcome> {
    match command {
        Command::Translate(arguments) => translate::run(&arguments)?,
        Command::Strings(arguments) => strings::run(arguments)?,
        Command::Pack(arguments) => pack::run(arguments)?,
        Command::Index(arguments) => index::run(&arguments)?,
        Command::Resolve { book, lenient } => super::print_json(&book.resolve(lenient)?.report())?,
        Command::Diff { book } => {
            let (ruleset, choice) = book.read(false)?;
            let base = Rulebook::resolve(&ruleset, &Choice::default())?;
            let diff = layers::diff(&base, &Rulebook::resolve(&ruleset, &choice)?);
            super::print(super::layer_diff::text(&diff))?;
        }
        Command::Sheet { book, sheet, live } => {
            let (book, sheet) = (book.resolve(false)?, Input::read(&sheet)?);
            let live = live.map(|path| Input::read(&path)).transpose()?;
            let live_source = live.as_ref().map(Input::source).transpose()?;
            let mut checked = view_sheet(&book, &sheet.source()?, live_source.as_ref());
            if let Some(live) = &live {
                // Only the live state's problems name a file.
                let its_own = checked.problems.extract_if(.., |problem| !problem.file.is_empty());
                let problems: Vec<_> =
                    its_own.map(|problem| Problem { file: String::new(), ..problem }).collect();
                let value = (!problems.iter().any(problems::is_error)).then_some(());
                live.accept_with_warnings(Checked { value, problems })?;
            }
            super::print_json(&views::sheet(sheet.accept_with_warnings(checked)?)?)?;
        }
    }
    Ok(Outcome::Fine)
}

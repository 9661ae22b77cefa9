//! `loremesh rules translate`

use std::path::{Path, PathBuf};

use anyhow::Result;
use loremesh_packages_engine::{Glossary, Translation, check_translation};

use crate::commands::print;
use crate::files::Input;

#[derive(clap::Args)]
pub struct Arguments {
    translation: PathBuf,
    /// English, as the ruleset has it
    #[arg(required = true, value_name = "TEXT")]
    texts: Vec<String>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let glossary = Glossary(vec![read(&arguments.translation)?.into()]);
    for text in &arguments.texts {
        print(glossary.translate(text))?;
    }
    Ok(())
}

/// The file at `path` as a translation, which it must be.
pub(super) fn read(path: &Path) -> Result<Translation> {
    let input = Input::read(path)?;
    let checked = input.accept(check_translation(&input.bytes, &path.to_string_lossy()))?;
    Ok(Translation::load(&checked.content)?)
}

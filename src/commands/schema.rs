//! `loremesh schema`

use anyhow::{Context, Result};
use clap::ValueEnum;

use crate::{Outcome, playtest};

#[derive(clap::Args)]
pub struct Arguments {
    /// Without one, the kinds are listed
    kind: Option<Kind>,
}

/// Those that `check` knows have the names that it gives them.
#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// How checks are rolled, and what a sheet holds
    Ruleset,
    /// One catalog of a ruleset, in catalogs/
    Catalog,
    /// A variant of a ruleset, in a file of its own
    Layer,
    /// A character's build
    Sheet,
    /// What play has changed on a sheet
    Live,
    /// A ruleset's strings in another language, in locales/
    Translation,
    /// The manifest.json that `rules pack` reads
    Manifest,
    /// A ruleset's files in one
    Package,
    /// The packages that a host offers
    Index,
    /// A world: its kit, its recipe, and perhaps its snapshot and story
    World,
    /// The kinds of place, way and people that worlds are made of
    Kit,
    /// What a new world should hold
    Brief,
    /// Hand edits of a world
    Edits,
    /// A small grid or node map
    SceneMap,
    /// The tiles that maps are drawn with
    TilePack,
    /// A story's script
    Story,
    /// How a world's people look and speak, and who may join the party
    People,
    /// What a ruleset's items do to a story's flags
    Overlay,
    /// The mappack.json of a campaign folder
    MapPack,
    /// A game played out, with what should be true
    Playtest,
}

pub fn run(Arguments { kind }: Arguments) -> Result<Outcome> {
    if let Some(kind) = kind.and_then(|kind| kind.to_possible_value()) {
        super::print(text_of(kind.get_name())?)?;
    } else {
        for kind in Kind::value_variants().iter().filter_map(Kind::to_possible_value) {
            let what = kind.get_help().map(ToString::to_string).unwrap_or_default();
            super::print(format!("{:<13}{what}", kind.get_name()))?;
        }
    }
    Ok(Outcome::Fine)
}

/// The JSON Schema of a kind of file.
pub(super) fn text_of(kind: &str) -> Result<String> {
    let mut schemas = loremesh_catalog::schemas();
    playtest::add_schema(&mut schemas);
    let schema = schemas.document(kind).with_context(|| format!("a {kind} has no schema"))?;
    Ok(format!("{schema:#}"))
}

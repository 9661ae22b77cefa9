//! A story's file, and the files that it is played with.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use loremesh_analysis::{Campaign, Files};
use loremesh_catalog::{Authored, Kind};
use loremesh_proto::world::v1::Gazetteer;
use loremesh_rules_engine::Rulebook;
use loremesh_world_engine::World;

use crate::commands::rules::{Book, is_layer_file};
use crate::files::Input;
use crate::problems;

#[derive(clap::Args)]
pub struct Paths {
    /// A story, or a world that holds one
    pub story: PathBuf,
    /// The world that it is played in. Without one it may name no place or person
    #[arg(long, value_name = "FILE")]
    pub world: Option<PathBuf>,
    /// The ruleset, or the package, that it is played with
    #[arg(long, value_name = "FILE")]
    pub ruleset: Option<PathBuf>,
    /// A layer's id, or the path of a layer file
    #[arg(long = "layer", value_name = "ID or FILE", requires = "ruleset")]
    pub layers: Vec<PathBuf>,
    /// The people file, which says who may join the party
    #[arg(long, value_name = "FILE")]
    pub people: Option<PathBuf>,
    /// The overlay, whose items may change flags
    #[arg(long, value_name = "FILE")]
    pub overlay: Option<PathBuf>,
}

/// The files, checked.
pub struct Documents {
    pub input: Input,
    /// Whether `input` is a world, with the story under its `story` key.
    pub is_in_world: bool,
    /// Those of the layers that are files.
    pub layer_files: Vec<PathBuf>,
    story: Vec<u8>,
    world: Option<World>,
    rules: Option<Rulebook>,
    people: Option<Vec<u8>>,
    overlay: Option<Vec<u8>>,
}

impl Paths {
    /// Whether `path` is one of the files, however it is spelled.
    pub fn include(&self, path: &Path) -> bool {
        let Ok(path) = path.canonicalize() else { return false };
        let others = [&self.world, &self.ruleset, &self.people, &self.overlay];
        let mut all = others.into_iter().flatten().chain([&self.story]).chain(&self.layers);
        all.any(|file| file.canonicalize().is_ok_and(|file| file == path))
    }

    pub fn read(&self) -> Result<Documents> {
        let mut world = None;
        if let Some(input) = self.world.as_deref().map(Input::read).transpose()? {
            let (kind, authored) = input.authored_in(None, None)?;
            let Authored::World { world: checked, .. } = authored else {
                return Err(not_a(&input, kind, "a world"));
            };
            world = Some(checked);
        }
        let no_world = Gazetteer::default();
        let gazetteer = world.as_ref().map_or(&no_world, |world| &world.gazetteer).clone();

        let input = Input::read(&self.story)?;
        let inspected = input.inspect(Some(&gazetteer), None);
        let (kind, notes) = (inspected.kind, inspected.checked.problems.clone());
        let lacks_world = world.is_none() && notes.iter().any(|note| note.code == "unknown-name");
        let hint = if lacks_world { "with no --world, " } else { "" };
        let authored = input.accept(inspected.checked);
        let story = match authored.with_context(|| format!("{hint}the story cannot be played"))? {
            Authored::Story(story) => story,
            Authored::World { .. } if world.is_some() => {
                bail!("give one world: {} is one", input.path.display())
            }
            Authored::World { world: own, story } => {
                world = Some(own);
                story.with_context(|| {
                    problems::show(&input, notes.iter().filter(|it| it.path.starts_with("story")));
                    format!("{} holds no story that can be played", input.path.display())
                })?
            }
            _ => return Err(not_a(&input, kind, "a story")),
        };

        let book =
            self.ruleset.clone().map(|ruleset| Book { ruleset, layers: self.layers.clone() });
        let (ruleset, choice) = book.map(|book| book.read(false)).transpose()?.unzip();
        let gazetteer = world.as_ref().map(|world| &world.gazetteer);
        let beside = |path: &PathBuf, wanted: Kind| {
            let input = Input::read(path)?;
            match input.authored_in(gazetteer, ruleset.as_ref())? {
                (Kind::People, Authored::People(content)) if wanted == Kind::People => Ok(content),
                (_, Authored::Overlay(overlay)) if wanted == Kind::Overlay => Ok(overlay.content),
                (kind, _) if wanted == Kind::People => Err(not_a(&input, kind, "a people file")),
                (kind, _) => Err(not_a(&input, kind, "an overlay")),
            }
        };
        let rules = ruleset.as_ref().zip(choice.as_ref());
        let is_file =
            |layer: &&PathBuf| ruleset.as_ref().is_some_and(|it| is_layer_file(layer, it));
        Ok(Documents {
            layer_files: self.layers.iter().filter(is_file).cloned().collect(),
            is_in_world: kind == Kind::World,
            input,
            story,
            rules: rules.map(|(ruleset, choice)| Rulebook::resolve(ruleset, choice)).transpose()?,
            people: self.people.as_ref().map(|path| beside(path, Kind::People)).transpose()?,
            overlay: self.overlay.as_ref().map(|path| beside(path, Kind::Overlay)).transpose()?,
            world: world.as_ref().map(|world| World::load(&world.content)).transpose()?,
        })
    }
}

fn not_a(input: &Input, kind: Kind, wanted: &str) -> anyhow::Error {
    anyhow::anyhow!("{} is a {kind}, not {wanted}", input.path.display())
}

impl Documents {
    pub fn campaign(&self) -> Result<Campaign<'_>> {
        Ok(Campaign::read(Files {
            story: &self.story,
            world: self.world.as_ref(),
            rules: self.rules.as_ref(),
            people: self.people.as_deref(),
            overlay: self.overlay.as_deref(),
        })?)
    }
}

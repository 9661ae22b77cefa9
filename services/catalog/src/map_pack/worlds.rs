//! A map pack's worlds and their stories. Here, a story that does not fit is an error.

use loremesh_diagnostics::{At, REPEATED_KEY, Source, did_you_mean};
use loremesh_proto::world::v1::Gazetteer;
use loremesh_story_engine::format::{Document, PeopleFile, Scene};
use loremesh_world_engine::{self as world, CheckedWorld};

use super::adopt;
use super::folder::Folder;
use super::manifest::Manifest;
use crate::inspect::story_of;
use crate::{Kind, Need};

const GENERATED_BACKGROUND: &str = "backgrounds:generated:";

pub(crate) struct PackWorld {
    /// Within the pack.
    pub id: String,
    pub world: CheckedWorld,
    pub story: Option<Vec<u8>>,
}

/// One for each of the manifest's worlds.
pub(super) struct Worlds(Vec<Read>);

struct Read {
    /// The file, if a story is written in it.
    with_story: Option<Source>,
    world: Option<CheckedWorld>,
}

impl Worlds {
    pub fn read(root: &At<'_>, manifest: &Manifest, folder: &Folder<'_>) -> Self {
        let worlds = root.each("worlds", &manifest.worlds).map(|(at, entry)| {
            let source = folder.json(&at.key("file"), &entry.file, Kind::World);
            let world = source.as_ref().and_then(|source| {
                adopt(&at, &entry.file, source.check(|report| world::check(report, source)))
            });
            Read { with_story: source.filter(|source| story_of(source).is_some()), world }
        });
        Self(worlds.collect())
    }

    /// `None` if one was refused, since nothing can then be blamed for naming what it holds.
    pub fn gazetteers(&self) -> Option<Vec<&Gazetteer>> {
        self.0.iter().map(|read| Some(&read.world.as_ref()?.gazetteer)).collect()
    }

    /// The worlds with their stories, and what those stories need.
    pub fn with_stories(
        self,
        root: &At<'_>,
        manifest: &Manifest,
        people: Option<&PeopleFile>,
        folder: &Folder<'_>,
    ) -> (Vec<PackWorld>, Vec<Need>) {
        let (mut worlds, mut needs) = (Vec::new(), Vec::new());
        for ((at, entry), Read { with_story, world }) in
            root.each("worlds", &manifest.worlds).zip(self.0)
        {
            let at = at.key("story");
            let (path, source) = match (&entry.story, with_story) {
                (Some(_), Some(_)) => {
                    at.error("repeated", format!("{} has a story of its own", entry.file));
                    continue;
                }
                (Some(path), None) => (path, folder.json(&at, path, Kind::Story)),
                (None, source) => (&entry.file, source),
            };
            let story = source.and_then(|source| {
                let mut checked = source.check(|report| {
                    let (at, script) = match entry.story {
                        Some(_) => (report.root(), source.value()),
                        None => (report.root().key("story"), story_of(&source)?),
                    };
                    let gazetteer = world.as_ref().map(|world| &world.gazetteer);
                    let story = loremesh_story_engine::check(&at, script, gazetteer)?;
                    check_in_pack(&at, &story, manifest, people);
                    needs.extend(story.need().map(Need::from));
                    Some(script.to_string().into_bytes())
                });
                // The world's own check has told of its file's repeated keys.
                checked.problems.retain(|it| entry.story.is_some() || it.code != REPEATED_KEY);
                adopt(&at, path, checked)
            });
            worlds.extend(world.map(|world| PackWorld { id: entry.id.clone(), world, story }));
        }
        (worlds, needs)
    }
}

fn check_in_pack(at: &At<'_>, story: &Document, manifest: &Manifest, people: Option<&PeopleFile>) {
    if people.is_some() || manifest.people.is_none() {
        let tracks: Vec<_> = manifest.music.iter().map(|track| track.id.as_str()).collect();
        story.check_in_pack(at, &tracks, people);
    }
    let backgrounds = manifest.background_ids();
    for (at, cutscene) in at.each("cutscenes", &story.cutscenes) {
        let Scene::Pages { background: Some(id), .. } = &cutscene.scene else { continue };
        let id = id.to_ascii_lowercase();
        if !id.starts_with(GENERATED_BACKGROUND) && !backgrounds.contains(&id) {
            let hint = did_you_mean(&id, &backgrounds);
            let message =
                format!("the pack has no background {id:?}, so a client needs its own{hint}");
            at.key("background").warn("unknown-name", message);
        }
    }
}

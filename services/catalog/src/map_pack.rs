//! Checks a map pack: a `mappack.json`, and the files that it names.

mod folder;
mod manifest;
mod media;
mod worlds;

use std::collections::BTreeMap;

use loremesh_diagnostics::schema::Schemas;
use loremesh_diagnostics::{At, Checked, Shape, Source};
use loremesh_packages_engine::Level;
use loremesh_proto::catalog::v1::{Likeness, Media, Track};
use loremesh_proto::turn::v1 as turn;
use loremesh_rules_engine::{self as rules, CheckedRuleset, Ruleset};
use loremesh_story_engine::check_people;
use loremesh_story_engine::format::{Intro, IntroMode, PeopleFile};
use schemars::JsonSchema;

use self::folder::Folder;
use self::manifest::Manifest;
pub(crate) use self::media::{Medium, media_type};
pub(crate) use self::worlds::PackWorld;
use self::worlds::Worlds;
use crate::{Kind, Need};

/// The name of the file that makes a folder a map pack.
pub const MAP_PACK_FILE: &str = "mappack.json";

/// A map pack that passed its checks.
pub struct CheckedMapPack {
    pub(crate) id: String,
    pub(crate) version: u32,
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) level: Level,
    pub(crate) need: Option<Need>,
    pub(crate) ruleset: Option<CheckedRuleset>,
    pub(crate) worlds: Vec<PackWorld>,
    pub(crate) people: Option<Vec<u8>>,
    pub(crate) overlay: Option<Vec<u8>>,
    pub(crate) intro: Option<turn::Intro>,
    pub(crate) media: Media,
    /// The images and sounds, by digest.
    pub(crate) files: BTreeMap<String, Vec<u8>>,
}

/// A people file, as far as it could be read.
struct People {
    file: PeopleFile,
    content: Vec<u8>,
}

pub(crate) fn add_schema(schemas: &mut Schemas) {
    schemas.add("map-pack", Shape::Strict, Manifest::json_schema);
}

/// Checks the manifest in `source`. `beside` gives a file of its folder by its path.
pub(crate) fn check(
    source: &Source,
    beside: &dyn Fn(&str) -> Option<Vec<u8>>,
) -> Checked<CheckedMapPack> {
    source.check(|report| {
        let root = report.root();
        let manifest: Manifest = root.read(source.value(), Shape::Strict)?;
        if !manifest.check(&root) {
            return None;
        }
        let folder = Folder::new(beside);
        let ruleset = manifest.ruleset.as_deref().and_then(|path| folder.ruleset(&root, path));
        let overlay = manifest.overlay.as_deref().and_then(|path| {
            let against = ruleset.as_ref().and_then(|it| Ruleset::load(&it.content).ok());
            let source = folder.json(&root.key("overlay"), path, Kind::Overlay)?;
            adopt(&root, path, rules::check_overlay(&source, against.as_ref()))
        });
        let worlds = Worlds::read(&root, &manifest, &folder);
        let mut media = backgrounds_and_music(&root, &manifest, &worlds, &folder);
        let people = read_people(&root, &manifest, &worlds, &folder, &mut media);
        let (worlds, mut needs) =
            worlds.with_stories(&root, &manifest, people.as_ref().map(|it| &it.file), &folder);

        needs.extend(people.as_ref().map(|people| Need::from(people.file.need())));
        needs.extend(overlay.as_ref().and_then(Need::of_overlay));
        needs.extend(manifest.intro.as_ref().map(|_| Need::DEFAULT_INTRO));
        let need = needs.into_iter().max();
        if let Some(Need { level, feature }) = need {
            manifest.capability_api.check_reaches(level, feature, &root.key("capabilityApi"));
        }
        Some(CheckedMapPack {
            id: manifest.id,
            version: manifest.version,
            name: manifest.name,
            description: manifest.description,
            level: manifest.capability_api,
            need,
            ruleset,
            worlds,
            people: people.map(|people| people.content),
            overlay: overlay.map(|overlay| overlay.content),
            intro: manifest.intro.map(default_intro),
            media,
            files: folder.into_media(),
        })
    })
}

/// Makes the problems of the file at `path` the pack's own.
fn adopt<T>(at: &At<'_>, path: &str, checked: Checked<T>) -> Option<T> {
    for problem in checked.problems {
        let file = match problem.file.as_str() {
            "" => path.to_owned(),
            beside => folder::sibling(path, beside),
        };
        at.report().adopt(&file, vec![problem]);
    }
    checked.value
}

fn backgrounds_and_music(
    root: &At<'_>,
    manifest: &Manifest,
    worlds: &Worlds,
    folder: &Folder<'_>,
) -> Media {
    let mut media = Media::default();
    for (at, picture) in root.each("backgrounds", &manifest.backgrounds) {
        let file = folder.media(&at.key("file"), &picture.file, Medium::Image);
        media.backgrounds.extend(file.map(|file| (picture.id.to_ascii_lowercase(), file)));
    }
    let all = worlds.gazetteers();
    let places = all.iter().flatten().flat_map(|world| &world.places).map(|place| &place.id);
    for (at, track) in root.each("music", &manifest.music) {
        for (at, place) in at.each("places", &track.places).filter(|_| all.is_some()) {
            at.known("place", place, places.clone());
        }
        let file = folder.media(&at.key("file"), &track.file, Medium::Sound);
        media.music.insert(track.id.clone(), Track { file, places: track.places.clone() });
    }
    media
}

/// Also adds how each person looks to `media`.
fn read_people(
    root: &At<'_>,
    manifest: &Manifest,
    worlds: &Worlds,
    folder: &Folder<'_>,
    media: &mut Media,
) -> Option<People> {
    let image = |at: At<'_>, path: &str| folder.media(&at, path, Medium::Image);
    let sprites = root.each("sprites", &manifest.sprites);
    let sprites: BTreeMap<_, _> =
        sprites.map(|(at, it)| (&it.id, image(at.key("file"), &it.file))).collect();
    let path = manifest.people.as_deref()?;
    let source = folder.json(&root.key("people"), path, Kind::People)?;
    // Kept even if it has errors, so that the stories are not blamed for them too.
    let mut read = None;
    let checked = source.check(|report| {
        let root = report.root();
        let file = read.insert(check_people(&root, source.value())?);
        if let Some(worlds) = worlds.gazetteers() {
            file.check_in(&root, &worlds);
        }
        for (at, profile) in root.each("people", &file.people).take(manifest::MOST_PEOPLE) {
            let faces = profile.expressions.iter().filter_map(|(face, path)| {
                Some((face.name(), image(at.key("expressions").key(&face.name()), path)?))
            });
            let sprite = profile.sprite.as_ref();
            let sprite = sprite.filter(|id| at.key("sprite").known("sprite", id, sprites.keys()));
            let likeness = Likeness {
                portrait: profile.portrait.as_ref().and_then(|it| image(at.key("portrait"), it)),
                expressions: faces.collect(),
                sprite: sprite.and_then(|id| sprites.get(id)?.clone()),
            };
            if likeness != Likeness::default() {
                media.people.insert(profile.person.clone(), likeness);
            }
        }
        Some(())
    });
    adopt(root, path, checked);
    read.map(|file| People { file, content: source.canonical() })
}

fn default_intro(Intro { mode, locked, text }: Intro) -> turn::Intro {
    let mode = if mode == IntroMode::Defined { "defined" } else { "guided" };
    turn::Intro { mode: mode.into(), text, locked }
}

#[cfg(test)]
mod tests;

//! The top level of a world file and of a kit file.

use loremesh_diagnostics::{At, Report, Shape, Source};
use loremesh_proto::world::v1::Gazetteer;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use super::brief::{Brief, Grounding};
use super::edits::Edits;
use super::kit::{Kit, STARTER_KITS};
use super::snapshot::Snapshot;
use super::unplayed;

const MAX_FILE_BYTES: usize = 8_000_000;
const MAX_NAME: usize = 120;

/// An accepted `.world.json`.
#[derive(Debug)]
pub struct CheckedWorld {
    pub name: String,
    /// The file's JSON without `story`, which [`World::load`](crate::World::load) takes.
    pub content: Vec<u8>,
    pub gazetteer: Gazetteer,
}

/// An accepted `.worldkit.json`.
#[derive(Debug)]
pub struct CheckedKit {
    pub kit: Kit,
}

// The large parts are read one by one, so that a broken one hides no problem of another.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[expect(dead_code, reason = "a field names a key that the file may hold")]
struct WorldFile {
    format: IgnoredAny,
    version: u32,
    exported_at: Option<String>,
    name: Option<String>,
    kit: IgnoredAny,
    world: IgnoredAny,
    story: Option<IgnoredAny>,
    snapshot: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[expect(dead_code, reason = "a field names a key that the file may hold")]
struct KitFile {
    format: IgnoredAny,
    version: u32,
    exported_at: Option<String>,
    kit: IgnoredAny,
}

/// What a generator makes a world from.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Recipe {
    seed: u64,
    generator_version: u32,
    #[serde(default)]
    #[expect(dead_code, reason = "only its form is checked: the snapshot is what is played")]
    grounding: Grounding,
    brief: Brief,
    edits: Option<Edits>,
}

/// Checks the `.world.json` in `source`. Its `story` is left for the caller. `None` if refused.
pub fn check(report: &Report, source: &Source) -> Option<CheckedWorld> {
    let (root, value) = (report.root(), source.value());
    admit(&root, source, "marinara-world")?;
    let file: Option<WorldFile> = root.read(value, Shape::Lenient);
    if let Some(file) = &file {
        root.key("version").within(file.version, 1..=2);
    }

    let kit = match value.get("kit") {
        Some(Value::String(id)) => {
            root.key("kit").known("starter kit", id, STARTER_KITS);
            None
        }
        _ => checked_kit(&root, value),
    };
    let recipe: Option<Recipe> = part(&root, value, "world");
    if let Some(recipe) = &recipe {
        recipe.check(&root.key("world"), kit.as_ref());
    }

    if value.get("snapshot").is_none_or(Value::is_null) {
        if let Some(edits) = recipe.and_then(|recipe| recipe.edits) {
            edits.check_shape(&root.key("world").key("edits"));
        }
        let message = "this file is a recipe with no snapshot, and Loremesh does not generate \
                       worlds; export the world with its snapshot";
        root.key("snapshot").error("unsupported", message);
        return None;
    }
    let snapshot: Snapshot = part(&root, value, "snapshot")?;
    snapshot.check(&root.key("snapshot"));
    unplayed::note(&root.key("snapshot"), &snapshot);
    if recipe?.edits.is_some() && snapshot.edits.is_none() {
        let message = "the snapshot is what is played, and it does not list these edits";
        root.key("world").key("edits").warn("unsupported", message);
    }
    if report.has_errors() {
        return None;
    }

    let name = file?.name.filter(|name| !name.trim().is_empty());
    let name = name.as_ref().unwrap_or(&kit.as_ref().unwrap_or(&snapshot.kit).label);
    Some(CheckedWorld {
        name: loremesh_text::cut(name.trim(), MAX_NAME).to_owned(),
        content: without_story(value),
        gazetteer: snapshot.gazetteer(),
    })
}

/// Checks the `.worldkit.json` in `source`. `None` if refused.
pub fn check_kit(report: &Report, source: &Source) -> Option<CheckedKit> {
    let root = report.root();
    admit(&root, source, "marinara-world-kit")?;
    if let Some(file) = root.read::<KitFile>(source.value(), Shape::Lenient) {
        root.key("version").within(file.version, 1..=1);
    }
    let kit = checked_kit(&root, source.value())?;
    (!report.has_errors()).then_some(CheckedKit { kit })
}

impl Recipe {
    fn check(&self, at: &At, kit: Option<&Kit>) {
        at.key("seed").within(self.seed, 0..=u32::MAX.into());
        at.key("generatorVersion").within(self.generator_version, 1..=u32::MAX);
        self.brief.check(&at.key("brief"), kit);
    }
}

/// Refuses a file that is not worth reading further.
fn admit(root: &At, source: &Source, format: &str) -> Option<()> {
    let bytes = source.file_bytes();
    if bytes > MAX_FILE_BYTES {
        root.error(
            "limit",
            format!("the file has {bytes} bytes, and the limit is {MAX_FILE_BYTES}"),
        );
    } else if !source.value().is_object() {
        root.error("wrong-type", "the file must hold a JSON object");
    } else if source.value().get("format").and_then(Value::as_str) != Some(format) {
        root.key("format").error("invalid", format!("must be {format:?}"));
    } else {
        return Some(());
    }
    None
}

fn part<T: DeserializeOwned>(root: &At, file: &Value, key: &str) -> Option<T> {
    root.key(key).read(file.get(key)?, Shape::Lenient)
}

fn checked_kit(root: &At, file: &Value) -> Option<Kit> {
    part(root, file, "kit").inspect(|kit: &Kit| kit.check(&root.key("kit")))
}

fn without_story(file: &Value) -> Vec<u8> {
    let members = file.as_object().into_iter().flatten().filter(|(key, _)| *key != "story");
    let kept: Value = members.map(|(key, value)| (key.as_str(), value.clone())).collect();
    kept.to_string().into_bytes()
}

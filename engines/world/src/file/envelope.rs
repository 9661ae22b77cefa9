//! The top level of a world file and of a kit file.

use loremesh_diagnostics::schema::{Schemas, Suggested, named, suggest};
use loremesh_diagnostics::{At, Code, Fault, Report, Shape, Source};
use loremesh_proto::world::v1::Gazetteer;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};

use super::brief::Brief;
use super::edits::Edits;
use super::kit::{Kit, Scale};
use super::recipe::{NO_DATE, Recipe};
use super::snapshot::Snapshot;
use super::stored::{MAX_FILE_BYTES, Stored};
use super::unplayed;
use crate::edits::{self, Unedited};
use crate::generate::{STARTER_KITS, starter_kit};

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
    /// The kit as it was written, which a world made from it embeds.
    pub json: Value,
}

impl CheckedKit {
    /// The starter kit with this id.
    pub fn starter(id: &str) -> Result<Self, Fault> {
        let kit = starter_kit(id)
            .and_then(|json| Some(Self { kit: Kit::deserialize(&json).ok()?, json }));
        kit.ok_or_else(|| {
            let (id, known) = (loremesh_text::cut(id, 80), STARTER_KITS.join(", "));
            Fault::new(
                Code::InvalidArgument,
                format!("there is no starter kit {id:?}; they are {known}"),
            )
        })
    }

    /// The kit as a `.worldkit.json`.
    pub fn to_file(&self) -> String {
        let format = "marinara-world-kit";
        let file = json!({"format": format, "version": 1, "exportedAt": NO_DATE, "kit": self.json});
        format!("{file:#}\n")
    }

    /// The same kit, for worlds of another size.
    #[must_use]
    pub fn at_scale(mut self, scale: Scale) -> Self {
        self.kit.scale = scale;
        if let Some(written) = self.json.get_mut("scale") {
            *written = scale.to_string().into();
        }
        self
    }
}

// The large parts are read one by one, so that a broken one hides no problem of another.
/// A world: a map of places, with their people and history.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[expect(dead_code, reason = "a field names a key that the file may hold")]
struct WorldFile {
    #[schemars(with = "String", extend("const" = "marinara-world"))]
    format: IgnoredAny,
    #[schemars(range(min = 1, max = 2))]
    version: u32,
    exported_at: Option<String>,
    /// The kit's label by default.
    name: Option<String>,
    /// The kinds of place, way, ground and people; or the id of a starter kit.
    #[schemars(schema_with = "kit_or_starter")]
    kit: IgnoredAny,
    /// The recipe that the world is generated from.
    #[schemars(with = "Recipe")]
    world: IgnoredAny,
    /// A story script for this world. One that does not fit is left out, with a warning.
    #[schemars(with = "Option<Value>", transform = suggest(named("story")))]
    story: Option<IgnoredAny>,
    /// The world written out, which is what is played. Without it the world is generated at import.
    #[schemars(with = "Option<Snapshot>")]
    snapshot: Option<IgnoredAny>,
    /// Written by Loremesh, so that hand edits can be undone.
    #[schemars(with = "Option<Suggested<Unedited>>")]
    unedited: Option<IgnoredAny>,
}

/// A kit in a file of its own, to generate worlds from.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[expect(dead_code, reason = "a field names a key that the file may hold")]
struct KitFile {
    #[schemars(with = "String", extend("const" = "marinara-world-kit"))]
    format: IgnoredAny,
    #[schemars(extend("const" = 1))]
    version: u32,
    exported_at: Option<String>,
    #[schemars(with = "Kit")]
    kit: IgnoredAny,
}

fn kit_or_starter(generator: &mut SchemaGenerator) -> Schema {
    json_schema!({ "anyOf": [generator.subschema_for::<Kit>(), { "enum": STARTER_KITS }] })
}

/// Adds the JSON Schemas `world`, `kit`, `brief`, `edits` and `scene-map`. The first refers to the
/// story engine's `story`.
pub fn add_schemas(schemas: &mut Schemas) {
    schemas.add("world", Shape::Lenient, WorldFile::json_schema);
    schemas.add("kit", Shape::Lenient, KitFile::json_schema);
    schemas.add("brief", Shape::Lenient, Brief::json_schema);
    // Saving edits works out their version.
    schemas.add("edits", Shape::Lenient, |generator| {
        let mut edits = Edits::json_schema(generator);
        edits.remove("required");
        edits
    });
    crate::scene_map::add_schema(schemas);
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
            CheckedKit::starter(id).ok()
        }
        _ => checked_kit(&root, value),
    };
    let recipe: Option<Recipe> = part(&root, value, "world");
    let has_snapshot = value.get("snapshot").is_some_and(|snapshot| !snapshot.is_null());
    if let Some(recipe) = &recipe {
        // Beside a snapshot, a starter kit's id may stand for another program's kit of that name.
        let is_ours = !has_snapshot || value.get("kit").is_some_and(Value::is_object);
        recipe.check(&root.key("world"), kit.as_ref().filter(|_| is_ours).map(|kit| &kit.kit));
    }
    let stored = match has_snapshot {
        true => from_snapshot(&root, value, recipe),
        false => recipe?.import(&root, value, kit),
    };
    Some(stored?.accepted())
}

/// A snapshot plays as it is written. It only loses edits that cannot be played, and gains towns.
fn from_snapshot(root: &At, file: &Value, recipe: Option<Recipe>) -> Option<Stored> {
    let unedited: Option<Unedited> = part(root, file, "unedited");
    let (at, snapshot) = (root.key("snapshot"), part::<Snapshot>(root, file, "snapshot")?);
    snapshot.check(&at);
    let unedited = unedited.unwrap_or_default();
    unedited.check(&root.key("unedited"), &snapshot);
    let mut stored = Stored::new(file.clone(), snapshot, unedited);
    edits::review(&at, &mut stored);
    unplayed::note(&at, &at, &stored.snapshot);
    if recipe?.edits.is_some() && stored.snapshot.edits.is_none() {
        let message = "the snapshot is what is played, and it does not list these edits";
        root.key("world").key("edits").warn("unsupported", message);
    }
    (!root.report().has_errors()).then_some(stored)
}

/// Checks the `.worldkit.json` in `source`. `None` if refused.
pub fn check_kit(report: &Report, source: &Source) -> Option<CheckedKit> {
    let root = report.root();
    admit(&root, source, "marinara-world-kit")?;
    if let Some(file) = root.read::<KitFile>(source.value(), Shape::Lenient) {
        root.key("version").within(file.version, 1..=1);
    }
    checked_kit(&root, source.value()).filter(|_| !report.has_errors())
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

fn checked_kit(root: &At, file: &Value) -> Option<CheckedKit> {
    let kit: Kit = part(root, file, "kit")?;
    kit.check(&root.key("kit"));
    Some(CheckedKit { kit, json: file.get("kit")?.clone() })
}

//! Checks any authored file. The service and `loremesh check` both come through here.

use std::collections::BTreeMap;

use loremesh_diagnostics::schema::Schemas;
use loremesh_diagnostics::{Checked, Problem, Severity, Source};
use loremesh_packages_engine::{self as packages, CheckedPackage, CheckedTranslation};
use loremesh_proto::world::v1::Gazetteer;
use loremesh_rules_engine::{self as rules, CheckedLayer, CheckedOverlay, CheckedRuleset, Ruleset};
use loremesh_runtime::limits::{FILE_BYTES, MESSAGE_BYTES};
use loremesh_world_engine::{self as world, CheckedWorld};
use serde_json::Value;

use crate::{CheckedMapPack, Kind, map_pack};

/// What a file is checked against.
#[derive(Clone, Copy)]
pub struct Against<'a> {
    /// The file's name, which may say what language a translation is in.
    pub name: &'a str,
    /// Gives a file that a bare ruleset or a map pack names, by its path.
    pub beside: &'a dyn Fn(&str) -> Option<Vec<u8>>,
    /// For a package: language packs that come with it, by their names.
    pub packs: &'a BTreeMap<String, Vec<u8>>,
    /// For a story or a people file.
    pub world: Option<&'a Gazetteer>,
    /// For a layer file or an overlay.
    pub ruleset: Option<&'a Ruleset>,
}

impl Default for Against<'_> {
    fn default() -> Self {
        Self {
            name: "",
            packs: const { &BTreeMap::new() },
            beside: &|_| None,
            world: None,
            ruleset: None,
        }
    }
}

/// A file that has been accepted.
pub enum Authored {
    Ruleset(CheckedRuleset),
    Package(Box<CheckedPackage>),
    Translation(CheckedTranslation),
    Index,
    Layer(CheckedLayer),
    World { world: CheckedWorld, story: Option<Vec<u8>> },
    Story(Vec<u8>),
    People(Vec<u8>),
    Overlay(CheckedOverlay),
    MapPack(Box<CheckedMapPack>),
    TilePack(loremesh_tiles::Pack),
    Kit,
}

/// What a file is, and what is wrong with it.
pub struct Inspection {
    pub kind: Kind,
    pub checked: Checked<Authored>,
}

/// Tells a file's kind, and checks it.
pub fn inspect(bytes: &[u8], against: Against<'_>) -> Inspection {
    if bytes.len() <= FILE_BYTES && packages::is_package(bytes) {
        return Inspection { kind: Kind::Package, checked: check_package(bytes, against) };
    }
    let source = match parse(bytes) {
        Ok(source) => source,
        Err(problem) => {
            return Inspection { kind: Kind::Unknown, checked: Checked::refused(problem) };
        }
    };
    let kind = Kind::of(source.value());
    let checked = match kind {
        Kind::Ruleset => rules::check_ruleset(&source, against.beside).map(Authored::Ruleset),
        Kind::Package => check_package(bytes, against),
        Kind::Translation => {
            packages::check_translation(bytes, against.name).map(Authored::Translation)
        }
        Kind::Index => packages::check_index(&source).map(|_| Authored::Index),
        Kind::Layer => rules::check_layer_file(&source, against.ruleset).map(Authored::Layer),
        Kind::World => check_world(&source),
        Kind::Story => check_story(&source, against.world).map(Authored::Story),
        Kind::People => check_people(&source, against.world).map(Authored::People),
        Kind::Overlay => rules::check_overlay(&source, against.ruleset).map(Authored::Overlay),
        Kind::MapPack => {
            map_pack::check(&source, against.beside).map(Box::new).map(Authored::MapPack)
        }
        Kind::TilePack => {
            source.check(|report| loremesh_tiles::check(report, &source)).map(Authored::TilePack)
        }
        Kind::Kit => {
            source.check(|report| world::check_kit(report, &source)).map(|_| Authored::Kit)
        }
        other => Checked::refused(not_imported(other)),
    };
    Inspection { kind, checked }
}

/// The JSON Schemas of the files that the engines read, each under its kind's name.
pub fn schemas() -> Schemas {
    let mut schemas = Schemas::default();
    rules::add_schemas(&mut schemas);
    packages::add_schemas(&mut schemas);
    world::add_schemas(&mut schemas);
    loremesh_story_engine::add_schemas(&mut schemas);
    loremesh_tiles::add_schemas(&mut schemas);
    map_pack::add_schema(&mut schemas);
    schemas
}

fn check_package(bytes: &[u8], against: Against<'_>) -> Checked<Authored> {
    let checked = CheckedPackage::with_packs(packages::check_package(bytes), against.packs);
    checked.map(Box::new).map(Authored::Package)
}

pub(crate) fn check_story(source: &Source, world: Option<&Gazetteer>) -> Checked<Vec<u8>> {
    source.check(|report| {
        loremesh_story_engine::check(&report.root(), source.value(), world);
        Some(source.canonical())
    })
}

fn check_people(source: &Source, world: Option<&Gazetteer>) -> Checked<Vec<u8>> {
    source.check(|report| {
        let file = loremesh_story_engine::check_people(&report.root(), source.value())?;
        if let Some(world) = world {
            file.check_in(&report.root(), &[world]);
        }
        Some(source.canonical())
    })
}

/// The script that a world file holds.
pub(crate) fn story_of(world: &Source) -> Option<&Value> {
    world.value().get("story").filter(|story| !story.is_null())
}

/// A world whose story does not fit is still a world: it loses the story, and says why.
fn check_world(source: &Source) -> Checked<Authored> {
    let Checked { value: world, mut problems } =
        source.check(|report| world::check(report, source));
    let (Some(accepted), Some(script)) = (&world, story_of(source)) else {
        return Checked {
            value: world.map(|world| Authored::World { world, story: None }),
            problems,
        };
    };
    let Checked { value: story, problems: reasons } = source.check(|report| {
        loremesh_story_engine::check(
            &report.root().key("story"),
            script,
            Some(&accepted.gazetteer),
        );
        Some(script.to_string().into_bytes())
    });
    let mut notes: Vec<_> =
        reasons.into_iter().filter(|reason| !problems.contains(reason)).collect();
    for note in notes.iter_mut().filter(|note| note.severity() == Severity::Error) {
        note.set_severity(Severity::Warning);
        note.message = format!("the story is left out: {}", note.message);
    }
    notes.append(&mut problems);
    notes.truncate(loremesh_diagnostics::MAX_PROBLEMS);
    Checked { value: world.map(|world| Authored::World { world, story }), problems: notes }
}

/// Parsing takes many times a file's size in memory, so a large one is judged unparsed.
pub(crate) fn parse(bytes: &[u8]) -> Result<Source, Problem> {
    if bytes.len() > FILE_BYTES {
        Err(past_limit("a file", FILE_BYTES))
    } else if bytes.len() > MESSAGE_BYTES {
        Err(past_limit("a file that is not a package", MESSAGE_BYTES))
    } else {
        Source::parse(bytes)
    }
}

fn past_limit(what: &str, limit: usize) -> Problem {
    whole_file("limit", format!("{what} may be {} MiB at most", limit >> 20))
}

fn not_imported(kind: Kind) -> Problem {
    match kind {
        Kind::CatalogFile => whole_file(
            "wrong-kind",
            "this is one catalog of a ruleset; give the ruleset.json that names it",
        ),
        Kind::Sheet => {
            whole_file("wrong-kind", "this is a character sheet, which goes in a game's party")
        }
        Kind::Playtest => {
            whole_file("wrong-kind", "this is a playtest; run it with `loremesh playtest`")
        }
        _ => whole_file(
            "unknown-kind",
            "this is not a ruleset, a package, a translation, a layer file, a world or a story",
        ),
    }
}

fn whole_file(code: &str, message: impl Into<String>) -> Problem {
    let severity = Severity::Error.into();
    Problem {
        severity,
        code: code.into(),
        line: 1,
        column: 1,
        message: message.into(),
        ..Problem::default()
    }
}

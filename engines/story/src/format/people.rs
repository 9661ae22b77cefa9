//! A people file: how a world's people look and speak, and which of them may join the party.

use std::collections::BTreeMap;

use loremesh_diagnostics::schema::{named, suggest};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::Expression;
use super::keys::{one, only_true, true_or_absent};

/// A people file: how a world's people look and speak, and which of them may join the party.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PeopleFile {
    #[schemars(extend("const" = 1))]
    pub people_version: u32,
    #[serde(default)]
    pub people: Vec<Profile>,
    /// Lore that is nobody's own.
    #[serde(default)]
    pub lore: Vec<Lore>,
}

impl PeopleFile {
    /// Everyone who may join the party, by their id in the world.
    pub fn companions(&self) -> impl Iterator<Item = (&str, &Companion)> + Clone {
        self.people.iter().filter_map(|it| Some((it.person.as_str(), it.companion.as_ref()?)))
    }
}

/// What the file adds to one person of the world.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Profile {
    /// The id of a named person, such as `p3-1`.
    pub person: String,
    /// The path of an image in the pack.
    pub portrait: Option<String>,
    /// The path of an image for each expression.
    #[serde(default)]
    pub expressions: BTreeMap<Expression, String>,
    /// The id of one of the map pack's sprites.
    pub sprite: Option<String>,
    pub description: Option<String>,
    /// How they speak.
    pub voice: Option<String>,
    #[serde(default)]
    pub lore: Vec<Lore>,
    pub companion: Option<Companion>,
}

/// Background that the GM is told when one of its keys comes up.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Lore {
    pub keys: Vec<String>,
    pub content: String,
    pub name: Option<String>,
}

/// How a person travels with the party.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Companion {
    pub role: Option<String>,
    /// Whether they are left out of fights, and of the party's size.
    #[serde(default, deserialize_with = "only_true")]
    #[schemars(transform = true_or_absent)]
    pub noncombatant: bool,
    /// By ruleset id.
    pub sheets: BTreeMap<String, CompanionSheet>,
}

/// A companion under one ruleset, at several levels.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct CompanionSheet {
    /// The version of the ruleset's sheet that the builds are written for.
    #[serde(default = "one")]
    pub v: u32,
    /// The fields whose sum is a character's level.
    pub level: Vec<String>,
    pub builds: Vec<LevelBuild>,
}

/// A companion from one level up.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct LevelBuild {
    /// The level that the build's fields add up to.
    pub at: u32,
    /// The `build` of a sheet.
    #[schemars(transform = suggest(named("build")))]
    pub build: Map<String, Value>,
}

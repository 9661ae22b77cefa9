//! A story script and a people file, as their author writes them. These types fix their shape,
//! and `check` does the rest.

mod action;
mod condition;
mod cutscene;
mod event;
mod fight;
mod flag;
mod keys;
mod land;
mod needs;
mod people;

use loremesh_diagnostics::Shape;
use loremesh_diagnostics::schema::Schemas;
use schemars::JsonSchema;
use serde::Deserialize;

pub use action::{Action, Deed, DeedKind, Gift, Items, SeasonChange, SheetChange, Switch, Verb};
pub use condition::{Comparison, Condition, Presence, SizeTest};
pub use cutscene::{Cutscene, Expression, PLAYER, Page, Scene};
pub use event::{Event, Outcome, Trigger};
pub use fight::{Adjust, Call, Creature, Fight, Level, PartySizes, Variant};
pub use flag::{Clock, Flag, FlagKind, FlagValue, Quest};
pub use land::{
    Against, Bonus, Exposure, Felled, HeldGround, Owing, Release, Save, Season, SeasonHold,
    TrackMark, TrackMove,
};
pub use needs::Need;
pub use people::{Companion, CompanionSheet, LevelBuild, Lore, PeopleFile, Profile};

/// Adds the JSON Schemas `story` and `people`. The second refers to the rules' `build`.
pub fn add_schemas(schemas: &mut Schemas) {
    schemas.add("story", Shape::Strict, Document::json_schema);
    schemas.add("people", Shape::Strict, PeopleFile::json_schema);
}

/// A whole script.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Document {
    #[schemars(extend("const" = 1))]
    pub story_version: u32,
    pub intro: Option<Intro>,
    #[serde(default)]
    pub flags: Vec<Flag>,
    #[serde(default)]
    pub directions: Vec<Direction>,
    #[serde(default)]
    pub events: Vec<Event>,
    #[serde(default)]
    pub cutscenes: Vec<Cutscene>,
    #[serde(default)]
    pub fights: Vec<Fight>,
    #[serde(default)]
    pub endings: Vec<Ending>,
    #[serde(default)]
    pub knowledge: Vec<Knowledge>,
    #[serde(default)]
    pub seasons: Vec<SeasonHold>,
    #[serde(default)]
    pub exposures: Vec<Exposure>,
    #[serde(default)]
    pub held_ground: Vec<HeldGround>,
}

/// How the game opens.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Intro {
    pub mode: IntroMode,
    #[serde(default)]
    pub locked: bool,
    pub text: String,
}

/// Whether an intro is the first reply itself, or guidance for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum IntroMode {
    Defined,
    Guided,
}

/// Guidance that the GM gets on every turn on which its conditions hold.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Direction {
    pub id: String,
    pub text: String,
    #[serde(default, rename = "if")]
    pub conditions: Vec<Condition>,
}

/// Something that the GM is told when its person or its subject is in the scene.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Knowledge {
    pub id: String,
    pub text: String,
    pub person: Option<String>,
    pub keys: Option<Vec<String>>,
    #[serde(default, rename = "if")]
    pub conditions: Vec<Condition>,
}

/// A way for the story to end.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Ending {
    pub id: String,
    pub title: String,
    pub epilogue: String,
    pub cutscene: Option<String>,
}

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
use loremesh_diagnostics::schema::{Schemas, any_key_of};
use schemars::JsonSchema;
use serde::Deserialize;

pub use action::{Action, Deed, Gift, Items, SeasonChange, SheetChange, Switch, Verb};
pub use condition::{Comparison, Condition, Presence, SizeTest};
pub use cutscene::{Cutscene, Expression, PLAYER, Page, Scene};
pub use event::{Event, Outcome, Trigger};
pub use fight::{Adjust, Call, Creature, Fight, Level, PartySizes, Variant};
pub use flag::{Clock, Flag, FlagKind, FlagValue, Quest};
pub use land::{
    Against, Bonus, Exposure, Felled, HeldGround, Owing, Release, Save, Season, SeasonHold,
    TrackMark, TrackMove,
};
pub use loremesh_tags::DeedKind;
pub use needs::Need;
pub use people::{Companion, CompanionSheet, LevelBuild, Lore, PeopleFile, Profile};

/// Adds the JSON Schemas `story` and `people`. The second refers to the rules' `build`.
pub fn add_schemas(schemas: &mut Schemas) {
    schemas.add("story", Shape::Strict, Document::json_schema);
    schemas.add("people", Shape::Strict, PeopleFile::json_schema);
}

/// A story script: what is remembered, what happens when, and what the GM may decide.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Document {
    #[schemars(extend("const" = 1))]
    pub story_version: u32,
    /// How the game opens.
    pub intro: Option<Intro>,
    /// Values that the story remembers.
    #[serde(default)]
    pub flags: Vec<Flag>,
    /// Guidance that the GM gets on every turn on which its conditions hold.
    #[serde(default)]
    pub directions: Vec<Direction>,
    /// What happens, and when. Of those that are ready, the first in this list fires first.
    #[serde(default)]
    pub events: Vec<Event>,
    /// Scenes for events and endings to play.
    #[serde(default)]
    pub cutscenes: Vec<Cutscene>,
    /// Fights for events to start.
    #[serde(default)]
    pub fights: Vec<Fight>,
    /// The ways in which the story can end.
    #[serde(default)]
    pub endings: Vec<Ending>,
    /// What the GM is told when a person or a subject is in the scene.
    #[serde(default)]
    pub knowledge: Vec<Knowledge>,
    /// Seasons that places keep from the start.
    #[serde(default)]
    pub seasons: Vec<SeasonHold>,
    /// Harm that comes with time spent in a place.
    #[serde(default)]
    pub exposures: Vec<Exposure>,
    /// Ground on which nobody dies. The first that applies is in force.
    #[serde(default)]
    pub held_ground: Vec<HeldGround>,
}

/// How the game opens.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Intro {
    pub mode: IntroMode,
    /// Whether the player may not choose another intro.
    #[serde(default)]
    pub locked: bool,
    pub text: String,
}

/// Whether an intro is the first reply itself, or guidance for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum IntroMode {
    /// The first reply is exactly `text`.
    Defined,
    /// The GM writes the first reply, and is given `text` for it.
    Guided,
}

/// Guidance that the GM gets on every turn on which its conditions hold.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Direction {
    pub id: String,
    pub text: String,
    /// Conditions that must all hold.
    #[serde(default, rename = "if")]
    pub conditions: Vec<Condition>,
}

/// Something that the GM is told when its person or its subject is in the scene.
#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(transform = any_key_of(&["person", "keys"]))]
pub struct Knowledge {
    pub id: String,
    pub text: String,
    /// The id of a person, who must be named in the scene or be in the party.
    pub person: Option<String>,
    /// Words, one of which must be in the scene.
    pub keys: Option<Vec<String>>,
    /// Conditions that must all hold.
    #[serde(default, rename = "if")]
    pub conditions: Vec<Condition>,
}

/// A way for the story to end.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Ending {
    pub id: String,
    pub title: String,
    /// What the GM closes on.
    pub epilogue: String,
    /// The id of a cutscene that plays first.
    pub cutscene: Option<String>,
}

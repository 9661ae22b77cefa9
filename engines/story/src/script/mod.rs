//! A script bound to its world, with every id resolved, so that a turn looks nothing up by name.

mod atlas;
mod cast;
pub(crate) mod commands;
mod compile;
mod fights;
mod land;
mod list;
mod standing;
mod tables;

use std::sync::Arc;

use loremesh_proto::story::v1 as view;
use loremesh_proto::turn::v1::{Cell, Command, SeasonHeld, Section};

pub(crate) use self::atlas::{Atlas, Place, Position};
use self::cast::Cast;
pub(crate) use self::fights::Fight;
pub(crate) use self::land::{Bonus, Exposure, Ground};
pub(crate) use self::list::List;
use self::tables::Tables;
use crate::format::{self, Comparison, FlagValue, Intro, Outcome, Presence, SizeTest};
use crate::words::{Matcher, Phrase};

/// A script that is ready to play. Compile it once and share it.
#[derive(Debug)]
pub struct Script {
    /// False for the blank script of a game that has none.
    pub(crate) is_written: bool,
    pub(crate) intro: Option<Intro>,
    pub(crate) flags: List<Arc<Flag>>,
    pub(crate) events: List<Event>,
    pub(crate) tables: Tables,
    pub(crate) endings: List<Arc<Ending>>,
    pub(crate) directions: Vec<Direction>,
    pub(crate) knowledge: Vec<Knowledge>,
    pub(crate) fights: List<Arc<Fight>>,
    pub(crate) exposures: Vec<Exposure>,
    pub(crate) grounds: List<Ground>,
    pub(crate) cast: Cast,
    /// Everyone in the world who has a name, since an edit may wait for any of them.
    pub(crate) people: List<Arc<Person>>,
    pub(crate) atlas: Atlas,
    /// Finds those names, and the keys of the knowledge and the lore.
    pub(crate) phrases: Matcher,
    pub(crate) standing: Vec<Section>,
}

#[derive(Debug)]
pub(crate) struct Flag {
    pub index: usize,
    pub declared: format::Flag,
}

#[derive(Debug)]
pub(crate) struct Person {
    pub id: String,
    pub name: String,
    /// The name as it is compared with the party's.
    pub folded: String,
    pub phrase: Phrase,
    pub place_id: String,
}

#[derive(Debug)]
pub(crate) enum Condition {
    Flag { index: usize, is: Comparison, value: FlagValue },
    Party { person: Arc<Person>, is: Presence },
    PartySize(SizeTest),
    Any(Vec<Condition>),
}

impl Condition {
    fn reads(&self, flag: usize) -> bool {
        match self {
            Self::Flag { index, .. } => *index == flag,
            Self::Any(members) => members.iter().any(|member| member.reads(flag)),
            Self::Party { .. } | Self::PartySize(_) => false,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Direction {
    pub text: String,
    pub conditions: Vec<Condition>,
}

#[derive(Debug)]
pub(crate) struct Knowledge {
    pub id: String,
    pub text: String,
    pub person: Option<Arc<Person>>,
    pub keys: Vec<Phrase>,
    pub conditions: Vec<Condition>,
}

#[derive(Debug)]
pub(crate) struct Event {
    pub index: usize,
    pub id: String,
    pub trigger: Trigger,
    pub conditions: Vec<Condition>,
    pub actions: Vec<Action>,
    pub repeat: bool,
    pub gm: bool,
    pub note: Option<String>,
    pub priority: i32,
}

#[derive(Debug)]
pub(crate) enum Trigger {
    Start,
    Flags,
    Gm,
    Turn(u32),
    Day(u32),
    Arrive(Arc<Place>),
    Leave(Arc<Place>),
    Meet(Arc<Person>),
    /// A rest's id or label, folded.
    Rest(Option<String>),
    Travel {
        from: Option<Arc<Place>>,
        to: Option<Arc<Place>>,
    },
    Idle(u32),
    /// The key of the deeds that it waits for.
    Deed(String),
    Step(Arc<Place>, Cell),
    /// With an id, only that fight of the script.
    Fight(Outcome, Option<String>),
    /// A prop's label, folded.
    Broke(String),
}

#[derive(Debug)]
pub(crate) struct Action {
    pub effect: Effect,
    pub conditions: Vec<Condition>,
}

/// What an action does. A command lacks only its origin.
#[derive(Debug)]
pub(crate) enum Effect {
    Set(Arc<Flag>, FlagValue),
    Add(Arc<Flag>, f64),
    Show(Arc<Flag>),
    /// An empty track ends the cue.
    Music(String),
    End(Arc<Ending>),
    Move(Arc<Place>),
    Fight(Arc<Fight>),
    Party {
        person: Arc<Person>,
        joins: bool,
    },
    Season(SeasonHeld),
    Give(Command),
    Deed(Command),
    Sheet(Command),
    Tell(String),
    Play(Arc<Scene>),
}

#[derive(Debug)]
pub(crate) enum Scene {
    Beats(Vec<String>),
    Pages { pages: Vec<Page>, background: String },
}

#[derive(Debug)]
pub(crate) struct Page {
    pub text: String,
    pub speaker: Speaker,
    pub expression: String,
    pub conditions: Vec<Condition>,
}

#[derive(Debug)]
pub(crate) enum Speaker {
    Narrator,
    Player,
    Person(Arc<Person>),
}

#[derive(Debug)]
pub(crate) struct Ending {
    pub shown: view::Ending,
    pub scene: Option<Arc<Scene>>,
}

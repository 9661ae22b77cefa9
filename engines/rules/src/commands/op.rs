//! The ops of the sheet tag.

use loremesh_diagnostics::did_you_mean;
use loremesh_proto::turn::v1::Command;

use super::advance::Advance;
use super::attributes::{Attributes, malformed};
use super::edit::{Done, Edit};
use super::entry::UseEntry;
use super::pass::PassDays;
use super::pool::{PoolChange, Verb};
use super::rest::TakeRest;
use super::status::{SetCondition, SetNote, SetState};
use super::track::MoveTrack;
use super::wound::Wound;
use crate::Rulebook;
use crate::format::{Health, Rest};
use crate::refusal::Refusal;

const NAMES: [&str; 12] = [
    "spend",
    "restore",
    "damage",
    "temp",
    "track",
    "condition",
    "state",
    "note",
    "rest",
    "pass",
    "advance",
    "use",
];

/// What every op does.
pub(super) trait Action {
    /// The op's name, with aliases resolved.
    fn name(&self) -> &'static str;
    fn attributes(&self) -> Attributes;
    fn apply(&self, edit: &mut Edit) -> Result<Done, Refusal>;
}

pub(super) enum Op<'c> {
    Pool(PoolChange<'c>),
    Wound(Wound<'c>),
    Track(MoveTrack<'c>),
    Condition(SetCondition<'c>),
    State(SetState<'c>),
    Note(SetNote<'c>),
    Rest(TakeRest<'c>),
    Pass(PassDays<'c>),
    Advance(Advance<'c>),
    Use(UseEntry<'c>),
}

impl<'c> Op<'c> {
    pub fn read(book: &'c Rulebook, command: &'c Command) -> Result<Self, Refusal> {
        let name = command
            .text("op")
            .or(command.words.first().map(String::as_str))
            .unwrap_or_default()
            .to_lowercase();
        let pool = |verb| PoolChange::read(book, command, verb).map(Self::Pool);
        let health_track = match &book.rules.combat.health {
            Some(Health::Track(id)) if command.text("pool").is_none() => Some(id.as_str()),
            _ => None,
        };
        match (name.as_str(), command.text("track").or(health_track)) {
            ("damage", Some(track)) => Wound::read(command, track, 1).map(Self::Wound),
            ("restore" | "heal", Some(track)) => Wound::read(command, track, -1).map(Self::Wound),
            ("spend", _) => pool(Verb::Spend),
            ("restore" | "heal", _) => pool(Verb::Restore),
            ("damage", _) => pool(Verb::Damage),
            ("temp", _) => pool(Verb::Temp),
            ("track", _) => MoveTrack::read(command).map(Self::Track),
            ("condition", _) => SetCondition::read(command).map(Self::Condition),
            ("state", _) => SetState::read(command).map(Self::State),
            ("note", _) => SetNote::read(command).map(Self::Note),
            ("rest", _) => TakeRest::read(command).map(Self::Rest),
            ("pass", _) => PassDays::read(command).map(Self::Pass),
            ("advance", _) => Advance::read(command).map(Self::Advance),
            ("use" | "cast", _) => match command.text("name").or(command.text("spell")) {
                Some(name) => Ok(Self::Use(UseEntry::read(command, name))),
                None => PoolChange::read_use(command).map(Self::Pool),
            },
            ("prepare" | "unprepare" | "dismiss", _) => {
                Err(Refusal::unsupported(&format!("The op {name}")))
            }
            _ => Err(malformed(format!(
                "op= must be one of {}{}",
                NAMES.join(", "),
                did_you_mean(&name, NAMES)
            ))),
        }
    }

    pub fn action(&self) -> &dyn Action {
        match self {
            Self::Pool(op) => op,
            Self::Wound(op) => op,
            Self::Track(op) => op,
            Self::Condition(op) => op,
            Self::State(op) => op,
            Self::Note(op) => op,
            Self::Rest(op) => op,
            Self::Pass(op) => op,
            Self::Advance(op) => op,
            Self::Use(op) => op,
        }
    }

    /// The rest that the op takes, if it is one.
    pub fn rest<'b>(&self, book: &'b Rulebook) -> Option<&'b Rest> {
        if let Self::Rest(op) = self { book.rules.rests.find(op.rest) } else { None }
    }

    pub fn suits_a_shared_sheet(&self) -> bool {
        match self {
            Self::Pool(change) => matches!(change.verb, Verb::Spend | Verb::Restore),
            Self::Advance(advance) => matches!(advance, Advance::Field(..)),
            _ => false,
        }
    }
}

//! One step of a fight, read from a command and taken.

use loremesh_proto::turn::v1::{
    Command, FightEvent, FightLine, Foe, Record, RoundPassed, Signal, signal,
};
use loremesh_tags::Tag;
use loremesh_text::{cut, fold};

use super::bout::Bout;
use super::ending::{self, Outcome};
use super::harm::{Amount, Blow};
use super::{keep_up, log, start};
use crate::refusal::{LONGEST_VALUE, Refusal};
use crate::turn::Turn;
use crate::{Rulebook, items};

/// The attributes that each name a step.
const VERBS: [&str; 13] = [
    "start",
    "join",
    "damage",
    "heal",
    "condition",
    "defeat",
    "call",
    "resist",
    "break",
    "use",
    "round",
    "turn",
    "outcome",
];

pub(super) enum Step<'c> {
    Start(Vec<Foe>),
    Join(Vec<Foe>),
    Damage(&'c str, Blow<'c>),
    Heal(&'c str, Amount),
    Condition { target: &'c str, condition: &'c str, on: bool },
    Defeat { foe: &'c str, takes_life: bool },
    Call { action: &'c str, by: &'c str },
    Resist(&'c str),
    Break(&'c str),
    Use(&'c str),
    NextRound,
    NextTurn,
    End(Outcome),
}

/// An accepted step.
#[derive(Default)]
pub(super) struct Done {
    /// How its subject stands afterwards.
    pub now: Option<String>,
    /// For the GM.
    pub note: String,
    /// What follows the step's own record, such as loot.
    pub records: Vec<Record>,
}

impl Done {
    pub fn now(now: String) -> Self {
        Self { now: Some(now), ..Self::default() }
    }
}

impl<'c> Step<'c> {
    pub fn read(book: Option<&Rulebook>, command: &'c Command) -> Result<Self, Refusal> {
        let mut given = VERBS.into_iter().filter_map(|verb| Some((verb, command.get(verb)?)));
        let (Some((verb, value)), None) = (given.next(), given.next()) else {
            return Err(malformed(format!("Give one step in a tag: {}.", VERBS.join(", "))));
        };
        let needed = |key| command.text(key).ok_or_else(|| malformed(format!("Give {key}=.")));
        let is_set = |key| command.text(key).is_some_and(|it| matches!(&*fold(it), "true" | "yes"));
        let takes_life = is_set("takes_life") || is_set("takeslife");
        Ok(match verb {
            "start" => Self::Start(start::listed(book, command, value)?),
            "join" => Self::Join(start::listed(book, command, value)?),
            "damage" => {
                let (critical, kind) = (is_set("critical"), command.text("kind"));
                let blow = Blow { amount: Amount::read(value)?, takes_life, critical, kind };
                Self::Damage(needed("target")?, blow)
            }
            "heal" => Self::Heal(needed("target")?, Amount::read(value)?),
            "condition" => {
                let on = crate::commands::is_on(command)?;
                Self::Condition { target: needed("target")?, condition: needed(verb)?, on }
            }
            "defeat" => Self::Defeat { foe: needed(verb)?, takes_life },
            "call" => Self::Call { action: needed(verb)?, by: needed("by")? },
            "resist" => Self::Resist(needed(verb)?),
            "break" => Self::Break(needed(verb)?),
            "use" => Self::Use(needed(verb)?),
            "outcome" => Self::End(Outcome::read(value)?),
            _ if fold(value) != "next" => return Err(malformed(format!("Write {verb}=\"next\"."))),
            "round" => Self::NextRound,
            _ => Self::NextTurn,
        })
    }

    /// The tag as it is written back, with only the attributes that this step reads.
    pub fn tag(&self, command: &Command) -> Tag {
        let keys: &[&str] = match self {
            Self::Start(_) | Self::Join(_) => &["start", "join", "health", "battlefield"],
            Self::Damage(..) => &["target", "damage", "takes_life", "critical", "kind"],
            Self::Heal(..) => &["target", "heal"],
            Self::Condition { .. } => &["target", "condition", "state"],
            Self::Defeat { .. } => &["defeat", "takes_life"],
            Self::Call { .. } => &["call", "by"],
            Self::Use(_) => &["use", "who"],
            _ => &VERBS,
        };
        keys.iter().fold(Tag::new("fight"), |tag, key| {
            tag.maybe(key, command.text(key).map(|value| cut(value, LONGEST_VALUE)))
        })
    }

    /// A refused step changes nothing, and rolls nothing.
    pub fn take(&self, turn: &mut Turn, command: &Command) -> Result<Done, Refusal> {
        if let Self::Start(foes) = self {
            return start::start(turn, command, foes);
        }
        keep_up(turn);
        let mut bout = Bout::of(turn)?;
        let round = bout.fight.round;
        let done = match *self {
            Self::Start(ref foes) | Self::Join(ref foes) => start::join(turn, foes)?,
            Self::Damage(target, blow) => Done::now(bout.strike(target, blow)?),
            Self::Heal(target, amount) => Done::now(bout.heal(target, amount)?),
            Self::Condition { target, condition, on } => {
                bout.set_condition(target, condition, on)?;
                Done::default()
            }
            Self::Defeat { foe, takes_life } => Done::now(bout.defeat(foe, takes_life)?),
            Self::Call { action, by } => Done::now(bout.summon(action, by)?.join(", ")),
            Self::Resist(foe) => Done::now(bout.resist(foe)?),
            Self::Break(prop) => Done::now(bout.wear_down(prop, None)?),
            Self::Use(item) => {
                Done { records: vec![items::use_one(turn, command, item)?], ..Done::default() }
            }
            Self::NextRound => {
                bout.next_round();
                Done::now(format!("round {}", bout.fight.round))
            }
            Self::NextTurn => Done::now(bout.next_turn()),
            Self::End(outcome) => ending::end(turn, command, outcome)?,
        };
        if turn.party.running_fight().is_some_and(|fight| fight.round != round) {
            turn.signals
                .push(Signal::new(command.origin(), signal::Kind::RoundPassed(RoundPassed {})));
        }
        stepped(turn);
        Ok(done)
    }
}

/// A release that has waited for a step is now due.
pub(super) fn stepped(turn: &mut Turn) {
    turn.has_stepped = true;
    let waiting = turn.party.state.fight.as_mut().and_then(|fight| fight.release.take());
    turn.due_release = waiting.or(turn.due_release.take());
}

impl Bout<'_> {
    fn resist(&mut self, name: &str) -> Result<String, Refusal> {
        let (seat, foe) = self.acting_foe(name)?;
        let left = foe.legendary_resistance.checked_sub(1).ok_or_else(|| {
            let note = format!("{} has none left, so the failed save stands.", foe.name);
            Refusal::new("no-resistance", note)
        })?;
        foe.legendary_resistance = left;
        self.log_of(
            seat,
            FightLine { amount: left.cast_signed(), ..log::line(FightEvent::Resisted) },
        );
        Ok(format!("{left} left"))
    }

    /// Returns the name of the one whose turn it is.
    fn next_turn(&mut self) -> String {
        if !self.pass_turn_to(self.fight.acting as usize + 1) {
            self.next_round();
        }
        let seat = self.fight.acting as usize;
        self.log_of(seat, log::line(FightEvent::Turn));
        self.fight.seats.get(seat).map(|seat| seat.name.clone()).unwrap_or_default()
    }
}

fn malformed(note: String) -> Refusal {
    Refusal::new("malformed", note)
}

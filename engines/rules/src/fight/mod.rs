//! Fights, which are tracked and not simulated: the GM or a client reports each step.
//!
//! A foe's numbers are in the fight's state. A member's are on their sheet, so that a fight leaves
//! its wounds behind.

pub(crate) mod bestiary;
mod body;
mod bout;
mod death_saves;
mod ending;
mod harm;
mod held_ground;
mod log;
mod prompt;
mod roster;
mod spends;
mod start;
mod step;
mod view;

use loremesh_proto::rules::v1::FightState;
use loremesh_proto::turn::v1::{Answer, Command, FightFacts, Record};

use self::bout::Bout;
pub(crate) use self::held_ground::{answer_release, release};
pub(crate) use self::prompt::{TEACHING, section};
pub(crate) use self::spends::use_item;
use self::step::Step;
pub use self::view::describe_fight;
use crate::party::Party;
use crate::turn::Turn;

/// Answers `fight` tags, a client's steps and a story's encounters.
pub(crate) fn answer(turn: &mut Turn, commands: &[&Command]) -> Vec<Answer> {
    commands.iter().map(|command| answer_one(turn, command).into_iter().collect()).collect()
}

fn answer_one(turn: &mut Turn, command: &Command) -> Vec<Record> {
    if let Some(encounter) = &command.encounter {
        return start::encounter(turn, command, encounter);
    }
    let step = match Step::read(turn.book, command) {
        Ok(step) => step,
        Err(refusal) => return vec![refusal.quoting(command)],
    };
    let mark = log::mark(&turn.party);
    match step.take(turn, command) {
        Ok(done) => {
            let tag = step.tag(command).with("result", "ok").maybe("now", done.now);
            let record = log::shown(tag.record().noting(done.note), &turn.party, mark);
            [record].into_iter().chain(done.records).collect()
        }
        Err(refusal) => vec![refusal.on(step.tag(command))],
    }
}

/// Brings the running fight in line with the party, which other tags and hand edits change too.
pub(crate) fn keep_up(turn: &mut Turn) {
    if let Ok(mut bout) = Bout::of(turn) {
        bout.seat_the_party();
        for seat in 0..bout.fight.seats.len() {
            bout.treat(seat, |body, _| body.settle(false));
        }
    }
}

impl Party {
    pub(crate) fn running_fight(&self) -> Option<&FightState> {
        self.state.fight.as_ref().filter(|fight| fight.outcome.is_empty())
    }

    pub(crate) fn fight_facts(&self) -> Option<FightFacts> {
        let fight = self.running_fight()?;
        let (id, name) = fight.encounter.clone().map(|it| (it.id, it.name)).unwrap_or_default();
        Some(FightFacts {
            id,
            name,
            battlefield: fight.board.as_ref().map(|board| board.id.clone()).unwrap_or_default(),
            round: fight.round,
            broken: fight.broken.clone(),
            held_ground: fight.held_ground.as_ref().map(|it| it.id.clone()).unwrap_or_default(),
        })
    }

    pub(crate) fn is_felled(&self, name: &str) -> bool {
        let mut seats = self.running_fight().into_iter().flat_map(|fight| &fight.seats);
        seats.any(|seat| seat.felled && !seat.foe && seat.name == name)
    }

    /// The GM has been told all that has happened, so a fight that has ended is forgotten.
    pub(crate) fn mark_fight_told(&mut self) {
        self.state.fight.take_if(|fight| !fight.outcome.is_empty());
        self.state.fight.iter_mut().for_each(|fight| fight.untold = 0);
    }
}

//! The parts of the route that only fights take.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use loremesh_diagnostics::Code;
use loremesh_proto::game::v1::{Carry, States, played};
use loremesh_proto::rules::v1::Phase;
use loremesh_proto::story::v1::PreviewRequest;
use loremesh_proto::turn::v1::{Command, Origin, Record, Signal, signal};
use loremesh_runtime::{Error, Result};

use super::Route;
use crate::evaluators::Evaluators;
use crate::store::Position;
use crate::turn::slots::Slots;
use crate::turn::telling::records;

/// The most item spends that wait for the story's next turn.
const MOST_SPENDS: usize = 64;

/// A client's fight step, answered.
pub(crate) struct Stepped {
    pub states: States,
    pub carry: Carry,
    pub records: Vec<Record>,
}

impl<'a> Route<'a> {
    /// Takes a client's step after `parent`. It enters the route at the rules.
    pub async fn step(
        evaluators: &'a Evaluators,
        parent: &'a Position,
        command: Command,
        dice: Vec<u32>,
    ) -> Result<Stepped> {
        let Position { game, entry, .. } = parent;
        let mut route = Self {
            evaluators,
            game,
            phase: Phase::Reply,
            carry: parent.child_carry_by(Some(played::Kind::FightStep(command.clone()))),
            slots: Slots::of_opening(vec![command.into()]),
            states: entry.states.clone(),
            dice,
            story_facts: evaluators.story_now(game, &entry.states, &entry.carry).await?.facts,
            for_world: Vec::new(),
            stepped_on_held_ground: false,
        };
        route.rules("rules").await?;
        if let Some(Record { refusal, note, .. }) = route.slots.first_refusal() {
            return Err(Error::new(Code::FightRefused, format!("{refusal}: {note}")));
        }
        if !route.for_world.is_empty() {
            route.advance(String::new(), true, true).await?;
        }
        route.release().await?;
        let records = records(&route.slots.into_parts()).cloned().collect();
        Ok(Stepped { states: route.states, carry: route.carry, records })
    }

    /// Gives each command that may start a fight the board that it would be fought on.
    pub(super) async fn lay_boards(&self, commands: &mut [Command]) -> Result<()> {
        let mut boards = BTreeMap::new();
        for command in commands.iter_mut().filter(|command| command.name == "fight") {
            let battlefield = match &command.encounter {
                Some(encounter) => encounter.battlefield.as_str(),
                None if command.get("start").is_some() => command.get("battlefield").unwrap_or(""),
                None => continue,
            };
            command.board = match boards.entry(battlefield.to_owned()) {
                Entry::Occupied(known) => Option::clone(known.get()),
                Entry::Vacant(new) => {
                    let (game, seed) = (self.game, self.seed("board"));
                    let board =
                        self.evaluators.board(game, &self.states, new.key(), 1, seed).await?;
                    new.insert(board.map(Box::new)).clone()
                }
            };
        }
        Ok(())
    }

    /// After a step on Held Ground, asks the story whether the ground still holds, and has the
    /// rules settle it if not.
    pub(super) async fn release(&mut self) -> Result<()> {
        if !self.stepped_on_held_ground {
            return Ok(());
        }
        let preview = PreviewRequest {
            story: Some(self.game.story_pin()),
            state: self.states.story.clone(),
            party: self.carry.party.clone(),
            signals: self.carry.signals.clone(),
        };
        let release = self.evaluators.story().preview(preview).await?.into_inner().release;
        if let Some(release) = release.map(Box::new) {
            let command = Command::new("release", Origin::StoryEvent);
            self.slots.close_with(Command { release: Some(release), ..command });
            self.rules("release").await?;
        }
        Ok(())
    }
}

/// Keeps the rules' signals for the story's next turn, which no number of steps may bloat.
pub(super) fn keep_for_story(pending: &mut Vec<Signal>, new: &[Signal]) {
    let is_round = |signal: &&Signal| matches!(signal.kind, Some(signal::Kind::RoundPassed(_)));
    pending.extend(new.iter().filter(|signal| !is_round(signal)).cloned());
    let is_spend = |signal: &Signal| matches!(signal.kind, Some(signal::Kind::Spent(_)));
    let mut spends = pending.iter().filter(|signal| is_spend(signal)).count();
    pending.retain(|signal| {
        let is_too_old = is_spend(signal) && spends > MOST_SPENDS;
        spends -= usize::from(is_too_old);
        !is_too_old
    });
}

#[cfg(test)]
mod tests {
    use loremesh_proto::turn::v1::{Rested, RoundPassed, Spent};

    use super::*;

    #[test]
    fn only_the_newest_spends_wait_and_no_round_does() {
        let signal = |kind| Signal::new(Origin::Client, kind);
        let spend = |id: usize| {
            signal(signal::Kind::Spent(Spent { id: id.to_string(), ..Spent::default() }))
        };
        let rest = signal(signal::Kind::Rested(Rested::default()));
        let mut pending = vec![rest.clone()];
        for id in 0..70 {
            keep_for_story(
                &mut pending,
                &[spend(id), signal(signal::Kind::RoundPassed(RoundPassed {}))],
            );
        }
        assert_eq!(pending, [rest].into_iter().chain((6..70).map(spend)).collect::<Vec<_>>());
    }
}

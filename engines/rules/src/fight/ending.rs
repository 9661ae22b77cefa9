//! The end of a fight: the felled rise, and a victory brings loot.

use loremesh_proto::turn::v1::{Command, FightEnded, FightEvent, FightLine, Signal, signal};
use loremesh_text::fold;

use super::bestiary::Beast;
use super::bout::Bout;
use super::log;
use super::step::Done;
use crate::items::{self, Thing};
use crate::refusal::Refusal;
use crate::turn::Turn;

const OUTCOMES: [Outcome; 3] = [
    Outcome("victory", FightEvent::Won),
    Outcome("defeat", FightEvent::Lost),
    Outcome("flee", FightEvent::Fled),
];

#[derive(Clone, Copy)]
pub(super) struct Outcome(&'static str, FightEvent);

impl Outcome {
    pub fn read(word: &str) -> Result<Self, Refusal> {
        let known = OUTCOMES.into_iter().find(|Outcome(own, _)| *own == fold(word));
        known.ok_or_else(|| Refusal::new("malformed", "outcome= is victory, defeat or flee."))
    }
}

/// Foes may still be standing: whoever reports the outcome knows best.
pub(super) fn end(turn: &mut Turn, command: &Command, outcome: Outcome) -> Result<Done, Refusal> {
    let Outcome(word, event) = outcome;
    let mut bout = Bout::of(turn)?;
    bout.log(log::line(event));
    let drops = if event == FightEvent::Won { bout.roll_loot() } else { Vec::new() };
    bout.raise_the_felled();
    word.clone_into(&mut bout.fight.outcome);

    let encounter = bout.fight.encounter.clone().unwrap_or_default();
    let ended = FightEnded {
        id: encounter.id,
        outcome: word.to_owned(),
        broken: bout.fight.broken.clone(),
        party_size: encounter.party_size,
    };
    turn.signals.push(Signal::new(command.origin(), signal::Kind::FightEnded(ended)));
    Ok(Done { records: items::share_out(turn, command, drops), ..Done::default() })
}

impl Bout<'_> {
    pub fn raise_the_felled(&mut self) {
        for seat in 0..self.fight.seats.len() {
            self.treat(seat, |body, _| body.felled.then(|| body.revive()));
            if let Some((own, foe)) = self.foe(seat).filter(|(own, _)| own.felled) {
                (own.felled, foe.defeated, foe.health) = (false, false, foe.max_health.min(1));
                self.log_of(seat, log::line(FightEvent::Rose));
            }
        }
    }

    /// Each defeated foe's table, then what it carries. Drops of one thing are summed.
    fn roll_loot(&mut self) -> Vec<(Thing, u32)> {
        let Some(book) = self.book else { return Vec::new() };
        let mut drops: Vec<(Thing, u32)> = Vec::new();
        for foe in self.fight.foes.iter().filter(|foe| foe.defeated) {
            let table = Beast::at(self.book, &foe.creature).and_then(|beast| beast.loot());
            let rolled = table.map(|table| table.roll(book, self.roller)).unwrap_or_default();
            let rolled = rolled.into_iter().map(|(thing, count)| (thing.clone(), count));
            let carried = foe.carried.iter().map(|stack| (Thing::held(stack), stack.count));
            for (thing, count) in rolled.chain(carried) {
                match drops.iter_mut().find(|(dropped, _)| dropped.is(&thing)) {
                    Some((_, sum)) => *sum = sum.saturating_add(count),
                    None => drops.push((thing, count)),
                }
            }
        }
        for (thing, count) in &drops {
            let amount = i32::try_from(*count).unwrap_or(i32::MAX);
            self.log(FightLine {
                what: thing.label.clone(),
                amount,
                ..log::line(FightEvent::Looted)
            });
        }
        drops
    }
}

//! Bringing foes into a fight: a roster, reinforcements and summons.

use std::collections::{BTreeMap, BTreeSet};

use loremesh_diagnostics::did_you_mean;
use loremesh_proto::limits::MOST_FOES;
use loremesh_proto::rules::v1::{FoeState, Seat};
use loremesh_proto::turn::v1::{Adjustment, FightEvent, FightLine, Foe};
use loremesh_text::{cut, fold, one_line};

use super::bestiary::{Beast, plain_foe};
use super::bout::Bout;
use super::log;
use crate::Rulebook;
use crate::refusal::{LONGEST_VALUE, Refusal};
use crate::validate::is_ref;

const MOST_SUMMONED: u32 = 8;

/// A line of a roster, looked up.
pub(super) struct Wanted<'b> {
    pub name: String,
    pub count: u32,
    pub beast: Option<Beast<'b>>,
    adjusted: Adjustment,
}

impl<'b> Wanted<'b> {
    /// A ref that the ruleset lacks is the error. A name that it lacks is a foe of that name.
    pub fn of(book: Option<&'b Rulebook>, line: &Foe, level: Option<f64>) -> Result<Self, String> {
        let beast = Beast::find(book, &line.creature);
        let written = one_line(cut(line.creature.trim(), LONGEST_VALUE));
        if beast.is_none() && (is_ref(&written) || written.is_empty()) {
            return Err(written);
        }
        let own = Some(line.name.trim()).filter(|name| !name.is_empty());
        let name = own.or(beast.as_ref().map(|beast| beast.label)).map_or(written, str::to_owned);

        let mut adjusted = Adjustment::default();
        let is_reached = |layer: &&Adjustment| {
            layer.from_level == 0 || level.is_some_and(|level| level >= layer.from_level.into())
        };
        for layer in line.adjustments.iter().filter(is_reached) {
            adjusted.max_hp = layer.max_hp.or(adjusted.max_hp);
            adjusted.legendary_resistance =
                layer.legendary_resistance.or(adjusted.legendary_resistance);
            adjusted.calls.extend(layer.calls.iter().cloned());
        }
        Ok(Self { name, count: line.count.max(1), beast, adjusted })
    }
}

/// The names in a fight, while foes join it.
struct Names {
    /// Folded.
    taken: BTreeSet<String>,
    /// The last number that each name was given or tried with.
    counted: BTreeMap<String, usize>,
}

impl Names {
    fn of(seats: &[Seat]) -> Self {
        let taken = seats.iter().map(|seat| fold(&seat.name)).collect();
        Self { taken, counted: BTreeMap::new() }
    }

    /// `name`, or it with the first number that makes it nobody else's.
    fn take(&mut self, name: &str, numbered: bool) -> String {
        let is_alone = !numbered && !self.taken.contains(&fold(&format!("{name} 1")));
        if is_alone && self.taken.insert(fold(name)) {
            return name.to_owned();
        }
        let number = self.counted.entry(name.to_owned()).or_default();
        loop {
            *number += 1;
            let candidate = format!("{name} {number}");
            if self.taken.insert(fold(&candidate)) {
                return candidate;
            }
        }
    }
}

impl Bout<'_> {
    /// Seats a roster, as far as the fight has room. Returns the names given.
    pub fn muster(&mut self, roster: &[Result<Wanted, String>]) -> Vec<String> {
        let mut namesakes = BTreeMap::<_, u64>::new();
        for wanted in roster.iter().flatten() {
            *namesakes.entry(fold(&wanted.name)).or_default() += u64::from(wanted.count);
        }
        let (mut names, mut free) = (Vec::new(), Names::of(&self.fight.seats));
        for line in roster {
            let wanted = match line {
                Ok(wanted) => wanted,
                Err(reference) => {
                    self.leave_out(reference);
                    continue;
                }
            };
            let is_one_of_several = namesakes.get(&fold(&wanted.name)).is_some_and(|all| *all > 1);
            for _ in 0..wanted.count {
                let name = free.take(&wanted.name, is_one_of_several);
                let Some(name) = self.bring(wanted, name, None) else { break };
                names.push(name);
            }
        }
        names
    }

    /// Has a foe use an action that calls others. Returns their names.
    pub fn summon(&mut self, action: &str, by: &str) -> Result<Vec<String>, Refusal> {
        let book = self.book;
        let (seat, caller) = self.acting_foe(by)?;
        let beast = Beast::at(book, &caller.creature);
        let found = beast.as_ref().and_then(|beast| beast.action(action));
        let (action, calls) =
            found.and_then(|it| Some((it, it.calls.as_ref()?))).ok_or_else(|| {
                let all = beast.iter().flat_map(|beast| &beast.creature.actions);
                let hint =
                    did_you_mean(action, all.filter(|it| it.calls.is_some()).map(|it| &it.id));
                Refusal::unknown("unknown-action", "action that summons called", action, &hint)
            })?;
        let called = Beast::find(book, called_by(caller, &action.id).unwrap_or(&calls.creature));
        self.log_of(seat, FightLine { what: action.name.clone(), ..log::line(FightEvent::Called) });
        let Some(called) = called else { return Ok(Vec::new()) };

        let count = calls.count.as_ref().map_or(1, |it| it.roll(self.roller)).min(MOST_SUMMONED);
        let (name, adjusted) = (called.label.to_owned(), Adjustment::default());
        let wanted = Wanted { name, count, beast: Some(called), adjusted };
        let follows = calls.initiative.as_deref() == Some("after");
        let (mut names, mut free) = (Vec::new(), Names::of(&self.fight.seats));
        for nth in 0..count as usize {
            let name = free.take(&wanted.name, true);
            let Some(name) = self.bring(&wanted, name, follows.then_some(seat + nth)) else {
                break;
            };
            self.log_arrival(&name, &action.name);
            names.push(name);
        }
        Ok(names)
    }

    pub fn log_arrival(&mut self, name: &str, action: &str) {
        let (who, what) = (name.to_owned(), action.to_owned());
        self.log(FightLine { who, what, ..log::line(FightEvent::Joined) });
    }

    /// Seats one foe, behind the seat `after` if that is given. `None` if the fight is full.
    fn bring(&mut self, wanted: &Wanted, name: String, after: Option<usize>) -> Option<String> {
        if self.fight.foes.len() >= MOST_FOES {
            self.leave_out(&wanted.name);
            return None;
        }
        let Wanted { beast, adjusted, .. } = wanted;
        let foe = match beast {
            Some(beast) => beast.foe(adjusted, self.roller),
            None => plain_foe(adjusted.max_hp(), adjusted.legendary_resistance()),
        };
        let leader = after.and_then(|seat| self.fight.seats.get(seat));
        let initiative = leader.map_or_else(
            || self.initiative(&name, beast.as_ref().map_or(0, Beast::initiative_modifier)),
            |leader| leader.initiative,
        );
        let seat = Seat { name: name.clone(), foe: true, initiative, ..Seat::default() };
        self.seat(seat, after.map(|seat| seat + 1));
        self.fight.foes.push(FoeState { name: name.clone(), ..foe });
        Some(name)
    }

    fn leave_out(&mut self, name: &str) {
        self.log(FightLine { who: name.to_owned(), ..log::line(FightEvent::LeftOut) });
    }
}

/// What this fight has the action call in place of its own creature. The last change stands.
pub(super) fn called_by<'f>(foe: &'f FoeState, action: &str) -> Option<&'f str> {
    foe.calls.iter().rfind(|call| call.action == action).map(|call| call.creature.as_str())
}

//! Dying by the ruleset's rule.

use loremesh_dice::Roller;
use loremesh_proto::turn::v1::{FightEvent, FightLine};

use super::body::{Body, Status};
use super::log;
use crate::checks;
use crate::format::{Dying, Failures, Mode, TopFace};
use crate::sheet::{Live, Reading, TrackSlot};

/// A character's two counts, and the rule that fills them.
pub(super) struct Counts<'a> {
    pub rule: &'a Dying,
    pub successes: TrackSlot<'a>,
    pub failures: TrackSlot<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Revived,
    Success,
    Failures(i32),
}

/// One death save.
pub(super) struct Save {
    /// Every die thrown, kept or not.
    pub rolls: Vec<u32>,
    pub total: i32,
    pub verdict: Verdict,
}

impl<'a> Counts<'a> {
    pub fn of(reading: &Reading<'a>) -> Option<Self> {
        let rule = reading.book.rules.combat.dying.as_ref()?;
        let (successes, failures) =
            (reading.track(&rule.successes)?, reading.track(&rule.failures)?);
        Some(Self { rule, successes, failures })
    }

    pub fn is_dead(&self, live: &Live) -> bool {
        self.failures.max > 0 && self.failures.value(live) == self.failures.max
    }

    pub fn is_saved(&self, live: &Live) -> bool {
        self.successes.value(live) == self.successes.max
    }

    pub fn reset(&self, live: &mut Live) {
        for slot in [&self.successes, &self.failures] {
            slot.set(live, slot.start);
        }
    }

    pub fn fail(&self, live: &mut Live, failures: i32) {
        self.failures.set(live, self.failures.value(live).saturating_add(failures));
    }

    /// Throws a save and counts it.
    pub fn roll(
        &self,
        live: &mut Live,
        bonus: i32,
        mode: Option<Mode>,
        roller: &mut Roller,
    ) -> Save {
        let Dying { dice, succeed_at, naturals, .. } = self.rule;
        let sets = if mode.is_some() { 2 } else { 1 };
        let rolls: Vec<u32> = (0..dice.count * sets).map(|_| roller.die(dice.sides)).collect();
        let sums = rolls.chunks(dice.count.max(1) as usize).map(|set| set.iter().sum::<u32>());
        let kept = if mode == Some(Mode::Disadvantage) { sums.min() } else { sums.max() };
        let kept = kept.unwrap_or_default();
        let total = bonus.saturating_add_unsigned(kept);

        let shows = |face| dice.count == 1 && kept == face;
        let verdict = match (naturals.max, naturals.min) {
            (TopFace::Revive, _) if shows(dice.sides) => Verdict::Revived,
            (TopFace::Success, _) if shows(dice.sides) => Verdict::Success,
            (_, cost) if shows(1) && cost != Failures::None => Verdict::Failures(cost as i32),
            _ if total >= *succeed_at => Verdict::Success,
            _ => Verdict::Failures(1),
        };
        match verdict {
            Verdict::Revived => {}
            Verdict::Success => self.successes.set(live, self.successes.value(live) + 1),
            Verdict::Failures(failures) => self.fail(live, failures),
        }
        Save { rolls, total, verdict }
    }
}

impl Save {
    pub fn line(&self) -> FightLine {
        let has_failed = matches!(self.verdict, Verdict::Failures(_));
        let event = if has_failed { FightEvent::SaveFailed } else { FightEvent::SaveMade };
        FightLine { amount: self.total, rolls: self.rolls.clone(), ..log::line(event) }
    }
}

impl Body<'_, '_> {
    pub fn is_dead(&self) -> bool {
        Counts::of(self.reading).is_some_and(|counts| counts.is_dead(&self.live))
    }

    pub fn start_dying(&mut self) {
        self.live.stable = false;
        self.set_dying_condition(true);
    }

    pub fn stop_dying(&mut self) {
        self.live.stable = false;
        self.set_dying_condition(false);
        Counts::of(self.reading).inspect(|counts| counts.reset(&mut self.live));
    }

    /// With no rule for dying, nothing on a sheet can say so, and they stay down.
    pub fn die(&mut self) {
        self.live.stable = false;
        Counts::of(self.reading).inspect(|counts| counts.fail(&mut self.live, i32::MAX));
    }

    pub fn roll_if_dying(&mut self, roller: &mut Roller) {
        let counts = Counts::of(self.reading).filter(|_| self.status() == Status::Down);
        let Some(counts) = counts else { return };
        let (bonus, mode) = checks::on_death_save(self.reading, counts.rule.as_save, roller);
        let save = counts.roll(&mut self.live, bonus, mode, roller);
        self.lines.push(save.line());
        if save.verdict == Verdict::Revived {
            self.revive();
        } else if counts.is_saved(&self.live) && !counts.is_dead(&self.live) {
            counts.reset(&mut self.live);
            self.live.stable = true;
        }
    }

    fn set_dying_condition(&mut self, on: bool) {
        let dying = self.reading.book.rules.combat.dying.as_ref();
        if let Some(condition) = dying.and_then(|dying| dying.condition.as_ref()) {
            self.live.set_condition(condition, on);
        }
    }
}

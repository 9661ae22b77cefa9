//! Damage, healing and conditions, for members, foes and props.

use loremesh_diagnostics::did_you_mean;
use loremesh_dice::{Dice, Roller};
use loremesh_proto::turn::v1::{FightEvent, FightLine, Prop};
use loremesh_text::fold;

use super::body::{Body, Status};
use super::bout::Bout;
use super::death_saves::Counts;
use super::log;
use crate::refusal::Refusal;

const LARGEST_AMOUNT: u32 = 100_000;
/// The most faces that a line of the log keeps.
const MOST_ROLLS: usize = 40;

/// A number, or dice for one.
#[derive(Clone, Copy)]
pub(super) struct Amount(Dice);

#[derive(Clone, Copy)]
pub(super) struct Blow<'c> {
    pub amount: Amount,
    pub takes_life: bool,
    pub critical: bool,
    pub kind: Option<&'c str>,
}

impl Amount {
    pub fn read(text: &str) -> Result<Self, Refusal> {
        let text: String = text.to_lowercase().split_whitespace().collect();
        let fixed = text.parse().ok().filter(|number| *number <= LARGEST_AMOUNT);
        let fixed =
            fixed.map(|number: u32| Dice { count: 0, sides: 1, flat: number.cast_signed() });
        let dice = || if text.starts_with('d') { format!("1{text}") } else { text.clone() }.parse();
        fixed.or_else(|| dice().ok()).map(Self).ok_or_else(|| {
            let note = format!("Give a number from 0 to {LARGEST_AMOUNT}, or dice such as 2d6+1.");
            Refusal::new("bad-amount", note)
        })
    }

    fn roll(self, event: FightEvent, roller: &mut Roller) -> FightLine {
        let Dice { count, sides, flat } = self.0;
        let mut rolls: Vec<_> = (0..count).map(|_| roller.die(sides)).collect();
        let total = flat.saturating_add_unsigned(rolls.iter().sum());
        rolls.truncate(MOST_ROLLS);
        FightLine {
            amount: total.clamp(0, LARGEST_AMOUNT.cast_signed()),
            rolls,
            ..log::line(event)
        }
    }
}

impl Bout<'_> {
    /// Returns how the target then stands, as do the other steps here.
    pub fn strike(&mut self, target: &str, blow: Blow) -> Result<String, Refusal> {
        let is_fighter = self.fight.seats.iter().any(|seat| fold(&seat.name) == fold(target));
        if !is_fighter && self.prop(target).is_ok() {
            let line = blow.amount.roll(FightEvent::Damaged, self.roller);
            return self.wear_down(target, Some(line));
        }
        let seat = self.living(target)?;
        self.needs_health(seat)?;
        let line = blow.amount.roll(FightEvent::Damaged, self.roller);
        let amount = line.amount;
        self.log_of(seat, line);
        self.treat(seat, |body, _| body.take(amount, blow));
        if let Some((_, foe)) = self.foe(seat) {
            foe.health = foe.health.saturating_sub(amount.unsigned_abs());
            if foe.defeated || (foe.health == 0 && foe.max_health > 0) {
                self.lay_low(seat, blow.takes_life);
            }
        }
        Ok(self.standing(seat))
    }

    pub fn defeat(&mut self, name: &str, takes_life: bool) -> Result<String, Refusal> {
        let (seat, _) = self.acting_foe(name)?;
        self.lay_low(seat, takes_life);
        Ok(self.standing(seat))
    }

    /// A foe with no health is dead, unless Held Ground fells it.
    pub fn lay_low(&mut self, seat: usize, takes_life: bool) {
        let (before, is_held) = (self.status(seat), self.fight.held_ground.is_some());
        if let Some((own, foe)) = self.foe(seat) {
            (foe.health, foe.defeated, own.felled) = (0, true, is_held && !takes_life);
        }
        let after = self.status(seat);
        if after != before {
            self.log_of(seat, log::line(after.event()));
        }
    }

    pub fn heal(&mut self, target: &str, amount: Amount) -> Result<String, Refusal> {
        let seat = self.living(target)?;
        self.needs_health(seat)?;
        self.treat(seat, |body, _| body.reading.allows_healing()).transpose()?;
        let line = amount.roll(FightEvent::Healed, self.roller);
        let amount = line.amount;
        self.log_of(seat, line);
        self.treat(seat, |body, _| {
            body.gauge.as_ref().inspect(|gauge| gauge.heal(&mut body.live, amount));
            body.settle(false);
        });
        if let Some((own, foe)) = self.foe(seat).filter(|_| amount > 0) {
            foe.health = foe.health.saturating_add(amount.unsigned_abs()).min(foe.max_health);
            foe.defeated = false;
            if std::mem::take(&mut own.felled) {
                self.log_of(seat, log::line(FightEvent::Rose));
            }
        }
        Ok(self.standing(seat))
    }

    pub fn set_condition(&mut self, target: &str, name: &str, on: bool) -> Result<(), Refusal> {
        let seat = self.living(target)?;
        let all = self.book.map(|book| &book.rules.sheet.live.conditions);
        let condition = all.and_then(|all| all.find(name)).ok_or_else(|| {
            let hint = all.map(|all| all.hint(name)).unwrap_or_default();
            Refusal::unknown("unknown-condition", "condition", name, &hint)
        })?;
        let event = if on { FightEvent::ConditionOn } else { FightEvent::ConditionOff };
        self.log_of(seat, FightLine { what: condition.label.clone(), ..log::line(event) });
        self.treat(seat, |body, _| body.live.set_condition(&condition.id, on));
        if let Some((_, foe)) = self.foe(seat) {
            foe.conditions.retain(|held| *held != condition.id);
            foe.conditions.extend(on.then(|| condition.id.clone()));
        }
        Ok(())
    }

    /// Takes a blow's amount from a prop, or with no blow breaks it outright.
    pub fn wear_down(&mut self, name: &str, blow: Option<FightLine>) -> Result<String, Refusal> {
        let prop = self.prop(name)?;
        let amount = blow.as_ref().map_or(u32::MAX, |blow| blow.amount.unsigned_abs());
        prop.health = prop.health.saturating_sub(amount);
        let Prop { label, health, max_health, .. } = prop.clone();
        for line in blow.into_iter().chain((health == 0).then(|| log::line(FightEvent::Broke))) {
            self.log(FightLine { who: label.clone(), ..line });
        }
        if health > 0 {
            return Ok(format!("{health}/{max_health}"));
        }
        if !self.fight.broken.contains(&label) {
            self.fight.broken.push(label);
        }
        Ok("broken".into())
    }

    /// The first whole prop with this label or id.
    fn prop(&mut self, name: &str) -> Result<&mut Prop, Refusal> {
        let props = self.fight.board.as_mut().map(|board| board.props.as_mut_slice());
        let props = props.unwrap_or_default();
        let is_it = |prop: &Prop| fold(&prop.label) == fold(name) || prop.id == name;
        if !props.iter().any(is_it) {
            let hint = did_you_mean(name, props.iter().map(|prop| &prop.label));
            return Err(Refusal::unknown("unknown-prop", "prop here called", name, &hint));
        }
        let whole = props.iter_mut().find(|prop| is_it(prop) && prop.health > 0);
        whole.ok_or_else(|| Refusal::new("broken", "It is broken already."))
    }

    fn living(&self, name: &str) -> Result<usize, Refusal> {
        let seat = self.find(name)?;
        if self.status(seat) == Status::Dead {
            return Err(Refusal::new("dead", "The target is dead."));
        }
        Ok(seat)
    }

    fn needs_health(&mut self, seat: usize) -> Result<(), Refusal> {
        if self.foe(seat).is_some()
            || self.treat(seat, |body, _| body.gauge.is_some()) == Some(true)
        {
            return Ok(());
        }
        Err(Refusal::new("no-health", "This game gives a character no health. Narrate the wound."))
    }

    /// `8/12`, or `0/20 down`.
    fn standing(&mut self, seat: usize) -> String {
        let own = self.treat(seat, |body, _| {
            body.gauge.as_ref().map(|gauge| format!("{}/{}", gauge.left(&body.live), gauge.max()))
        });
        let foe = self.foe(seat).map(|(_, foe)| (foe.health, foe.max_health));
        let foe = foe.filter(|(_, max)| *max > 0).map(|(left, max)| format!("{left}/{max}"));
        match (own.flatten().or(foe), self.status(seat)) {
            (Some(health), Status::Up) => health,
            (Some(health), status) => format!("{health} {}", status.word()),
            (None, status) => status.word().to_owned(),
        }
    }
}

impl Body<'_, '_> {
    fn take(&mut self, amount: i32, blow: Blow) {
        let Some(gauge) = &self.gauge else { return };
        let (over, max) = (gauge.hurt(&mut self.live, amount, blow.kind), gauge.max());
        let counts = Counts::of(self.reading);
        if !self.down {
            self.settle(blow.takes_life);
        } else if self.felled && blow.takes_life {
            self.stop_being_felled();
            self.start_dying();
        } else if !self.felled && amount > 0 {
            self.live.stable = false;
            if let Some(counts @ Counts { rule, .. }) = &counts {
                let cost =
                    if blow.critical { rule.critical_while_down } else { rule.damage_while_down };
                counts.fail(&mut self.live, cost as i32);
            }
        }
        let kills_outright = counts.is_some_and(|counts| counts.rule.instant_death.is_some());
        if kills_outright && !self.felled && over >= max.max(1) {
            self.die();
        }
    }
}

//! What each kind of check is given, and what it gives back.

use std::fmt::Display;

use loremesh_dice::Roller;

use super::Mechanic;
use super::ask::Ask;
use super::standing::Standing;
use super::subject::Subject;
use crate::Rulebook;
use crate::format::{Critical, LadderStep, Mode, Span};
use crate::sheet::Reading;

/// All that is known before the dice are thrown.
pub(crate) struct Attempt<'a> {
    pub ask: &'a Ask<'a>,
    pub book: &'a Rulebook,
    /// `None` for someone outside the party.
    pub reading: Option<&'a Reading<'a>>,
    pub subject: Subject<'a>,
    pub standing: &'a Standing<'a>,
    pub dc: i32,
    /// The step of the ladder, if the tag names one.
    pub step: Option<&'a LadderStep>,
}

impl Attempt<'_> {
    /// The tag's `bonus=` within what the ruleset offers, noted in `details`.
    pub fn situational_dice(&self, offered: Option<Span>, details: &mut Details) -> i32 {
        let bonus = offered
            .zip(self.ask.number("bonus"))
            .map_or(0, |(offered, bonus)| offered.clamp(bonus));
        details.signed("bonus", bonus);
        bonus
    }
}

/// The dice as they fell, and what they come to.
#[derive(Debug, Default)]
pub(crate) struct Throw {
    pub dc: i32,
    pub rolls: Vec<i32>,
    /// Such as `2d20`.
    pub dice: String,
    pub used: i32,
    pub modifier: i32,
    pub total: i32,
    pub success: bool,
    pub critical: Option<Critical>,
    /// A critical that takes a ruleset's best or worst band, whatever the margin.
    pub decisive: Option<Critical>,
    /// The top or the bottom face of a single die.
    pub natural: Option<Critical>,
    /// How far the roll is on the good side of the difficulty.
    pub margin: i32,
    pub mode: Option<Mode>,
    pub counts_successes: bool,
    pub details: Details,
}

impl Throw {
    /// Dice of one size that come to `total`, where reaching `dc` succeeds.
    pub fn new(rolls: Vec<i32>, sides: i32, total: i32, dc: i32) -> Self {
        let dice = format!("{}d{sides}", rolls.len());
        let margin = total.saturating_sub(dc);
        Self {
            dc,
            rolls,
            dice,
            used: total,
            total,
            success: margin >= 0,
            margin,
            ..Self::default()
        }
    }

    pub fn automatic_failure(mechanic: &Mechanic, dc: i32) -> Self {
        let counts_successes = matches!(mechanic, Mechanic::Pool(_));
        let mut throw = Self {
            success: false,
            counts_successes,
            ..Self::new(Vec::new(), mechanic.resolver().sides(), 0, dc)
        };
        throw.details.flag("automatic", true);
        throw
    }

    /// Lets a critical decide the check, whatever the total.
    pub fn decided_by(self, critical: Option<Critical>) -> Self {
        let success = critical.map_or(self.success, |critical| critical == Critical::Success);
        Self { success, critical, decisive: critical, ..self }
    }

    pub fn result(&self) -> &'static str {
        match (self.success, self.critical) {
            (true, Some(Critical::Success)) => "critical_success",
            (false, Some(Critical::Failure)) => "critical_failure",
            (true, _) => "success",
            (false, _) => "failure",
        }
    }
}

/// The attributes that a check writes only where they apply.
#[derive(Debug, Clone, Default)]
pub(crate) struct Details(pub Vec<(&'static str, String)>);

impl Details {
    pub fn set(&mut self, key: &'static str, value: impl Display) {
        self.0.push((key, value.to_string()));
    }

    pub fn maybe(&mut self, key: &'static str, value: Option<impl Display>) {
        value.into_iter().for_each(|value| self.set(key, value));
    }

    pub fn flag(&mut self, key: &'static str, on: bool) {
        self.maybe(key, on.then_some("true"));
    }

    /// Left out at 0.
    pub fn count(&mut self, key: &'static str, number: i32) {
        self.maybe(key, (number != 0).then_some(number));
    }

    /// With its sign, and left out at 0.
    pub fn signed(&mut self, key: &'static str, number: i32) {
        self.maybe(key, (number != 0).then(|| format!("{number:+}")));
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(own, _)| *own == key).map(|(_, value)| value.as_str())
    }
}

pub(crate) fn die(roller: &mut Roller, sides: i32) -> i32 {
    roller.die(sides.unsigned_abs()).cast_signed()
}

pub(crate) fn dice(roller: &mut Roller, count: i32, sides: i32) -> Vec<i32> {
    (0..count).map(|_| die(roller, sides)).collect()
}

/// How many of `faces` pass `test`.
pub(crate) fn tally(faces: &[i32], test: impl Fn(i32) -> bool) -> i32 {
    faces.iter().map(|face| i32::from(test(*face))).sum()
}

pub(crate) fn joined(values: impl IntoIterator<Item = impl Display>) -> String {
    values.into_iter().map(|value| value.to_string()).collect::<Vec<_>>().join("|")
}

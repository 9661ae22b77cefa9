//! `roll-against`: the number is a target, to roll at most or at least.

use std::ops::RangeInclusive;

use loremesh_diagnostics::At;
use loremesh_dice::Roller;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Resolver, check_dc};
use crate::checks::throw::{Attempt, Throw, dice};
use crate::format::{Critical, DiceSet, LadderStep, Span};
use crate::validate::{Rules, Scope};

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct RollAgainst {
    pub dice: TargetDice,
    pub against: Side,
    /// Bonus and penalty tens dice on a d100.
    pub tens: Option<Tens>,
    pub critical_success: Option<Vec<CriticalRule>>,
    pub critical_failure: Option<Vec<CriticalRule>>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TargetDice {
    pub count: u16,
    pub sides: u16,
}

impl Default for TargetDice {
    fn default() -> Self {
        Self { count: 1, sides: 100 }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    #[default]
    AtMost,
    AtLeast,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
pub struct Tens {
    pub max: i32,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CriticalRule {
    pub from: Option<i32>,
    pub to: Option<i32>,
    /// Missed by at least this much.
    pub past_target: Option<i32>,
    pub when_target: Option<TargetRange>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TargetRange {
    pub at_least: Option<i32>,
    pub below: Option<i32>,
}

impl CriticalRule {
    fn matches(&self, roll: i32, target: i32, margin: i32) -> bool {
        let applies = self.when_target.is_none_or(|TargetRange { at_least, below }| {
            at_least.is_none_or(|least| target >= least) && below.is_none_or(|below| target < below)
        });
        applies
            && match self.past_target {
                Some(past) => margin.saturating_neg() >= past,
                None => {
                    (self.from.unwrap_or(i32::MIN)..=self.to.unwrap_or(i32::MAX)).contains(&roll)
                }
            }
    }
}

impl RollAgainst {
    /// A units die, then a tens die and `extra` more. Keeps the best result, or below 0 the worst.
    fn throw_tens(&self, extra: i32, roller: &mut Roller) -> (Vec<i32>, i32) {
        let faces = dice(roller, 2 + extra.abs(), 10);
        let units = faces.first().map_or(0, |face| face % 10);
        let results = faces
            .iter()
            .skip(1)
            .map(|tens| tens % 10 * 10 + units)
            .map(|result| if result == 0 { 100 } else { result });
        let kept = if (extra > 0) == (self.against == Side::AtMost) {
            results.min()
        } else {
            results.max()
        };
        (faces, kept.unwrap_or_default())
    }
}

impl Resolver for RollAgainst {
    fn check(&self, _scope: &Scope, at: &At) {
        let TargetDice { count, sides } = self.dice;
        at.key("dice").dice(DiceSet { count: count.into(), sides: sides.into() });
        if let Some(tens) = self.tens {
            at.key("tens").key("max").within(tens.max, 1..=3);
            at.key("tens").require((count, sides) == (1, 100), "needs a roll of 1d100");
        }
        let rolls = i32::from(count)..=i32::from(count).saturating_mul(sides.into());
        for (key, rules) in [
            ("criticalSuccess", &self.critical_success),
            ("criticalFailure", &self.critical_failure),
        ] {
            at.may_list(key, rules, 1..=6);
            for (at, rule) in at.each(key, rules.as_deref().unwrap_or_default()) {
                at.require(
                    rule.from.or(rule.to).is_some() != rule.past_target.is_some(),
                    "needs faces (from, to) or pastTarget, and not both",
                );
                at.may_be("from", rule.from, rolls.clone());
                at.may_be("to", rule.to, rolls.clone());
                at.key("from").require(
                    rule.from.zip(rule.to).is_none_or(|(from, to)| from <= to),
                    "is above \"to\"",
                );
                at.key("pastTarget").require(
                    rule.past_target.is_none() || key == "criticalFailure",
                    "only a failure can be past the target",
                );
                at.may_be("pastTarget", rule.past_target, 1..=1000);
            }
        }
    }

    fn check_step(&self, step: &LadderStep, at: &At) {
        check_dc(step, -1000..=1000, at);
        at.may_be("divide", step.divide, 2..=10);
    }

    fn difficulties(&self, _ladder: &[LadderStep]) -> RangeInclusive<i32> {
        -100..=100
    }

    fn sides(&self) -> i32 {
        self.dice.sides.into()
    }

    fn throw(&self, attempt: &Attempt, roller: &mut Roller) -> Throw {
        let divide = attempt.step.and_then(|step| step.divide).unwrap_or(1).max(1);
        let target = attempt.standing.number().div_euclid(divide).saturating_add(attempt.dc);
        let most = self.tens.map_or(0, |tens| tens.max);
        let extra =
            Span { min: -most, max: most }.clamp(attempt.ask.number("bonus").unwrap_or_default());
        let mut throw = if extra == 0 {
            let faces = dice(roller, self.dice.count.into(), self.sides());
            let roll = faces.iter().sum();
            Throw::new(faces, self.sides(), roll, target)
        } else {
            let (faces, roll) = self.throw_tens(extra, roller);
            Throw::new(faces, 10, roll, target)
        };
        if self.against == Side::AtMost {
            throw.margin = throw.margin.saturating_neg();
            throw.success = throw.margin >= 0;
        }
        throw
            .details
            .set("against", if self.against == Side::AtMost { "at-most" } else { "at-least" });
        throw.details.signed("tens", extra);
        let criticals = [
            (Critical::Success, &self.critical_success),
            (Critical::Failure, &self.critical_failure),
        ];
        let found = criticals.into_iter().find(|(_, rules)| {
            rules.iter().flatten().any(|rule| rule.matches(throw.total, target, throw.margin))
        });
        throw.decided_by(found.map(|(critical, _)| critical))
    }

    fn teaching(&self) -> Vec<String> {
        let side = if self.against == Side::AtMost { "at most" } else { "at least" };
        let dc = format!(
            "The roll must be {side} the sheet's number plus dc, so dc=\"0\" is a plain check."
        );
        let tens = self.tens.map(|Tens { max }| {
            format!("bonus=\"N\" (-{max} to +{max}) gives penalty or bonus dice.")
        });
        [dc].into_iter().chain(tens).collect()
    }
}

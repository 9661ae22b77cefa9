//! `dice-highest`: as many dice as the number, keeping the highest.

use std::ops::RangeInclusive;

use loremesh_diagnostics::At;
use loremesh_dice::Roller;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Die, Resolver, check_dc, check_situational, check_undivided, teach_situational, widened,
};
use crate::checks::throw::{Attempt, Details, Throw, dice, tally};
use crate::format::{Critical, LadderStep, Span};
use crate::validate::{Rules, Scope};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct DiceHighest {
    pub die: Die,
    pub pool: HandSize,
    pub keep: i32,
    pub zero_dice: ZeroDice,
    pub critical: Option<MatchingFaces>,
    pub dark: Option<DarkDice>,
    pub situational_dice: Option<Span>,
}

impl Default for DiceHighest {
    fn default() -> Self {
        let (die, pool, zero_dice) = (Die { sides: 6 }, HandSize::default(), ZeroDice::LowestOfTwo);
        Self { die, pool, keep: 1, zero_dice, critical: None, dark: None, situational_dice: None }
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct HandSize {
    pub min: i32,
    pub max: i32,
}

impl Default for HandSize {
    fn default() -> Self {
        Self { min: 0, max: 10 }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ZeroDice {
    LowestOfTwo,
    Fail,
}

/// `count` dice that show at least `face`, by default the top one.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
pub struct MatchingFaces {
    pub count: i32,
    pub face: Option<i32>,
}

/// Dice of another colour, which the GM adds with `dark=`.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct DarkDice {
    pub label: String,
    pub max: i32,
    pub text: Option<String>,
    #[serde(default)]
    pub outcome: Counted,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Counted {
    #[default]
    All,
    Light,
}

impl DiceHighest {
    fn best_total(&self) -> i32 {
        self.keep.saturating_mul(self.die.sides)
    }

    fn size(&self) -> Span {
        Span { min: self.pool.min, max: self.pool.max }
    }
}

impl Resolver for DiceHighest {
    fn check(&self, _scope: &Scope, at: &At) {
        at.key("die").key("sides").within(self.die.sides, 2..=100);
        at.key("pool").span(self.size(), Span { min: 0, max: 20 });
        at.key("keep").within(self.keep, 1..=3);
        let can_keep = self.keep <= 1 || self.pool.min > 0 || self.zero_dice == ZeroDice::Fail;
        at.key("keep").require(
            can_keep,
            "keeping more than one die from a pool that may be empty needs \"zeroDice\": \"fail\"",
        );
        check_situational(self.situational_dice, at);
        if let Some(dark) = &self.dark {
            at.key("dark").key("label").text(&dark.label, 80);
            at.key("dark").key("max").within(dark.max, 1..=10);
            at.key("dark").may_say("text", &dark.text, 400);
        }
        if let Some(MatchingFaces { count, face }) = self.critical {
            let dark = self
                .dark
                .as_ref()
                .filter(|dark| dark.outcome == Counted::All)
                .map_or(0, |dark| dark.max);
            at.key("critical").key("count").within(count, 2..=10);
            at.key("critical").key("count").require(
                count <= self.pool.max.saturating_add(dark),
                "is more dice than are ever thrown",
            );
            at.key("critical").may_be("face", face, 1..=self.die.sides);
        }
    }

    fn check_step(&self, step: &LadderStep, at: &At) {
        check_dc(step, 1..=self.best_total(), at);
        check_undivided(step, at);
    }

    fn difficulties(&self, ladder: &[LadderStep]) -> RangeInclusive<i32> {
        widened(ladder)
    }

    fn sides(&self) -> i32 {
        self.die.sides
    }

    fn throw(&self, attempt: &Attempt, roller: &mut Roller) -> Throw {
        let (sides, dc, mut details) =
            (self.die.sides, attempt.dc.min(self.best_total()), Details::default());
        let bonus = attempt.situational_dice(self.situational_dice, &mut details);
        let count = self.size().clamp(attempt.standing.number().saturating_add(bonus));
        let light = dice(roller, count + attempt.standing.boon.dice.min(100), sides);
        let dark = dice(
            roller,
            attempt.ask.count("dark", self.dark.as_ref().map_or(0, |dark| dark.max)),
            sides,
        );
        let rule = self.dark.as_ref().filter(|_| !dark.is_empty());
        let only_light = rule.is_some_and(|rule| rule.outcome == Counted::Light);
        let mut counted =
            if only_light { light.clone() } else { [light.as_slice(), &dark].concat() };
        let has_none = counted.is_empty();
        let light = if has_none && self.zero_dice == ZeroDice::LowestOfTwo {
            dice(roller, 2, sides)
        } else {
            light
        };

        counted.sort_unstable_by(|one, other| other.cmp(one));
        let lowest = light.iter().min().copied();
        let total = if has_none {
            lowest.unwrap_or_default()
        } else {
            counted.iter().zip(0..self.keep).map(|(face, _)| face).sum()
        };
        let is_critical = self.critical.is_some_and(|rule| {
            tally(&counted, |face| face >= rule.face.unwrap_or(sides)) >= rule.count
        });
        details.set("highest", self.keep);
        details.flag("zeroDice", has_none);
        details.maybe("darkOutcome", only_light.then_some("light"));
        details.maybe("dark", rule.map(|_| dark.len()));
        details.maybe("darkLabel", rule.map(|rule| &rule.label));
        details.flag("darkHighest", dark.iter().max() > light.iter().max());
        let throw = Throw { details, ..Throw::new([light, dark].concat(), sides, total, dc) };
        if has_none && self.zero_dice == ZeroDice::Fail {
            return Throw { success: false, decisive: Some(Critical::Failure), ..throw };
        }
        throw.decided_by(is_critical.then_some(Critical::Success))
    }

    fn teaching(&self) -> Vec<String> {
        let kept = if self.keep == 1 {
            "the highest die".to_owned()
        } else {
            format!("the sum of the {} highest dice", self.keep)
        };
        let dark = self.dark.as_ref().map(|DarkDice { label, max, text, .. }| {
            format!(
                "dark=\"N\" (up to {max}) adds {label} dice. {}",
                text.as_deref().unwrap_or_default()
            )
            .trim_end()
            .to_owned()
        });
        [format!("dc is what {kept} must reach.")]
            .into_iter()
            .chain(teach_situational(self.situational_dice))
            .chain(dark)
            .collect()
    }
}

//! `dice-pool`: as many dice as the number, counting those that reach a target.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use loremesh_diagnostics::At;
use loremesh_dice::Roller;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Die, Resolver, check_situational, check_undivided, note_unsupported, teach_situational,
};
use crate::checks::ask::Ask;
use crate::checks::subject::Subject;
use crate::checks::throw::{Attempt, Details, Throw, dice, die, tally};
use crate::format::{
    Critical, LadderStep, Ref, Reroll, RerollMode, Span, Training, Unread, named, yes,
};
use crate::refusal::Refusal;
use crate::validate::{Rules, Scope};

const MOST_RETHROWS: i32 = 100;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DicePool {
    #[serde(default = "d10")]
    pub die: Die,
    #[serde(default)]
    pub pool: PoolSize,
    pub target: Target,
    pub explode: Option<HighFaces>,
    pub double: Option<HighFaces>,
    pub cancel: Option<LowFaces>,
    pub botch: Option<Botch>,
    pub exceptional: Option<Exceptional>,
    pub situational_dice: Option<Span>,
    pub reroll: Option<Vec<NamedReroll>>,
    pub stances: Option<Vec<Stance>>,
    pub exact: Option<Exact>,
    pub pairs: Unread,
    pub hunger: Unread,
}

fn d10() -> Die {
    Die { sides: 10 }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct PoolSize {
    pub min: i32,
    pub max: i32,
    /// `with=` adds a second ability to an ability check.
    pub ability_plus_ability: bool,
}

impl Default for PoolSize {
    fn default() -> Self {
        Self { min: 1, max: 40, ability_plus_ability: false }
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Target {
    pub default: i32,
    pub min: i32,
    pub max: i32,
    pub from: Option<Ref>,
}

/// Faces from `from` up. With `min`, a tag may move `from` down as far as that.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
pub struct HighFaces {
    pub from: Option<i32>,
    pub min: Option<i32>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LowFaces {
    pub up_to: i32,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Botch {
    pub up_to: i32,
    #[serde(default)]
    pub rule: BotchRule,
}

#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum BotchRule {
    #[default]
    NoSuccesses,
    HalfOrMore,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
pub struct Exceptional {
    pub successes: i32,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NamedReroll {
    pub id: String,
    pub up_to: i32,
    pub mode: RerollMode,
}

/// Skills whose dice must fall below the target, or above it.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Stance {
    pub id: String,
    pub label: String,
    pub count: Compare,
    #[serde(default)]
    pub skills: Vec<String>,
}

named!(Stance);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Compare {
    Below,
    Above,
}

/// What a die exactly on the target means in a stance.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Exact {
    pub label: String,
    #[serde(default = "yes")]
    pub counts: bool,
    pub text: Option<String>,
}

impl DicePool {
    /// The most successes that the dice can give.
    fn reach(&self) -> i32 {
        [self.explode, self.double]
            .iter()
            .flatten()
            .fold(self.pool.max, |reach, _| reach.saturating_mul(2))
    }

    pub(crate) fn check_reroll(&self, up_to: i32, at: &At) {
        at.key("upTo").within(up_to, 1..=self.die.sides.saturating_sub(1));
    }

    fn check_faces(&self, at: &At) {
        let (faces, target) = (Span { min: 2, max: self.die.sides }, &self.target);
        at.key("target").span(Span { min: target.min, max: target.max }, faces);
        at.key("target").key("default").require(
            (target.min..=target.max).contains(&target.default),
            "must be from \"min\" to \"max\"",
        );
        for (key, rule) in [("explode", self.explode), ("double", self.double)] {
            let (at, Some(HighFaces { from, min })) = (at.key(key), rule) else { continue };
            at.require(from.is_some() || min.is_some(), "needs from or min");
            at.may_be("min", min, faces.min..=faces.max);
            at.may_be("from", from, min.unwrap_or(faces.min).max(faces.min)..=faces.max);
        }
        for (key, up_to) in [
            ("cancel", self.cancel.map(|rule| rule.up_to)),
            ("botch", self.botch.map(|rule| rule.up_to)),
        ] {
            at.key(key).may_be("upTo", up_to, 1..=target.min.saturating_sub(1));
        }
    }

    fn check_stances(&self, scope: &Scope, stances: &[Stance], at: &At) {
        at.declares("stances", stances, 1..=6);
        let is_plain =
            self.explode.or(self.double).is_none() && self.cancel.is_none() && self.botch.is_none();
        at.key("stances").require(is_plain, "cannot go with explode, double, cancel or botch");
        let mut placed = BTreeSet::new();
        for (at, stance) in at.each("stances", stances) {
            for (at, id) in at.each("skills", &stance.skills) {
                at.names("skill", id, &scope.layout.skills);
                at.require(placed.insert(id), "is already in a stance");
            }
        }
    }

    fn target(&self, attempt: &Attempt) -> i32 {
        let only_step = || {
            let ladder = &attempt.book.rules.resolution.common.difficulty_ladder;
            let mut steps = ladder.iter().filter(|step| step.successes == Some(attempt.dc));
            steps.next().filter(|_| steps.next().is_none())
        };
        let from_sheet = self
            .target
            .from
            .as_ref()
            .zip(attempt.reading)
            .map(|(from, reading)| reading.whole(from));
        let chosen =
            (attempt.standing.boon.threshold.or(from_sheet).or(attempt.ask.number("threshold")))
                .or_else(|| attempt.step.or_else(only_step)?.target);
        let range = Span { min: self.target.min, max: self.target.max };
        range.clamp(
            range.clamp(chosen.unwrap_or(self.target.default)) + i32::from(attempt.standing.harder),
        )
    }

    /// Runs the one re-throw rule that reaches furthest, of the one named and the one bought.
    fn rethrow(
        &self,
        attempt: &Attempt,
        faces: &mut [i32],
        roller: &mut Roller,
        details: &mut Details,
    ) {
        let name = attempt.ask.text("reroll").unwrap_or_default();
        let named = self.reroll.iter().flatten().find(|rule| rule.id.eq_ignore_ascii_case(name));
        let asked = named.map(|rule| Reroll { up_to: rule.up_to, mode: rule.mode });
        let Some(rule) = asked.max(attempt.standing.boon.reroll) else { return };
        let mut throws = 0;
        for face in faces {
            while *face <= rule.up_to && throws < MOST_RETHROWS {
                *face = die(roller, self.die.sides);
                throws += 1;
                if rule.mode == RerollMode::Once {
                    break;
                }
            }
        }
        details.count("rerolled", throws);
        details.maybe("reroll", named.filter(|_| asked == Some(rule)).map(|rule| &rule.id));
    }

    /// The face from which dice explode or count double, noted in `details` if it has moved.
    fn high_face(
        &self,
        key: &'static str,
        rule: Option<HighFaces>,
        bought: Option<i32>,
        ask: &Ask,
        details: &mut Details,
    ) -> Option<i32> {
        let own = rule.and_then(|rule| rule.from);
        let within = |min| Span { min, max: self.die.sides };
        let asked = rule
            .and_then(|rule| rule.min)
            .zip(ask.number(key))
            .map(|(min, face)| within(min).clamp(face));
        let face = asked.or(own).into_iter().chain(bought.map(|face| within(2).clamp(face))).min();
        details.maybe(key, face.filter(|_| face != own));
        face
    }

    fn stance(&self, subject: Subject) -> Option<&Stance> {
        self.stances.iter().flatten().find(|stance| match subject {
            Subject::Trained(Training::Skill, skill) => stance.skills.contains(&skill.id),
            Subject::Row(_, check, _) => check.stance.as_ref() == Some(&stance.id),
            _ => false,
        })
    }

    fn hits_in_stance(
        &self,
        stance: &Stance,
        faces: &[i32],
        target: i32,
        details: &mut Details,
    ) -> i32 {
        let is_below = stance.count == Compare::Below;
        details.set("compare", if is_below { "below" } else { "above" });
        let on_target = tally(faces, |face| face == target);
        let exact = self.exact.as_ref().filter(|_| on_target > 0);
        details.maybe("exact", exact.map(|_| on_target));
        details.maybe("exactLabel", exact.map(|exact| &exact.label));
        let past = tally(faces, |face| if is_below { face < target } else { face > target });
        past + if exact.is_some_and(|exact| exact.counts) { on_target } else { 0 }
    }
}

impl Resolver for DicePool {
    fn check(&self, scope: &Scope, at: &At) {
        at.key("die").key("sides").within(self.die.sides, 2..=100);
        at.key("pool")
            .span(Span { min: self.pool.min, max: self.pool.max }, Span { min: 0, max: 100 });
        self.check_faces(at);
        scope.maybe("from", &self.target.from, &at.key("target"));
        at.key("exceptional").may_be(
            "successes",
            self.exceptional.map(|rule| rule.successes),
            1..=self.reach(),
        );
        check_situational(self.situational_dice, at);
        at.may_list("reroll", &self.reroll, 1..=6);
        let rerolls = self.reroll.as_deref().unwrap_or_default();
        at.unique("reroll", rerolls, |rule| &rule.id);
        for (at, rule) in at.each("reroll", rerolls) {
            at.key("id").id(&rule.id);
            self.check_reroll(rule.up_to, &at);
        }
        if let Some(stances) = &self.stances {
            self.check_stances(scope, stances, at);
        }
        if let Some(exact) = &self.exact {
            at.key("exact").key("label").text(&exact.label, 80);
            at.key("exact").may_say("text", &exact.text, 400);
        }
        note_unsupported(&[("pairs", self.pairs), ("hunger", self.hunger)], at);
    }

    fn check_step(&self, step: &LadderStep, at: &At) {
        at.require(
            step.successes.is_some() && step.dc.is_none(),
            "a step of a dice-pool has \"successes\", and no \"dc\"",
        );
        at.may_be("successes", step.successes, 1..=self.reach().min(100));
        check_undivided(step, at);
        if self.target.min < self.target.max {
            at.may_be("target", step.target, self.target.min..=self.target.max);
        } else {
            at.key("target").require(step.target.is_none(), "the target has no room to move");
        }
    }

    fn difficulties(&self, _ladder: &[LadderStep]) -> RangeInclusive<i32> {
        1..=self.reach()
    }

    fn sides(&self) -> i32 {
        self.die.sides
    }

    fn admit(&self, ask: &Ask) -> Result<(), Refusal> {
        if self.hunger.is_some() && ask.count("hunger", 1) > 0 {
            Err(Refusal::unsupported("hunger="))
        } else {
            Ok(())
        }
    }

    fn throw(&self, attempt: &Attempt, roller: &mut Roller) -> Throw {
        let (ask, boon, mut details) = (attempt.ask, attempt.standing.boon, Details::default());
        let bonus = attempt.situational_dice(self.situational_dice, &mut details);
        let wanted = attempt.standing.number().saturating_add(bonus).saturating_add(boon.dice);
        let count = Span { min: self.pool.min, max: self.pool.max }.clamp(wanted);
        let target = self.target(attempt);
        let mut faces = dice(roller, count, self.die.sides);
        self.rethrow(attempt, &mut faces, roller, &mut details);
        let low_at_first = self.botch.map_or(0, |botch| tally(&faces, |face| face <= botch.up_to));

        if let Some(from) = self.high_face("explode", self.explode, boon.explode, ask, &mut details)
        {
            let (mut owed, mut room) = (tally(&faces, |face| face >= from), self.pool.max);
            while owed > 0 && room > 0 {
                let face = die(roller, self.die.sides);
                faces.push(face);
                (owed, room) = (owed - i32::from(face < from), room - 1);
            }
        }
        let doubled = self.high_face("double", self.double, boon.double, ask, &mut details);
        let hits = match self.stance(attempt.subject) {
            Some(stance) => self.hits_in_stance(stance, &faces, target, &mut details),
            None => {
                tally(&faces, |face| face >= target)
                    + doubled.map_or(0, |from| tally(&faces, |face| face >= from.max(target)))
            }
        };
        let cancel = self.cancel.filter(|_| boon.cancel != Some(false));
        let cancelled = cancel.map_or(0, |cancel| tally(&faces, |face| face <= cancel.up_to));
        let total = (hits - cancelled).max(0).saturating_add(boon.successes);

        let (is_low, only_complicates) = match self.botch {
            Some(Botch { up_to, rule: BotchRule::NoSuccesses }) => {
                (faces.iter().any(|face| *face <= up_to), false)
            }
            Some(Botch { rule: BotchRule::HalfOrMore, .. }) => {
                (count > 0 && low_at_first * 2 >= count, hits > 0)
            }
            None => (false, false),
        };
        let is_exceptional =
            self.exceptional.is_some_and(|rule| total >= rule.successes.max(attempt.dc));
        let critical = if is_low && hits == 0 {
            Some(Critical::Failure)
        } else {
            is_exceptional.then_some(Critical::Success)
        };
        details.set("threshold", target);
        details.count("auto", boon.successes);
        details.flag("complication", is_low && only_complicates);
        Throw {
            counts_successes: true,
            details,
            ..Throw::new(faces, self.die.sides, total, attempt.dc)
        }
        .decided_by(critical)
    }

    fn teaching(&self) -> Vec<String> {
        let Target { default, min, max, from } = &self.target;
        let mut lines = vec!["dc is the number of successes needed.".to_owned()];
        if min < max && from.is_none() {
            lines.push(format!("threshold=\"N\" ({min} to {max}, usually {default}) is the face that each die must reach."));
        }
        lines.extend(teach_situational(self.situational_dice));
        for (key, rule, does) in
            [("explode", self.explode, "add a die"), ("double", self.double, "count twice")]
        {
            let movable = rule.and_then(|rule| rule.min);
            lines.extend(movable.map(|min| {
                format!("{key}=\"N\" ({min} to {}) makes faces from N up {does}.", self.die.sides)
            }));
        }
        let rerolls = self.reroll.iter().flatten();
        lines.extend(rerolls.map(|rule| {
            format!("reroll=\"{}\" throws faces up to {} again.", rule.id, rule.up_to)
        }));
        if self.pool.ability_plus_ability {
            lines.push("On an ability check, with= adds a second ability.".to_owned());
        }
        lines.extend(
            self.exact
                .iter()
                .filter_map(|exact| Some(format!("{}: {}", exact.label, exact.text.as_ref()?))),
        );
        lines
    }
}

//! `dice-sum`: dice plus a number, against a difficulty.

use std::ops::RangeInclusive;

use loremesh_diagnostics::At;
use loremesh_dice::Roller;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Resolver, check_dc, check_undivided, note_unsupported, widened};
use crate::checks::ask::Ask;
use crate::checks::throw::{Attempt, Throw, dice, die, joined};
use crate::format::{Critical, DiceSet, LadderStep, Mode, Unread};
use crate::refusal::Refusal;
use crate::validate::{Rules, Scope};

const LONGEST_CHAIN: usize = 20;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct DiceSum {
    pub dice: SumDice,
    pub advantage: bool,
    pub naturals: Naturals,
    pub open_ended: Option<OpenEnded>,
    /// Faces that are flagged in the answer.
    pub unmodified: Option<Vec<i32>>,
    pub natural_total: Unread,
    pub duality: Unread,
    pub plot_die: Unread,
    pub tier_shift: Unread,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SumDice {
    pub count: i32,
    pub sides: i32,
    /// Each face's worth.
    pub faces: Option<Vec<i32>>,
}

impl Default for SumDice {
    fn default() -> Self {
        Self { count: 1, sides: 20, faces: None }
    }
}

#[derive(Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Naturals {
    pub check: NaturalRule,
    pub save: NaturalRule,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum NaturalRule {
    #[default]
    None,
    Both,
    MaxOnly,
    MinOnly,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
pub struct OpenEnded {
    pub high: Option<i32>,
    pub low: Option<i32>,
}

/// One throw of the whole set.
struct Set {
    faces: Vec<i32>,
    sum: i32,
}

impl DiceSum {
    pub(crate) fn is_one_plain_die(&self) -> bool {
        self.dice.count == 1 && self.naturals == Naturals::default()
    }

    fn worth(&self, face: i32) -> i32 {
        let listed =
            self.dice.faces.as_ref().and_then(|faces| faces.get(usize::try_from(face - 1).ok()?));
        listed.copied().unwrap_or(face)
    }

    fn throw_set(&self, roller: &mut Roller) -> Set {
        let mut faces = dice(roller, self.dice.count, self.dice.sides);
        let mut sum = faces.iter().map(|face| self.worth(*face)).fold(0, i32::saturating_add);
        if let Some(OpenEnded { high, low }) = self.open_ended {
            let is_high = |face: i32| high.is_some_and(|high| face >= high);
            let sign = if is_high(sum) { 1 } else { -i32::from(low.is_some_and(|low| sum <= low)) };
            let mut goes_on = sign != 0;
            while goes_on && faces.len() < LONGEST_CHAIN {
                let face = die(roller, self.dice.sides);
                faces.push(face);
                sum += sign * face;
                goes_on = is_high(face);
            }
        }
        Set { faces, sum }
    }

    /// Any advantage with any disadvantage is a plain roll.
    fn mode(&self, attempt: &Attempt) -> Option<Mode> {
        let mut modes = attempt.ask.modes.iter().chain(&attempt.standing.modes);
        let first = *modes.next().filter(|_| self.advantage)?;
        modes.all(|mode| *mode == first).then_some(first)
    }
}

impl Resolver for DiceSum {
    fn check(&self, _scope: &Scope, at: &At) {
        let SumDice { count, sides, faces } = &self.dice;
        at.key("dice").dice(DiceSet {
            count: (*count).max(0).unsigned_abs(),
            sides: (*sides).max(0).unsigned_abs(),
        });
        let of_one_die = [
            ("naturals", self.naturals != Naturals::default()),
            ("openEnded", self.open_ended.is_some()),
            ("unmodified", self.unmodified.is_some()),
        ];
        for (key, given) in of_one_die {
            at.key(key).require(!given || *count == 1, "needs a roll of one die");
        }
        if let Some(faces) = faces {
            let at = at.key("dice").key("faces");
            at.count(faces.len(), 2..=20);
            at.require(usize::try_from(*sides) == Ok(faces.len()), "needs one value for each side");
            at.require(self.open_ended.is_none(), "cannot go with \"openEnded\"");
        }
        if let Some(OpenEnded { high, low }) = self.open_ended {
            let at = at.key("openEnded");
            at.require(high.is_some() || low.is_some(), "needs high or low");
            at.may_be("high", high, 1..=*sides);
            at.may_be("low", low, 1..=*sides);
            at.key("low").require(
                low.zip(high).is_none_or(|(low, high)| low < high),
                "must be below \"high\"",
            );
        }
        at.may_list("unmodified", &self.unmodified, 1..=6);
        at.each("unmodified", self.unmodified.as_deref().unwrap_or_default())
            .for_each(|(at, face)| at.within(*face, 1..=*sides));
        let carried = [
            ("naturalTotal", self.natural_total),
            ("duality", self.duality),
            ("plotDie", self.plot_die),
            ("tierShift", self.tier_shift),
        ];
        note_unsupported(&carried, at);
    }

    fn check_step(&self, step: &LadderStep, at: &At) {
        check_dc(step, -100..=1000, at);
        check_undivided(step, at);
    }

    fn difficulties(&self, ladder: &[LadderStep]) -> RangeInclusive<i32> {
        widened(ladder)
    }

    fn sides(&self) -> i32 {
        self.dice.sides
    }

    fn admit(&self, ask: &Ask) -> Result<(), Refusal> {
        if self.plot_die.is_some()
            && ask.text("plot").is_some_and(|plot| plot.eq_ignore_ascii_case("true"))
        {
            return Err(Refusal::unsupported("The plot die"));
        }
        if self.tier_shift.is_some() && ask.number("shift").is_some_and(|shift| shift != 0) {
            return Err(Refusal::unsupported("shift="));
        }
        if ask.modes.contains(&Mode::Advantage) && ask.modes.contains(&Mode::Disadvantage) {
            return Err(Refusal::new(
                "both-modes",
                "Advantage and disadvantage cancel: ask for neither.",
            ));
        }
        let SumDice { count, sides, .. } = self.dice;
        let names_these = |written: &str| {
            let written = written.to_lowercase();
            let doubled = (!ask.modes.is_empty()).then(|| format!("{}d{sides}", count * 2));
            let own = format!("{count}d{sides}");
            written == own || format!("1{written}") == own || Some(written) == doubled
        };
        if ask.text("dice").is_none_or(names_these)
            && ask.text("resolution").is_none_or(|name| name.eq_ignore_ascii_case("sum"))
        {
            return Ok(());
        }
        Err(Refusal::new(
            "other-dice",
            format!("This game rolls {count}d{sides}. Leave out dice= and resolution=."),
        ))
    }

    fn throw(&self, attempt: &Attempt, roller: &mut Roller) -> Throw {
        let (mode, standing) = (self.mode(attempt), attempt.standing);
        let first = self.throw_set(roller);
        let second = mode.map(|_| self.throw_set(roller));
        let is_better = |set: &&Set| {
            if mode == Some(Mode::Advantage) { set.sum > first.sum } else { set.sum < first.sum }
        };
        let kept = second.as_ref().filter(is_better).unwrap_or(&first);
        let faces: Vec<_> =
            first.faces.iter().chain(second.iter().flat_map(|set| &set.faces)).copied().collect();

        let thrown = kept.faces.first().copied().filter(|_| self.dice.count == 1);
        let lifted = standing.least_face.filter(|least| kept.faces.len() == 1 && kept.sum < *least);
        let natural = match lifted.or(thrown) {
            Some(face) if face == self.dice.sides => Some(Critical::Success),
            Some(1) => Some(Critical::Failure),
            _ => None,
        };
        let rule = if attempt.subject.is_save() { self.naturals.save } else { self.naturals.check };
        let critical = natural.filter(|natural| {
            matches!(
                (rule, natural),
                (NaturalRule::Both, _)
                    | (NaturalRule::MaxOnly, Critical::Success)
                    | (NaturalRule::MinOnly, Critical::Failure)
            )
        });

        let (used, modifier) = (lifted.unwrap_or(kept.sum), standing.number());
        let total = used.saturating_add(modifier).max(standing.least_total.unwrap_or(i32::MIN));
        let rolls = faces.iter().map(|face| self.worth(*face)).collect();
        let mut throw = Throw {
            used,
            modifier,
            mode,
            natural,
            ..Throw::new(rolls, self.dice.sides, total, attempt.dc)
        };
        throw.details.maybe("faces", self.dice.faces.as_ref().map(|_| joined(&faces)));
        throw
            .details
            .flag("unmodified", self.unmodified.iter().flatten().any(|face| Some(*face) == thrown));
        throw.decided_by(critical)
    }

    fn teaching(&self) -> Vec<String> {
        let dc = format!(
            "dc is the total that {}d{} and the sheet's number must reach.",
            self.dice.count, self.dice.sides
        );
        let mode =
            "mode=\"advantage\" or mode=\"disadvantage\" when the situation helps or hinders.";
        [dc].into_iter().chain(self.advantage.then(|| mode.to_owned())).collect()
    }
}

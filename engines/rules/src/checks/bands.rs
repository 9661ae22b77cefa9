//! Degrees of success.

use loremesh_diagnostics::At;

use super::throw::Throw;
use super::{Mechanic, Side};
use crate::format::{Band, Critical, Measure, Outcomes};
use crate::validate::Rules;

impl Outcomes {
    /// Finds the throw's band, which then decides whether it succeeds and is critical.
    pub(super) fn grade(&self, throw: &mut Throw) -> Option<&Band> {
        let graded: Vec<_> = self.tiers.iter().filter(|band| band.on.is_none()).collect();
        let worst = graded.len().checked_sub(1)?;
        let measure = match self.by {
            Measure::Margin => f64::from(throw.margin),
            Measure::Total => f64::from(throw.total),
            Measure::Fraction => f64::from(throw.dc) / f64::from(throw.total.max(1)),
        };
        let reached = graded
            .iter()
            .position(|band| band.at_least.is_some_and(|least| measure >= least))
            .unwrap_or(worst);
        let place = match (throw.decisive, self.naturals.and(throw.natural)) {
            (Some(Critical::Success), _) => 0,
            (Some(Critical::Failure), _) => worst,
            (None, Some(Critical::Success)) => reached.saturating_sub(1),
            (None, Some(Critical::Failure)) => worst.min(reached + 1),
            (None, None) => reached,
        };
        let reserved =
            self.tiers.iter().find(|band| band.on.is_some() && band.on == throw.decisive);
        let band = reserved.or(graded.get(place).copied())?;
        throw.success = band.success;
        let side = if band.success { Critical::Success } else { Critical::Failure };
        throw.critical = (band.critical || throw.decisive.is_some()).then_some(side);
        Some(band)
    }

    pub(super) fn check(&self, mechanic: &Mechanic, at: &At) {
        at.declares("tiers", &self.tiers, 2..=8);
        let (mut graded, mut reserved) = (Vec::new(), Vec::new());
        for (at, band) in at.each("tiers", &self.tiers) {
            at.may_say("text", &band.text, 200);
            let Some(on) = band.on else {
                graded.push((at, band));
                continue;
            };
            at.key("atLeast").require(band.at_least.is_none(), "cannot go with \"on\"");
            at.key("success")
                .require(band.success == (on == Critical::Success), "must agree with \"on\"");
            at.key("on").require(!reserved.contains(&on), "another band is on this critical");
            reserved.push(on);
        }
        let has_both = [true, false]
            .iter()
            .all(|success| graded.iter().any(|(_, band)| band.success == *success));
        at.key("tiers").require(
            has_both,
            "needs a band that succeeds and one that fails, besides those with \"on\"",
        );
        let mut above = f64::INFINITY;
        for (nth, (at, band)) in graded.iter().enumerate() {
            match (band.at_least, nth + 1 == graded.len()) {
                (None, true) => {}
                (None, false) => at.refuse("needs \"atLeast\", as every band but the last does"),
                (Some(_), true) => {
                    at.key("atLeast").refuse("the last band takes all that is left, and has none")
                }
                (Some(least), false) => {
                    at.key("atLeast")
                        .require(least < above, "must be below that of the band before");
                    at.key("atLeast").require(
                        self.by != Measure::Fraction || least >= 1.0,
                        "a fraction must be 1 or more",
                    );
                    above = least;
                }
            }
        }
        let can_shift = matches!(mechanic, Mechanic::Sum(sum) if sum.is_one_plain_die());
        at.key("naturals").require(
            self.naturals.is_none() || can_shift,
            "needs a dice-sum of one die, with no naturals of its own",
        );
        let rolls_under =
            matches!(mechanic, Mechanic::Against(rule) if rule.against == Side::AtMost);
        at.key("by").require(
            self.by != Measure::Fraction || rolls_under,
            "\"fraction\" needs a roll-against that is \"at-most\"",
        );
        at.require(
            !matches!(mechanic, Mechanic::Pool(pool) if pool.exceptional.is_some()),
            "cannot go with \"exceptional\"",
        );
    }
}

//! The number of a skill or a save.

use super::Reading;
use crate::format::{Either, Scalar, Skill, Tier, Training, Untrained, UntrainedAmount};

impl<'a> Reading<'a> {
    /// The tier held, unless it is the first. An unknown one reads as the first.
    pub fn trained_tier(&self, training: Training, skill: &Skill) -> Option<&'a Tier> {
        let tiers = &self.book.rules.resolution.common.proficiency_tiers;
        let place = tiers.position(self.build.tiers(training).get(&skill.id)?)?;
        tiers.get(place).filter(|_| place > 0)
    }

    /// The rule that applies because the character is on the first tier.
    pub fn untrained(&self, training: Training, skill: &'a Skill) -> Option<&'a Untrained> {
        let of_section = || self.layout.sections.by_id(skill.section.as_ref()?)?.untrained.as_ref();
        let rule = skill.untrained.as_ref().or_else(of_section);
        rule.filter(|_| self.trained_tier(training, skill).is_none())
    }

    /// What the tier alone is worth.
    pub fn tier_worth(&self, training: Training, skill: &Skill) -> f64 {
        let common = &self.book.rules.resolution.common;
        let tier = self.trained_tier(training, skill).or(common.proficiency_tiers.first());
        let bonus = common.proficiency.as_ref().map_or(0.0, |rule| self.value(&rule.bonus));
        tier.map_or(0.0, |tier| tier.round.apply(tier.multiplier * bonus) + f64::from(tier.flat))
    }

    /// The number on the sheet. `with` replaces the skill's own ability.
    pub fn skill_number(&self, training: Training, skill: &'a Skill, with: Option<&str>) -> f64 {
        let modifier =
            with.or(skill.ability.as_deref()).map_or(0.0, |ability| self.modifier(ability));
        let bonus = self.build.bonuses.get(&skill.id).and_then(Scalar::number).unwrap_or_default();
        let untrained = match self.untrained(training, skill) {
            Some(Either::Long(UntrainedAmount::By(by))) => *by,
            Some(Either::Long(UntrainedAmount::Add(reference))) => self.whole(reference),
            Some(Either::Short(_)) | None => 0,
        };
        let number = modifier + self.tier_worth(training, skill) + bonus + f64::from(untrained);
        skill.cap.as_ref().map_or(number, |cap| number.min(self.value(cap).floor()))
    }
}

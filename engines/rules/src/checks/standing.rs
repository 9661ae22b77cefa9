//! What the roller brings to a check: their number, and the effects on it.

use loremesh_dice::Roller;
use loremesh_proto::turn::v1::ExposureSave;
use loremesh_text::fold;

use super::Mechanic;
use super::ask::Ask;
use super::subject::{Subject, find_ability, plain};
use super::throw::Details;
use crate::format::{
    Against, Boon, CheckFloor, Effect, Either, Mode, Modifier, ModifierTarget, TrackRead, Training,
    Trait, UntrainedRule,
};
use crate::refusal::Refusal;
use crate::sheet::Reading;

#[derive(Debug, Default)]
pub(crate) struct Standing<'a> {
    /// The number on the sheet.
    pub sheet_number: i32,
    penalty: i32,
    adjust: i32,
    /// What conditions, items and applied rows add.
    pub effects: i32,
    /// The labels of those, for each that made a difference.
    pub sources: Vec<&'a str>,
    /// The ids of the abilities that are rolled.
    pub abilities: Vec<&'a str>,
    pub modes: Vec<Mode>,
    /// An untrained roller's dice must reach one face higher.
    pub harder: bool,
    /// The save fails with no roll.
    pub fails: bool,
    pub least_face: Option<i32>,
    pub least_total: Option<i32>,
    /// All that was bought for the roll.
    pub boon: Boon,
    pub details: Details,
}

/// The check that an effect may or may not apply to.
#[derive(Default)]
struct Roll<'a> {
    is_save: bool,
    /// The skill's or the save's.
    id: Option<&'a str>,
    abilities: Vec<&'a str>,
    proficient: bool,
    purpose: Option<String>,
    cause: Cause,
}

/// What a save is against. A tag names nothing.
#[derive(Default)]
struct Cause {
    /// Ids.
    conditions: Vec<String>,
    /// In lower case.
    damage: Vec<String>,
}

impl<'a> Standing<'a> {
    pub fn of(
        reading: &Reading<'a>,
        subject: Subject<'a>,
        ask: &Ask,
        mechanic: &Mechanic,
        roller: &mut Roller,
    ) -> Result<Self, Refusal> {
        let mut standing = Self::on_the_sheet(reading, subject, ask, mechanic);
        let mut roll = Roll {
            is_save: subject.is_save(),
            id: None,
            abilities: standing.abilities.clone(),
            proficient: false,
            purpose: ask.text("for").map(plain),
            cause: ask.cause().map(|save| Cause::of(reading, save)).unwrap_or_default(),
        };
        if let Subject::Trained(training, skill) = subject {
            match reading.untrained(training, skill) {
                Some(Either::Short(UntrainedRule::Refuse)) => {
                    return Err(Refusal::new(
                        "untrained",
                        format!("{} cannot be tried untrained.", skill.label),
                    ));
                }
                Some(Either::Short(UntrainedRule::Harder)) => standing.harder = true,
                _ => {}
            }
            roll.id = Some(&skill.id);
            roll.proficient =
                reading.trained_tier(training, skill).is_some_and(|tier| tier.multiplier >= 1.0);
        }

        let effects = reading.effects();
        let fails = |effect: &Effect| {
            roll.is_save && effect.fails_saves.iter().any(|id| Some(id.as_str()) == roll.id)
        };
        standing.sources =
            effects.iter().filter(|(_, effect)| fails(effect)).map(|(label, _)| *label).collect();
        standing.fails = !standing.sources.is_empty();
        if !standing.fails {
            standing.add_penalties(reading);
            for (label, effect) in effects {
                if standing.add_effect(reading, &roll, effect, mechanic, roller)
                    && !standing.sources.contains(&label)
                {
                    standing.sources.push(label);
                }
            }
        }
        Ok(standing)
    }

    /// All that is added to the dice, or that sets how many are thrown.
    pub fn number(&self) -> i32 {
        [self.penalty, self.adjust, self.effects]
            .into_iter()
            .fold(self.sheet_number, i32::saturating_add)
    }

    fn on_the_sheet(
        reading: &Reading<'a>,
        subject: Subject<'a>,
        ask: &Ask,
        mechanic: &Mechanic,
    ) -> Self {
        let with = ask.text("with").and_then(|name| find_ability(reading.layout, name));
        let with_id = with.map(|ability| ability.id.as_str());
        let mut number = subject.number(reading, with_id);
        let abilities: Vec<&str> = match subject {
            Subject::Trained(_, skill) => {
                with_id.or(skill.ability.as_deref()).into_iter().collect()
            }
            Subject::Row(_, check, _) => with_id.or(check.ability.as_deref()).into_iter().collect(),
            Subject::Ability(ability) => {
                let second =
                    with_id.filter(|id| mechanic.adds_two_abilities() && *id != ability.id);
                number += second.map_or(0.0, |id| reading.modifier(id));
                [ability.id.as_str()].into_iter().chain(second).collect()
            }
            Subject::Unknown => Vec::new(),
        };
        let mut details = Details::default();
        details.maybe(
            "with",
            with.filter(|with| abilities.contains(&with.id.as_str())).map(|with| &with.label),
        );
        Self { sheet_number: number.floor() as i32, abilities, details, ..Self::default() }
    }

    fn add_penalties(&mut self, reading: &Reading) {
        let common = &reading.book.rules.resolution.common;
        let track = common.penalty_from.as_ref().and_then(|id| reading.track(id));
        self.penalty = track.map_or(0, |slot| slot.read(reading.live, TrackRead::Penalty));
        let adjusts =
            common.adjust.iter().filter(|adjust| admits(&adjust.abilities, &self.abilities));
        self.adjust = adjusts.map(|adjust| reading.value(&adjust.value)).sum::<f64>() as i32;
        self.details.count("penalty", self.penalty);
        self.details.signed("adjust", self.adjust);
    }

    /// Returns whether the effect has any bearing on the roll.
    fn add_effect(
        &mut self,
        reading: &Reading,
        roll: &Roll,
        effect: &Effect,
        mechanic: &Mechanic,
        roller: &mut Roller,
    ) -> bool {
        let mut modes: Vec<_> =
            effect.effects.iter().filter_map(|own| roll.mode_of(*own, effect)).collect();
        let mut counts = false;
        for modifier in effect.modifiers.iter().filter(|modifier| roll.takes(modifier, effect)) {
            let rolled = modifier.dice.map_or(0.0, |dice| dice.roll(roller) as f64);
            let added =
                rolled + modifier.add.as_ref().map_or(0.0, |add| reading.value(add).floor());
            let amount = (modifier.flat.unwrap_or_default()
                + if modifier.minus { -added } else { added }) as i32;
            self.effects = self.effects.saturating_add(amount);
            counts |= amount != 0 || modifier.dice.is_some();
            modes.extend(modifier.mode);
        }
        if mechanic.has_advantage() {
            counts |= !modes.is_empty();
            self.modes.extend(modes);
        }
        if let Some(floor) = effect
            .check_floor
            .as_ref()
            .filter(|floor| matches!(mechanic, Mechanic::Sum(_)) && roll.is_lifted_by(floor))
        {
            self.least_face = self.least_face.max(floor.face);
            self.least_total =
                self.least_total.max(floor.total.as_ref().map(|total| reading.whole(total)));
            counts = true;
        }
        counts
    }
}

/// What is added to a death save, and its mode. `as_save` lets in what counts for every save.
pub(crate) fn on_death_save(
    reading: &Reading,
    as_save: bool,
    roller: &mut Roller,
) -> (i32, Option<Mode>) {
    let (mut standing, roll) = (Standing::default(), Roll { is_save: true, ..Roll::default() });
    let mechanic = &reading.book.rules.resolution.method.mechanic;
    for (_, effect) in reading.effects() {
        standing.modes.extend(effect.death_saves);
        if as_save {
            standing.add_effect(reading, &roll, effect, mechanic, roller);
        }
    }
    let first = standing.modes.first().copied();
    (standing.effects, first.filter(|first| standing.modes.iter().all(|mode| mode == first)))
}

impl Cause {
    fn of(reading: &Reading, save: &ExposureSave) -> Self {
        let id = |name: &String| Some(reading.layout.live.conditions.find(name)?.id.clone());
        Self {
            conditions: save.against_conditions.iter().filter_map(id).collect(),
            damage: save.against_damage.iter().map(|kind| fold(kind)).collect(),
        }
    }

    fn is(&self, against: &Against) -> bool {
        let needs_a_creature = against.actions.or(against.casts).or(against.alone).is_some();
        !needs_a_creature
            && (against.conditions.iter().any(|id| self.conditions.contains(id))
                || against.damage.iter().any(|kind| self.damage.contains(&fold(kind))))
    }
}

impl Roll<'_> {
    fn is_among(&self, skills: &Option<Vec<String>>, saves: &Option<Vec<String>>) -> bool {
        admits(if self.is_save { saves } else { skills }, self.id.as_slice())
    }

    fn mode_of(&self, own: Trait, effect: &Effect) -> Option<Mode> {
        let mode = match (own, self.is_save) {
            (Trait::OwnChecksAdvantage, false) | (Trait::OwnSavesAdvantage, true) => {
                Mode::Advantage
            }
            (Trait::OwnChecksDisadvantage, false) | (Trait::OwnSavesDisadvantage, true) => {
                Mode::Disadvantage
            }
            _ => return None,
        };
        self.is_among(&effect.skills, &effect.saves).then_some(mode)
    }

    fn takes(&self, modifier: &Modifier, effect: &Effect) -> bool {
        let skills = if modifier.skills.is_some() { &modifier.skills } else { &effect.skills };
        let saves = if modifier.saves.is_some() { &modifier.saves } else { &effect.saves };
        let purposes = modifier.purposes.as_ref().map(|purposes| match purposes {
            Either::Short(only) => std::slice::from_ref(only),
            Either::Long(all) => all.as_slice(),
        });
        self.is_among(skills, saves)
            && match modifier.to {
                ModifierTarget::Saves => {
                    self.is_save && modifier.against.as_ref().is_none_or(|it| self.cause.is(it))
                }
                ModifierTarget::Checks => {
                    !self.is_save
                        && admits(&modifier.abilities, &self.abilities)
                        && (self.proficient || !modifier.proficient)
                        && purposes.is_none_or(|all| {
                            all.iter().any(|one| Some(plain(one)) == self.purpose)
                        })
                }
                ModifierTarget::Unread => false,
            }
    }

    fn is_lifted_by(&self, floor: &CheckFloor) -> bool {
        !self.is_save
            && admits(&floor.skills, self.id.as_slice())
            && admits(&floor.abilities, &self.abilities)
            && (self.proficient || !floor.proficient)
    }
}

/// Whether there is no narrowing, or it names one of `ids`.
fn admits(narrowing: &Option<Vec<String>>, ids: &[&str]) -> bool {
    narrowing.as_ref().is_none_or(|listed| listed.iter().any(|id| ids.contains(&id.as_str())))
}

impl Subject<'_> {
    pub(crate) fn is_save(self) -> bool {
        matches!(self, Self::Trained(Training::Save, _))
    }
}

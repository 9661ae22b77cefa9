//! `advance`: changes a build, as far as the ruleset lets the GM.

use loremesh_proto::turn::v1::Command;
use loremesh_text::{length, number, one_line};

use super::attributes::{Attributes, attribute, bad_amount, malformed, text};
use super::edit::{Done, Edit};
use super::op::Action;
use crate::format::{Advancement, Field, FieldKind, Keyed, Named, Scalar, Training};
use crate::refusal::Refusal;
use crate::sheet::{Build, MOST_BYTES, Reading};

pub(super) enum Advance<'c> {
    Field(&'c str, Step<'c>),
    Ability(&'c str, Step<'c>),
    Tier(Training, &'c str, &'c str),
}

#[derive(Clone, Copy)]
pub(super) enum Step<'c> {
    To(&'c str),
    By(f64),
}

impl<'c> Advance<'c> {
    pub fn read(command: &'c Command) -> Result<Self, Refusal> {
        let step = || match (command.get("to"), command.text("by").map(finite)) {
            (Some(to), None) => Ok(Step::To(to)),
            (None, Some(Some(by))) => Ok(Step::By(by)),
            _ => Err(malformed("Give to=, or else by= as a number.")),
        };
        match ["field", "ability", "skill", "save"].map(|key| command.text(key)) {
            [Some(field), None, None, None] => Ok(Self::Field(field, step()?)),
            [None, Some(ability), None, None] => Ok(Self::Ability(ability, step()?)),
            [None, None, Some(skill), None] => {
                Ok(Self::Tier(Training::Skill, skill, text(command, "tier")?))
            }
            [None, None, None, Some(save)] => {
                Ok(Self::Tier(Training::Save, save, text(command, "tier")?))
            }
            _ => Err(malformed("Give exactly one of field=, ability=, skill= and save=.")),
        }
    }

    fn change(
        &self,
        reading: &Reading,
        allowed: &Advancement,
        build: &mut Build,
    ) -> Result<Done, Refusal> {
        match *self {
            Self::Field(name, step) => {
                let field = find("unknown-field", "field", name, &reading.layout.fields)?;
                let shared = reading.book.rules.party.iter().filter(|_| !reading.is_character());
                let is_counted =
                    shared.flat_map(|party| &party.from_members).any(|rule| rule.field == field.id);
                permit(allowed.fields.contains(&field.id) && !is_counted, field)?;
                let value = field_value(reading, field, step)?;
                let done = Done::new(&field.label, value.to_string());
                build.fields.insert(field.id.clone(), value);
                Ok(done)
            }
            Self::Ability(name, step) => {
                let mut abilities = reading.layout.abilities.iter();
                let short = abilities.find(|ability| {
                    ability.short.as_ref().is_some_and(|short| short.eq_ignore_ascii_case(name))
                });
                let ability = find("unknown-ability", "ability", name, &reading.layout.abilities)
                    .or_else(|unknown| short.ok_or(unknown))?;
                permit(allowed.abilities && ability.value.is_none(), ability)?;
                let stored = build
                    .abilities
                    .get(&ability.id)
                    .and_then(Scalar::number)
                    .unwrap_or(ability.default.into());
                let score = step.from(stored, ability.min.into(), ability.max.into(), true)?;
                build.abilities.insert(ability.id.clone(), Scalar::Number(score));
                Ok(Done::new(&ability.label, number(score)))
            }
            Self::Tier(training, name, tier) => {
                let (code, what, is_allowed, tiers) = match training {
                    Training::Skill => {
                        ("unknown-skill", "skill", allowed.skills, &mut build.skills)
                    }
                    Training::Save => ("unknown-save", "save", allowed.saves, &mut build.saves),
                };
                let skill = find(code, what, name, reading.layout.trained(training))?;
                permit(is_allowed, skill)?;
                let tier = find(
                    "unknown-tier",
                    "tier",
                    tier,
                    &reading.book.rules.resolution.common.proficiency_tiers,
                )?;
                tiers.insert(skill.id.clone(), tier.id.clone());
                Ok(Done::new(&skill.label, &tier.label))
            }
        }
    }
}

impl Action for Advance<'_> {
    fn name(&self) -> &'static str {
        "advance"
    }

    fn attributes(&self) -> Attributes {
        let (key, name, (how, value)) = match *self {
            Self::Field(name, step) => ("field", name, step.written()),
            Self::Ability(name, step) => ("ability", name, step.written()),
            Self::Tier(Training::Skill, name, tier) => ("skill", name, ("tier", tier.to_owned())),
            Self::Tier(Training::Save, name, tier) => ("save", name, ("tier", tier.to_owned())),
        };
        vec![attribute(key, Some(name)), attribute(how, Some(value))]
    }

    fn apply(&self, edit: &mut Edit) -> Result<Done, Refusal> {
        let disabled = || {
            Refusal::new(
                "advancement-disabled",
                "In this ruleset only the players change their builds.",
            )
        };
        let allowed = edit.reading.layout.advancement.as_ref().ok_or_else(disabled)?;
        let mut sheet = edit.sheet.clone();
        let done = self.change(edit.reading, allowed, &mut sheet.build)?;
        sheet.follow_edit(edit.reading);
        if serde_json::to_vec(&sheet).is_ok_and(|json| json.len() > MOST_BYTES) {
            return Err(Refusal::new("save-failed", "The sheet is too large to take this."));
        }
        edit.edited = Some(sheet);
        Ok(done)
    }
}

impl Step<'_> {
    fn written(self) -> (&'static str, String) {
        match self {
            Self::To(to) => (
                "to",
                to.strip_prefix('+').filter(|rest| finite(rest).is_some()).unwrap_or(to).to_owned(),
            ),
            Self::By(by) => ("by", number(by)),
        }
    }

    /// The new number, which is refused rather than clamped.
    fn from(self, stored: f64, min: f64, max: f64, integer: bool) -> Result<f64, Refusal> {
        let value = match self {
            Self::To(to) => finite(to),
            Self::By(by) => Some(stored + by),
        };
        value
            .filter(|value| (min..=max).contains(value) && (!integer || value.fract() == 0.0))
            .ok_or_else(|| {
                let range = format!(
                    "{} {} to {}",
                    if integer { "integer" } else { "number" },
                    number(min),
                    number(max)
                );
                bad_amount(format!(
                    "It is {} now, and must stay in this range: {range}.",
                    number(stored)
                ))
                .detailed(range)
            })
    }
}

fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

fn find<'k, T: Named>(
    code: &'static str,
    what: &str,
    name: &str,
    among: &'k Keyed<T>,
) -> Result<&'k T, Refusal> {
    among.find(name).ok_or_else(|| Refusal::unknown(code, what, name, &among.hint(name)))
}

fn permit(is_allowed: bool, entry: &impl Named) -> Result<(), Refusal> {
    is_allowed.then_some(()).ok_or_else(|| {
        Refusal::new("not-allowed", format!("The GM cannot advance {}.", entry.label()))
    })
}

fn field_value(reading: &Reading, field: &Field, step: Step) -> Result<Scalar, Refusal> {
    let stored = |id: &String| reading.field(id).and_then(Scalar::number).unwrap_or_default();
    match (&field.kind, step) {
        (FieldKind::Number { min, max, integer }, _) => {
            let totals =
                reading.layout.totals.iter().filter(|total| total.fields.contains(&field.id));
            let room = totals.map(|total| {
                total.max
                    - total.fields.iter().filter(|id| **id != field.id).map(stored).sum::<f64>()
            });
            step.from(stored(&field.id), *min, room.fold(*max, f64::min).max(*min), *integer)
                .map(Scalar::Number)
        }
        (FieldKind::Text { max_length } | FieldKind::LongText { max_length }, Step::To(text)) => {
            let text = Some(one_line(text)).filter(|text| length(text) <= *max_length);
            text.map(Scalar::Text).ok_or_else(|| {
                bad_amount(format!("{} takes at most {max_length} characters.", field.label))
            })
        }
        _ => Err(bad_amount(format!("{} is a text: set it with to=.", field.label))),
    }
}

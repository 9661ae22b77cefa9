//! The effects that apply to a character now.

use super::Reading;
use crate::format::{Effect, LevelEffect, Trait};
use crate::refusal::Refusal;

/// An effect, and the label of the condition, track or item that it comes from.
pub(crate) type Source<'a> = (&'a str, &'a Effect);

impl<'a> Reading<'a> {
    /// Those of conditions, then of levels reached, then of items.
    pub fn effects(&self) -> Vec<Source<'a>> {
        let levels = self.book.rules.combat.levels.iter().filter_map(|level| self.reached(level));
        let items = self.gear.effects(|reference| Some(self.value(reference)));
        let all = self.condition_effects().chain(levels).chain(items);
        all.filter(|(_, effect)| self.is_on(effect)).collect()
    }

    pub fn allows_healing(&self) -> Result<(), Refusal> {
        let prevents = |own: &Trait| matches!(own, Trait::CannotHeal | Trait::CannotHealNonmagical);
        match self.effects().iter().find(|(_, effect)| effect.effects.iter().any(prevents)) {
            Some((label, _)) => {
                Err(Refusal::new("cannot-heal", format!("{label} prevents healing.")))
            }
            None => Ok(()),
        }
    }

    pub(super) fn is_on(&self, effect: &Effect) -> bool {
        !effect.not_while.iter().any(|condition| self.live.has(condition))
    }

    pub(super) fn condition_effects(&self) -> impl Iterator<Item = Source<'a>> + use<'a> {
        let (book, layout) = (self.book, self.layout);
        let held = self.live.conditions.iter().filter_map(|id| book.plan.condition_effects.get(id));
        held.flatten().filter_map(move |place| {
            let entry = book.rules.combat.conditions.get(*place)?;
            Some((layout.live.conditions.by_id(&entry.condition)?.label.as_str(), &entry.effect))
        })
    }

    fn reached(&self, level: &'a LevelEffect) -> Option<Source<'a>> {
        let (label, value) = match (&level.track, &level.derived) {
            (Some(id), _) => {
                self.track(id).map(|slot| (&slot.track.label, slot.value(self.live).into()))?
            }
            (_, id) => self
                .layout
                .derived
                .by_id(id.as_ref()?)
                .map(|derived| (&derived.label, self.derived(&derived.id)))?,
        };
        (value >= level.at).then_some((label.as_str(), &level.effect))
    }
}

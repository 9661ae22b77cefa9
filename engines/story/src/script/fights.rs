//! A fight as the rules are asked for it, for each size of party.

use std::ops::RangeInclusive;

use loremesh_proto::turn::v1::{Adjustment, Call, Encounter, Foe};

use crate::format::{self, Creature, PartySizes};

#[derive(Debug)]
pub(crate) struct Fight {
    pub base: Encounter,
    variants: Vec<(RangeInclusive<u32>, Encounter)>,
}

impl Fight {
    pub fn new(fight: format::Fight) -> Self {
        let base = Encounter {
            id: fight.id,
            name: fight.name,
            note: fight.note.unwrap_or_default(),
            party_size: 0,
            battlefield: fight.battlefield.unwrap_or_default(),
            foes: fight.creatures.into_iter().map(foe).collect(),
        };
        let variants = fight.variants.into_iter().flatten().map(|variant| {
            let PartySizes { min, max } = variant.party;
            let encounter = Encounter {
                note: variant.note.unwrap_or_else(|| base.note.clone()),
                battlefield: variant.battlefield.unwrap_or_else(|| base.battlefield.clone()),
                foes: variant.creatures.into_iter().map(foe).collect(),
                ..base.clone()
            };
            (min..=max.unwrap_or(u32::MAX), encounter)
        });
        Self { variants: variants.collect(), base }
    }

    /// No variant covers a size of 0, which is one that is not known.
    pub fn for_party_of(&self, party_size: u32) -> Encounter {
        match self.variants.iter().find(|(sizes, _)| sizes.contains(&party_size)) {
            Some((_, variant)) => Encounter { party_size, ..variant.clone() },
            None => self.base.clone(),
        }
    }
}

fn foe(Creature { creature, count, name, adjust }: Creature) -> Foe {
    let adjustments = adjust.into_iter().flat_map(|adjust| {
        let format::Adjust { legendary_resistance, max_hp, calls, levels } = adjust;
        let always = format::Level { from: 0, legendary_resistance, max_hp, calls };
        std::iter::once(always).chain(levels).map(adjustment)
    });
    Foe {
        creature: creature.trim().to_owned(),
        count,
        name: name.unwrap_or_default(),
        adjustments: adjustments.collect(),
    }
}

fn adjustment(level: format::Level) -> Adjustment {
    let calls = level.calls.into_iter().flatten().map(|call| Call {
        action: call.action.trim().to_owned(),
        creature: call.creature.trim().to_owned(),
    });
    Adjustment {
        from_level: level.from,
        legendary_resistance: level.legendary_resistance,
        max_hp: level.max_hp,
        calls: calls.collect(),
    }
}

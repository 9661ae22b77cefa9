//! Value references: what they name, and what they may read.

use loremesh_diagnostics::At;

use super::{Rules, check_value};
use crate::format::{
    Definition, Either, FieldType, Formula, Layout, ListSum, Ref, Skill, StepTable, TrackRead,
    UntrainedAmount,
};
use crate::items::check_item_stat;

/// Checks that all that a reference names is on a character's sheet.
pub(crate) fn check_ref(rules: &Definition, reference: &Ref, at: &At) {
    check_names(rules, &rules.sheet, reference, at);
}

/// A sheet's layout, and what each of its derived values depends on.
pub(crate) struct Scope<'r> {
    pub rules: &'r Definition,
    pub layout: &'r Layout,
    /// For each derived value, whether it reads what play changes, however indirectly.
    live: Vec<bool>,
    /// The place of the first derived value that reads a skill or a save.
    first_skill_reader: Option<usize>,
}

impl<'r> Scope<'r> {
    pub fn new(rules: &'r Definition, layout: &'r Layout) -> Self {
        let first_skill_reader =
            layout.derived.iter().position(|derived| derived.formula.refs().iter().any(is_skill));
        let mut scope = Self { rules, layout, live: Vec::new(), first_skill_reader };
        for derived in &layout.derived {
            let is_live = matches!(derived.formula, Formula::StateTable { .. })
                || derived.formula.refs().iter().any(|reference| scope.is_live(reference));
            scope.live.push(is_live);
        }
        scope
    }

    /// A reference that may read anything.
    pub fn any(&self, reference: &Ref, at: &At) {
        check_names(self.rules, self.layout, reference, at);
    }

    /// The reference under `key`, if there is one.
    pub fn maybe(&self, key: &str, reference: &Option<Ref>, at: &At) {
        reference.iter().for_each(|reference| self.any(reference, &at.key(key)));
    }

    /// A reference whose value play must not change.
    pub fn fixed(&self, reference: &Ref, at: &At) {
        self.any(reference, at);
        at.require(
            !self.is_live(reference),
            "must not depend on a pool, a track, a state or the items held",
        );
    }

    /// A reference that skills are worked out from.
    pub fn before_skills(&self, reference: &Ref, at: &At) {
        self.before_abilities(reference, at);
        at.require(!is_skill(reference), "cannot read a skill or a save, which depend on it");
        if let Ref::Derived(id) = reference
            && let (Some(place), Some(first)) =
                (self.layout.derived.position(id), self.first_skill_reader)
        {
            at.require(
                place < first,
                format!("{id:?} must come before every derived value that reads a skill or a save"),
            );
        }
    }

    /// A reference that is read before the abilities that have a `value` are known.
    pub fn before_abilities(&self, reference: &Ref, at: &At) {
        if let Ref::AbilityScore(id) | Ref::AbilityMod(id) = reference {
            let is_computed =
                self.layout.abilities.by_id(id).is_some_and(|ability| ability.value.is_some());
            at.require(
                !is_computed,
                format!("cannot read {id:?}, which is itself worked out from a \"value\""),
            );
        }
    }

    fn is_live(&self, reference: &Ref) -> bool {
        let is_directly_live = |reference: &Ref| match reference {
            Ref::Derived(id) => {
                self.layout.derived.position(id).and_then(|place| self.live.get(place))
                    == Some(&true)
            }
            _ => reference.is_live(),
        };
        let has_live_value = |id: &String| {
            self.layout
                .abilities
                .by_id(id)
                .is_some_and(|ability| ability.value.iter().flatten().any(is_directly_live))
        };
        let is_live_skill = |skill: &Skill| {
            let added = match &skill.untrained {
                Some(Either::Long(UntrainedAmount::Add(reference))) => Some(reference),
                _ => None,
            };
            skill.cap.iter().chain(added).any(is_directly_live)
                || skill.ability.iter().any(has_live_value)
        };
        match reference {
            Ref::SkillMod(id) => self.layout.skills.by_id(id).is_some_and(is_live_skill),
            Ref::SaveMod(id) => self.layout.saves.by_id(id).is_some_and(is_live_skill),
            Ref::AbilityScore(id) | Ref::AbilityMod(id) => has_live_value(id),
            _ => is_directly_live(reference),
        }
    }
}

fn is_skill(reference: &Ref) -> bool {
    matches!(reference, Ref::SkillMod(_) | Ref::SaveMod(_))
}

fn check_names(rules: &Definition, layout: &Layout, reference: &Ref, at: &At) {
    let field =
        |key, id, field_type| _ = at.key(key).typed("field", id, &layout.fields, &[field_type]);
    match reference {
        Ref::Const(_) => {}
        Ref::Field(id) => field("field", id, FieldType::Number),
        Ref::AbilityModFromField(id) => field("abilityModFromField", id, FieldType::Enum),
        Ref::Derived(id) => _ = at.key("derived").names("derived value", id, &layout.derived),
        Ref::AbilityScore(id) => _ = at.key("abilityScore").names("ability", id, &layout.abilities),
        Ref::AbilityMod(id) => _ = at.key("abilityMod").names("ability", id, &layout.abilities),
        Ref::SkillMod(id) => _ = at.key("skillMod").names("skill", id, &layout.skills),
        Ref::SaveMod(id) => _ = at.key("saveMod").names("save", id, &layout.saves),
        Ref::LivePool(id) => _ = at.key("livePool").names("pool", id, &layout.live.pools),
        Ref::LiveTrack(id, read) => {
            if let Some(track) = at.key("liveTrack").names("track", id, &layout.live.tracks) {
                at.key("read").require(
                    *read != TrackRead::Penalty || track.takes_wounds(),
                    "only a wound track has a penalty",
                );
            }
        }
        Ref::ListSum(sum) => check_list_sum(layout, sum, &at.key("listSum")),
        Ref::ItemStat(_) if rules.is_broken("items") => {}
        Ref::ItemStat(query) => check_item_stat(rules, query, &at.key("itemStat")),
    }
}

fn check_list_sum(layout: &Layout, sum: &ListSum, at: &At) {
    at.require(sum.column.is_some() != sum.count, "needs exactly one of column and count");
    let Some(list) = at.key("list").names("list", &sum.list, &layout.lists) else { return };
    at.may_be_column("column", sum.column.as_ref(), list, &[FieldType::Number]);
    at.may_be_column("onlyWhen", sum.only_when.as_ref(), list, &[FieldType::Boolean]);
    if let Some(test) = &sum.matching
        && let Some(column) =
            at.key("where").key("column").names("column", &test.column, &list.columns)
        && !column.has_type_of(&test.equals)
    {
        check_value(column, &test.equals, &at.key("where").key("equals"));
    }
}

pub(crate) fn check_table(table: &StepTable, at: &At) {
    at.count(table.0.len(), 1..=100);
    at.require(table.0.is_sorted_by(|one, next| one.0 < next.0), "the thresholds must rise");
}

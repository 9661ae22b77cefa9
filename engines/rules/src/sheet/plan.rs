//! What reading a sheet needs to know of a ruleset, worked out once.

use std::collections::BTreeMap;

use crate::format::{Definition, Ref};

#[derive(Debug)]
pub(crate) struct Plan {
    /// A derived value reads a pool or a track, whose bounds may come from values below it.
    pub reads_bounds: bool,
    /// Condition ids to their places in `combat.conditions`.
    pub condition_effects: BTreeMap<String, Vec<usize>>,
}

impl Plan {
    pub fn new(rules: &Definition) -> Self {
        let mut refs = rules.sheet.derived.iter().flat_map(|derived| derived.formula.refs());
        let is_bounded =
            |reference: &Ref| matches!(reference, Ref::LivePool(_) | Ref::LiveTrack(..));
        let mut condition_effects: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (place, entry) in rules.combat.conditions.iter().enumerate() {
            condition_effects.entry(entry.condition.clone()).or_default().push(place);
        }
        let mut skills = rules.sheet.skills.iter().chain(&rules.sheet.saves);
        let capped = skills.any(|skill| skill.cap.as_ref().is_some_and(is_bounded));
        Self { reads_bounds: capped || refs.any(is_bounded), condition_effects }
    }
}

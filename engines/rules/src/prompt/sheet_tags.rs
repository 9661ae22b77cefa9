//! Teaches the sheet tag, with only the ops that this ruleset has a use for.

use super::listed;
use crate::format::{Advancement, Definition, Layout};

/// More conditions than this would crowd the prompt. The rest are still accepted.
const MOST_CONDITIONS: usize = 80;

pub(super) fn teaching(rules: &Definition) -> String {
    let mut ops = pools(rules);
    ops.extend(tracks_and_statuses(&rules.sheet));
    if let Some(rests) = listed("Rests", rules.rests.iter().map(|rest| &rest.label)) {
        let spending =
            rules.rests.iter().filter(|rest| !rest.dice().is_empty()).map(|rest| &rest.label);
        let dice = listed(" dice=\"N\" spends dice to heal in", spending).unwrap_or_default();
        ops.push(format!("[sheet: who=\"party\" op=\"rest\" rest=\"Name\"], once for each rest. It restores all that the rest does. {rests}{dice}"));
    }
    if rules
        .sheet
        .lists
        .iter()
        .flat_map(|list| &list.pools)
        .any(|pools| !pools.recharge_days.is_empty())
    {
        ops.push("[sheet: who=\"party\" op=\"pass\" days=\"N\"] when days go by, for what recharges with time.".to_owned());
    }
    ops.extend(rules.sheet.advancement.iter().flat_map(advancement));
    if rules.sheet.advancement.as_ref().is_some_and(|allowed| allowed.skills || allowed.saves) {
        ops.extend(listed(
            "Tiers",
            rules.resolution.common.proficiency_tiers.iter().map(|tier| &tier.label),
        ));
    }
    if let Some(party) = &rules.party {
        let fields = party.layout.advancement.iter().flat_map(|allowed| &allowed.fields);
        let advance = listed(" op=\"advance\" field=\"Name\" by=\"N\" changes its", fields)
            .unwrap_or_default();
        let texts = [
            party.text.as_ref(),
            party.layout.advancement.as_ref().and_then(|allowed| allowed.text.as_ref()),
        ];
        let text: String = texts.into_iter().flatten().map(|text| format!(" {text}")).collect();
        ops.push(format!("sheet=\"party\", in place of who, spends from or restores a pool of {}.{advance}{text}", party.label));
    }
    let opening = "The engine keeps the sheets. Write a tag for each change, and never write its result. \
                   Add who=\"Name\" for a companion, or who=\"party\" for everyone.";
    let opening = (!ops.is_empty()).then(|| opening.to_owned());
    rules.gm.sheet_guidance.iter().cloned().chain(opening).chain(ops).collect::<Vec<_>>().join("\n")
}

fn pools(rules: &Definition) -> Vec<String> {
    let (sheet, mut ops) = (&rules.sheet, Vec::new());
    if !sheet.live.pools.is_empty() || sheet.lists.iter().any(|list| list.pools.is_some()) {
        ops.push("[sheet: op=\"spend\" pool=\"Name\" amount=\"N\"] pays from a pool. op=\"restore\" refills it, and op=\"damage\" takes what it can.".to_owned());
    }
    let with_temp = sheet.live.pools.iter().filter(|pool| pool.allow_temp).map(|pool| &pool.label);
    ops.extend(listed("op=\"temp\" sets the temporary points of", with_temp));
    let mut entries = rules.catalogs.iter().flat_map(|catalog| catalog.entries());
    if entries.any(|entry| entry.mechanics.as_ref().is_some_and(|own| !own.cost.is_empty())) {
        let upcast = if sheet.live.groups().next().is_some() {
            " pool=\"Name\" pays from another pool of the same kind."
        } else {
            ""
        };
        let ritual = if sheet.lists.iter().any(|list| list.ritual.is_some()) {
            " ritual=\"yes\" is a ritual, which costs nothing."
        } else {
            ""
        };
        ops.push(format!("[sheet: op=\"use\" name=\"Name\"] pays for something that the sheet lists.{upcast}{ritual}"));
    }
    ops
}

fn tracks_and_statuses(sheet: &Layout) -> Vec<String> {
    let live = &sheet.live;
    let plain = live.tracks.iter().filter(|track| !track.takes_wounds()).map(|track| &track.label);
    let mut ops = Vec::from_iter(listed(
        "[sheet: op=\"track\" track=\"Name\" by=\"N\"], or to=\"N\". Tracks",
        plain,
    ));
    ops.extend(live.tracks.iter().filter_map(|track| {
        let tag = format!("[sheet: op=\"damage\" track=\"{}\" kind=\"Name\" amount=\"N\"] marks wounds, and below 0 heals. Kinds", track.label);
        listed(&tag, track.kinds.as_ref()?.ids())
    }));
    let conditions =
        live.conditions.iter().filter(|condition| condition.pickable).take(MOST_CONDITIONS);
    ops.extend(listed(
        "[sheet: op=\"condition\" condition=\"Name\" state=\"on\"], or \"off\". Conditions",
        conditions.map(|condition| &condition.label),
    ));
    ops.extend(live.states.iter().filter_map(|state| {
        listed(
            &format!("[sheet: op=\"state\" state=\"{}\" value=\"Name\"]. Values", state.label),
            &state.values,
        )
    }));
    let notes = live.text.iter().map(|note| &note.label);
    ops.extend(listed("[sheet: op=\"note\" field=\"Name\" value=\"Text\"] keeps a note, and an empty value clears it. Notes", notes));
    ops
}

fn advancement(allowed: &Advancement) -> Vec<String> {
    let others = [
        (allowed.abilities, "[sheet: op=\"advance\" ability=\"Name\" by=\"N\"]"),
        (allowed.skills, "[sheet: op=\"advance\" skill=\"Name\" tier=\"Name\"]"),
        (allowed.saves, "[sheet: op=\"advance\" save=\"Name\" tier=\"Name\"]"),
    ];
    let fields = listed(
        "[sheet: op=\"advance\" field=\"Name\" by=\"N\"], or to=, changes a build for good. Fields",
        &allowed.fields,
    );
    let others =
        others.into_iter().filter(|(is_allowed, _)| *is_allowed).map(|(_, tag)| tag.to_owned());
    fields.into_iter().chain(others).chain(allowed.text.clone()).collect()
}

//! Fights, their variants and their foes.

use loremesh_diagnostics::At;

use super::names::Names;
use super::strings::Strings;
use crate::format::{Adjust, Call, Creature, Fight, PartySizes};

const LARGEST_PARTY: u32 = loremesh_proto::limits::MOST_MEMBERS as u32;

pub(super) fn check(at: &At<'_>, fight: &Fight, names: &Names<'_>) {
    at.key("name").text(&fight.name, 80);
    check_roster(at, &fight.creatures, &fight.note);
    names.board_if_any(at, &fight.battlefield);
    let mut covered = Vec::new();
    for (at, variant) in at.entries_if_any("variants", &fight.variants, 1..=32) {
        check_roster(&at, &variant.creatures, &variant.note);
        names.board_if_any(&at, &variant.battlefield);
        let at = at.key("party");
        let PartySizes { min, max } = variant.party;
        let max = max.unwrap_or(LARGEST_PARTY.max(min));
        at.within(if min == 0 { min } else { max }, 1..=LARGEST_PARTY);
        if min > max {
            at.error("out-of-range", "\"min\" must not be above \"max\"");
        }
        let sizes = min..=max.min(LARGEST_PARTY);
        if let Some(size) = sizes.clone().find(|size| covered.contains(size)) {
            at.error("repeated", format!("an earlier variant already covers a party of {size}"));
        }
        covered.extend(sizes);
    }
}

fn check_roster(at: &At<'_>, foes: &[Creature], note: &Option<String>) {
    at.text_if_any("note", note, 300);
    for (at, foe) in at.entries("creatures", foes, 1..=12) {
        at.key("creature").text(&foe.creature, 200);
        at.key("count").within(foe.count, 1..=20);
        if let Some(name) = &foe.name {
            at.key("name").word(name, 60);
        }
        if let Some(adjust) = &foe.adjust {
            check_adjust(&at.key("adjust"), adjust);
        }
    }
}

fn check_adjust(at: &At<'_>, adjust: &Adjust) {
    let changes = check_changes(at, adjust.legendary_resistance, adjust.max_hp, &adjust.calls);
    if !changes && adjust.levels.is_empty() {
        at.error("missing-key", "needs legendaryResistance, maxHp, calls or levels");
    }
    let mut last = None;
    for (at, level) in at.entries("levels", &adjust.levels, 0..=8) {
        at.key("from").within(level.from, 1..=30);
        if last.replace(level.from).is_some_and(|last| level.from <= last) {
            at.key("from").error("out-of-range", "must be above that of the level before");
        }
        if !check_changes(&at, level.legendary_resistance, level.max_hp, &level.calls) {
            at.error("missing-key", "needs legendaryResistance, maxHp or calls");
        }
    }
}

/// Returns whether anything is changed at all.
fn check_changes(
    at: &At<'_>,
    resistance: Option<u32>,
    health: Option<u32>,
    calls: &Option<Vec<Call>>,
) -> bool {
    if let Some(resistance) = resistance {
        at.key("legendaryResistance").within(resistance, 0..=10);
    }
    if let Some(health) = health {
        at.key("maxHp").within(health, 1..=100_000);
    }
    for (at, call) in at.entries_if_any("calls", calls, 1..=8) {
        at.key("action").text(&call.action, 80);
        at.key("creature").text(&call.creature, 200);
    }
    resistance.is_some() || health.is_some() || calls.is_some()
}

//! Seasons, exposures and Held Ground.

use std::collections::BTreeSet;

use loremesh_diagnostics::At;

use super::flags;
use super::names::Names;
use super::strings::Strings;
use crate::format::{Bonus, Exposure, HeldGround, Owing, Save, SeasonHold, TrackMove};

pub(super) fn check_seasons(at: &At<'_>, seasons: &[SeasonHold], names: &Names<'_>) {
    let mut held = BTreeSet::new();
    for (at, hold) in at.entries("seasons", seasons, 0..=64) {
        names.place_if_any(&at, "place", &hold.place);
        if !held.insert(&hold.place) {
            let place = hold.place.as_deref().unwrap_or("the whole world");
            at.error("repeated", format!("an earlier entry already gives {place} a season"));
        }
    }
}

pub(super) fn check_exposure(at: &At<'_>, exposure: &Exposure, names: &Names<'_>) {
    names.place(&at.key("place"), &exposure.place);
    at.key("hours").within(exposure.hours, 1..=48);
    at.text_if_any("label", &exposure.label, 80);
    at.text_if_any("tell", &exposure.tell, 300);
    for (at, change) in at.entries_if_any("tracks", &exposure.tracks, 1..=4) {
        check_track_move(&at, change);
    }
    for (at, condition) in at.entries_if_any("applies", &exposure.applies, 1..=4) {
        at.sheet_name(condition);
    }
    if exposure.tracks.is_none() && exposure.applies.is_none() {
        at.error("missing-key", "needs \"tracks\", \"applies\" or both");
    }
    if let Some(save) = &exposure.save {
        check_save(&at.key("save"), save);
    }
    flags::check_conditions(at, &exposure.conditions, names);
}

pub(super) fn check_track_move(at: &At<'_>, change: &TrackMove) {
    check_track(at, &change.track, change.by);
    if let Some(stop) = change.up_to {
        at.key("upTo").within(stop, -1000..=1000);
    }
}

fn check_track(at: &At<'_>, track: &str, by: i32) {
    at.key("track").sheet_name(track);
    at.key("by").within(by, -10..=10);
}

fn check_save(at: &At<'_>, save: &Save) {
    at.key("save").sheet_name(&save.save);
    at.key("difficulty").within(save.difficulty, 0..=1000);
    let Some(against) = &save.against else { return };
    for (key, list) in [("conditions", &against.conditions), ("damage", &against.damage)] {
        for (at, name) in at.key("against").entries_if_any(key, list, 1..=8) {
            at.text(name.trim(), 40);
        }
    }
}

pub(super) fn check_held_ground(at: &At<'_>, ground: &HeldGround, names: &Names<'_>) {
    names.place_if_any(at, "place", &ground.place);
    flags::check_conditions(at, &ground.conditions, names);
    at.text_if_any("label", &ground.label, 80);
    at.text_if_any("tell", &ground.tell, 300);
    if let Some(condition) = &ground.condition {
        at.key("condition").sheet_name(condition);
    }
    for (at, mark) in at.entries_if_any("marks", &ground.marks, 1..=4) {
        check_track(&at, &mark.track, mark.by);
    }
    if let Some(owing) = ground.release.as_ref().and_then(|release| release.owing.as_ref()) {
        check_owing(&at.key("release").key("owing"), owing, names);
    }
}

fn check_owing(at: &At<'_>, owing: &Owing, names: &Names<'_>) {
    if let Some(track) = &owing.track {
        at.key("track").sheet_name(track);
    }
    match &owing.bonus {
        Some(Bonus::Fixed(bonus)) => at.key("bonus").within(*bonus, -20..=20),
        Some(Bonus::Flag(id)) => {
            let at = at.key("bonus").key("flag");
            if let Some(flag) = names.flags.find(&at, id) {
                flags::need_number(&at, flag);
            }
        }
        None => {}
    }
}

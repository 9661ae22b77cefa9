//! Pools, tracks, notes, conditions and states.

use std::collections::BTreeSet;

use loremesh_diagnostics::At;

use super::fields::{check_choices, check_hide_when};
use super::{Rules, Scope, check_table};
use crate::format::{Either, FieldType, Fill, HideWhen, Keyed, OnFull, Subject, Track, WoundKind};

pub(super) fn check(scope: &Scope, at: &At) {
    let (layout, live) = (scope.layout, &scope.layout.live);
    at.declares("pools", &live.pools, 0..=60);
    at.declares("tracks", &live.tracks, 0..=30);
    at.declares("text", &live.text, 0..=12);
    at.declares("conditions", &live.conditions, 0..=1000);
    at.declares("states", &live.states, 0..=12);
    at.apart("tracks", &live.tracks, "pool", &live.pools);
    check_pools(scope, at);
    for (at, track) in at.each("tracks", &live.tracks) {
        check_track(scope, track, &at);
    }
    for (at, note) in at.each("text", &live.text) {
        at.key("maxLength").within(note.max_length, 1..=500);
        match &note.hide_when {
            Some(HideWhen { subject: Subject::Derived(id), test }) => {
                let at = at.key("hideWhen");
                at.key("derived").names("derived value", id, &layout.derived);
                at.require(
                    test.values().iter().all(|value| value.number().is_some()),
                    "a derived value is compared with numbers",
                );
            }
            rule => check_hide_when(layout, rule, &at),
        }
    }
    for (at, state) in at.each("states", &live.states) {
        at.key("values").count(state.values.len(), 2..=40);
        for (at, value) in at.each("values", &state.values) {
            at.text(value, 80);
            at.require(!value.contains('"'), "must not hold a quotation mark");
        }
        check_choices(&state.values, &state.value_labels, &at);
        state
            .default
            .iter()
            .for_each(|default| _ = at.key("default").known("value", default, &state.values));
        check_hide_when(layout, &state.hide_when, &at);
    }
}

pub(super) fn check_pools(scope: &Scope, at: &At) {
    for (at, pool) in at.each("pools", &scope.layout.live.pools) {
        for (key, reference) in [
            ("max", Some(&pool.max)),
            ("startFrom", pool.start_from.as_ref()),
            ("level", pool.level.as_ref()),
        ] {
            reference.iter().for_each(|reference| scope.fixed(reference, &at.key(key)));
        }
        pool.group.iter().for_each(|group| at.key("group").id(group));
        at.may_list("pays", &pool.pays, 1..=4);
        for (at, group) in at.each("pays", pool.pays.as_deref().unwrap_or_default()) {
            at.known("pool group", group, scope.layout.live.groups());
            at.require(pool.group.as_ref() != Some(group), "a pool always pays for its own group");
        }
        at.may_say("unit", &pool.unit, 80);
        at.may_say("units", &pool.units, 80);
        check_hide_when(scope.layout, &pool.hide_when, &at);
    }
}

fn check_track(scope: &Scope, track: &Track, at: &At) {
    match &track.max {
        Either::Short(max) if *max < track.min => at.key("min").refuse("is above \"max\""),
        Either::Short(max) => at.may_be("default", track.default, track.min..=*max),
        Either::Long(reference) => {
            scope.fixed(reference, &at.key("max"));
            at.key("default").require(
                track.default.is_none_or(|default| default >= track.min),
                "is below \"min\"",
            );
        }
    }
    track.start_from.iter().for_each(|reference| scope.fixed(reference, &at.key("startFrom")));
    check_hide_when(scope.layout, &track.hide_when, at);
    if let Some(kinds) = &track.kinds {
        return check_wounds(scope, track, kinds, at);
    }
    let wound_keys = [
        ("levels", track.levels.is_some()),
        ("boxes", track.boxes.is_some()),
        ("fill", track.fill.is_some()),
        ("onFull", track.on_full.is_some()),
        ("extra", track.extra.is_some()),
    ];
    for (key, given) in wound_keys {
        at.key(key).require(!given, "belongs to a wound track, which needs \"kinds\"");
    }
}

fn check_wounds(scope: &Scope, track: &Track, kinds: &Keyed<WoundKind>, at: &At) {
    at.declares("kinds", kinds, 1..=6);
    let mut severities = BTreeSet::new();
    for (at, kind) in at.each("kinds", kinds) {
        at.key("label").length(&kind.label, 0..=16);
        at.key("severity").within(kind.severity, -100..=100);
        at.key("severity")
            .require(severities.insert(kind.severity), "another kind has this severity");
    }
    at.key("min").require(track.min == 0, "must be 0 on a wound track");
    at.key("default")
        .require(track.default.unwrap_or_default() == 0, "a wound track starts unmarked");
    at.key("startFrom").require(track.start_from.is_none(), "a wound track starts unmarked");
    at.key("hideWhen").require(track.hide_when.is_none(), "a wound track cannot be hidden");
    let can_upgrade = track.fill != Some(Fill::Indexed) || track.on_full == Some(OnFull::Refuse);
    at.key("fill").require(can_upgrade, "an indexed track needs \"onFull\": \"refuse\"");
    match (&track.levels, &track.boxes) {
        (Some(levels), None) => {
            at.key("levels").count(levels.len(), 1..=16);
            let counts_levels =
                matches!(track.max, Either::Short(max) if usize::try_from(max) == Ok(levels.len()));
            at.key("max")
                .require(counts_levels, format!("must be the number of levels, {}", levels.len()));
            let mut above = 0;
            for (at, level) in at.each("levels", levels) {
                at.key("label").text(&level.label, 80);
                at.key("penalty").within(level.penalty, -1000..=0);
                at.key("penalty").require(
                    level.penalty <= above || level.penalty > 0,
                    "is lighter than the penalty of the level before",
                );
                above = level.penalty;
            }
        }
        (None, Some(boxes)) => {
            let table = at.key("boxes").key("penalty").key("table");
            check_table(&boxes.penalty.table, &table);
            table.require(
                boxes.penalty.table.0.iter().all(|(_, penalty)| *penalty <= 0.0),
                "a penalty must be 0 or less",
            );
            if let Either::Short(max) = track.max {
                at.key("max").within(max, 0..=64);
            }
            at.key("extra").require(track.extra.is_none(), "goes with levels, not with boxes");
        }
        _ => at.refuse("a wound track needs exactly one of levels and boxes"),
    }
    if let Some(extra) = &track.extra
        && let Some(list) =
            at.key("extra").key("list").names("list", &extra.list, &scope.layout.lists)
    {
        for (key, column) in
            [("countColumn", &extra.count_column), ("penaltyColumn", &extra.penalty_column)]
        {
            at.key("extra").may_be_column(key, Some(column), list, &[FieldType::Number]);
        }
    }
}

//! `sheet.migrations`: every value must have somewhere to go.

use std::collections::BTreeSet;

use loremesh_diagnostics::At;

use super::Rules;
use crate::format::{
    FieldType, Layout, LiveSort, Migration, MigrationStep, Route, RouteLive, Scalar, SetColumn,
    Sort,
};

const MOST_ENTRIES: usize = 32;
const MOST_STEPS: usize = 64;

pub(super) fn check(layout: &Layout, at: &At) {
    at.may_list("migrations", &layout.migrations, 1..=MOST_ENTRIES);
    let mut entries: Vec<(At, &Migration)> =
        at.each("migrations", layout.migrations.as_deref().unwrap_or_default()).collect();
    let mut seen = BTreeSet::new();
    for (at, entry) in &entries {
        let from = at.key("from");
        from.require(entry.from >= 1, "must be 1 or more");
        from.require(
            entry.from < layout.version,
            format!("must be below the sheet's version, {}", layout.version),
        );
        if !seen.insert(entry.from) {
            from.error("repeated", format!("another entry starts from layout {}", entry.from));
        }
        at.key("steps").count(entry.steps.len(), 1..=MOST_STEPS);
    }

    entries.truncate(MOST_ENTRIES);
    entries.sort_by_key(|(_, entry)| entry.from);
    let (places, steps): (Vec<_>, Vec<_>) = entries
        .iter()
        .flat_map(|(at, entry)| at.each("steps", &entry.steps).take(MOST_STEPS))
        .unzip();
    for (nth, (at, step)) in places.iter().zip(&steps).enumerate() {
        let later = steps.get(nth + 1..).unwrap_or_default();
        match step {
            MigrationStep::Rename { sort, from, to } => {
                check_rename(layout, *sort, from, to, later, at)
            }
            MigrationStep::Route(route) => check_route(layout, route, &steps, later, at),
            MigrationStep::SetColumn(step) => check_set_column(layout, step, &at.key("setColumn")),
            MigrationStep::RouteLive(route) => check_route_live(layout, route, at),
        }
    }
}

/// Where the `later` renames finally take an id.
fn end<'m>(sort: Sort, id: &'m str, later: &[&'m MigrationStep]) -> &'m str {
    later.iter().fold(id, |id, step| match step {
        MigrationStep::Rename { sort: renamed, from, to } if *renamed == sort && from == id => to,
        _ => id,
    })
}

fn check_rename(
    layout: &Layout,
    sort: Sort,
    from: &str,
    to: &str,
    later: &[&MigrationStep],
    at: &At,
) {
    let (what, ids): (_, Vec<_>) = match sort {
        Sort::Ability => ("ability", layout.abilities.ids().collect()),
        Sort::Skill => ("skill", layout.skills.ids().collect()),
        Sort::Save => ("save", layout.saves.ids().collect()),
        Sort::Field => ("field", layout.fields.ids().collect()),
    };
    at.key("from").id(from);
    at.key("from")
        .require(!ids.contains(&from), format!("the sheet still has the {what} {from:?}"));
    let end = end(sort, to, later);
    let is_routed =
        |step: &&MigrationStep| matches!(step, MigrationStep::Route(route) if route.field == end);
    if !(sort == Sort::Field && later.iter().any(is_routed)) {
        at.key("to").known(what, end, ids);
    }
}

fn check_route(
    layout: &Layout,
    route: &Route,
    all: &[&MigrationStep],
    later: &[&MigrationStep],
    at: &At,
) {
    at.key("route").id(&route.field);
    let renames_it = |step: &&MigrationStep| matches!(step, MigrationStep::Rename { sort: Sort::Field, from, .. } if *from == route.by);
    if !all.iter().any(renames_it) {
        at.key("by").names("field", &route.by, &layout.fields);
    }
    let check_target = |id: &str, at: At| {
        let types = [FieldType::Number, FieldType::Text, FieldType::LongText];
        let Some(field) = at.typed("field", end(Sort::Field, id, later), &layout.fields, &types)
        else {
            return;
        };
        let is_empty = !field.has_default
            || field.blank.number() == Some(0.0)
            || field.blank.text() == Some("");
        at.require(
            is_empty,
            format!(
                "{:?} has a default, so every sheet that is routed elsewhere would gain it",
                field.id
            ),
        );
    };
    at.key("cases").count(route.cases.len(), 1..=32);
    for (nth, (at, case)) in at.each("cases", &route.cases).enumerate().take(32) {
        at.key("words").count(case.words.len(), 1..=8);
        at.each("words", &case.words).for_each(|(at, word)| at.length(word.trim(), 1..=40));
        check_target(&case.to, at.key("to"));
        if route.cases.iter().take(nth).any(|earlier| earlier == case) {
            at.error("repeated", "an earlier case is the same");
        }
    }
    check_target(&route.otherwise, at.key("else"));
    match &route.default {
        Some(Scalar::Text(text)) => at.key("default").length(text, 0..=200),
        Some(Scalar::Flag(_)) => {
            at.key("default").error("wrong-type", "must be a number or a text")
        }
        Some(Scalar::Number(_)) | None => {}
    }
}

fn check_set_column(layout: &Layout, step: &SetColumn, at: &At) {
    at.key("where").count(step.matching.len(), 1..=8);
    let Some(list) = at.key("list").names("list", &step.list, &layout.lists) else { return };
    at.key("column").names("column", &step.column, &list.columns);
    at.key("to").length(step.to.text().unwrap_or_default(), 0..=4000);
    for (column, values) in &step.matching {
        let at = at.key("where").key(column);
        at.names("column", column, &list.columns);
        at.require(!values.is_empty(), "must not be empty");
        at.require(
            !values.iter().any(|value| matches!(value, Scalar::Flag(_))),
            "may hold only texts and numbers",
        );
    }
}

fn check_route_live(layout: &Layout, route: &RouteLive, at: &At) {
    let live = &layout.live;
    let (what, ids): (_, Vec<_>) = match route.sort {
        LiveSort::Pool => ("pool", live.pools.ids().collect()),
        LiveSort::Track => ("track", live.tracks.ids().collect()),
    };
    at.key("from").id(&route.from);
    at.key("from").require(
        !ids.contains(&route.from.as_str()),
        format!("the sheet still has the {what} {:?}", route.from),
    );
    at.key("cases").count(route.cases.len(), 1..=32);
    at.unique("cases", &route.cases, String::as_str);
    for (at, id) in at.each("cases", &route.cases).chain([(at.key("else"), &route.otherwise)]) {
        at.known(what, id, &ids);
    }
    if route.sort == LiveSort::Track {
        let targets =
            route.cases.iter().chain([&route.otherwise]).filter_map(|id| live.tracks.by_id(id));
        let shapes: BTreeSet<_> = targets.map(|track| track.takes_wounds()).collect();
        at.require(shapes.len() <= 1, "the targets must be all wound tracks, or all plain ones");
    }
}

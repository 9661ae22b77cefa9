//! Reading a sheet that was written for an older layout.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeBounds;

use loremesh_text::fold;

use super::words::Words;
use super::{Build, Live, Reading, Sheet};
use crate::format::{
    Layout, LiveSort, Migration, MigrationStep, Route, RouteLive, Scalar, SetColumn, Sort,
};

impl Layout {
    /// The steps that lead on from these layouts, in the order that they run.
    fn steps_from(&self, layouts: impl RangeBounds<u32>) -> impl Iterator<Item = &MigrationStep> {
        let mut entries: Vec<&Migration> = self
            .migrations
            .iter()
            .flatten()
            .filter(|entry| layouts.contains(&entry.from))
            .collect();
        entries.sort_by_key(|entry| entry.from);
        entries.into_iter().flat_map(|entry| &entry.steps)
    }

    /// The steps that would move something in `live`. Live state has no version, so all may.
    pub(crate) fn live_routes<'l>(&'l self, live: &'l Live) -> impl Iterator<Item = &'l RouteLive> {
        let routes = self.steps_from(..).filter_map(|step| {
            if let MigrationStep::RouteLive(route) = step { Some(route) } else { None }
        });
        routes.filter(|route| match route.sort {
            LiveSort::Pool => live.pools.contains_key(&route.from),
            LiveSort::Track => {
                live.tracks.contains_key(&route.from) || live.wounds.contains_key(&route.from)
            }
        })
    }
}

impl Sheet {
    /// Brings the sheet to the layout. One from a newer layout keeps its version.
    pub(crate) fn migrate(&mut self, layout: &Layout) {
        self.migrate_to(layout, layout.version);
        self.sum_cells(layout);
    }

    /// Takes only the steps up to an earlier `version` of the layout.
    pub(crate) fn migrate_to(&mut self, layout: &Layout, version: u32) {
        if self.v < version {
            layout.steps_from(self.v..version).for_each(|step| self.build.take_step(step));
            self.v = version;
        }
    }
}

impl Build {
    fn take_step(&mut self, step: &MigrationStep) {
        match step {
            MigrationStep::Rename { sort: Sort::Ability, from, to } => {
                copy(&mut self.abilities, from, to)
            }
            MigrationStep::Rename { sort: Sort::Field, from, to } => {
                copy(&mut self.fields, from, to)
            }
            MigrationStep::Rename { sort, from, to } => {
                copy(
                    if *sort == Sort::Skill { &mut self.skills } else { &mut self.saves },
                    from,
                    to,
                );
                copy(&mut self.bonuses, from, to);
            }
            MigrationStep::Route(route) => self.route(route),
            MigrationStep::SetColumn(step) => self.set_column(step),
            MigrationStep::RouteLive(_) => {}
        }
    }

    fn route(&mut self, route: &Route) {
        let Some(value) = self.fields.get(&route.field).or(route.default.as_ref()).cloned() else {
            return;
        };
        let words =
            Words::of(self.fields.get(&route.by).and_then(Scalar::text).unwrap_or_default());
        let matching =
            route.cases.iter().filter(|case| case.words.iter().any(|word| words.contain(word)));
        let target = only(matching.map(|case| &case.to)).unwrap_or(&route.otherwise);
        self.fields.entry(target.clone()).or_insert(value);
    }

    fn set_column(&mut self, step: &SetColumn) {
        let is_alike = |cell: &Scalar, value: &Scalar| match (cell, value) {
            (Scalar::Text(cell), Scalar::Text(value)) => fold(cell) == fold(value),
            _ => cell == value,
        };
        for row in self.lists.get_mut(&step.list).into_iter().flatten() {
            let mut tests = step.matching.iter();
            if tests.all(|(column, values)| {
                row.get(column).is_some_and(|cell| values.iter().any(|value| is_alike(cell, value)))
            }) {
                row.insert(step.column.clone(), step.to.clone());
            }
        }
    }
}

impl Reading<'_> {
    /// The live state with each old pool and track moved to the one that this sheet shows.
    pub(crate) fn migrated_live(&self) -> Live {
        let mut live = self.live.clone();
        for route in self.layout.live_routes(self.live) {
            let is_shown = |id: &&String| match route.sort {
                LiveSort::Pool => self.pool(id).is_some(),
                LiveSort::Track => self.track(id).is_some(),
            };
            let target = only(route.cases.iter().filter(is_shown)).unwrap_or(&route.otherwise);
            if route.sort == LiveSort::Pool {
                shift(&mut live.pools, &route.from, Some(target));
            } else {
                let takes_wounds =
                    self.layout.live.tracks.by_id(target).is_some_and(|track| track.takes_wounds());
                shift(&mut live.wounds, &route.from, takes_wounds.then_some(target));
                shift(&mut live.tracks, &route.from, (!takes_wounds).then_some(target));
            }
        }
        live
    }
}

/// The source stays, and a target that is stored is left alone.
fn copy<T: Clone>(map: &mut BTreeMap<String, T>, from: &str, to: &str) {
    if let Some(value) = map.get(from).cloned() {
        map.entry(to.to_owned()).or_insert(value);
    }
}

/// The source goes, and a target that is stored is left alone.
fn shift<T>(map: &mut BTreeMap<String, T>, from: &str, to: Option<&String>) {
    if let (Some(value), Some(to)) = (map.remove(from), to) {
        map.entry(to.clone()).or_insert(value);
    }
}

/// The one id among `ids`, however often it comes.
fn only<'i>(ids: impl Iterator<Item = &'i String>) -> Option<&'i String> {
    let mut distinct: BTreeSet<_> = ids.collect();
    distinct.pop_first().filter(|_| distinct.is_empty())
}

//! Keeps the towns in step with the places and people, under their hand layouts.

use std::collections::{BTreeMap, BTreeSet};

use loremesh_diagnostics::At;

use super::Judge;
use super::layout::{self, is_spoken_for};
use crate::file::edits::Edits;
use crate::file::stored::Stored;
use crate::file::town::Town;
use crate::file::town_edits::TownEdit;
use crate::generate::town::{Residents, lay_out_missing};

pub(super) fn update(at: &At, stored: &mut Stored, former: &Edits, edits: &Edits, judge: &Judge) {
    let Stored { snapshot, unedited, .. } = stored;
    // An added settlement that changes its size is laid out afresh.
    let resized = edits
        .added
        .iter()
        .filter(|it| former.added.iter().any(|was| was.id == it.id && was.size != it.size));
    for place in resized {
        snapshot.towns.remove(&place.id);
        unedited.towns.remove(&place.id);
    }
    let fresh = lay_out_missing(snapshot, &edits.maps);
    let mut standing = std::mem::take(&mut snapshot.towns);
    standing.extend(fresh);
    let mut covered = std::mem::take(&mut unedited.towns);

    let places = snapshot.land().places.iter().map(|place| (place.id.as_str(), place)).collect();
    let layouts = layouts(at, edits, &standing, judge);
    let mut towns = BTreeMap::new();
    for residents in Residents::of_each(snapshot, &edits.maps) {
        let id = &residents.settlement.id;
        let (layout, plain) = (layouts.get(id), covered.remove(id));
        // An imported town may have come with its layout built in, and nothing to go back to.
        let is_built_in =
            plain.is_none() && layout.is_some_and(|(_, layout)| former.towns.contains(layout));
        let Some(mut town) = plain.or_else(|| standing.remove(id)) else { continue };
        let (width, layout_of) = (town.width, layout.map(|(_, layout)| *layout));
        residents.update(
            &mut town,
            |lot, home| layout_of.is_some_and(|it| is_spoken_for(it, width, lot, home)),
            &places,
        );
        if let Some(&(nth, _)) = layout.filter(|_| !is_built_in)
            && let Some(edited) = judged(at, &town, edits, nth, judge)
        {
            unedited.towns.insert(id.clone(), std::mem::replace(&mut town, edited));
        }
        towns.insert(id.clone(), town);
    }
    for (id, (nth, _)) in layouts.iter().filter(|(id, _)| !towns.contains_key(**id)) {
        judge.drop_entry(&at.key("towns").index(*nth), "towns", *nth, &no_such(id));
    }
    snapshot.towns = towns;
}

/// Tries each layout of a snapshot on its town. Only the `fresh` towns lack theirs, and take them.
pub(super) fn review(at: &At, stored: &mut Stored, edits: &Edits, fresh: &[String], judge: &Judge) {
    let Stored { snapshot, unedited, .. } = stored;
    for (id, (nth, _)) in layouts(at, edits, &snapshot.towns, judge) {
        let Some(town) = snapshot.towns.get_mut(id) else { continue };
        let is_fresh = fresh.contains(id);
        let plain = unedited.towns.get(id).filter(|_| !is_fresh).unwrap_or(town);
        if let Some(edited) = judged(at, plain, edits, nth, judge).filter(|_| is_fresh) {
            unedited.towns.insert(id.clone(), std::mem::replace(town, edited));
        }
    }
}

/// The layout of each town that has one, with its index among the edits.
fn layouts<'e>(
    at: &At,
    edits: &'e Edits,
    towns: &BTreeMap<String, Town>,
    judge: &Judge,
) -> BTreeMap<&'e String, (usize, &'e TownEdit)> {
    let (mut layouts, mut seen) = (BTreeMap::new(), BTreeSet::new());
    for (nth, (at, layout)) in at.each("towns", &edits.towns).enumerate() {
        if !towns.contains_key(&layout.settlement) {
            judge.drop_entry(&at, "towns", nth, &no_such(&layout.settlement));
        } else if !seen.insert(&layout.settlement) {
            judge.drop_entry(&at, "towns", nth, "the settlement is listed twice");
        } else {
            layouts.insert(&layout.settlement, (nth, layout));
        }
    }
    layouts
}

fn no_such(id: &str) -> String {
    format!("there is no settlement with the id {id:?}")
}

/// `town` under the `nth` layout, if that fits it.
fn judged(at: &At, town: &Town, edits: &Edits, nth: usize, judge: &Judge) -> Option<Town> {
    let faults = judge.faults();
    let fault = |at: &At, why: &str| judge.drop_entry(at, "towns", nth, why);
    let edited = layout::applied(
        &at.key("towns").index(nth),
        town,
        edits.towns.get(nth)?,
        edits.edits_version,
        &fault,
    );
    (judge.faults() == faults).then_some(edited)
}

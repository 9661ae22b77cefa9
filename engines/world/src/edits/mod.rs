//! Hand edits, applied to a snapshot: on saving them, and on importing a file that lists them.

mod fit;
mod judge;
mod land;
mod layout;
mod merge;
mod people;
mod references;
mod towns;

use std::collections::BTreeMap;

use loremesh_diagnostics::{At, Checked, Fault, Shape, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::judge::Judge;
use crate::file::CheckedWorld;
use crate::file::brief::Grounding;
use crate::file::edits::Edits;
use crate::file::land::Places;
use crate::file::snapshot::Snapshot;
use crate::file::stored::{MAX_FILE_BYTES, Stored, written};
use crate::file::town::Town;
use crate::generate::town::{MOST_LAID_OUT, lay_out_missing};

/// The most problems that a save reports.
pub const MOST_REASONS: usize = 20;

/// How saved edits stand to those that the world has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Saving {
    /// They are added. One for the same place, person, town, map or board takes over from it.
    Merge,
    /// They are all the edits there are, and any other is undone.
    Replace,
}

/// The parent of each added place that was taken away again, by id. A party may still stand there.
pub(crate) type Removed = BTreeMap<String, String>;

/// What edits have covered over, so that they can be undone. The snapshot keeps the land itself.
#[derive(Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Unedited {
    /// The names of renamed people, by id.
    names: BTreeMap<String, String>,
    /// The towns that have a hand layout, without it.
    towns: BTreeMap<String, Town>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    removed: Removed,
}

impl Unedited {
    pub fn is_empty(&self) -> bool {
        self.names.is_empty() && self.towns.is_empty() && self.removed.is_empty()
    }

    pub fn check(&self, at: &At, snapshot: &Snapshot) {
        for (id, name) in &self.names {
            at.key("names").key(id).length(name, 1..=200);
        }
        let places = Places::of(snapshot.land());
        self.towns.iter().for_each(|(id, town)| town.check(&at.key("towns").key(id), id, &places));
    }
}

/// The stored world `content` with the edits in `source`, or up to 20 reasons for refusing them all.
pub fn save_edits(
    content: &[u8],
    source: &Source,
    saving: Saving,
) -> Result<Checked<CheckedWorld>, Fault> {
    let mut stored = Stored::load(content)?;
    let mut checked = source.check(|report| {
        let at = report.root();
        let kept = stored.edits().filter(|_| saving == Saving::Merge).cloned();
        let mut json = merge::merged(&at, source, kept.as_ref())?;
        let mut edits: Edits = at.read(&json, Shape::Lenient)?;
        edits.check_shape(&at);
        if report.has_errors() {
            return None;
        }
        edits.edits_version = merge::finish(&mut json, &edits, kept.as_ref());
        let judge = Judge::refusing();
        if apply(&at, &mut stored, &edits, saving, &judge) {
            references::check(&at, &edits, &stored.snapshot, true, &judge);
        }
        stored.snapshot.edits = Some(edits);
        stored.write_edits(Some(json));
        let world = stored.accepted();
        if world.content.len() > MAX_FILE_BYTES {
            at.error("limit", format!("with these edits the world is over {MAX_FILE_BYTES} bytes"));
        }
        Some(world)
    });
    checked.problems.truncate(MOST_REASONS);
    Ok(checked)
}

/// Applies a recipe's edits to the world just generated from it, and drops those that do not fit.
pub(crate) fn import(at: &At, stored: &mut Stored, edits: Edits, json: Value) {
    let judge = Judge::noting("all the edits are dropped, because this one does not fit");
    if !apply(at, stored, &edits, Saving::Replace, &judge) {
        return stored.write_edits(None);
    }
    // Only a strict brief gives its places the ids that the author saw.
    let ids_are_the_authors = stored.snapshot.grounding == Grounding::Strict;
    references::check(at, &edits, &stored.snapshot, ids_are_the_authors, &judge);
    keep(stored, judge.without_dropped(json));
}

/// Checks the edits that a snapshot has already applied, and lays out the towns that it lacks.
/// `at` points at the snapshot.
pub(crate) fn review(at: &At, stored: &mut Stored) {
    let judge = Judge::noting("this edit does not fit the world");
    let (at_edits, edits) = (at.key("edits"), stored.snapshot.edits.take());
    if let Some(edits) = &edits {
        edits.check_shape(&at_edits);
        fit::check(&at_edits, edits, &stored.snapshot, edits, false, &judge);
        let places = Places::of(stored.snapshot.land());
        for (at, place) in at_edits.each("added", &edits.added) {
            judge.unfit(
                &at,
                places.get(&place.id).is_none(),
                "the snapshot's land does not hold it",
            );
        }
    }
    if !at.report().has_errors() {
        let fresh = lay_out_missing(&stored.snapshot, edits.as_ref().map_or(&[], |it| &it.maps));
        let ids: Vec<_> = fresh.keys().cloned().collect();
        stored.snapshot.towns.extend(fresh);
        if let Some(edits) = &edits {
            towns::review(&at_edits, stored, edits, &ids, &judge);
        }
        for id in &ids {
            stored.write("/snapshot/towns", id, stored.snapshot.towns.get(id).map(written));
        }
        let settlements = stored.snapshot.land().places.iter().filter(|it| it.is_settlement());
        if settlements.count() > stored.snapshot.towns.len() {
            let message = format!(
                "an import lays out {MOST_LAID_OUT} towns at most, so some settlements have none"
            );
            at.key("towns").warn("limit", message);
        }
    }
    if let Some(edits) = &edits {
        references::check(&at_edits, edits, &stored.snapshot, true, &judge);
    }
    stored.snapshot.edits = edits;
    let changed = judge.has_dropped() || !stored.unedited.is_empty();
    if let Some(json) = stored.edits().filter(|_| changed).cloned() {
        keep(stored, judge.without_dropped(json));
    }
}

fn keep(stored: &mut Stored, edits: Value) {
    stored.snapshot.edits = Edits::deserialize(&edits).ok();
    stored.write_edits(Some(edits));
}

/// Turns a world with its former edits into the world with `edits`. If an edit of the ground, a
/// place or a person does not fit, changes nothing and returns false.
fn apply(at: &At, stored: &mut Stored, edits: &Edits, saving: Saving, judge: &Judge) -> bool {
    let former = stored.snapshot.edits.take().unwrap_or_default();
    if !fit::check(at, edits, &stored.snapshot, &former, saving == Saving::Merge, judge) {
        return false;
    }
    let parts = |it: &Snapshot| [("casts", written(&it.casts)), ("towns", written(&it.towns))];
    let before = parts(&stored.snapshot);
    if (&edits.ground, &edits.places, &edits.added)
        != (&former.ground, &former.places, &former.added)
    {
        let added = stored.snapshot.land().places.iter().filter(|place| place.by_hand);
        let parents = added.filter_map(|it| Some((it.id.clone(), it.parent_id.clone()?)));
        stored.unedited.removed.extend(parents);
        stored.snapshot.world = land::edited(&stored.snapshot, edits);
        let standing = Places::of(stored.snapshot.land());
        stored.unedited.removed.retain(|id, _| standing.get(id).is_none());
        stored.write("/snapshot", "world", stored.snapshot.world.as_ref().map(written));
    }
    people::update(stored, &former, edits);
    towns::update(at, stored, &former, edits, judge);

    // Only what changed is written again, so the rest keeps any keys that we do not know.
    for ((part, before), (_, after)) in before.iter().zip(&parts(&stored.snapshot)) {
        let ids = [before, after].into_iter().filter_map(Value::as_object).flat_map(|it| it.keys());
        for id in ids.filter(|id| before.get(id) != after.get(id)) {
            stored.write(&format!("/snapshot/{part}"), id, after.get(id).cloned());
        }
    }
    true
}

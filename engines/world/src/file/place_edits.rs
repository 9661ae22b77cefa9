//! Hand edits of ground, places and people. A snapshot has already applied them.

use std::collections::{BTreeMap, BTreeSet};

use loremesh_diagnostics::At;
use serde::Deserialize;

use super::edits::Edits;
use super::grid::Cell;
use super::kit::{self, Kit};
use super::land::Places;
use super::limits::{Members, NAME, NOTE, PERSON_NAME};
use super::snapshot::Snapshot;

/// Renames or moves a generated place.
#[derive(Debug, Deserialize)]
pub struct PlaceEdit {
    pub id: String,
    pub name: Option<String>,
    pub at: Option<Cell>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AddedPlace {
    pub id: String,
    pub name: String,
    pub layer: String,
    pub parent_id: Option<String>,
    pub at: Cell,
    pub size: Option<String>,
    #[serde(default)]
    pub tags: Vec<String>,
    pub note: Option<String>,
}

/// Renames a generated person.
#[derive(Debug, Deserialize)]
pub struct PersonEdit {
    pub id: String,
    pub name: String,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AddedPerson {
    pub id: String,
    pub place_id: String,
    pub name: String,
    pub role: Option<String>,
}

impl Edits {
    pub(super) fn check_place_edit_shapes(&self, at: &At) {
        for (at, edit) in at.list("places", &self.places, 0..=500) {
            at.optional_text("name", &edit.name, NAME);
        }
        for (at, place) in at.list("added", &self.added, 0..=200) {
            at.key("name").text(&place.name, NAME);
            at.key("tags").count(place.tags.len(), 0..=4);
            at.optional_text("note", &place.note, NOTE);
        }
        for (at, edit) in at.list("people", &self.people, 0..=500) {
            at.key("name").text(&edit.name, PERSON_NAME);
        }
        for (at, person) in at.list("addedPeople", &self.added_people, 0..=500) {
            at.key("name").text(&person.name, PERSON_NAME);
            at.optional_text("role", &person.role, PERSON_NAME);
        }
    }

    /// An edit that does not fit is only a note, because the snapshot plays as it is written.
    pub(super) fn check_place_edits(&self, at: &At, snapshot: &Snapshot, places: &Places) {
        let Snapshot { compiled, kit, .. } = snapshot;
        let off_map = |cell| compiled.grid().index(cell).is_none();
        if let Some(ground) = &self.ground {
            let stray = |cell| cell != '.' && compiled.terrain_of(cell).is_none();
            let wrong_length = compiled.grid().length_fault(ground).is_some();
            unfit(&at.key("ground"), wrong_length, "it needs one character for each cell");
            unfit(&at.key("ground"), ground.contains(stray), "it paints an unknown terrain");
        }

        let generated = Places::of(compiled);
        let mut edited = BTreeSet::new();
        for (at, edit) in at.each("places", &self.places) {
            unfit(&at, generated.get(&edit.id).is_none(), "no generated place has its id");
            unfit(&at, !edited.insert(&edit.id), "the place is listed twice");
            unfit(&at, edit.at.is_some_and(off_map), "it is off the map");
        }

        let mut depths: BTreeMap<_, _> =
            compiled.places.iter().map(|place| (&place.id, usize::from(place.depth))).collect();
        for (at, place) in at.each("added", &self.added) {
            unfit(&at, off_map(place.at), "it is off the map");
            let Some(depth) = place.check_kind(&at, kit) else { continue };
            let below_parent =
                place.parent_id.as_ref().map_or(Some(0), |id| Some(depths.get(id)? + 1));
            unfit(&at, below_parent != Some(depth), "its parent must be exactly one layer out");
            unfit(&at, depths.insert(&place.id, depth).is_some(), "another place has its id");
            unfit(&at, places.get(&place.id).is_none(), "the snapshot's land does not hold it");
        }

        let people: BTreeSet<_> = snapshot.people().map(|person| &person.id).collect();
        let mut listed = BTreeSet::new();
        for (at, edit) in at.each("people", &self.people) {
            unfit(&at, !people.contains(&edit.id), "no person has its id");
            unfit(&at, !listed.insert(&edit.id), "the person is listed twice");
        }
        for (at, person) in at.each("addedPeople", &self.added_people) {
            let housed = depths.get(&person.place_id).copied() >= kit.settlement_depth();
            unfit(&at, !housed, "its place must be a settlement, or inside one");
            unfit(&at, !person.has_fit_id(), "its id must be its place's id, \"-e\" and a number");
            unfit(&at, !listed.insert(&person.id), "the person is listed twice");
        }
    }
}

impl AddedPlace {
    /// Checks the layer, size and tags, and returns the layer's depth.
    fn check_kind(&self, at: &At, kit: &Kit) -> Option<usize> {
        let depth = kit::position(&kit.layers, &self.layer);
        unfit(at, depth.is_none(), "the kit has no such layer");
        let unknown_tag = self.tags.iter().any(|tag| kit::position(&kit.place_tags, tag).is_none());
        unfit(at, unknown_tag, "the kit has no such tag");
        if let Some(size) = &self.size {
            unfit(at, kit::position(&kit.sizes, size).is_none(), "the kit has no such size");
            unfit(at, depth != kit.settlement_depth(), "only a settlement has a size");
        }
        depth
    }
}

impl AddedPerson {
    fn has_fit_id(&self) -> bool {
        let number = self.id.strip_prefix(&self.place_id).and_then(|rest| rest.strip_prefix("-e"));
        number.is_some_and(|number| number.parse::<u32>().is_ok())
    }
}

fn unfit(at: &At, is_unfit: bool, why: &str) {
    if is_unfit {
        at.warn("dropped", format!("this edit does not fit the world: {why}"));
    }
}

//! Hand edits of places and people.

use loremesh_diagnostics::At;
use schemars::JsonSchema;
use serde::Deserialize;

use super::edits::Edits;
use super::grid::Cell;
use super::limits::{Members, NAME, NOTE, PERSON_NAME, SNAPSHOT_ID};

/// Short enough that the ids of the place's people fit a snapshot.
const ADDED_ID: usize = 40;

/// Renames or moves a generated place.
#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
pub struct PlaceEdit {
    pub id: String,
    pub name: Option<String>,
    pub at: Option<Cell>,
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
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
#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
pub struct PersonEdit {
    pub id: String,
    pub name: String,
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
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
            at.key("id").length(&place.id, 1..=ADDED_ID);
            at.key("name").text(&place.name, NAME);
            at.key("tags").count(place.tags.len(), 0..=4);
            at.optional_text("note", &place.note, NOTE);
        }
        for (at, edit) in at.list("people", &self.people, 0..=500) {
            at.key("name").text(&edit.name, PERSON_NAME);
        }
        for (at, person) in at.list("addedPeople", &self.added_people, 0..=500) {
            at.key("id").length(&person.id, 1..=SNAPSHOT_ID);
            at.key("name").text(&person.name, PERSON_NAME);
            at.optional_text("role", &person.role, PERSON_NAME);
        }
    }
}

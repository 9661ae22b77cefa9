//! A snapshot: the whole of a generated world, written out. It is what a game plays.

use std::collections::{BTreeMap, BTreeSet};

use loremesh_diagnostics::At;
use loremesh_proto::world::v1::{Gazetteer, GazetteerBoard, GazetteerPerson, GazetteerPlace};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::battlefield::Battlefield;
use super::brief::{Brief, Grounding};
use super::edits::Edits;
use super::history::History;
use super::kit::Kit;
use super::land::{Land, Places};
use super::limits::{SNAPSHOT_ID, SNAPSHOT_NAME};
use super::town::Town;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Snapshot {
    #[schemars(range(min = 1, max = 3))]
    pub snapshot_version: u32,
    pub generator_version: u32,
    pub kit: Kit,
    pub seed: u32,
    #[serde(default)]
    pub grounding: Grounding,
    pub brief: Brief,
    pub edits: Option<Edits>,
    /// The land before the edits.
    pub compiled: Land,
    /// The land after the edits, if they changed it.
    pub world: Option<Land>,
    pub history: History,
    /// The people of each place, by its id.
    pub casts: BTreeMap<String, Vec<Person>>,
    /// By the settlement's id.
    pub towns: BTreeMap<String, Town>,
}

#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Person {
    pub id: String,
    pub name: String,
    /// False for someone who goes by their role.
    pub named: bool,
    pub place_id: String,
    pub culture: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    pub role: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    pub temperament: String,
    pub value: String,
    pub speech: String,
    pub age: String,
    pub build: String,
    pub hair: String,
    pub mark: String,
}

impl Snapshot {
    /// The land that is played.
    pub fn land(&self) -> &Land {
        self.world.as_ref().unwrap_or(&self.compiled)
    }

    /// Everyone in the world.
    pub fn people(&self) -> impl Iterator<Item = &Person> {
        self.casts.values().flatten()
    }

    /// The boards that the author painted.
    pub fn battlefields(&self) -> &[Battlefield] {
        self.edits.as_ref().map_or(&[], |edits| &edits.battlefields)
    }

    /// What a story may name.
    pub fn gazetteer(&self) -> Gazetteer {
        let places = self.land().places.iter().map(|place| GazetteerPlace {
            id: place.id.clone(),
            name: place.name.clone(),
            parent_id: place.parent_id.clone().unwrap_or_default(),
        });
        let people = self.people().map(|person| GazetteerPerson {
            id: person.id.clone(),
            name: person.name.clone(),
            named: person.named,
            place_id: person.place_id.clone(),
        });
        let boards = self.battlefields().iter().map(|board| GazetteerBoard {
            id: board.id.clone(),
            name: board.name.clone(),
            props: board.props.iter().map(|prop| prop.label.clone()).collect(),
        });
        let kinds = self.kit.change.kinds.iter().filter(|(_, switch)| switch.on);
        Gazetteer {
            places: places.collect(),
            people: people.collect(),
            groups: self.brief.groups.iter().map(|group| group.name.clone()).collect(),
            change_kinds: kinds.map(|(kind, _)| kind.clone()).collect(),
            footings: self.footings().collect(),
            boards: boards.collect(),
        }
    }

    pub(super) fn check(&self, at: &At) {
        at.key("snapshotVersion").within(self.snapshot_version, 1..=3);
        at.key("generatorVersion").within(self.generator_version, 1..=u32::MAX);
        self.kit.check(&at.key("kit"));
        self.brief.check(&at.key("brief"), Some(&self.kit), &self.compiled.places);
        self.compiled.check(&at.key("compiled"), &self.kit);
        if let Some(edited) = &self.world {
            edited.check(&at.key("world"), &self.kit);
        }

        let places = Places::of(self.land());
        self.history.check(&at.key("history"), &places);
        self.check_casts(&at.key("casts"), &places);
        for (id, town) in &self.towns {
            town.check(&at.key("towns").key(id), id, &places);
        }
    }

    fn check_casts(&self, at: &At, places: &Places) {
        let mut ids = BTreeSet::new();
        for (place, cast) in &self.casts {
            places.require(&at.key(place), place);
            for (at, person) in at.each(place, cast) {
                at.key("id").length(&person.id, 1..=SNAPSHOT_ID);
                at.key("name").length(&person.name, usize::from(person.named)..=SNAPSHOT_NAME);
                if !ids.insert(&person.id) {
                    at.key("id").warn(
                        "repeated",
                        "another person has this id, so a story cannot tell them apart",
                    );
                }
                if person.place_id != *place {
                    at.key("placeId").warn(
                        "mismatch",
                        "the person lives where they are listed, which is another place",
                    );
                }
            }
        }
    }
}

//! A people file, as far as the rules read it: its companions' sheets.

use std::collections::BTreeMap;

use loremesh_diagnostics::Fault;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Rulebook;
use crate::ruleset::damaged;
use crate::sheet::{Reading, Sheet};
use crate::validate::bare_id;

/// A stored people file.
#[derive(Debug, Deserialize)]
pub struct People {
    #[serde(default)]
    people: Vec<Person>,
}

#[derive(Debug, Deserialize)]
struct Person {
    person: String,
    companion: Option<Companion>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Companion {
    #[serde(default)]
    pub noncombatant: bool,
    /// By ruleset id.
    sheets: BTreeMap<String, Career>,
}

/// A companion's builds for one ruleset, by rising level.
#[derive(Debug, Deserialize)]
pub(crate) struct Career {
    #[serde(default = "crate::format::one")]
    v: u32,
    /// The fields whose sum is a character's level.
    level: Vec<String>,
    builds: Vec<Stage>,
}

#[derive(Debug, Deserialize)]
struct Stage {
    at: u32,
    build: Value,
}

impl People {
    /// Reads a people file that the catalog has checked.
    pub fn load(content: &[u8]) -> Result<Self, Fault> {
        serde_json::from_slice(content).map_err(damaged)
    }

    pub(crate) fn companion(&self, person: &str) -> Option<&Companion> {
        self.people.iter().find(|entry| entry.person == person)?.companion.as_ref()
    }

    /// Any companion's career in this ruleset, which says how a level is read.
    pub(crate) fn any_career(&self, book: &Rulebook) -> Option<&Career> {
        self.people.iter().find_map(|entry| entry.companion.as_ref()?.career(book))
    }
}

impl Companion {
    pub fn career(&self, book: &Rulebook) -> Option<&Career> {
        let own = self.sheets.iter().find(|(id, _)| bare_id(id) == book.rules.header.id);
        own.map(|(_, career)| career)
    }
}

impl Career {
    pub fn level_of(&self, reading: &Reading) -> f64 {
        self.level.iter().filter_map(|id| reading.field(id)?.number()).sum()
    }

    /// The level of the highest build that is not above `level`, else of the lowest.
    pub fn stage_for(&self, level: f64) -> Option<u32> {
        let reached = self.builds.iter().rfind(|stage| f64::from(stage.at) <= level);
        reached.or(self.builds.first()).map(|stage| stage.at)
    }

    pub fn sheet_at(&self, book: &Rulebook, at: u32) -> Option<Sheet> {
        let build = &self.builds.iter().find(|stage| stage.at == at)?.build;
        let mut sheet: Sheet =
            serde_json::from_value(json!({ "v": self.v, "build": build })).ok()?;
        sheet.migrate(&book.rules.sheet);
        Some(sheet)
    }
}

//! The documents that a game is played with, as far as the world needs them.

use std::collections::BTreeSet;

use loremesh_diagnostics::{Fault, load};
use serde::Deserialize;
use serde_json::Value;

use crate::{Season, World};

/// No place's id is longer, in bytes.
const LONGEST_ID: usize = 320;

/// A game's world, which a Classic game lacks, and the outline of its story.
#[derive(Debug, Clone, Copy)]
pub struct Setting<'a> {
    pub world: Option<&'a World>,
    pub story: Option<&'a StoryOutline>,
}

impl<'a> From<Option<&'a World>> for Setting<'a> {
    fn from(world: Option<&'a World>) -> Self {
        Self { world, story: None }
    }
}

/// What the world reads of a story script.
#[derive(Debug, Default)]
pub struct StoryOutline {
    /// Every text that could be an id. A site among them starts sealed.
    ids: BTreeSet<String>,
    seasons: Vec<StorySeason>,
}

#[derive(Debug, Deserialize)]
struct StorySeason {
    /// Empty for the whole world.
    #[serde(default)]
    place: String,
    season: Season,
}

impl StoryOutline {
    /// Reads a stored script.
    pub fn load(content: &[u8]) -> Result<Self, Fault> {
        #[derive(Deserialize)]
        struct Script {
            #[serde(default)]
            seasons: Vec<StorySeason>,
        }

        let mut ids = BTreeSet::new();
        let mut unread: Vec<Value> = vec![load(content)?];
        while let Some(value) = unread.pop() {
            match value {
                Value::String(text) if text.len() <= LONGEST_ID => drop(ids.insert(text)),
                Value::Array(items) => unread.extend(items),
                Value::Object(members) => unread.extend(members.into_values()),
                _ => {}
            }
        }
        Ok(Self { ids, seasons: load::<Script>(content)?.seasons })
    }

    pub(crate) fn has(&self, id: &str) -> bool {
        self.ids.contains(id)
    }

    /// The season that the script gives exactly this place.
    pub(crate) fn season_of(&self, id: &str) -> Option<Season> {
        self.seasons.iter().find(|entry| entry.place == id).map(|entry| entry.season)
    }
}

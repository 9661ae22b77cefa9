//! The documents that a game is played with, as far as the world needs them.

use std::collections::BTreeSet;

use loremesh_diagnostics::Fault;
use serde_json::Value;

use crate::World;

/// No place's id is longer, in bytes.
const LONGEST_ID: usize = 320;

/// A game's world, which a Classic game lacks, and what its story names.
#[derive(Debug, Clone, Copy)]
pub struct Setting<'a> {
    pub world: Option<&'a World>,
    pub story: Option<&'a StoryIds>,
}

impl<'a> From<Option<&'a World>> for Setting<'a> {
    fn from(world: Option<&'a World>) -> Self {
        Self { world, story: None }
    }
}

/// Every text of a story script that could be an id. A site among them starts sealed.
#[derive(Debug, Default)]
pub struct StoryIds(BTreeSet<String>);

impl StoryIds {
    /// Reads a stored script.
    pub fn load(content: &[u8]) -> Result<Self, Fault> {
        let mut ids = BTreeSet::new();
        let mut unread: Vec<Value> = vec![loremesh_diagnostics::load(content)?];
        while let Some(value) = unread.pop() {
            match value {
                Value::String(text) if text.len() <= LONGEST_ID => drop(ids.insert(text)),
                Value::Array(items) => unread.extend(items),
                Value::Object(members) => unread.extend(members.into_values()),
                _ => {}
            }
        }
        Ok(Self(ids))
    }

    pub(crate) fn has(&self, id: &str) -> bool {
        self.0.contains(id)
    }
}

//! A character's live state, in its stored form. Whatever is at its starting value is left out.

use std::collections::BTreeMap;

use loremesh_diagnostics::At;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::build::MOST_BYTES;
use crate::format::LiveState;

/// No live number is further from 0 than this.
pub(crate) const LARGEST: i32 = 1_000_000;

/// What play has changed on a sheet. Whatever is at its starting value is left out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Live {
    #[serde(skip_serializing_if = "is_default")]
    pub pools: BTreeMap<String, Points>,
    #[serde(skip_serializing_if = "is_default")]
    pub tracks: BTreeMap<String, i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub wounds: BTreeMap<String, Marks>,
    #[serde(skip_serializing_if = "is_default")]
    pub text: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "is_default")]
    pub conditions: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub states: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "is_default")]
    pub stable: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub rested: BTreeMap<String, Rested>,
    /// The days that a spent row pool has waited to recharge.
    #[serde(skip_serializing_if = "is_default")]
    pub waited: BTreeMap<String, i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub abilities: BTreeMap<String, Raise>,
    /// What a condition adds to the health maximum while it is held.
    #[serde(skip_serializing_if = "is_default")]
    pub raised: BTreeMap<String, i32>,
    #[serde(flatten)]
    pub carried: Map<String, Value>,
}

/// What a pool holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Points {
    pub value: i32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub temp: i32,
    /// Points below the maximum that a restore cannot reach.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sealed: i32,
    /// The part of `sealed` that no rest lifts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lasting: i32,
    /// Points on top of the value, which the maximum does not bound.
    #[serde(default, skip_serializing_if = "is_default")]
    pub above: i32,
}

/// What a wound track holds. `""` is a gap in an indexed track.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Marks {
    pub marks: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub overflow: i32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Rested {
    /// In game minutes.
    #[serde(skip_serializing_if = "is_default")]
    pub at: Option<i64>,
    /// Taken in the latest reply.
    #[serde(skip_serializing_if = "is_default")]
    pub fresh: bool,
}

/// A lasting raise of an ability's score and of its maximum.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Raise {
    pub score: i32,
    pub max: i32,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Live {
    /// Reads live state that comes from outside. An invalid entry is dropped alone, with a warning.
    pub fn read(value: &Value, root: &At) -> Option<Self> {
        let Some(mut keys) = value.as_object().cloned() else {
            root.error("wrong-type", "live state must be an object");
            return None;
        };
        if value.to_string().len() > MOST_BYTES {
            root.error("limit", format!("live state takes at most {} KiB", MOST_BYTES / 1024));
            return None;
        }
        let fits = |number: &i32| (-LARGEST..=LARGEST).contains(number);
        let counts = |number: &i32| (0..=LARGEST).contains(number);
        let mut live = Self {
            pools: entries(&mut keys, root, "pools", |points: &Points| {
                fits(&points.value)
                    && [points.temp, points.sealed, points.lasting, points.above].iter().all(counts)
            }),
            tracks: entries(&mut keys, root, "tracks", fits),
            wounds: entries(&mut keys, root, "wounds", |marks: &Marks| counts(&marks.overflow)),
            text: entries(&mut keys, root, "text", |_| true),
            states: entries(&mut keys, root, "states", |_| true),
            rested: entries(&mut keys, root, "rested", |_| true),
            waited: entries(&mut keys, root, "waited", counts),
            abilities: entries(&mut keys, root, "abilities", |raise: &Raise| {
                fits(&raise.score) && fits(&raise.max)
            }),
            raised: entries(&mut keys, root, "raised", fits),
            stable: take(&mut keys, root, "stable"),
            ..Self::default()
        };
        let conditions: Vec<Value> = take(&mut keys, root, "conditions");
        for (at, condition) in root.each("conditions", &conditions) {
            match condition.as_str() {
                Some(id) => live.set_condition(id, true),
                None => dropped(&at),
            }
        }
        Some(Self { carried: keys, ..live })
    }

    pub fn has(&self, condition: &str) -> bool {
        self.conditions.iter().any(|held| held == condition)
    }

    pub fn set_state(&mut self, state: &LiveState, value: &str) {
        if value == state.start() {
            self.states.remove(&state.id);
        } else {
            self.states.insert(state.id.clone(), value.to_owned());
        }
    }

    pub fn set_condition(&mut self, id: &str, on: bool) {
        if !on {
            self.conditions.retain(|held| held != id);
            self.raised.remove(id);
        } else if !self.has(id) {
            self.conditions.push(id.to_owned());
        }
    }
}

fn take<T: DeserializeOwned + Default>(keys: &mut Map<String, Value>, root: &At, key: &str) -> T {
    let read = |value| serde_json::from_value(value).map_err(|_| dropped(&root.key(key))).ok();
    keys.shift_remove(key).and_then(read).unwrap_or_default()
}

fn entries<T: DeserializeOwned>(
    keys: &mut Map<String, Value>,
    root: &At,
    key: &str,
    is_valid: impl Fn(&T) -> bool,
) -> BTreeMap<String, T> {
    let written: Map<String, Value> = take(keys, root, key);
    let kept = written.into_iter().filter_map(|(id, value)| {
        // serde would take a list for a struct's fields in order.
        let entry = (!value.is_array())
            .then(|| serde_json::from_value(value).ok())
            .flatten()
            .filter(&is_valid);
        if entry.is_none() {
            dropped(&root.key(key).key(&id));
        }
        Some((id, entry?))
    });
    kept.collect()
}

fn dropped(at: &At) {
    at.warn("dropped", "this is not valid live state, and is left out");
}

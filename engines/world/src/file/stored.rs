//! A world on its way into storage: its JSON, which keeps unknown keys, beside its typed snapshot.

use loremesh_diagnostics::{Fault, load};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::CheckedWorld;
use super::snapshot::Snapshot;
use crate::edits::Unedited;

pub(crate) const MAX_FILE_BYTES: usize = 8_000_000;
const MAX_NAME: usize = 120;

#[derive(Deserialize)]
pub(crate) struct Stored {
    #[serde(skip)]
    file: Value,
    pub snapshot: Snapshot,
    #[serde(default)]
    pub unedited: Unedited,
}

impl Stored {
    pub fn new(mut file: Value, snapshot: Snapshot, unedited: Unedited) -> Self {
        let kit = file.pointer("/snapshot/kit").cloned();
        if let Some(members) = file.as_object_mut() {
            members.shift_remove("story");
            // Marinara knows no kit by its id alone.
            if members.get("kit").is_some_and(Value::is_string) {
                members.extend(kit.map(|kit| ("kit".into(), kit)));
            }
        }
        Self { file, snapshot, unedited }
    }

    pub fn load(content: &[u8]) -> Result<Self, Fault> {
        Ok(Self { file: load(content)?, ..load(content)? })
    }

    /// The edits as they were written.
    pub fn edits(&self) -> Option<&Value> {
        self.file.pointer("/snapshot/edits").filter(|edits| !edits.is_null())
    }

    /// Sets the edits, which the recipe and the snapshot both list, and what they cover.
    pub fn write_edits(&mut self, edits: Option<Value>) {
        self.write("/world", "edits", edits.clone());
        self.write("/snapshot", "edits", edits);
        let unedited = (!self.unedited.is_empty()).then(|| written(&self.unedited));
        self.write("", "unedited", unedited);
    }

    /// Sets or removes one member of the object at a JSON pointer.
    pub fn write(&mut self, holder: &str, key: &str, value: Option<Value>) {
        let Some(holder) = self.file.pointer_mut(holder).and_then(Value::as_object_mut) else {
            return;
        };
        match value {
            Some(value) => holder.insert(key.to_owned(), value),
            None => holder.shift_remove(key),
        };
    }

    pub fn accepted(self) -> CheckedWorld {
        let text = |pointer| {
            Some(self.file.pointer(pointer)?.as_str()?.trim()).filter(|it| !it.is_empty())
        };
        let name = text("/name").or(text("/kit/label")).unwrap_or(&self.snapshot.kit.label);
        CheckedWorld {
            name: loremesh_text::cut(name, MAX_NAME).to_owned(),
            content: self.file.to_string().into_bytes(),
            gazetteer: self.snapshot.gazetteer(),
        }
    }
}

/// JSON with whole numbers written as a checked file has them, so that importing changes nothing.
pub(crate) fn written(part: &impl Serialize) -> Value {
    fn tidy(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(tidy),
            Value::Object(members) => members.values_mut().for_each(tidy),
            _ => {
                let float = value.as_f64().filter(|_| value.is_f64());
                if let Some(whole) = float.filter(|it| it.fract() == 0.0 && it.abs() < 1e15) {
                    *value = (whole as i64).into();
                }
            }
        }
    }
    let mut value = serde_json::to_value(part).unwrap_or_default();
    tidy(&mut value);
    value
}

/// A stored world and its story as a `.world.json`: indented, unless that would pass the limit.
pub fn export(content: &[u8], story: Option<&[u8]>) -> Result<Vec<u8>, Fault> {
    let mut file: Map<String, Value> = load(content)?;
    // Where removed places lay matters only to the games being played here.
    if let Some(Value::Object(unedited)) = file.get_mut("unedited")
        && unedited.shift_remove("removed").is_some()
        && unedited.values().all(|part| part.as_object().is_some_and(Map::is_empty))
    {
        file.shift_remove("unedited");
    }
    if let Some(story) = story {
        file.insert("story".into(), load(story)?);
    }
    let file = Value::Object(file);
    let indented = format!("{file:#}\n");
    Ok(if indented.len() > MAX_FILE_BYTES { file.to_string() } else { indented }.into_bytes())
}

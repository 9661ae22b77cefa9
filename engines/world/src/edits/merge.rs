//! Joins the edits being saved with those that a world already has.

use loremesh_diagnostics::{At, Source};
use serde_json::{Map, Value};

use super::land::painted;
use crate::file::edits::Edits;
use crate::file::stored::MAX_FILE_BYTES;

/// Each list, and the keys that tell one of its entries from another.
const LISTS: [(&str, &[&str]); 10] = [
    ("places", &["id"]),
    ("added", &["id"]),
    ("people", &["id"]),
    ("addedPeople", &["id"]),
    ("towns", &["settlement"]),
    ("maps", &["id"]),
    ("interiors", &["settlement", "building"]),
    ("sites", &["place"]),
    ("bands", &["place"]),
    ("battlefields", &["id"]),
];

/// No list of edits may be longer, so none that is longer is worth merging.
const LONGEST_LIST: usize = 500;

/// The edits of `source` over `kept`. New entries come first, so a problem's path is the author's.
pub(super) fn merged(at: &At, source: &Source, kept: Option<&Value>) -> Option<Value> {
    if source.file_bytes() > MAX_FILE_BYTES {
        at.error("limit", format!("edits may be {MAX_FILE_BYTES} bytes at most"));
        return None;
    }
    let Some(new) = source.value().as_object() else {
        at.error("wrong-type", "edits must be a JSON object");
        return None;
    };
    let mut all = Map::from_iter([("editsVersion".to_owned(), 1.into())]);
    for (key, value) in kept.and_then(Value::as_object).into_iter().flatten().chain(new) {
        all.insert(key.clone(), value.clone());
    }
    let old = |key| kept.and_then(|kept| kept.get(key));
    if let (Some(Value::String(under)), Some(Value::String(over))) =
        (old("ground"), all.get_mut("ground"))
        && under.len() == over.len()
    {
        *over = painted(under, over);
    }
    for (list, keys) in LISTS.into_iter().filter(|(list, _)| new.contains_key(*list)) {
        let (Some(Value::Array(old)), Some(Value::Array(entries))) = (old(list), all.get_mut(list))
        else {
            continue;
        };
        for old in old {
            match entries.iter_mut().take(LONGEST_LIST).find(|entry| is_same(entry, old, keys)) {
                // A place may be renamed in one save and moved in the next, and a town likewise.
                Some(Value::Object(entry)) if matches!(list, "places" | "towns") => {
                    for (key, value) in old.as_object().into_iter().flatten() {
                        entry.entry(key).or_insert_with(|| value.clone());
                    }
                }
                Some(_) => {}
                None => entries.push(old.clone()),
            }
        }
    }
    Some(all.into())
}

/// Puts what was `kept` back in its order, and sets and returns the version that the edits need.
pub(super) fn finish(json: &mut Value, edits: &Edits, kept: Option<&Value>) -> u32 {
    for (list, keys) in LISTS {
        let old = kept.and_then(|kept| kept.get(list)?.as_array());
        if let Some((old, entries)) = old.zip(json.get_mut(list).and_then(Value::as_array_mut)) {
            entries.sort_by_cached_key(|entry| {
                old.iter().position(|old| is_same(entry, old, keys)).unwrap_or(usize::MAX)
            });
        }
    }
    if let Some(added) = json.get_mut("added").and_then(Value::as_array_mut) {
        // A place that was given a newly added parent must still come after it.
        let find = |id: &str| edits.added.iter().find(|place| place.id == id);
        added.sort_by_cached_key(|entry| {
            let place = entry.get("id").and_then(Value::as_str).and_then(find);
            std::iter::successors(place, |place| find(place.parent_id.as_ref()?)).take(8).count()
        });
    }

    let Edits { maps, sites, bands, towns, interiors, .. } = edits;
    let version = if maps.len() + sites.len() + bands.len() > 0
        || towns.iter().any(|it| it.needs_version_3())
    {
        3
    } else {
        1 + u32::from(interiors.iter().any(|room| room.get("ground").is_some()))
    };
    json.get_mut("editsVersion").into_iter().for_each(|written| *written = version.into());
    version
}

fn is_same(entry: &Value, other: &Value, keys: &[&str]) -> bool {
    keys.iter().all(|key| entry.get(key) == other.get(key))
}

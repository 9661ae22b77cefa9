//! Views as authors see them, in `rules sheet` and in a playtest's expectations.

use anyhow::Result;
use loremesh_proto::rules::v1::{PoolView, SheetView};
use serde_json::{Map, Value, json};

/// A number, written whole if it is whole.
pub fn number(value: f64) -> Value {
    serde_json::from_str(&loremesh_text::number(value)).unwrap_or_default()
}

/// An object of `entries`, each shown by `show`.
pub fn object<K: ToString, V>(
    entries: impl IntoIterator<Item = (K, V)>,
    show: impl Fn(V) -> Value,
) -> Value {
    entries
        .into_iter()
        .map(|(key, value)| (key.to_string(), show(value)))
        .collect::<Map<_, _>>()
        .into()
}

pub fn sheet(view: SheetView) -> Result<Value> {
    let embedded =
        |json: &str| serde_json::from_str::<Value>(if json.is_empty() { "{}" } else { json });
    Ok(json!({
        "sheet": embedded(&view.sheet_json)?,
        "live": embedded(&view.live_json)?,
        "abilityMods": object(view.ability_mods, number),
        "skills": object(view.skills, number),
        "saves": object(view.saves, number),
        "derived": object(view.derived, number),
        "pools": object(view.pools, |PoolView { value, max, temp, .. }| json!({ "value": value, "max": max, "temp": temp })),
        "tracks": view.tracks,
        "conditions": view.conditions,
        "states": view.states,
    }))
}

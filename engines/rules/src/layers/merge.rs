//! Merges layers into a ruleset. It edits the JSON, so that keys carried unread survive.

use loremesh_diagnostics::{Fault, Report};
use serde_json::{Map, Value};

use super::check::{MOST_UNSOLD, base_unsold};
use super::choice::Chosen;
use super::{Choice, Narrowing};
use crate::Ruleset;
use crate::format::{Definition, Gm};
use crate::validate::check_layerable;

/// The base's 1,500 characters, and twelve layers' 4,000 with a space before each.
const MOST_GUIDANCE: usize = 49_512;

/// A ruleset with layers applied.
pub(crate) struct Merged {
    pub file: Value,
    pub rules: Definition,
    pub narrowing: Narrowing,
}

/// Applies the chosen layers. If together they break the ruleset, each is tried in turn, and any
/// that breaks it is skipped whole.
pub(crate) fn merge(ruleset: &Ruleset, choice: &Choice) -> Result<Merged, Fault> {
    let files = choice.load_files()?;
    let kept = choice.kept(ruleset, &files);
    let all = merged(ruleset, &kept)?;
    if kept.is_empty() || is_sound(&all.rules) {
        return Ok(all);
    }
    let (mut applied, mut skipped) = (Vec::new(), Vec::new());
    for layer in kept {
        applied.push(layer);
        if !is_sound(&merged(ruleset, &applied)?.rules) {
            applied.pop();
            skipped.push(layer.layer.id.clone());
        }
    }
    let mut sound = merged(ruleset, &applied)?;
    sound.narrowing.skipped = skipped;
    Ok(sound)
}

fn is_sound(rules: &Definition) -> bool {
    let report = Report::default();
    check_layerable(rules, &report.root());
    let mut guidance = rules.gm.world_guidance.iter().chain([&rules.gm.check_guidance]);
    !report.has_errors()
        && base_unsold(rules) <= MOST_UNSOLD
        && guidance.all(|text| loremesh_text::length(text) <= MOST_GUIDANCE)
}

fn merged(ruleset: &Ruleset, layers: &[Chosen]) -> Result<Merged, Fault> {
    let mut file = ruleset.file.clone();
    join_guidance(&mut file, &ruleset.rules.gm, layers);
    narrow_fields(&mut file, layers);
    let ladder = layers.iter().rev().find_map(|chosen| chosen.written.get("difficultyLadder"));
    if let (Some(ladder), Some(base)) = (ladder, file.pointer_mut("/resolution/difficultyLadder")) {
        base.clone_from(ladder);
    }
    change_market(&mut file, layers);
    replace_loot_tables(&mut file, layers);

    let mut rules = Definition::load(&file)?;
    rules.catalogs = ruleset.rules.catalogs.clone();
    let narrowing = Narrowing::of(&ruleset.rules, &rules, layers);
    Ok(Merged { file, rules, narrowing })
}

fn join_guidance(file: &mut Value, base: &Gm, layers: &[Chosen]) {
    let Some(gm) = file.get_mut("gm").and_then(Value::as_object_mut) else { return };
    let mut join = |key: &str, base: Option<&String>, added: Vec<&String>| {
        if !added.is_empty() {
            let parts = base.into_iter().chain(added).map(|part| part.trim());
            let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
            if !parts.is_empty() {
                gm.insert(key.to_owned(), parts.join(" ").into());
            }
        }
    };
    let added = layers.iter().map(|chosen| &chosen.layer.gm);
    let for_checks = added.clone().flat_map(|gm| &gm.guidance).collect();
    join("checkGuidance", Some(&base.check_guidance), for_checks);
    let for_worlds = added.flat_map(|gm| &gm.world_guidance).collect();
    join("worldGuidance", base.world_guidance.as_ref(), for_worlds);
}

fn narrow_fields(file: &mut Value, layers: &[Chosen]) {
    let narrowings: Vec<_> = layers.iter().flat_map(|chosen| &chosen.layer.fields).collect();
    let removes = |field: &str, value: &str| {
        let mut of_field = narrowings.iter().filter(|narrowing| narrowing.id == field);
        of_field.any(|narrowing| narrowing.remove_values.iter().any(|removed| removed == value))
    };
    for field in objects(file, "/sheet/fields") {
        let id = field.get("id").and_then(Value::as_str).unwrap_or_default().to_owned();
        let is_removed = |value: &Value| value.as_str().is_some_and(|value| removes(&id, value));
        if let Some(Value::Array(values)) = field.get_mut("values") {
            values.retain(|value| !is_removed(value));
        }
        if let Some(Value::Object(labels)) = field.get_mut("valueLabels") {
            labels.retain(|value, _| !removes(&id, value));
        }
        let of_field = narrowings.iter().filter(|narrowing| narrowing.id == id);
        if let Some(default) = of_field.rev().find_map(|narrowing| narrowing.default.as_deref()) {
            field.insert("default".to_owned(), default.into());
        }
        if field.get("default").is_some_and(is_removed) {
            field.shift_remove("default");
        }
    }
    for derived in objects(file, "/sheet/derived") {
        let field = derived.get("from").and_then(|from| from.get("field")?.as_str());
        let field = field.unwrap_or_default().to_owned();
        if let Some(Value::Object(rows)) = derived.get_mut("table") {
            rows.retain(|value, _| !removes(&field, value));
        }
    }
}

fn change_market(file: &mut Value, layers: &[Chosen]) {
    let Some(market) = file.pointer_mut("/items/market").and_then(Value::as_object_mut) else {
        return;
    };
    let stays = |seller: &Value| {
        let mut removed = layers.iter().flat_map(|chosen| chosen.layer.removed_sellers());
        !removed.any(|id| seller.get("id").is_some_and(|own| own == id))
    };
    // A market with no sellers would mean that anybody sells anything.
    if let Some(Value::Array(sellers)) = market.get_mut("sellers")
        && sellers.iter().any(stays)
    {
        sellers.retain(stays);
    }
    for filter in parts(layers, "/items/market/unsold") {
        let unsold = market.entry("unsold").or_insert(Value::Null);
        match unsold {
            Value::Array(filters) => filters.push(filter.clone()),
            _ => *unsold = vec![filter.clone()].into(),
        }
    }
}

fn replace_loot_tables(file: &mut Value, layers: &[Chosen]) {
    for table in objects(file, "/items/lootTables") {
        let same_id =
            parts(layers, "/items/lootTables").filter(|new| new.get("id") == table.get("id"));
        if let Some(Value::Object(last)) = same_id.last() {
            table.clone_from(last);
        }
    }
}

/// The objects in the file's list at `pointer`.
fn objects<'f>(
    file: &'f mut Value,
    pointer: &str,
) -> impl Iterator<Item = &'f mut Map<String, Value>> {
    let list = file.pointer_mut(pointer).and_then(Value::as_array_mut);
    list.into_iter().flatten().filter_map(Value::as_object_mut)
}

/// The entries of each layer's list at `pointer`, in order.
fn parts<'l>(layers: &'l [Chosen], pointer: &'l str) -> impl Iterator<Item = &'l Value> {
    layers.iter().filter_map(|chosen| chosen.written.pointer(pointer)?.as_array()).flatten()
}

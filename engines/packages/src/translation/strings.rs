//! The strings of a ruleset that a player is shown, which are the keys of its translations.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use loremesh_diagnostics::{Fault, load};
use serde_json::Value;

use super::Translation;
use crate::select::{entries, select};

/// Things in a ruleset whose `label` is shown.
const LABELLED: &[&str] = &[
    "party",
    "rests.*",
    "layers.*",
    "layers.*.difficultyLadder.*",
    "layers.*.items.lootTables.*",
    "resolution.difficultyLadder.*",
    "resolution.proficiencyTiers.*",
    "sheet.sections.*",
    "sheet.abilities.*",
    "sheet.skills.*",
    "sheet.saves.*",
    "sheet.fields.*",
    "sheet.derived.*",
    "sheet.totals.*",
    "sheet.lists.*",
    "sheet.lists.*.columns.*",
    "sheet.builder.steps.*",
    "sheet.live.pools.*",
    "sheet.live.tracks.*",
    "sheet.live.tracks.*.kinds.*",
    "sheet.live.tracks.*.levels.*",
    "sheet.live.text.*",
    "sheet.live.conditions.*",
    "sheet.live.states.*",
    "catalogs.*",
    "catalogs.*.filters.*",
    "catalogs.*.units.distance",
    "items.categories.*",
    "items.rarities.*",
    "items.tags.*",
    "items.stats.*",
    "items.slots.*",
    "items.binding",
    "items.currencies.*",
    "items.currencies.*.units.*",
    "items.lootTables.*",
    "items.startingGear.*",
    "items.market.prices.*",
    "items.market.places.*",
    "items.market.sellers.*",
    "combat.economy.budgets.*",
    "combat.creatureTypes.types.*",
    "combat.creatureTypes.tags.*",
    "combat.distance",
];

const OF_A_RULESET: &[&str] = &[
    "name",
    "edition",
    "coverage.summary",
    "layers.*.summary",
    "sheet.abilities.*.short",
    "items.currencies.*.units.*.one",
    "combat.damageTypes.*",
];

/// Things that offer a choice of `values`.
const CHOICES: &[&str] = &["sheet.fields.*", "sheet.lists.*.columns.*", "sheet.live.states.*"];

const OF_AN_ENTRY: &[&str] = &[
    "label",
    "summary",
    "filters.*",
    "filters.*.*",
    "creature.alignment",
    "creature.actions.*.name",
    "creature.traits.*.name",
    "creature.traits.*.text",
    "item.toggle.label",
    "item.toggle.onLabel",
    "item.toggle.offLabel",
];

/// Every display string of a stored ruleset, once each: the ruleset's, and then its catalogs'.
pub fn display_strings(content: &[u8]) -> Result<Vec<String>, Fault> {
    let stored: Value = load(content)?;
    let ruleset = stored.get("ruleset").unwrap_or(&Value::Null);
    let mut found = select_all(ruleset, OF_A_RULESET);
    found.extend(select_all(ruleset, LABELLED).into_iter().filter_map(|it| it.get("label")));
    for choice in select_all(ruleset, CHOICES) {
        let label = |value: &Value| choice.get("valueLabels")?.get(value.as_str()?);
        found.extend(select(choice, "values.*").into_iter().map(|it| label(it).unwrap_or(it)));
        found.extend(select(choice, "suggestions.*"));
    }

    let prose = prose_columns(ruleset);
    for entry in select_all(&stored, &["ruleset", "assets.*"]).into_iter().flat_map(entries) {
        found.extend(select_all(entry, OF_AN_ENTRY));
        for row in select(entry, "rows.*") {
            let cells = row.get("values").and_then(Value::as_object).into_iter().flatten();
            let shown = cells.filter(|(column, _)| prose.contains(&(text(row, "list"), column)));
            found.extend(shown.map(|(_, value)| value));
        }
    }
    let strings = found.into_iter().filter_map(Value::as_str);
    let worded: IndexSet<_> = strings.filter(|text| has_a_word(text)).collect();
    Ok(worded.into_iter().map(str::to_owned).collect())
}

/// A number has nothing to translate, and neither have dice such as "d6" and "2d8 + 1".
fn has_a_word(text: &str) -> bool {
    let following = text.chars().skip(1).chain([' ']);
    let mut letters = text.chars().zip(following).filter(|(letter, _)| letter.is_alphabetic());
    letters.any(|pair| !matches!(pair, ('d', '0'..='9')))
}

fn select_all<'v>(root: &'v Value, paths: &[&str]) -> Vec<&'v Value> {
    paths.iter().flat_map(|path| select(root, path)).collect()
}

fn text<'v>(holder: &'v Value, key: &str) -> &'v str {
    holder.get(key).and_then(Value::as_str).unwrap_or_default()
}

/// The list and id of each column that holds words, as dice and an enum's values are not.
fn prose_columns(ruleset: &Value) -> BTreeSet<(&str, &str)> {
    let columns = select(ruleset, "sheet.lists.*").into_iter().flat_map(|list| {
        let columns = select(list, "columns.*").into_iter();
        let prose = columns.filter(|column| matches!(text(column, "type"), "text" | "longtext"));
        prose.map(|column| (text(list, "id"), text(column, "id")))
    });
    columns.collect()
}

/// How well a translation fits a ruleset.
#[derive(Debug, PartialEq, Eq)]
pub struct Coverage<'s> {
    /// The ruleset's strings that it does not translate.
    pub missing: Vec<&'s str>,
    /// Its keys that are none of the ruleset's strings.
    pub stale: Vec<&'s str>,
}

impl Translation {
    /// Compares its keys with a ruleset's [`display_strings`].
    pub fn coverage<'s>(&'s self, strings: &'s [String]) -> Coverage<'s> {
        let current: BTreeSet<_> = strings.iter().collect();
        let missing = strings.iter().filter(|text| !self.ruleset.contains_key(*text));
        let stale = self.ruleset.keys().filter(|key| !current.contains(key));
        Coverage {
            missing: missing.map(String::as_str).collect(),
            stale: stale.map(String::as_str).collect(),
        }
    }

    /// Makes it a file to fill in: each of `strings` in order, blank unless it is translated
    /// already, and then its stale pairs, so that no work is lost.
    pub fn lay_out(&mut self, strings: &[String]) {
        let blank = strings.iter().map(|text| (text.clone(), String::new())).collect();
        let translated = std::mem::replace(&mut self.ruleset, blank);
        self.ruleset.extend(translated);
    }
}

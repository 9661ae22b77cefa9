//! What an import refuses in a ruleset, beyond its shape.

mod rules;

use loremesh_diagnostics::At;
use serde_json::Value;

pub(crate) use self::rules::*;
use crate::checks::Mechanic;
use crate::format::{Definition, LadderStep};
use crate::{catalog, items, layers};

pub(crate) fn check(rules: &Definition, file: &Value, root: &At) {
    if file.get("id").is_some_and(|id| *id == rules.header.id) {
        root.key("id")
            .require(is_slug(&rules.header.id), "must be lower-case words joined by hyphens");
    }
    check_layerable(rules, root);
    catalog::check_headers(rules, root);
    if let Some(items) = &rules.items {
        items::check_block(rules, items, &root.key("items"));
    }
    layers::check_declared(rules, root);
}

/// The checks of everything that a layer can break.
pub(crate) fn check_layerable(rules: &Definition, root: &At) {
    for (at, field) in root.key("sheet").each("fields", &rules.sheet.fields) {
        if let crate::format::FieldKind::Enum { values, .. } = &field.kind {
            at.key("values").count(values.len(), 1..=40);
        }
    }
    for (at, derived) in root.key("sheet").each("derived", &rules.sheet.derived) {
        derived.formula.refs().iter().for_each(|reference| check_ref(rules, reference, &at));
    }
}

/// Checks that all that a value reference names is declared.
pub(crate) fn check_ref(rules: &Definition, reference: &crate::format::Ref, at: &At) {
    if let crate::format::Ref::ItemStat(query) = reference {
        items::check_item_stat(rules, query, at);
    }
}

/// Checks the `difficultyLadder` of the resolution or layer at `at`.
pub(crate) fn check_ladder(mechanic: &Mechanic, ladder: &[LadderStep], at: &At) {
    for (at, step) in at.each("difficultyLadder", ladder) {
        at.key("label").text(&step.label, 80);
        if let Mechanic::Sum(_) = mechanic {
            at.require(step.dc.is_some() && step.successes.is_none(), "needs a \"dc\"");
        }
    }
}

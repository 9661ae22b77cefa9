//! What an import refuses in a ruleset, beyond its shape. One file for each block.

mod combat;
mod fields;
mod gm;
mod header;
mod lists;
mod live;
mod migrations;
mod party;
mod references;
mod resolution;
mod rests;
mod rules;
mod sheet;

use loremesh_diagnostics::At;
use serde_json::Value;

pub(crate) use self::combat::check_effect;
pub(crate) use self::fields::{check_field, check_value};
pub(crate) use self::references::{Scope, check_ref, check_table};
pub(crate) use self::resolution::{check_boon, check_ladder};
pub(crate) use self::rules::*;
use crate::format::Definition;
use crate::{catalog, items, layers};

pub(crate) fn check(rules: &Definition, file: &Value, root: &At) {
    if !rules.is_broken("") {
        header::check(&rules.header, root);
    }
    check_layerable(rules, root);
    sheet::check_tables_have_rows(&rules.sheet, &root.key("sheet"));
    migrations::check(&rules.sheet, &root.key("sheet"));
    rests::check(rules, root);
    if !rules.is_broken("gm") {
        gm::check(rules, &root.key("gm"));
    }
    if let Some(shared) = &rules.party {
        party::check(rules, shared, &root.key("party"));
    }
    combat::check(rules, file, root);
    // All that is said of an item would be blamed on a block that could not be read.
    if !rules.is_broken("items") {
        catalog::check_headers(rules, root);
        if let Some(items) = &rules.items {
            items::check_block(rules, items, &root.key("items"));
        }
        if !rules.is_broken("resolution") {
            layers::check_declared(rules, root);
        }
    }
    header::note_unsupported(file, root);
}

/// The checks of everything that a layer can break.
pub(crate) fn check_layerable(rules: &Definition, root: &At) {
    let scope = Scope::new(rules, &rules.sheet);
    sheet::check(&scope, &root.key("sheet"));
    if !rules.is_broken("resolution") {
        resolution::check(&scope, &root.key("resolution"));
    }
}

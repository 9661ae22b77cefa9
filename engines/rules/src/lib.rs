//! The rules of a game: rulesets and their layers, the party's sheets, checks, bags and fights.
//!
//! - At import, [`check_ruleset`] and [`check_layer_file`] turn a file into content to store.
//! - For a game, [`Ruleset::load`] and [`Rulebook::resolve`] turn that into a [`Rulebook`].
//! - In play, [`start`], [`apply`] and [`describe`] are functions of a rulebook and a request.

pub mod catalog;
pub mod checks;
mod commands;
mod fight;
pub mod format;
pub mod items;
mod lacks;
pub mod layers;
mod overlay;
mod party;
mod people;
mod prompt;
mod refusal;
mod rulebook;
mod ruleset;
mod schemas;
mod sheet;
mod turn;
mod validate;

pub use catalog::list_entries;
pub use fight::describe_fight;
pub use items::describe_market;
pub use lacks::Lack;
pub use layers::{CheckedLayer, Choice, check_layer_file};
pub use overlay::{CheckedOverlay, Overlay, check_overlay};
pub use party::{absorb, as_new_members, compare, describe, edit_party, read_sheet};
pub use people::People;
pub use rulebook::{CACHE_FORMAT, Rulebook};
pub use ruleset::{
    CheckedRuleset, MOST_CATALOG_BYTES, MOST_RULESET_BYTES, Ruleset, asset_paths, check_ruleset,
    files_of, holds_all_of,
};
pub use schemas::add_schemas;
pub use sheet::view_sheet;
pub use turn::{Pack, apply, start};

#[cfg(test)]
mod tests;

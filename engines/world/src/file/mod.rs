//! The `.world.json` and `.worldkit.json` formats: each part's type, beside its checks.

pub mod battlefield;
pub mod board_event;
pub mod brief;
pub mod edits;
pub mod grid;
pub mod hand_map;
pub mod history;
pub mod kit;
pub mod kit_extras;
pub mod land;
pub mod place_edits;
pub mod snapshot;
pub mod town;
pub mod town_edits;

mod envelope;
mod limits;
mod recipe;
pub(crate) mod stored;
mod unplayed;

pub use envelope::{CheckedKit, CheckedWorld, add_schemas, check, check_kit};
pub use recipe::NewWorld;
pub use stored::export;

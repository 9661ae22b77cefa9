//! A character's sheet: what is stored, and the numbers that follow from it.

mod build;
mod effects;
mod entries;
mod labels;
mod live;
mod migrate;
mod plan;
mod pools;
mod reading;
mod scaled;
mod skills;
mod tracks;
mod view;
mod words;
mod wounds;

pub(crate) use build::MOST_BYTES;
pub use build::{Build, Row, Sheet};
pub(crate) use entries::{HeldEntry, ORIGIN, origin};
pub(crate) use labels::Labels;
pub(crate) use live::{LARGEST, Live, Points, Rested};
pub(crate) use plan::Plan;
pub(crate) use pools::PoolSlot;
pub(crate) use reading::Reading;
pub(crate) use scaled::fitted;
pub(crate) use tracks::TrackSlot;
pub use view::view_sheet;
pub(crate) use view::{read_given, view};
pub(crate) use wounds::{MOST_BOXES, Wounds};

/// The sides of a die written as `d8`, `1d8` or `8`.
pub(crate) fn die_sides(text: &str) -> Option<u32> {
    let text = text.trim().to_lowercase();
    let sides = text.strip_prefix("1d").or(text.strip_prefix('d')).unwrap_or(&text);
    sides.parse().ok().filter(|sides| *sides > 0)
}

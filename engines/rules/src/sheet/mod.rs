//! A character's sheet: what is stored, and the numbers that follow from it.

mod build;
mod effects;
mod live;
mod plan;
mod pools;
mod reading;
mod skills;
mod tracks;
mod view;
mod words;

pub use build::{Build, Row, Sheet};
pub(crate) use live::{Live, Rested};
pub(crate) use plan::Plan;
pub(crate) use pools::PoolSlot;
pub(crate) use reading::Reading;
pub use view::view_sheet;
pub(crate) use view::{read_given, view};

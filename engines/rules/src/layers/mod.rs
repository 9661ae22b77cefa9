//! Layers: variants of a ruleset that narrow it, replace parts of it or add to its guidance.

mod check;
mod choice;
mod diff;
mod file;
mod format;
mod merge;
mod narrowing;

pub(crate) use check::check_declared;
pub use choice::{Choice, infos};
pub use diff::diff;
pub(crate) use file::LayerFile;
pub use file::{CheckedLayer, check_layer_file};
pub use format::*;
pub(crate) use merge::merge;
pub(crate) use narrowing::Narrowing;

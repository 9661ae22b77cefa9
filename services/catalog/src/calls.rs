//! The calls of the catalog service, grouped by what they act on.

mod import;
mod library;
mod pins;
mod stories;

pub(crate) use self::import::Shelf;

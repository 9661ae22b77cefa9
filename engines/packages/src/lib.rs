//! How a ruleset travels: package files, the indexes that list them, and translations.
//!
//! - [`check_package`] opens a package file, and [`write_package`] makes one.
//! - [`check_index`] reads an index, and [`publish`] makes an entry of one.
//! - [`check_translation`] reads a translation, and a [`Glossary`] shows a string by it.

mod features;
mod index;
mod language;
mod level;
mod manifest;
mod package;
mod schemas;
mod select;
mod translation;
mod version;

pub use index::{
    Download, Entry, Index, MOST_INDEX_BYTES, Pack, Publication, check_index, publish, write_index,
};
pub use language::Language;
pub use level::Level;
pub use manifest::Manifest;
pub use package::{
    CheckedPackage, Document, check_package, is_package, stored_documents, write_package,
};
pub use schemas::add_schemas;
pub use translation::{
    CheckedTranslation, Coverage, Direction, Glossary, Translation, check_translation,
    display_strings,
};
pub use version::Version;

#[cfg(test)]
mod tests;

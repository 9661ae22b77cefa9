//! A service's migrations, and how a database stands to them.

use std::path::{Path, PathBuf};

use crate::StoreError;

/// The first line of a migration after which an older Loremesh would misread or damage data.
const BREAKING_MARK: &str = "-- breaking";
/// Such a migration's description in the database, where an older Loremesh can see it.
const BREAKING: &str = "breaking";

/// One service's tables.
#[derive(Clone, Copy)]
pub struct Schema {
    /// Names its SQLite file and its table of applied migrations.
    pub service: &'static str,
    /// Version 1 first. A released migration never changes. Older replicas go on working after
    /// it, unless its first line is `-- breaking`.
    pub migrations: &'static [&'static str],
}

/// The version and the description of each migration that a database has had.
pub(crate) type Applied = Vec<(i64, String)>;

impl Schema {
    /// The service's SQLite file in a data folder.
    pub fn file_in(&self, folder: &Path) -> PathBuf {
        folder.join(format!("{}.db", self.service))
    }

    /// Each migration's version, description and text.
    pub(crate) fn numbered(&self) -> impl Iterator<Item = (i64, &'static str, &'static str)> {
        (1..).zip(self.migrations).map(|(version, text)| {
            (version, if text.starts_with(BREAKING_MARK) { BREAKING } else { self.service }, *text)
        })
    }

    pub(crate) fn table(&self) -> String {
        format!("{}_migrations", self.service)
    }

    /// How many migrations a database still lacks. Refuses one that a newer Loremesh has changed
    /// too much.
    pub(crate) fn pending(&self, applied: &Applied) -> Result<usize, StoreError> {
        let is_newer =
            |version: i64| usize::try_from(version).is_ok_and(|it| it > self.migrations.len());
        match applied.iter().find(|(version, what)| is_newer(*version) && what == BREAKING) {
            Some((version, _)) => Err(StoreError::Newer(*version)),
            None => Ok(self.migrations.len().saturating_sub(applied.len())),
        }
    }
}

//! What can go wrong in a store, and what a caller is told of it.

use loremesh_diagnostics::{Code, Fault};
use sqlx::migrate::MigrateError;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{0}")]
    Postgres(sqlx::Error),
    #[error("{0}")]
    Sqlite(rusqlite::Error),
    #[error("{0}")]
    Migration(MigrateError),
    #[error("the database was written by a newer Loremesh (schema version {0})")]
    Newer(i64),
    #[error("its tables are out of date, and database.migrate is false: run `loremesh migrate`")]
    Unmigrated,
    #[error("{0}")]
    Folder(std::io::Error),
    #[error("a stored message cannot be read: {0}")]
    Damaged(prost::DecodeError),
    #[error("the column {0} does not hold what was written to it")]
    Column(String),
    #[error("the work was broken off")]
    Interrupted,
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        Self::Postgres(error)
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(error)
    }
}

impl From<MigrateError> for StoreError {
    fn from(error: MigrateError) -> Self {
        Self::Migration(error)
    }
}

impl StoreError {
    /// Whether a row was written for one that does not exist.
    fn is_orphan(&self) -> bool {
        match self {
            Self::Postgres(sqlx::Error::Database(cause)) => cause.is_foreign_key_violation(),
            Self::Sqlite(rusqlite::Error::SqliteFailure(cause, _)) => {
                cause.extended_code == rusqlite::ffi::SQLITE_CONSTRAINT_FOREIGNKEY
            }
            _ => false,
        }
    }
}

/// The cause goes to the log, because it may name hosts and paths.
impl From<StoreError> for Fault {
    fn from(error: StoreError) -> Self {
        if error.is_orphan() {
            return Self::new(Code::GameChanged, "what this change belongs to was just deleted");
        }
        let (code, message) = match &error {
            StoreError::Damaged(_) | StoreError::Column(_) => {
                (Code::DamagedData, "stored data cannot be read")
            }
            _ => (Code::Unavailable, "the database did not take the call"),
        };
        tracing::error!(%error, "{message}");
        Self::new(code, message)
    }
}

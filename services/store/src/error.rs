//! What can go wrong in a store, and what a caller is told of it.

use loremesh_diagnostics::{Code, Fault};
use sqlx::migrate::MigrateError;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{0}")]
    Database(sqlx::Error),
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
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        Self::Database(error)
    }
}

impl From<MigrateError> for StoreError {
    fn from(error: MigrateError) -> Self {
        Self::Migration(error)
    }
}

/// The cause goes to the log, because it may name hosts and paths.
impl From<StoreError> for Fault {
    fn from(error: StoreError) -> Self {
        use sqlx::Error::{ColumnDecode, Database, Decode};
        let (code, message) = match &error {
            StoreError::Database(Database(cause)) if cause.is_foreign_key_violation() => {
                return Self::new(
                    Code::GameChanged,
                    "what this change belongs to was just deleted",
                );
            }
            StoreError::Damaged(_) | StoreError::Database(ColumnDecode { .. } | Decode(_)) => {
                (Code::DamagedData, "stored data cannot be read")
            }
            _ => (Code::Unavailable, "the database did not take the call"),
        };
        tracing::error!(%error, "{message}");
        Self::new(code, message)
    }
}

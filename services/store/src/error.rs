//! What can go wrong in a store, and what a caller is told of it.

use std::path::{Path, PathBuf};

use loremesh_diagnostics::{Code, Fault};
use rusqlite::ErrorCode;
use sqlx::migrate::MigrateError;

const RESTORE: &str = "Restore the folder from a backup";

/// Its text is for the operator, and may name hosts and paths.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    #[error("{0}")]
    Postgres(sqlx::Error),
    #[error("{}: {} ({cause})", .file.display(), self.trouble().words())]
    Sqlite { file: PathBuf, cause: Box<rusqlite::Error> },
    #[error("{0}")]
    Migration(MigrateError),
    #[error("it was written by a newer Loremesh (schema version {0}). Run that one, or a later")]
    Newer(i64),
    #[error("its tables are out of date, and database.migrate is false: run `loremesh migrate`")]
    Unmigrated,
    #[error("{} is a file, not a folder", .0.display())]
    NotAFolder(PathBuf),
    #[error("it cannot be written to: {0}")]
    Unwritable(std::io::Error),
    #[error("{} is read-only", .0.display())]
    ReadOnly(PathBuf),
    #[error("{} is empty, or nearly so. {RESTORE}", .0.display())]
    CutShort(PathBuf),
    #[error("{} is missing, and only its write-ahead log is there. {RESTORE}", .0.display())]
    OnlyLog(PathBuf),
    #[error(
        "another Loremesh server{} is using it. Stop that one, or give this one another --data",
        .process.map(|id| format!(", process {id},")).unwrap_or_default()
    )]
    InUse { process: Option<u32> },
    #[error("a stored message cannot be read: {0}")]
    Damaged(prost::DecodeError),
    #[error("the column {0} does not hold what was written to it")]
    Column(String),
    #[error("no thread could be started: {0}")]
    Thread(std::io::Error),
    #[error("the work was broken off")]
    Interrupted,
}

/// What a failure comes down to, on either database.
#[derive(Clone, Copy)]
enum Trouble {
    /// A row was written for one that does not exist.
    Orphan,
    Full,
    Disk,
    ReadOnly,
    Locked,
    Damaged,
    Other,
}

impl Trouble {
    fn words(self) -> &'static str {
        match self {
            Self::Orphan => "what this change belongs to was just deleted",
            Self::Full => "the database's disk is full",
            Self::Disk => "the database's disk is full, over its quota or failing",
            Self::ReadOnly => "the database cannot be opened for writing",
            Self::Locked => "another program holds the database locked",
            Self::Damaged => "the database is damaged, and should be restored from a backup",
            Self::Other => "the database did not take the call",
        }
    }

    fn of_sqlite(cause: &rusqlite::ffi::Error) -> Self {
        match cause.code {
            _ if cause.extended_code == rusqlite::ffi::SQLITE_CONSTRAINT_FOREIGNKEY => Self::Orphan,
            ErrorCode::DiskFull => Self::Full,
            ErrorCode::SystemIoFailure => Self::Disk,
            ErrorCode::ReadOnly | ErrorCode::CannotOpen => Self::ReadOnly,
            ErrorCode::DatabaseBusy => Self::Locked,
            ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase => Self::Damaged,
            _ => Self::Other,
        }
    }

    fn of_postgres(sql_state: &str) -> Self {
        match sql_state {
            "23503" => Self::Orphan,
            "53100" => Self::Full,
            "58030" => Self::Disk,
            "25006" => Self::ReadOnly,
            "XX001" | "XX002" => Self::Damaged,
            _ => Self::Other,
        }
    }
}

impl StoreError {
    pub(crate) fn sqlite(file: &Path, cause: rusqlite::Error) -> Self {
        Self::Sqlite { file: file.into(), cause: cause.into() }
    }

    fn trouble(&self) -> Trouble {
        match self {
            Self::Postgres(sqlx::Error::Database(cause)) => {
                Trouble::of_postgres(&cause.code().unwrap_or_default())
            }
            Self::Sqlite { cause, .. } => {
                cause.sqlite_error().map_or(Trouble::Other, Trouble::of_sqlite)
            }
            Self::Damaged(_) | Self::Column(_) => Trouble::Damaged,
            _ => Trouble::Other,
        }
    }
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        Self::Postgres(error)
    }
}

impl From<MigrateError> for StoreError {
    fn from(error: MigrateError) -> Self {
        Self::Migration(error)
    }
}

/// The caller learns the kind of trouble, and the log gets the rest.
impl From<StoreError> for Fault {
    fn from(error: StoreError) -> Self {
        let trouble = error.trouble();
        let code = match trouble {
            Trouble::Orphan => return Self::new(Code::GameChanged, trouble.words()),
            Trouble::Full => Code::DiskFull,
            Trouble::Damaged => Code::DamagedData,
            _ => Code::Unavailable,
        };
        tracing::error!(%error, "a call failed in the database");
        Self::new(code, trouble.words())
    }
}

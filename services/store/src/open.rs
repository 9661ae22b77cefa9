//! Opening a database and bringing its schema up to date.

use std::fmt;
use std::path::PathBuf;

use crate::db::Backend;
use crate::sqlite::Sqlite;
use crate::{Db, Schema, StoreError, postgres};

/// Where data is kept.
#[derive(Clone)]
pub enum Location {
    /// One SQLite file for each service, in this folder.
    Folder(PathBuf),
    Postgres {
        url: String,
        max_connections: u32,
        /// False where only `loremesh migrate` may change the tables.
        migrate: bool,
    },
}

/// Leaves the URL out, since it may hold a password.
impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(folder) => write!(formatter, "the folder {}", folder.display()),
            Self::Postgres { .. } => formatter.write_str("the PostgreSQL database at database.url"),
        }
    }
}

impl Db {
    /// Opens a service's database, creating and migrating it as needed and allowed.
    pub async fn open(location: &Location, schema: &Schema) -> Result<Self, StoreError> {
        Ok(Self::prepare(location, schema, false).await?.0)
    }

    /// Brings a service's tables up to date, and returns how many migrations that took.
    pub async fn migrate(location: &Location, schema: &Schema) -> Result<usize, StoreError> {
        Ok(Self::prepare(location, schema, true).await?.1)
    }

    async fn prepare(
        location: &Location,
        schema: &Schema,
        told_to_migrate: bool,
    ) -> Result<(Self, usize), StoreError> {
        let (backend, applied) = match location {
            Location::Folder(folder) => {
                let (folder, schema) = (folder.clone(), *schema);
                let opened = tokio::task::spawn_blocking(move || Sqlite::open(&folder, &schema));
                let (sqlite, applied) = opened.await.map_err(|_| StoreError::Interrupted)??;
                (Backend::Sqlite(sqlite), applied)
            }
            Location::Postgres { url, max_connections, migrate } => {
                let options = url.parse()?;
                let applied =
                    postgres::migrate(&options, schema, *migrate || told_to_migrate).await?;
                (Backend::Postgres(postgres::open(options, *max_connections)), applied)
            }
        };
        Ok((Self(backend), applied))
    }
}

//! Opening a database and bringing its schema up to date.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{Connection, PgConnection};

use crate::db::Pools;
use crate::schema::Applied;
use crate::{Db, Schema, StoreError};

const SQLITE_READERS: u32 = 4;
const CONNECTION_WAIT: Duration = Duration::from_secs(5);
/// A connection that has rested this long is tried before use, in case the server restarted.
const TRUSTED_REST: Duration = Duration::from_secs(1);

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
        let (pools, applied) = match location {
            Location::Folder(folder) => open_sqlite(folder, schema).await?,
            Location::Postgres { url, max_connections, migrate } => {
                let options = url.parse()?;
                let applied =
                    migrate_postgres(&options, schema, *migrate || told_to_migrate).await?;
                (open_postgres(options, *max_connections), applied)
            }
        };
        Ok((Self(pools), applied))
    }
}

async fn open_sqlite(folder: &Path, schema: &Schema) -> Result<(Pools, usize), StoreError> {
    tokio::fs::create_dir_all(folder).await.map_err(StoreError::Folder)?;
    let options = SqliteConnectOptions::new()
        .filename(schema.file_in(folder))
        .create_if_missing(true)
        .journal_mode(SqliteJournalMode::Wal)
        // Anything less can lose an answered turn to a power cut.
        .synchronous(SqliteSynchronous::Full);
    let pool = |size| SqlitePoolOptions::new().max_connections(size).test_before_acquire(false);
    let writer = pool(1).connect_with(options.clone()).await?;
    let find = sqlx::query("SELECT 1 FROM sqlite_master WHERE name = $1").bind(schema.table());
    let applied = match find.fetch_optional(&writer).await? {
        Some(_) => sqlx::query_as(schema.applied_query()).fetch_all(&writer).await?,
        None => Applied::new(),
    };
    let pending = schema.pending(&applied)?;
    schema.migrator().run(&writer).await?;
    let readers = pool(SQLITE_READERS).connect_lazy_with(options);
    Ok((Pools::Sqlite { writer, readers }, pending))
}

/// If it may not migrate, it only reads, so that a server's role needs no right to change tables.
async fn migrate_postgres(
    options: &PgConnectOptions,
    schema: &Schema,
    may_migrate: bool,
) -> Result<usize, StoreError> {
    // A pool would retry until it timed out, and hide the reason.
    let mut connection = PgConnection::connect_with(options).await?;
    let find = sqlx::query("SELECT 1 WHERE to_regclass($1) IS NOT NULL").bind(schema.table());
    let applied = match find.fetch_optional(&mut connection).await? {
        Some(_) => sqlx::query_as(schema.applied_query()).fetch_all(&mut connection).await?,
        None => Applied::new(),
    };
    let pending = schema.pending(&applied)?;
    if may_migrate {
        schema.migrator().run(&mut connection).await?;
    } else if pending > 0 {
        return Err(StoreError::Unmigrated);
    }
    connection.close().await?;
    Ok(pending)
}

fn open_postgres(options: PgConnectOptions, max_connections: u32) -> Pools {
    let pool = PgPoolOptions::new()
        .max_connections(max_connections)
        .acquire_timeout(CONNECTION_WAIT)
        .test_before_acquire(false)
        .before_acquire(|connection, about| {
            Box::pin(
                async move { Ok(about.idle_for < TRUSTED_REST || connection.ping().await.is_ok()) },
            )
        });
    Pools::Postgres(pool.connect_lazy_with(options))
}

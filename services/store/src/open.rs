//! Opening a database and bringing its schema up to date.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{Connection, PgConnection, SqlStr};

use crate::db::Pools;
use crate::{Db, StoreError};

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

/// One service's tables.
pub struct Schema {
    /// Names its SQLite file and its table of applied migrations.
    pub service: &'static str,
    /// Version 1 first. A released migration never changes.
    pub migrations: &'static [&'static str],
}

impl Schema {
    fn migrator(&self) -> Migrator {
        let migrations = (1..).zip(self.migrations).map(|(version, text)| {
            let text = SqlStr::from_static(text);
            Migration::new(version, self.service.into(), MigrationType::Simple, text, false)
        });
        let mut migrator = Migrator::with_migrations(migrations.collect());
        migrator.dangerous_set_table_name(format!("{}_migrations", self.service));
        migrator
    }
}

impl Db {
    /// Opens a service's database, creating and migrating it as needed.
    pub async fn open(location: &Location, schema: &Schema) -> Result<Self, StoreError> {
        let pools = match location {
            Location::Folder(folder) => open_sqlite(folder, schema).await?,
            Location::Postgres { url, max_connections } => {
                open_postgres(url.parse()?, *max_connections, schema).await?
            }
        };
        Ok(Self(pools))
    }
}

async fn open_sqlite(folder: &Path, schema: &Schema) -> Result<Pools, StoreError> {
    tokio::fs::create_dir_all(folder).await.map_err(StoreError::Folder)?;
    let options = SqliteConnectOptions::new()
        .filename(folder.join(format!("{}.db", schema.service)))
        .create_if_missing(true)
        .journal_mode(SqliteJournalMode::Wal)
        // Anything less can lose an answered turn to a power cut.
        .synchronous(SqliteSynchronous::Full);
    let pool = |size| SqlitePoolOptions::new().max_connections(size).test_before_acquire(false);
    let writer = pool(1).connect_with(options.clone()).await?;
    schema.migrator().run(&writer).await?;
    Ok(Pools::Sqlite { writer, readers: pool(SQLITE_READERS).connect_lazy_with(options) })
}

async fn open_postgres(
    options: PgConnectOptions,
    max_connections: u32,
    schema: &Schema,
) -> Result<Pools, StoreError> {
    // A pool would retry until it timed out, and hide the reason.
    let mut connection = PgConnection::connect_with(&options).await?;
    // In a rolling upgrade, an old replica restarts on the new schema.
    schema.migrator().set_ignore_missing(true).run(&mut connection).await?;
    connection.close().await?;
    let pool = PgPoolOptions::new()
        .max_connections(max_connections)
        .acquire_timeout(CONNECTION_WAIT)
        .test_before_acquire(false)
        .before_acquire(|connection, about| {
            Box::pin(
                async move { Ok(about.idle_for < TRUSTED_REST || connection.ping().await.is_ok()) },
            )
        });
    Ok(Pools::Postgres(pool.connect_lazy_with(options)))
}

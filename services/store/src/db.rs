//! Running statements.

use sqlx::{PgPool, Postgres, Sqlite, SqlitePool};
use tracing::instrument;

use crate::{Row, Statement, StoreError, sql};

/// An open database. Clones share its connections.
#[derive(Clone)]
pub struct Db(pub(crate) Pools);

#[derive(Clone)]
pub(crate) enum Pools {
    /// SQLite has one writer at a time. Queueing for one connection is fair, and its lock is not.
    Sqlite {
        writer: SqlitePool,
        readers: SqlitePool,
    },
    Postgres(PgPool),
}

impl Db {
    /// The rows of a query.
    #[instrument(name = "query", skip_all, fields(otel.kind = "client", db.query.text = statement.text))]
    pub async fn rows(&self, statement: Statement<'_>) -> Result<Vec<Row>, StoreError> {
        Ok(match &self.0 {
            Pools::Sqlite { readers, .. } => {
                let rows = statement.query::<Sqlite>().fetch_all(readers).await?;
                rows.into_iter().map(Row::Sqlite).collect()
            }
            Pools::Postgres(pool) => {
                let rows = statement.query::<Postgres>().fetch_all(pool).await?;
                rows.into_iter().map(Row::Postgres).collect()
            }
        })
    }

    /// The row of a query that finds one at most.
    pub async fn row(&self, statement: Statement<'_>) -> Result<Option<Row>, StoreError> {
        Ok(self.rows(statement).await?.pop())
    }

    /// Runs one writing statement durably, and returns how many rows it changed.
    #[instrument(name = "query", skip_all, fields(otel.kind = "client", db.query.text = statement.text))]
    pub async fn write(&self, statement: Statement<'_>) -> Result<u64, StoreError> {
        Ok(match &self.0 {
            Pools::Sqlite { writer, .. } => {
                statement.query::<Sqlite>().execute(writer).await?.rows_affected()
            }
            Pools::Postgres(pool) => {
                statement.query::<Postgres>().execute(pool).await?.rows_affected()
            }
        })
    }

    /// Begins a transaction. Dropping it uncommitted changes nothing.
    #[instrument(skip_all, fields(otel.kind = "client"))]
    pub async fn begin(&self) -> Result<Transaction, StoreError> {
        let pools = self.0.clone();
        // A call can be dropped at any await. Halfway through BEGIN, that would hand the pool a
        // connection inside a transaction that nobody ends, so this part runs to its end apart.
        let begun = tokio::spawn(async move {
            match pools {
                Pools::Sqlite { writer, .. } => writer.begin().await.map(Open::Sqlite),
                Pools::Postgres(pool) => pool.begin().await.map(Open::Postgres),
            }
        });
        Ok(Transaction(begun.await.map_err(|_| sqlx::Error::WorkerCrashed)??))
    }

    /// Whether the database answers.
    pub async fn is_up(&self) -> bool {
        self.row(sql("SELECT 1")).await.is_ok()
    }
}

/// Writes that happen together or not at all.
pub struct Transaction(Open);

enum Open {
    Sqlite(sqlx::Transaction<'static, Sqlite>),
    Postgres(sqlx::Transaction<'static, Postgres>),
}

impl Transaction {
    /// Runs one writing statement, and returns how many rows it changed.
    #[instrument(name = "query", skip_all, fields(otel.kind = "client", db.query.text = statement.text))]
    pub async fn write(&mut self, statement: Statement<'_>) -> Result<u64, StoreError> {
        Ok(match &mut self.0 {
            Open::Sqlite(open) => {
                statement.query::<Sqlite>().execute(&mut **open).await?.rows_affected()
            }
            Open::Postgres(open) => {
                statement.query::<Postgres>().execute(&mut **open).await?.rows_affected()
            }
        })
    }

    /// The row of a query that finds one at most, as this transaction sees it.
    #[instrument(name = "query", skip_all, fields(otel.kind = "client", db.query.text = statement.text))]
    pub async fn row(&mut self, statement: Statement<'_>) -> Result<Option<Row>, StoreError> {
        Ok(match &mut self.0 {
            Open::Sqlite(open) => {
                statement.query::<Sqlite>().fetch_all(&mut **open).await?.pop().map(Row::Sqlite)
            }
            Open::Postgres(open) => {
                statement.query::<Postgres>().fetch_all(&mut **open).await?.pop().map(Row::Postgres)
            }
        })
    }

    /// Returns once the writes are on disk.
    #[instrument(skip_all, fields(otel.kind = "client"))]
    pub async fn commit(self) -> Result<(), StoreError> {
        Ok(match self.0 {
            Open::Sqlite(open) => open.commit().await,
            Open::Postgres(open) => open.commit().await,
        }?)
    }
}

//! Running statements.

use sqlx::PgPool;
use tracing::instrument;

use crate::sqlite::Sqlite;
use crate::transaction::Done;
use crate::{Row, Statement, StoreError, Transaction, postgres, sql};

/// An open database. Clones share its connections.
#[derive(Clone)]
pub struct Db(pub(crate) Backend);

#[derive(Clone)]
pub(crate) enum Backend {
    Sqlite(Sqlite),
    Postgres(PgPool),
}

impl Db {
    /// The rows of a query.
    #[instrument(name = "query", skip_all, fields(otel.kind = "client", db.query.text = statement.text))]
    pub async fn rows(&self, statement: Statement) -> Result<Vec<Row>, StoreError> {
        match &self.0 {
            Backend::Sqlite(sqlite) => sqlite.readers.off_thread(statement).await,
            Backend::Postgres(pool) => postgres::rows(pool, &statement).await,
        }
    }

    /// The row of a query that finds one at most.
    pub async fn row(&self, statement: Statement) -> Result<Option<Row>, StoreError> {
        Ok(self.rows(statement).await?.pop())
    }

    /// The rows of a query that reads a few small ones by their keys. On SQLite it runs on the
    /// calling thread, since handing it to another would take longer than the read.
    #[instrument(name = "query", skip_all, fields(otel.kind = "client", db.query.text = statement.text))]
    pub async fn look_up(&self, statement: Statement) -> Result<Vec<Row>, StoreError> {
        match &self.0 {
            Backend::Sqlite(sqlite) => sqlite.readers.here(&statement),
            Backend::Postgres(pool) => postgres::rows(pool, &statement).await,
        }
    }

    /// Runs one writing statement durably, and returns how many rows it changed.
    pub async fn write(&self, statement: Statement) -> Result<u64, StoreError> {
        let mut transaction = Transaction::<()>::default();
        transaction.write(statement);
        Ok(self.commit(transaction).await?.unwrap_or_default())
    }

    /// Returns once the writes are on disk, with how many rows they changed. If a required one
    /// changes no row then nothing is written, and the answer is the reason that came with it.
    ///
    /// A transaction whose caller goes away is still applied whole or not at all.
    #[instrument(skip_all, fields(otel.kind = "client"))]
    pub async fn commit<R>(
        &self,
        Transaction { steps, reasons }: Transaction<R>,
    ) -> Result<Result<u64, R>, StoreError> {
        let done = match &self.0 {
            Backend::Sqlite(sqlite) => sqlite.writer.commit(steps).await?,
            Backend::Postgres(pool) => postgres::commit(pool, steps).await?,
        };
        match done {
            Done::Changed(rows) => Ok(Ok(rows)),
            Done::Unmet(requirement) => {
                reasons.into_iter().nth(requirement).map(Err).ok_or(StoreError::Interrupted)
            }
        }
    }

    /// Whether the database answers.
    pub async fn is_up(&self) -> bool {
        self.row(sql("SELECT 1")).await.is_ok()
    }
}

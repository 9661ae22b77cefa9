//! PostgreSQL: a pool of connections, on which each transaction commits by itself.

use std::time::Duration;

use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::postgres::{PgArguments, PgConnectOptions, PgPoolOptions};
use sqlx::query::Query;
use sqlx::{AssertSqlSafe, Connection, PgConnection, PgPool, Postgres, SqlStr};
use tracing::{Instrument, Span};

use crate::schema::Applied;
use crate::statement::Argument;
use crate::transaction::{Done, Step};
use crate::{Row, Schema, Statement, StoreError};

const CONNECTION_WAIT: Duration = Duration::from_secs(5);
/// A connection that has rested this long is tried before use, in case the server restarted.
const TRUSTED_REST: Duration = Duration::from_secs(1);

pub(crate) fn open(options: PgConnectOptions, max_connections: u32) -> PgPool {
    PgPoolOptions::new()
        .max_connections(max_connections)
        .acquire_timeout(CONNECTION_WAIT)
        .test_before_acquire(false)
        .before_acquire(|connection, about| {
            Box::pin(
                async move { Ok(about.idle_for < TRUSTED_REST || connection.ping().await.is_ok()) },
            )
        })
        .connect_lazy_with(options)
}

/// Returns how many migrations were due. If it may not migrate, it only reads, so that a server's
/// role needs no right to change tables.
pub(crate) async fn migrate(
    options: &PgConnectOptions,
    schema: &Schema,
    may_migrate: bool,
) -> Result<usize, StoreError> {
    // A pool would retry until it timed out, and hide the reason.
    let mut connection = PgConnection::connect_with(options).await?;
    let find = sqlx::query("SELECT 1 WHERE to_regclass($1) IS NOT NULL").bind(schema.table());
    let list = format!("SELECT version, description FROM {} WHERE success", schema.table());
    let applied = match find.fetch_optional(&mut connection).await? {
        Some(_) => sqlx::query_as(AssertSqlSafe(list)).fetch_all(&mut connection).await?,
        None => Applied::new(),
    };
    let pending = schema.pending(&applied)?;
    if may_migrate {
        migrator(schema).run(&mut connection).await?;
    } else if pending > 0 {
        return Err(StoreError::Unmigrated);
    }
    connection.close().await?;
    Ok(pending)
}

fn migrator(schema: &Schema) -> Migrator {
    let migrations = schema.numbered().map(|(version, description, text)| {
        let text = SqlStr::from_static(text);
        Migration::new(version, description.into(), MigrationType::Simple, text, false)
    });
    let mut migrator = Migrator::with_migrations(migrations.collect());
    migrator.dangerous_set_table_name(schema.table());
    // In a rolling upgrade, an old replica restarts on the new schema.
    migrator.set_ignore_missing(true);
    migrator
}

pub(crate) async fn rows(pool: &PgPool, statement: &Statement) -> Result<Vec<Row>, StoreError> {
    Ok(query(statement).fetch_all(pool).await?.into_iter().map(Row::from).collect())
}

pub(crate) async fn commit(pool: &PgPool, steps: Vec<Step>) -> Result<Done, StoreError> {
    let pool = pool.clone();
    // A call can be dropped at any await. Halfway through BEGIN, that would hand the pool a
    // connection inside a transaction that nobody ends, so this runs to its end apart.
    let committed = tokio::spawn(async move { run(&pool, &steps).await }.in_current_span());
    Ok(committed.await.map_err(|_| StoreError::Interrupted)??)
}

async fn run(pool: &PgPool, steps: &[Step]) -> sqlx::Result<Done> {
    // One statement needs no transaction round it.
    if let [_] = steps {
        return execute(&mut *pool.acquire().await?, steps).await;
    }
    let mut transaction = pool.begin().await?;
    let done = execute(&mut transaction, steps).await?;
    if done.is_unmet() { transaction.rollback().await } else { transaction.commit().await }?;
    Ok(done)
}

async fn execute(connection: &mut PgConnection, steps: &[Step]) -> sqlx::Result<Done> {
    let mut done = Done::Changed(0);
    for step in steps {
        let executed = query(&step.statement).execute(&mut *connection);
        done = done
            .after(step, executed.instrument(step.span(&Span::current())).await?.rows_affected());
        if done.is_unmet() {
            break;
        }
    }
    Ok(done)
}

fn query(statement: &Statement) -> Query<'_, Postgres, PgArguments> {
    statement.arguments.iter().fold(sqlx::query(statement.text), |query, argument| match argument {
        Argument::Int(value) => query.bind(*value),
        Argument::Text(value) => query.bind(value.as_str()),
        Argument::Bytes(value) => query.bind(value.as_slice()),
    })
}

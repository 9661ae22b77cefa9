//! SQLite: one file, with one thread that writes it and a few connections that read it.

mod readers;
mod writer;

use std::path::Path;
use std::time::Duration;

use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{CachedStatement, Connection, TransactionBehavior};

use self::readers::Readers;
use self::writer::Writer;
use crate::schema::Applied;
use crate::statement::Argument;
use crate::{Schema, Statement, StoreError};

/// How long a command such as `keys create` and a server wait for each other's write.
const LOCK_WAIT: Duration = Duration::from_secs(5);
/// More than any service has.
const STATEMENTS_KEPT: usize = 128;

#[derive(Clone)]
pub(crate) struct Sqlite {
    pub writer: Writer,
    pub readers: Readers,
}

impl Sqlite {
    /// Also returns how many migrations were due. It blocks.
    pub fn open(folder: &Path, schema: &Schema) -> Result<(Self, usize), StoreError> {
        std::fs::create_dir_all(folder).map_err(StoreError::Folder)?;
        let file = schema.file_in(folder);
        let mut connection = connect(&file)?;
        // Anything less than FULL can lose an answered turn to a power cut.
        connection.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON",
        )?;
        let pending = migrate(&mut connection, schema)?;
        let writer = Writer::start(connection).map_err(StoreError::Folder)?;
        Ok((Self { writer, readers: Readers::new(file) }, pending))
    }
}

fn connect(file: &Path) -> rusqlite::Result<Connection> {
    // An absolute path is never read as a `file:` URI.
    let connection = Connection::open(std::path::absolute(file).as_deref().unwrap_or(file))?;
    connection.busy_timeout(LOCK_WAIT)?;
    connection.set_prepared_statement_cache_capacity(STATEMENTS_KEPT);
    Ok(connection)
}

fn migrate(connection: &mut Connection, schema: &Schema) -> Result<usize, StoreError> {
    let table = schema.table();
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    transaction.execute_batch(&format!(
        "CREATE TABLE IF NOT EXISTS {table} (version INTEGER PRIMARY KEY, description TEXT NOT NULL)"
    ))?;
    let applied = transaction
        .prepare(&format!("SELECT version, description FROM {table}"))?
        .query_map([], |row| row.try_into())?
        .collect::<rusqlite::Result<Applied>>()?;
    let pending = schema.pending(&applied)?;
    for (version, description, text) in schema.numbered().skip(applied.len()) {
        transaction.execute_batch(text)?;
        let record = format!("INSERT INTO {table} (version, description) VALUES (?, ?)");
        transaction.execute(&record, (version, description))?;
    }
    transaction.commit()?;
    Ok(pending)
}

/// A statement that is ready to run.
fn bound<'c>(
    connection: &'c Connection,
    statement: &Statement,
) -> rusqlite::Result<CachedStatement<'c>> {
    let mut prepared = connection.prepare_cached(statement.text)?;
    // To SQLite `$2` is a name like any other, numbered by where it first stands.
    for place in 1..=prepared.parameter_count() {
        let name = prepared.parameter_name(place).unwrap_or_default();
        let number = name.strip_prefix('$').and_then(|number| number.parse::<usize>().ok());
        let value = match number.and_then(|it| statement.arguments.get(it.checked_sub(1)?)) {
            Some(Argument::Int(value)) => ValueRef::Integer(*value),
            Some(Argument::Text(value)) => ValueRef::Text(value.as_bytes()),
            Some(Argument::Bytes(value)) => ValueRef::Blob(value),
            None => return Err(rusqlite::Error::InvalidParameterName(name.into())),
        };
        prepared.raw_bind_parameter(place, ToSqlOutput::Borrowed(value))?;
    }
    Ok(prepared)
}

//! SQLite: one file, with one thread that writes it and a few connections that read it.

mod file;
mod readers;
mod writer;

use std::path::Path;
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{CachedStatement, Connection, OpenFlags};

use self::readers::Readers;
use self::writer::Writer;
use crate::statement::Argument;
use crate::{Schema, Statement, StoreError};

/// How long a command such as `keys create` and a server wait for each other's write.
const LOCK_WAIT: Duration = Duration::from_secs(5);
/// More than any service has.
const STATEMENTS_KEPT: usize = 128;

#[derive(Clone)]
pub(crate) struct Sqlite {
    pub readers: Readers,
    /// Dropped last, since the last connection to close is the one that empties the log.
    pub writer: Writer,
}

impl Sqlite {
    /// Also returns how many migrations were due. It blocks.
    pub fn open(folder: &Path, schema: &Schema) -> Result<(Self, usize), StoreError> {
        let (connection, pending) = file::open(folder, schema)?;
        let file = schema.file_in(folder);
        let writer = Writer::start(connection, &file).map_err(StoreError::Thread)?;
        Ok((Self { readers: Readers::new(file), writer }, pending))
    }
}

/// Never creates the file.
fn connect(file: &Path) -> rusqlite::Result<Connection> {
    // An absolute path is never read as a `file:` URI.
    let file = std::path::absolute(file).unwrap_or_else(|_| file.into());
    let flags = OpenFlags::default() - OpenFlags::SQLITE_OPEN_CREATE;
    let connection = Connection::open_with_flags(file, flags)?;
    connection.busy_timeout(LOCK_WAIT)?;
    // Otherwise SQLite plans a statement anew each time that its arguments are bound.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    connection.set_prepared_statement_cache_capacity(STATEMENTS_KEPT);
    Ok(connection)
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

#[cfg(test)]
mod tests {
    use rusqlite::StatementStatus;

    use super::*;
    use crate::sql;

    #[test]
    fn a_statement_is_planned_once() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let connection = connect(file.path()).unwrap();
        connection
            .execute_batch(
                "CREATE TABLE notes (id BIGINT, body TEXT); CREATE INDEX by_id ON notes (id, body)",
            )
            .unwrap();
        for id in 0..3 {
            let read = sql("SELECT * FROM notes WHERE id = $1 AND body LIKE $2").int(id).text("a%");
            let mut query = bound(&connection, &read).unwrap();
            assert!(query.raw_query().next().unwrap().is_none());
            assert_eq!(query.get_status(StatementStatus::RePrepare), 0);
        }
    }
}

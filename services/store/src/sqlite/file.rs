//! Opening a SQLite file in such a way that a damaged one is refused and left as it is.

use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;

use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{Connection, MAIN_DB, TransactionBehavior};

use super::connect;
use crate::schema::Applied;
use crate::{Schema, StoreError, folder};

/// No database is shorter.
const SMALLEST_PAGE: u64 = 512;

/// A connection that writes to up-to-date tables, and how many migrations that took.
pub(super) fn open(folder: &Path, schema: &Schema) -> Result<(Connection, usize), StoreError> {
    folder::make(folder)?;
    let file = schema.file_in(folder);
    let failed = |cause| StoreError::sqlite(&file, cause);
    // SQLite would take an empty or a missing file for a new database, and throw its log away.
    // The file is not opened here, because closing it would drop this process's locks on it.
    match (length(&file.with_extension("db-wal")), length(&file)) {
        (_, Some(..SMALLEST_PAGE)) => return Err(StoreError::CutShort(file)),
        (Some(1..), None) => return Err(StoreError::OnlyLog(file)),
        (_, None) => create(folder, &file)?,
        (_, Some(_)) => {}
    }
    let mut connection = connect(&file).map_err(failed)?;
    if connection.is_readonly(MAIN_DB).map_err(failed)? {
        return Err(StoreError::ReadOnly(file));
    }
    // If the file is refused, closing it must not move the log into it.
    connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).map_err(failed)?;
    // Anything less than FULL can lose an answered turn to a power cut.
    let settings = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON";
    connection.execute_batch(settings).map_err(failed)?;

    let transaction =
        connection.transaction_with_behavior(TransactionBehavior::Immediate).map_err(failed)?;
    let applied = applied(&transaction, schema).map_err(failed)?;
    let pending = schema.pending(&applied)?;
    migrate(&transaction, schema, applied.len())
        .and_then(|()| transaction.commit())
        .map_err(failed)?;
    connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false).map_err(failed)?;
    Ok((connection, pending))
}

fn length(file: &Path) -> Option<u64> {
    file.metadata().ok().map(|about| about.len())
}

/// It gets its name only once it is a database, so an empty file is always a damaged one.
fn create(folder: &Path, file: &Path) -> Result<(), StoreError> {
    let new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path));
    let new = new.map_err(StoreError::Unwritable)?.into_temp_path();
    // A turn's row would have a page of the usual 4 KiB to itself, and leave much of it empty.
    let lasting = "PRAGMA page_size = 2048; PRAGMA journal_mode = WAL";
    let begun = connect(&new).and_then(|it| it.execute_batch(lasting));
    begun.map_err(|cause| StoreError::sqlite(file, cause))?;
    match new.persist_noclobber(file) {
        Err(refused) if refused.error.kind() != ErrorKind::AlreadyExists => {
            Err(StoreError::Unwritable(refused.error))
        }
        _ => Ok(()),
    }
}

fn applied(connection: &Connection, schema: &Schema) -> rusqlite::Result<Applied> {
    let table = schema.table();
    connection.execute_batch(&format!(
        "CREATE TABLE IF NOT EXISTS {table} (version INTEGER PRIMARY KEY, description TEXT NOT NULL)"
    ))?;
    let mut read = connection.prepare(&format!("SELECT version, description FROM {table}"))?;
    read.query_map([], |row| row.try_into())?.collect()
}

fn migrate(connection: &Connection, schema: &Schema, applied: usize) -> rusqlite::Result<()> {
    let record = format!("INSERT INTO {} (version, description) VALUES (?, ?)", schema.table());
    for (version, description, text) in schema.numbered().skip(applied) {
        connection.execute_batch(text)?;
        connection.execute(&record, (version, description))?;
    }
    Ok(())
}

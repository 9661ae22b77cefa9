//! The connections that read. With a write-ahead log, none of them waits for the writer.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rusqlite::Connection;
use tokio::sync::Semaphore;

use super::{bound, connect};
use crate::{Row, Statement, StoreError};

const OFF_THREAD_AT_ONCE: usize = 4;

#[derive(Clone)]
pub(crate) struct Readers(Arc<Shared>);

struct Shared {
    file: PathBuf,
    /// As many as have read at one time: one for each async thread at most, and those off them.
    idle: Mutex<Vec<Connection>>,
    off_thread: Arc<Semaphore>,
}

impl Readers {
    pub fn new(file: PathBuf) -> Self {
        let off_thread = Arc::new(Semaphore::new(OFF_THREAD_AT_ONCE));
        Self(Arc::new(Shared { file, idle: Mutex::default(), off_thread }))
    }

    pub async fn off_thread(&self, statement: Statement) -> Result<Vec<Row>, StoreError> {
        let (readers, slot) = (self.clone(), self.0.off_thread.clone().acquire_owned().await);
        let read = tokio::task::spawn_blocking(move || {
            let _slot = slot;
            readers.here(&statement)
        });
        read.await.map_err(|_| StoreError::Interrupted)?
    }

    pub fn here(&self, statement: &Statement) -> Result<Vec<Row>, StoreError> {
        let failed = |cause| StoreError::sqlite(&self.0.file, cause);
        let idle = self.idle().pop();
        let connection = idle.map_or_else(|| connect(&self.0.file), Ok).map_err(failed)?;
        let rows = read(&connection, statement);
        self.idle().push(connection);
        rows.map_err(failed)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Connection>> {
        self.0.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn read(connection: &Connection, statement: &Statement) -> rusqlite::Result<Vec<Row>> {
    let mut query = bound(connection, statement)?;
    let columns: Arc<[String]> = query.column_names().map(Into::into).collect();
    let rows = query.raw_query().mapped(|row| {
        let values = (0..columns.len()).map(|column| row.get(column));
        Ok(Row::of_values(columns.clone(), values.collect::<rusqlite::Result<_>>()?))
    });
    rows.collect()
}

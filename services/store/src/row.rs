//! A row of a result.

use std::sync::Arc;

use prost::Message;
use rusqlite::types::Value;
use sqlx::Row as _;
use sqlx::postgres::PgRow;

use crate::StoreError;

/// A row of a result. A null, as from a subquery that found nothing, reads as zero or empty.
pub struct Row(Cells);

enum Cells {
    Sqlite { columns: Arc<[String]>, values: Vec<Value> },
    Postgres(PgRow),
}

impl From<PgRow> for Row {
    fn from(row: PgRow) -> Self {
        Self(Cells::Postgres(row))
    }
}

impl Row {
    pub(crate) fn of_values(columns: Arc<[String]>, values: Vec<Value>) -> Self {
        Self(Cells::Sqlite { columns, values })
    }

    /// A `BIGINT` column.
    pub fn int<N: TryFrom<i64>>(&self, column: &str) -> Result<N, StoreError> {
        let value =
            self.get(column, |it| if let Value::Integer(it) = it { Some(*it) } else { None });
        N::try_from(value?).map_err(|_| StoreError::Column(column.into()))
    }

    /// A `TEXT` column.
    pub fn text(&self, column: &str) -> Result<String, StoreError> {
        self.get(column, |it| if let Value::Text(it) = it { Some(it.clone()) } else { None })
    }

    /// A `BYTEA` column.
    pub fn bytes(&self, column: &str) -> Result<Vec<u8>, StoreError> {
        self.slice(column).map(Vec::from)
    }

    /// A `BYTEA` column that holds a protobuf message.
    pub fn message<M: Message + Default>(&self, column: &str) -> Result<M, StoreError> {
        M::decode(self.slice(column)?).map_err(StoreError::Damaged)
    }

    fn slice(&self, column: &str) -> Result<&[u8], StoreError> {
        self.get(column, |it| if let Value::Blob(it) = it { Some(it.as_slice()) } else { None })
    }

    fn get<'r, T>(
        &'r self,
        column: &str,
        from_sqlite: impl FnOnce(&'r Value) -> Option<T>,
    ) -> Result<T, StoreError>
    where
        T: Default + sqlx::Decode<'r, sqlx::Postgres> + sqlx::Type<sqlx::Postgres>,
    {
        let found = match &self.0 {
            Cells::Sqlite { columns, values } => {
                match columns.iter().zip(values).find(|(name, _)| *name == column) {
                    Some((_, Value::Null)) => Some(T::default()),
                    Some((_, value)) => from_sqlite(value),
                    None => None,
                }
            }
            Cells::Postgres(row) => row.try_get(column).ok().map(Option::<T>::unwrap_or_default),
        };
        found.ok_or_else(|| StoreError::Column(column.into()))
    }
}

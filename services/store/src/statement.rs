//! A statement with its arguments, and a row of its result.

use std::borrow::Cow;

use prost::Message;
use sqlx::postgres::PgRow;
use sqlx::query::Query;
use sqlx::sqlite::SqliteRow;
use sqlx::{Database, Decode, Encode, Postgres, Row as _, Sqlite, Type};

use crate::StoreError;

/// Starts a statement. The text is static, so no input can become SQL.
pub fn sql<'a>(text: &'static str) -> Statement<'a> {
    Statement { text, arguments: Vec::new() }
}

/// A statement, and its arguments from `$1` on.
#[must_use]
pub struct Statement<'a> {
    pub(crate) text: &'static str,
    arguments: Vec<Argument<'a>>,
}

enum Argument<'a> {
    Int(i64),
    Text(Cow<'a, str>),
    Bytes(Cow<'a, [u8]>),
}

impl<'a> Statement<'a> {
    /// Adds a `BIGINT`. One too large for it becomes the largest, which no id reaches.
    pub fn int(self, value: impl TryInto<i64>) -> Self {
        self.with(Argument::Int(value.try_into().unwrap_or(i64::MAX)))
    }

    /// Adds a `TEXT`. PostgreSQL cannot hold a NUL, so on both databases it becomes U+FFFD.
    pub fn text(self, value: &'a str) -> Self {
        let held = if value.contains('\0') {
            value.replace('\0', "\u{fffd}").into()
        } else {
            value.into()
        };
        self.with(Argument::Text(held))
    }

    /// Adds a `BYTEA`.
    pub fn bytes(self, value: &'a [u8]) -> Self {
        self.with(Argument::Bytes(value.into()))
    }

    /// Adds a protobuf message as a `BYTEA`.
    pub fn message(self, value: &impl Message) -> Self {
        self.with(Argument::Bytes(value.encode_to_vec().into()))
    }

    fn with(mut self, argument: Argument<'a>) -> Self {
        self.arguments.push(argument);
        self
    }

    pub(crate) fn query<D: Database>(&self) -> Query<'_, D, D::Arguments>
    where
        for<'q> i64: Encode<'q, D> + Type<D>,
        for<'q> &'q str: Encode<'q, D> + Type<D>,
        for<'q> &'q [u8]: Encode<'q, D> + Type<D>,
    {
        self.arguments.iter().fold(sqlx::query(self.text), |query, argument| match argument {
            Argument::Int(value) => query.bind(*value),
            Argument::Text(value) => query.bind(value.as_ref()),
            Argument::Bytes(value) => query.bind(value.as_ref()),
        })
    }
}

/// A row of a result. A null, as from a subquery that found nothing, reads as zero or empty.
pub enum Row {
    #[doc(hidden)]
    Sqlite(SqliteRow),
    #[doc(hidden)]
    Postgres(PgRow),
}

impl Row {
    /// A `BIGINT` column.
    pub fn int<N: TryFrom<i64>>(&self, column: &str) -> Result<N, StoreError> {
        let out_of_range = |_| sqlx::Error::Decode(format!("{column} is out of range").into());
        Ok(N::try_from(self.get(column)?).map_err(out_of_range)?)
    }

    /// A `TEXT` column.
    pub fn text(&self, column: &str) -> Result<String, StoreError> {
        self.get(column)
    }

    /// A `BYTEA` column.
    pub fn bytes(&self, column: &str) -> Result<Vec<u8>, StoreError> {
        self.get(column)
    }

    /// A `BYTEA` column that holds a protobuf message.
    pub fn message<M: Message + Default>(&self, column: &str) -> Result<M, StoreError> {
        M::decode(self.get::<&[u8]>(column)?).map_err(StoreError::Damaged)
    }

    fn get<'r, T>(&'r self, column: &str) -> Result<T, StoreError>
    where
        T: Default + Decode<'r, Sqlite> + Type<Sqlite> + Decode<'r, Postgres> + Type<Postgres>,
    {
        let value: Option<T> = match self {
            Self::Sqlite(row) => row.try_get(column)?,
            Self::Postgres(row) => row.try_get(column)?,
        };
        Ok(value.unwrap_or_default())
    }
}

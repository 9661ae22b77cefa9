//! One SQL layer over SQLite and PostgreSQL.
//!
//! A service writes each statement and each migration once, in the SQL that both understand:
//! `$1` parameters, and `BIGINT`, `TEXT` and `BYTEA` columns that are never null.

mod db;
mod error;
mod folder;
mod notices;
mod open;
mod postgres;
mod row;
mod schema;
mod sqlite;
mod statement;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
mod transaction;

pub use db::Db;
pub use error::StoreError;
pub use folder::FolderLock;
pub use notices::{Notices, Subscription};
pub use open::Location;
pub use row::Row;
pub use schema::Schema;
pub use statement::{Statement, sql};
pub use transaction::Transaction;

#[cfg(test)]
mod tests;

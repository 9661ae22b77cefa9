//! Tests of the crate through its public calls.

mod import;
mod table;

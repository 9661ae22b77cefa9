//! Tests of items through the crate's public calls.

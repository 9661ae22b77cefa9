//! Tests of the crate through its public calls.

mod checks;
mod commands;
mod companions;
mod edits;
mod exposures;
mod fights;
mod import;
mod items;
mod layers;
mod migrations;
mod party;
mod properties;
mod rests;
mod sheets;
mod table;
mod validation;

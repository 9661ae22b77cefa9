//! Black-box tests: they run the real binary, and talk to it as a user or a client would.

#![expect(
    clippy::unwrap_used,
    clippy::indexing_slicing,
    clippy::panic,
    reason = "a test's helpers fail as it does"
)]

mod support;

mod backup;
mod bad_input;
mod bench;
mod cli;
mod cluster;
#[cfg(target_os = "linux")]
mod data_folder;
mod drawings;
mod durability;
mod examples;
mod fights;
mod intros;
mod json_streams;
mod keys;
mod library;
mod limits;
mod map_packs;
mod maps;
mod narrator;
mod one_port;
mod packages;
mod party;
mod play;
mod players;
mod playtest_tools;
mod random_stories;
#[cfg(unix)]
mod replicas;
mod ruleset_cache;
mod saved_files;
mod shop;
#[cfg(unix)]
mod shutdown;
#[cfg(unix)]
mod simulation;
mod stored_formats;
mod stories;
mod story_tools;
mod table;
#[cfg(unix)]
mod telemetry;
mod tile_packs;
mod translations;
mod tree;
mod trust;
mod turns;
mod tutorial;
mod watch;
mod web_files;
mod worlds;

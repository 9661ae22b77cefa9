//! Each limit from both sides: what is exactly at it is taken, and one more is refused by name.
//!
//! Deadlines are tested beside their code, where time can be paused.

mod caches;
mod exports;
mod files;
mod formats;
mod games;
mod messages;
mod turns;

use loremesh_catalog::{Against, inspect};
use loremesh_diagnostics::{Problem, Severity};
use loremesh_proto::game::v1::game_service_client::GameServiceClient;
use loremesh_runtime::Peer;
use serde_json::Value;

use crate::support::Client;

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

fn gateway(server: &Client) -> Peer {
    Peer::remote("gateway", &server.url.parse().unwrap()).unwrap()
}

/// As tonic makes it, so it reads no answer of more than 4 MiB.
fn default_client(server: &Client) -> GameServiceClient<Peer> {
    GameServiceClient::new(gateway(server))
}

fn fenlight() -> Value {
    serde_json::from_str(include_str!("../engines/rules/src/tests/fenlight.json")).unwrap()
}

/// What `check` and an import refuse a file for.
fn errors(file: impl AsRef<[u8]>, against: Against<'_>) -> Vec<Problem> {
    let mut problems = inspect(file.as_ref(), against).checked.problems;
    problems.retain(|problem| problem.severity() == Severity::Error);
    problems
}

/// The file in compact form and of exactly this size, with a text under `key` to fill it.
fn filled(mut file: Value, key: &str, bytes: usize) -> String {
    file[key] = "".into();
    file[key] = "a".repeat(bytes - file.to_string().len()).into();
    file.to_string()
}

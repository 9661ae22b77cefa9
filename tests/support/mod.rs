//! What the black-box tests share.

mod client;
mod cluster;
mod command;
mod difference;
mod envelopes;
mod keyed;
mod map_pack;
mod process;
mod publisher;
mod replicas;
mod streams;

use serde_json::{Value, json};

pub use self::client::{Client, Game};
pub use self::cluster::Cluster;
pub use self::command::{Ran, Workshop};
pub use self::difference::difference;
pub use self::envelopes::framed;
pub use self::keyed::{Holder, keyed_server};
pub use self::map_pack::{PACK_WORLD, PORTRAIT, SECRET_LORE, write_moths};
pub use self::process::{Process, Server, loremesh, serve};
pub use self::publisher::{PACKAGE, Publisher, write_road};
pub use self::replicas::{INNER_SERVICES, Replicas};
pub use self::streams::{Seat, Watching, narrated_server};

pub const SAMPLE_RULESET: &str = "sample/lantern-road";
pub const SAMPLE_WORLD: &str = "sample-world";

/// A file of the sample campaign, to change for a test.
pub fn sample(name: &str) -> Value {
    let path = format!("{}/services/catalog/samples/{name}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

/// A script that fits any world: one counter that the GM may change, and one opening event.
pub fn counting_story() -> Value {
    json!({
        "storyVersion": 1,
        "flags": [{ "id": "count", "kind": "number", "initial": 0, "gm": true }],
        "events": [{ "id": "dawn", "when": { "on": "start" }, "do": [{ "tell": "The sun comes up." }] }],
    })
}

/// The reply that adds to that counter.
pub fn add(amount: u32) -> String {
    format!("So it goes. [story: flag=\"count\" add=\"{amount}\"]")
}

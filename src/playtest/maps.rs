//! A playtest's walks and moves, and the maps as its expectations name them.

use loremesh_proto::turn::v1::Cell;
use loremesh_proto::world::v1::{self as world, MapPosition, SceneMapPosition, destination, goal};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = r#"a place's id, {"building"} or {"x", "y"}"#)]
pub enum Walk {
    Place(String),
    Building { building: String },
    Cell { x: u32, y: u32 },
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = r#"{"x", "y"} or {"node"}"#)]
pub enum Destination {
    Cell { x: u32, y: u32 },
    Node { node: String },
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum MapVerb {
    Enter,
    Leave,
}

impl From<Walk> for world::Goal {
    fn from(walk: Walk) -> Self {
        let kind = match walk {
            Walk::Place(id) => goal::Kind::PlaceId(id),
            Walk::Building { building } => goal::Kind::BuildingId(building),
            Walk::Cell { x, y } => goal::Kind::Cell(Cell { x, y }),
        };
        Self { kind: Some(kind) }
    }
}

impl From<Destination> for world::Destination {
    fn from(to: Destination) -> Self {
        let kind = match to {
            Destination::Cell { x, y } => destination::Kind::Cell(Cell { x, y }),
            Destination::Node { node } => destination::Kind::Node(node),
        };
        Self { kind: Some(kind) }
    }
}

pub fn map(map: MapPosition) -> Value {
    let Cell { x, y } = map.at.unwrap_or_default();
    json!({ "name": map.name, "look": map.look, "x": x, "y": y })
}

pub fn scene_map(map: SceneMapPosition) -> Value {
    let position = map.position.and_then(|position| position.kind).map(|kind| match kind {
        destination::Kind::Cell(Cell { x, y }) => json!({ "x": x, "y": y }),
        destination::Kind::Node(id) => id.into(),
    });
    json!({ "position": position })
}

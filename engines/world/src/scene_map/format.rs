//! A scene map as it is written in JSON.

use std::collections::BTreeSet;

use loremesh_diagnostics::schema::Schemas;
use loremesh_diagnostics::{At, Checked, Code, Fault, Shape, Source};
use loremesh_proto::turn::v1::Cell;
use loremesh_proto::world::v1::destination::Kind;
use loremesh_proto::world::v1::{Destination, SceneEdge, SceneMap, SceneSpot};
use loremesh_text::one_line;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{GRID, MOST_NODES, NODE, is_at, slug};

const MOST_BYTES: usize = 64 << 10;
const LONGEST_SIDE: u32 = 16;
const MOST_EDGES: usize = 400;
const LONGEST_LABEL: usize = 120;
const LONGEST_DESCRIPTION: usize = 1000;

/// A scene map: a small grid of `cells`, or `nodes` joined by `edges`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Written {
    id: Option<String>,
    #[schemars(extend("enum" = [GRID, NODE]))]
    r#type: String,
    name: String,
    #[serde(default)]
    description: String,
    /// A cell of the grid, or a node's id.
    party_position: Position,
    #[serde(default)]
    width: u32,
    #[serde(default)]
    height: u32,
    #[serde(default)]
    cells: Vec<Spot>,
    #[serde(default)]
    nodes: Vec<Spot>,
    #[serde(default)]
    edges: Vec<Edge>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a cell or a node's id")]
enum Position {
    Cell { x: u32, y: u32 },
    Node(String),
}

#[derive(Deserialize, JsonSchema)]
struct Spot {
    #[serde(default)]
    id: String,
    x: f64,
    y: f64,
    #[serde(default)]
    emoji: String,
    label: String,
    #[serde(default)]
    discovered: bool,
    #[serde(default)]
    terrain: String,
    description: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Edge {
    from: String,
    to: String,
    label: Option<String>,
}

pub fn add_schema(schemas: &mut Schemas) {
    schemas.add("scene-map", Shape::Lenient, Written::json_schema);
}

pub fn read(json: &str) -> Result<SceneMap, Fault> {
    if json.len() > MOST_BYTES {
        return Err(Fault::new(Code::Limit, format!("a scene map is {MOST_BYTES} bytes at most")));
    }
    let Checked { value, problems } =
        Source::parse(json.as_bytes()).map_or_else(Checked::refused, |source| {
            source.check(|report| {
                let root = report.root();
                let written: Written = root.read(source.value(), Shape::Lenient)?;
                written.check(&root);
                Some(written)
            })
        });
    value
        .map(Written::into_map)
        .ok_or_else(|| Fault::refusing(Code::InvalidArgument, "the scene map", &problems))
}

impl Written {
    fn check(&self, at: &At) {
        at.key("name").length(&self.name, 1..=LONGEST_LABEL);
        at.key("id").length(self.id.as_deref().unwrap_or_default(), 0..=LONGEST_LABEL);
        at.key("description").length(&self.description, 0..=LONGEST_DESCRIPTION);
        at.key("type").known("type of map", &self.r#type, [GRID, NODE]);
        match self.r#type.as_str() {
            GRID => self.check_grid(at),
            NODE => self.check_nodes(at),
            _ => {}
        }
    }

    fn check_grid(&self, at: &At) {
        at.key("width").within(self.width, 1..=LONGEST_SIDE);
        at.key("height").within(self.height, 1..=LONGEST_SIDE);
        let mut taken = BTreeSet::new();
        for (at, cell) in at.each("cells", &self.cells) {
            cell.check(&at, (self.width.saturating_sub(1), self.height.saturating_sub(1)));
            if !taken.insert(cell.at()) {
                at.error("repeated", "another cell has this x and y");
            }
        }
        if !matches!(self.party_position, Position::Cell { x, y } if x < self.width && y < self.height)
        {
            at.key("partyPosition").error("invalid", "must be a cell of the grid");
        }
    }

    fn check_nodes(&self, at: &At) {
        at.key("nodes").count(self.nodes.len(), 1..=MOST_NODES);
        at.key("edges").count(self.edges.len(), 0..=MOST_EDGES);
        at.unique("nodes", &self.nodes, |node| &node.id);
        for (at, node) in at.each("nodes", &self.nodes) {
            at.key("id").length(&node.id, 1..=LONGEST_LABEL);
            node.check(&at, (100, 100));
        }
        let ids = || self.nodes.iter().map(|node| node.id.as_str());
        for (at, edge) in at.each("edges", &self.edges) {
            at.key("from").known("node", &edge.from, ids());
            at.key("to").known("node", &edge.to, ids());
        }
        if !matches!(&self.party_position, Position::Node(id) if ids().any(|known| known == id)) {
            at.key("partyPosition").error("invalid", "must be the id of a node");
        }
    }

    fn into_map(self) -> SceneMap {
        let (kind, spots, edges) = match self.party_position {
            Position::Cell { x, y } => {
                let cells = self.cells.into_iter().map(|cell| Spot { id: String::new(), ..cell });
                (Kind::Cell(Cell { x, y }), cells.collect(), Vec::new())
            }
            Position::Node(id) => (Kind::Node(id), self.nodes, self.edges),
        };
        let position = Some(Destination { kind: Some(kind) });
        let mut spots: Vec<_> = spots.into_iter().map(Spot::into_spot).collect();
        spots.iter_mut().for_each(|spot| spot.discovered |= is_at(spot, position.as_ref()));
        let edges = edges.into_iter().map(|Edge { from, to, label }| SceneEdge {
            from,
            to,
            label: label.unwrap_or_default(),
            walked: false,
        });
        SceneMap {
            id: self.id.filter(|id| !id.is_empty()).unwrap_or_else(|| slug(&self.name, "-")),
            r#type: self.r#type,
            name: self.name,
            description: self.description,
            width: self.width,
            height: self.height,
            spots,
            edges: edges.collect(),
            position,
            discovers_neighbours: false,
        }
    }
}

impl Spot {
    fn at(&self) -> (u32, u32) {
        (self.x.round() as u32, self.y.round() as u32)
    }

    fn check(&self, at: &At, (last_x, last_y): (u32, u32)) {
        at.key("x").within(self.x, 0.0..=last_x.into());
        at.key("y").within(self.y, 0.0..=last_y.into());
        at.key("label").length(&self.label, 0..=LONGEST_LABEL);
        let description = self.description.as_deref().unwrap_or_default();
        at.key("description").length(description, 0..=LONGEST_DESCRIPTION);
    }

    fn into_spot(self) -> SceneSpot {
        let (x, y) = self.at();
        let Self { id, emoji, discovered, terrain, .. } = self;
        let (label, description) = (one_line(&self.label), self.description.unwrap_or_default());
        SceneSpot { id, x, y, emoji, label, terrain, description, discovered, pickable: false }
    }
}

//! Scene maps: the small grids and node maps on which a player picks where to go next.

mod format;
mod generate;
mod update;

use loremesh_diagnostics::{Code, Fault};
use loremesh_dice::Roller;
use loremesh_proto::turn::v1::Cell;
use loremesh_proto::world::v1::destination::Kind;
use loremesh_proto::world::v1::{
    Destination, SceneMap, SceneMapOrder, SceneMapPosition, SceneSpot,
};

pub use self::format::add_schema;
pub use self::update::{MOST_NODES, reach};
use crate::scene::Scene;
use crate::travel::{impossible, quoted};

pub const GRID: &str = "grid";
pub const NODE: &str = "node";
const MOST_MAPS: usize = 12;

/// How a destination names this spot.
fn address(spot: &SceneSpot) -> Destination {
    let kind = match spot.id.as_str() {
        "" => Kind::Cell(Cell { x: spot.x, y: spot.y }),
        id => Kind::Node(id.to_owned()),
    };
    Destination { kind: Some(kind) }
}

fn is_at(spot: &SceneSpot, position: Option<&Destination>) -> bool {
    match position.and_then(|position| position.kind.as_ref()) {
        Some(Kind::Cell(Cell { x, y })) => spot.id.is_empty() && (spot.x, spot.y) == (*x, *y),
        Some(Kind::Node(id)) => !id.is_empty() && spot.id == *id,
        None => false,
    }
}

/// The party's spot. A grid need not list it.
pub fn party_spot(map: &SceneMap) -> Option<&SceneSpot> {
    map.spots.iter().find(|spot| is_at(spot, map.position.as_ref()))
}

/// Whether a spot is among the eight cells round the party, or is joined to its node.
pub fn is_beside(map: &SceneMap, spot: &SceneSpot) -> bool {
    match map.position.as_ref().and_then(|position| position.kind.as_ref()) {
        Some(Kind::Cell(Cell { x, y })) => x.abs_diff(spot.x).max(y.abs_diff(spot.y)) == 1,
        Some(Kind::Node(id)) => map.edges.iter().any(|edge| update::joins(edge, id, &spot.id)),
        None => false,
    }
}

fn may_pick(map: &SceneMap, spot: &SceneSpot) -> bool {
    if map.r#type == GRID {
        spot.discovered && is_beside(map, spot)
    } else {
        spot.discovered || is_beside(map, spot)
    }
}

/// Puts the party on a spot, which it discovers, and marks the edge that it came by as walked.
fn arrive(map: &mut SceneMap, to: Destination) {
    let from = map.position.replace(to.clone()).and_then(|from| from.kind);
    if let (Some(Kind::Node(from)), Some(Kind::Node(to))) = (&from, &to.kind) {
        map.edges.iter_mut().for_each(|edge| edge.walked |= update::joins(edge, from, to));
    }
    let is_seen =
        |spot| is_at(spot, Some(&to)) || (map.discovers_neighbours && is_beside(map, spot));
    let seen: Vec<_> = map.spots.iter().map(is_seen).collect();
    map.spots.iter_mut().zip(seen).for_each(|(spot, seen)| spot.discovered |= seen);
}

/// The words of a label, in lower case, with `joint` between them.
fn slug(label: &str, joint: &str) -> String {
    loremesh_text::name_key(&label.replace(['\'', '’'], "")).replace(' ', joint)
}

impl Scene<'_> {
    /// Makes a player's move, and returns the label of where it ends.
    pub fn move_on_scene_map(&mut self, to: Destination) -> Result<String, Fault> {
        let no_map = || Fault::new(Code::NoMap, "the game has no scene map to move on");
        let map = self.scene_maps.last_mut().ok_or_else(no_map)?;
        let spot = map.spots.iter().find(|spot| is_at(spot, Some(&to)) && may_pick(map, spot));
        let label = spot.map(|spot| spot.label.clone()).ok_or_else(|| {
            impossible(match map.r#type.as_str() {
                GRID => "the destination must be a discovered cell next to the party",
                _ => "the destination must be a discovered node, or one joined to the party's",
            })
        })?;
        arrive(map, to);
        Ok(label)
    }

    pub fn save_scene_map(&mut self, json: &str) -> Result<(), Fault> {
        self.make_current(format::read(json)?)
    }

    pub fn generate_scene_map(
        &mut self,
        order: &SceneMapOrder,
        roller: &mut Roller,
    ) -> Result<(), Fault> {
        let current = self.scene_maps.last().map_or(GRID, |map| &map.r#type);
        let kind = if order.r#type.is_empty() { current } else { &order.r#type };
        let named = Some(order.name.clone()).filter(|name| !name.trim().is_empty());
        let name = named.or_else(|| Some(self.place()?.name));
        let name = name.map(|name| loremesh_text::one_line(loremesh_text::cut(&name, 120)));
        let mut map = match kind {
            GRID => generate::grid(name, self.climate().biome, roller),
            NODE => generate::nodes(name, roller),
            _ => return Err(Fault::new(Code::InvalidArgument, r#"type must be "grid" or "node""#)),
        };
        if !order.keep_current {
            self.scene_maps.pop();
        }
        let is_free = |id: &String| self.scene_maps.iter().all(|kept| kept.id != *id);
        let numbered = (2..=MOST_MAPS + 1).map(|nth| format!("{}-{nth}", map.id));
        map.id = [map.id.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default();
        self.make_current(map)
    }

    pub fn switch_scene_map(&mut self, id: &str) -> Result<(), Fault> {
        let nth = self.scene_maps.iter().position(|map| map.id == id).ok_or_else(|| {
            Fault::new(Code::NoMap, format!("the game has no scene map {}", quoted(id)))
        })?;
        let map = self.scene_maps.remove(nth);
        self.make_current(map)
    }

    fn make_current(&mut self, map: SceneMap) -> Result<(), Fault> {
        self.scene_maps.retain(|kept| kept.id != map.id);
        if self.scene_maps.len() >= MOST_MAPS {
            let why = format!("a game keeps {MOST_MAPS} scene maps at most; replace one of them");
            return Err(Fault::new(Code::Limit, why));
        }
        self.scene_maps.push(map);
        Ok(())
    }

    pub fn scene_map_position(&self) -> Option<SceneMapPosition> {
        let map = self.scene_maps.last()?;
        Some(SceneMapPosition {
            id: map.id.clone(),
            name: map.name.clone(),
            position: map.position.clone(),
            label: party_spot(map).map(|spot| spot.label.clone()).unwrap_or_default(),
        })
    }

    /// The current one first, which alone has spots to pick.
    pub fn scene_map_views(&self, gm_view: bool) -> Vec<SceneMap> {
        let view = |(age, map): (usize, &SceneMap)| {
            let spots = map.spots.iter().map(|spot| {
                let (id, x, y) = (spot.id.clone(), spot.x, spot.y);
                let blank = SceneSpot { id, x, y, ..SceneSpot::default() };
                let shown = if spot.discovered || gm_view { spot.clone() } else { blank };
                SceneSpot { pickable: age == 0 && may_pick(map, spot), ..shown }
            });
            let is_known = |id: &String| map.spots.iter().any(|it| it.discovered && it.id == *id);
            let edges =
                map.edges.iter().filter(|it| gm_view || is_known(&it.from) || is_known(&it.to));
            SceneMap { spots: spots.collect(), edges: edges.cloned().collect(), ..map.clone() }
        };
        self.scene_maps.iter().rev().enumerate().map(view).collect()
    }
}

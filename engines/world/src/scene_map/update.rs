//! Grows a node map as the GM tells of new places, whose names are matched loosely.

use std::cmp::Reverse;

use loremesh_proto::world::v1::{SceneEdge, SceneMap, SceneSpot};

use super::{address, arrive, party_spot, slug};

pub const MOST_NODES: usize = 100;
const MOST_EDGES: usize = 500;
const SHORTEST_CONTAINED: usize = 4;

pub(super) fn joins(edge: &SceneEdge, one: &str, other: &str) -> bool {
    (edge.from == one && edge.to == other) || (edge.from == other && edge.to == one)
}

/// Finds or adds the node `label`, joins it to `via` or else to the party's, and moves the party
/// there. Answers with the node's label, or `None` if the map has no room for another.
pub fn reach(
    map: &mut SceneMap,
    label: &str,
    via: Option<&str>,
    emoji: Option<&str>,
) -> Option<String> {
    let anchor = via.and_then(|via| find(map, via)).or(party_spot(map))?.clone();
    let node = match find(map, label) {
        Some(node) => node.clone(),
        None if map.spots.len() >= MOST_NODES => return None,
        None => {
            let (x, y) = free_corner(map, &anchor);
            let (label, emoji) = (label.to_owned(), emoji.unwrap_or("📍").to_owned());
            let node =
                SceneSpot { id: free_id(map, &label), x, y, emoji, label, ..Default::default() };
            map.spots.push(node.clone());
            node
        }
    };
    let joined = map.edges.iter().any(|edge| joins(edge, &anchor.id, &node.id));
    if !joined && anchor.id != node.id && map.edges.len() < MOST_EDGES {
        map.edges.push(SceneEdge { from: anchor.id, to: node.id.clone(), ..Default::default() });
    }
    arrive(map, address(&node));
    Some(node.label)
}

/// A name without case, punctuation or English articles.
fn loose(name: &str) -> String {
    let plain = slug(name, " ");
    let words: Vec<_> =
        plain.split(' ').filter(|word| !matches!(*word, "a" | "an" | "the")).collect();
    if words.is_empty() { plain.clone() } else { words.join(" ") }
}

/// The same name beats one that contains it or is contained, which beats one that shares most of
/// its words.
fn find<'m>(map: &'m SceneMap, name: &str) -> Option<&'m SceneSpot> {
    let wanted = loose(name);
    let likeness = |node: &SceneSpot| {
        let label = loose(&node.label);
        let holds = |outer: &str, inner: &str| {
            inner.chars().count() >= SHORTEST_CONTAINED && outer.contains(inner)
        };
        let shared =
            label.split(' ').filter(|word| wanted.split(' ').any(|it| it == *word)).count();
        let words = label.split(' ').count().max(wanted.split(' ').count());
        if wanted.is_empty() {
            (node.label == name).then_some((3, 0))
        } else if label == wanted {
            Some((3, 1))
        } else if loose(&node.id) == wanted {
            Some((3, 0))
        } else if holds(&label, &wanted) || holds(&wanted, &label) {
            Some((2, label.len().min(wanted.len())))
        } else {
            (2 * shared > words).then_some((1, shared))
        }
    };
    let alike = map.spots.iter().filter_map(|node| Some((likeness(node)?, node)));
    alike.min_by_key(|(likeness, _)| Reverse(*likeness)).map(|(_, node)| node)
}

fn free_id(map: &SceneMap, label: &str) -> String {
    let stem = Some(slug(label, "_")).filter(|stem| !stem.is_empty()).unwrap_or("node".to_owned());
    let numbered = (2..=MOST_NODES + 1).map(|nth| format!("{stem}_{nth}"));
    let mut ids = [stem.clone()].into_iter().chain(numbered);
    ids.find(|id| map.spots.iter().all(|node| node.id != *id)).unwrap_or_default()
}

/// Of eight points round `anchor`, the one farthest from every node.
fn free_corner(map: &SceneMap, anchor: &SceneSpot) -> (u32, u32) {
    let offsets =
        [(18, 0), (0, 18), (-18, 0), (0, -18), (13, 13), (-13, 13), (13, -13), (-13, -13)];
    let points = offsets.map(|(dx, dy)| {
        let shift = |from: u32, by| from.saturating_add_signed(by).clamp(5, 95);
        (shift(anchor.x, dx), shift(anchor.y, dy))
    });
    let room = |(x, y): &(u32, u32)| {
        map.spots.iter().map(|node| node.x.abs_diff(*x).pow(2) + node.y.abs_diff(*y).pow(2)).min()
    };
    points.into_iter().min_by_key(|point| Reverse(room(point))).unwrap_or_default()
}

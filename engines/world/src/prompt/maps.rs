//! The open map and the scene map, as the GM is told them.

use std::collections::BTreeSet;

use loremesh_proto::world::v1::{OpenMap, SceneMap, SceneSpot};

use super::{Lines, called, name, prose};
use crate::delve::{area_name, look_of};
use crate::file::hand_map::{HandMap, Spot};
use crate::scene::Scene;
use crate::scene_map::{is_beside, party_spot};
use crate::site_map::WAY_OUT;

const NEIGHBOURS: usize = 12;
const DISCOVERED: usize = 24;

pub fn open_map(scene: &Scene, map: &OpenMap) -> String {
    let mut lines = Lines(vec![format!("The party is inside {} ({}).", name(&map.name), map.look)]);
    match scene.open_hand_map() {
        Some(drawn) => hand_map(&mut lines, scene, map, drawn),
        None => {
            let words = look_of(&map.look).words();
            lines.0.push(format!("Floor: {}. Walls: {}.", words.floor, words.wall));
            let areas = map.areas.iter().zip(1..);
            lines.bullets(
                "Areas",
                areas.map(|(area, nth)| format!("{nth}. {}: {}", area.name, area.description)),
            );
            lines.inline(
                "Way out, in area 1",
                words.props.get(usize::from(WAY_OUT)).map(|it| name(it)),
            );
            lines.inline(
                "The party is in area",
                area_name(map, map.area).map(|it| format!("{} ({it})", map.area)),
            );
        }
    }
    lines
        .0
        .push("The players move on this map themselves. Describe only what they can see.".into());
    lines.finish()
}

fn hand_map(lines: &mut Lines, scene: &Scene, map: &OpenMap, drawn: &HandMap) {
    if let Some(words) = &drawn.words {
        lines.inline("Floor", words.floor.as_deref().map(name));
        lines.inline("Walls", words.wall.as_deref().map(name));
        lines.inline("Liquid", words.liquid.as_deref().map(name));
        let placed: BTreeSet<_> =
            drawn.props.iter().filter_map(|prop| prop.tile.strip_prefix("dn_prop")).collect();
        let props = placed
            .iter()
            .filter_map(|kind| words.props.get(kind.parse::<usize>().ok()?)?.as_deref());
        lines.inline("Things here", props.map(name));
    }
    let at = map.at.unwrap_or_default();
    let away = |x: u32, y: u32| match at.x.abs_diff(x).saturating_add(at.y.abs_diff(y)) {
        0 => "where the party stands".to_owned(),
        1 => "a step away".to_owned(),
        steps => format!("about {steps} steps away"),
    };
    lines.inline("Way out", [away(drawn.entry.x, drawn.entry.y)]);
    let spot = |spot: &Spot| {
        let people =
            scene.world.into_iter().flat_map(|world| world.people_on(spot, scene.clock.hour()));
        let people: Vec<_> = people.map(called).collect();
        let people = if people.is_empty() { "nobody now".to_owned() } else { people.join(", ") };
        format!("{}, {}: {people}", name(&spot.name), away(spot.x, spot.y))
    };
    lines.bullets("Spots", drawn.spots.iter().map(spot));
}

/// `moved` is whether the player picked the party's spot for this turn.
pub fn scene_map(map: &SceneMap, moved: bool) -> String {
    let mut lines = Lines(vec![format!("{}. {}", name(&map.name), prose(&map.description))]);
    let party = party_spot(map);
    let verb = if moved { "The party moves to" } else { "The party is at" };
    lines.inline(verb, party.map(|spot| name(&spot.label)));
    lines.0.extend(party.map(|spot| prose(&spot.description)).filter(|text| !text.is_empty()));

    let others = map.spots.iter().filter(|spot| Some(*spot) != party);
    let (near, far): (Vec<_>, Vec<_>) = others.partition(|spot| is_beside(map, spot));
    let label =
        |spot: &SceneSpot| name(&spot.label) + if spot.discovered { "" } else { " (undiscovered)" };
    lines.inline("Next to it", near.into_iter().take(NEIGHBOURS).map(label));
    let discovered = far.into_iter().filter(|spot| spot.discovered).take(DISCOVERED);
    lines.inline("Also discovered", discovered.map(label));
    lines.finish()
}

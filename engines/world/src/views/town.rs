//! The town that the party is in, with who is where and how far each door is.

use std::collections::BTreeMap;

use loremesh_diagnostics::Fault;
use loremesh_proto::world::v1::{PropView, TownStop, TownView};

use crate::file::grid::Cell;
use crate::scene::Scene;

pub fn view(scene: &Scene) -> Result<TownView, Fault> {
    let town = scene.require_town()?;
    let mut people = BTreeMap::<_, Vec<_>>::new();
    for (person, stop_id) in town.whereabouts() {
        people.entry(stop_id).or_default().push(super::person(person));
    }
    let stops = town.stops().zip(town.minutes_away(scene)).map(|(stop, minutes)| TownStop {
        id: stop.id.to_owned(),
        name: scene.name_of(&stop),
        kind: stop.kind().to_owned(),
        place_id: scene.place_of(&stop).map(|place| place.id).unwrap_or_default(),
        at: Some(stop.corner.into()),
        width: stop.size.width,
        height: stop.size.height,
        door: Some(stop.door.into()),
        people: people.remove(stop.id).unwrap_or_default(),
        minutes: minutes.filter(|_| scene.map.is_none()),
    });
    let layout = town.layout;
    let decorations = layout.deco.iter().map(|prop| PropView {
        tile: prop.tile.clone(),
        at: Some(Cell { x: prop.x, y: prop.y }.into()),
        name: String::new(),
    });
    Ok(TownView {
        settlement_id: town.settlement.place.id.clone(),
        name: town.settlement.place.name.clone(),
        width: layout.width,
        height: layout.height,
        ground: layout.ground.clone(),
        stops: stops.collect(),
        stalls: layout.stalls.iter().map(|stall| (*stall).into()).collect(),
        decorations: decorations.collect(),
        party: Some(town.party.into()),
        season: scene.season_at(town.settlement).to_string(),
    })
}

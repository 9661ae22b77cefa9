//! The open map. Players see the areas that the party has been in, and a little way beyond.

use loremesh_diagnostics::Fault;
use loremesh_proto::world::v1::{AreaView, MapView, PropView, SpotView};

use crate::delve::area_bit;
use crate::file::grid::Cell;
use crate::scene::Scene;
use crate::site_map::SiteMap;

/// How many cells the party sees past the edge of an area.
const SIGHT: usize = 3;

pub fn view(scene: &Scene, gm_view: bool) -> Result<MapView, Fault> {
    let (map, party) = scene.laid_out()?;
    let (grid, drawn) = (map.grid(), scene.open_hand_map());
    let explored = scene.visit().filter(|_| !gm_view).map(|visit| visit.explored);
    let seen = explored.map_or_else(|| vec![true; grid.area()], |explored| seen(&map, explored));
    let is_seen = |cell| grid.index(cell).and_then(|index| seen.get(index)) == Some(&true);

    let ground =
        map.ground.chars().zip(&seen).map(|(ground, seen)| if *seen { ground } else { '?' });
    let pickable =
        grid.cells().map(|cell| is_seen(cell) && cell != party && map.area_at(cell).is_some());
    let prop_name = |kind: usize| match drawn {
        Some(drawn) => drawn.words.as_ref()?.props.get(kind)?.as_deref(),
        None => map.look.words().props.get(kind).copied(),
    };
    let props = map.props.iter().filter(|prop| is_seen(prop.at)).map(|prop| PropView {
        tile: format!("dn_prop{}", prop.kind),
        at: Some(prop.at.into()),
        name: prop_name(prop.kind.into()).unwrap_or_default().to_owned(),
    });
    let areas = map.areas.iter().zip(1..);
    let areas =
        areas.filter(|(_, number)| explored.is_none_or(|bits| bits & area_bit(*number) != 0));
    let areas = areas.map(|(area, number)| AreaView {
        number: number.into(),
        name: area.name.to_owned(),
        at: Some(area.at.into()),
    });
    let world = scene.require_world()?;
    let spots = drawn.into_iter().flat_map(|drawn| &drawn.spots).map(|spot| SpotView {
        id: spot.id.clone(),
        name: spot.name.clone(),
        at: Some(Cell { x: spot.x, y: spot.y }.into()),
        people: world.people_on(spot, scene.clock.hour()).map(super::person).collect(),
    });
    Ok(MapView {
        name: map.name.clone(),
        look: map.look.to_string(),
        pack: map.pack.clone().unwrap_or_default(),
        width: map.width,
        height: map.height,
        ground: ground.collect(),
        pickable: pickable.map(|pickable| if pickable { '1' } else { '0' }).collect(),
        props: props.collect(),
        areas: areas.collect(),
        spots: spots.collect(),
        way_out: Some(map.way_out.into()),
        party: Some(party.into()),
    })
}

/// For each cell, whether it has been seen. Sight spreads from the explored floor, and stops at walls.
fn seen(map: &SiteMap, explored: u32) -> Vec<bool> {
    let grid = map.grid();
    let mut seen: Vec<_> =
        map.area_of.iter().map(|area| *area > 0 && explored & area_bit(*area) != 0).collect();
    for _ in 0..SIGHT {
        let lit = grid
            .cells()
            .zip(&seen)
            .filter(|(cell, seen)| **seen && grid.at(&map.ground, *cell) != Some(b'#'));
        let lit: Vec<_> = lit.map(|(cell, _)| cell).collect();
        for Cell { x, y } in lit {
            let round = (y.saturating_sub(1)..=y + 1)
                .flat_map(|y| (x.saturating_sub(1)..=x + 1).map(move |x| Cell { x, y }));
            for index in round.filter_map(|cell| grid.index(cell)) {
                seen.get_mut(index).into_iter().for_each(|seen| *seen = true);
            }
        }
    }
    seen
}

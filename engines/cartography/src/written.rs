//! A world as its author made it, with names and with the party at its start.

use std::collections::{BTreeMap, BTreeSet};

use loremesh_diagnostics::Fault;
use loremesh_tiles::{Building, Family, Overworld, Site, Town, cells};
use loremesh_world_engine::file::edits::Lock;
use loremesh_world_engine::file::grid::Cell;
use loremesh_world_engine::file::land::Place;
use loremesh_world_engine::file::snapshot::Snapshot;
use loremesh_world_engine::file::town::{self, BuildingKind};
use loremesh_world_engine::site_map::{Look, SiteMap, WAY_OUT};

use crate::family;
use crate::land::{Land, name};

pub fn overworld(title: &str, snapshot: &Snapshot) -> Result<Overworld, Fault> {
    let land = Land::of(snapshot);
    let settlements = || snapshot.land().places.iter().filter(|place| place.rank.is_some());
    let places = settlements().chain(sites(snapshot, |place| land.parent(place)));
    let bare = land.overworld(snapshot.land().links.iter(), places.map(|place| (place, false)))?;

    let mut regions = BTreeMap::<_, Vec<_>>::new();
    for place in settlements() {
        land.parent(place).inspect(|it| regions.entry(&it.name).or_default().push(place.at));
    }
    // A region's name lies among its settlements. One that is the whole map needs none.
    let named = regions.iter().filter(|_| regions.len() > 1);
    let regions = named.filter_map(|(text, settlements)| name(text, mean(settlements)?)).collect();
    let party = land.place(&snapshot.land().start_id).and_then(|start| cell(start.at));
    Ok(Overworld { title: title.to_owned(), regions, party, ..bare })
}

/// The town by day, when people are at work or in the square.
pub fn town(place: &Place, layout: &town::Town) -> Result<Town, Fault> {
    let building = |building: &town::Building| {
        Some(Building {
            corner: cell(Cell { x: building.x, y: building.y })?,
            width: building.w.try_into().ok()?,
            height: building.h.try_into().ok()?,
            door: cell(building.door)?,
            is_hall: matches!(building.kind, BuildingKind::Landmark),
            name: building.name.clone(),
            trade: building.role.clone().filter(|_| matches!(building.kind, BuildingKind::Work)),
        })
    };
    let decorations = layout.deco.iter().map(|it| (it.tile.as_str(), Cell { x: it.x, y: it.y }));
    let workplaces: BTreeSet<_> = layout.work_of.values().collect();
    let at_work = layout.buildings.iter().filter(|it| workplaces.contains(&it.id));
    let idle = layout.home_of.keys().filter(|person| !layout.work_of.contains_key(*person));
    let town::Block { x, y, w, h } = layout.square;
    let square = (y..y + h).flat_map(|y| (x..x + w).map(move |x| Cell { x, y }));
    let is_paved = |at: &Cell| {
        layout.ground.as_bytes().get((at.y * layout.width + at.x) as usize) == Some(&b'q')
    };
    let free = square.filter(|at| is_paved(at) && !layout.stalls.contains(at)).step_by(4);
    let folk = at_work.map(|it| it.door).chain(free.take(idle.count())).map(|at| ("folk", at));
    let props = decorations.chain(folk).filter_map(|(id, at)| Some((id.to_owned(), cell(at)?)));
    Ok(Town {
        title: place.name.clone(),
        ground: cells((layout.width, layout.height), &layout.ground, |cell| cell)?,
        buildings: layout.buildings.iter().filter_map(building).collect(),
        stalls: layout.stalls.iter().copied().filter_map(cell).collect(),
        props: props.collect(),
    })
}

pub fn site(map: &SiteMap) -> Result<Site, Fault> {
    let props = map.props.iter().map(|prop| (prop.kind, prop.at)).chain([(WAY_OUT, map.way_out)]);
    let props: BTreeSet<_> = props.filter_map(|(kind, at)| Some((kind, cell(at)?))).collect();
    let areas = (1..).zip(&map.areas);
    Ok(Site {
        title: map.name.clone(),
        look: map.look.to_string(),
        ground: cells((map.width, map.height), &map.ground, |cell| cell)?,
        props: props.into_iter().collect(),
        names: areas.filter_map(|(n, area)| name(&format!("{n} {}", area.name), area.at)).collect(),
    })
}

/// The places off their settlement's cell that have a map, less those that an edit hides.
fn sites<'w>(
    snapshot: &'w Snapshot,
    parent: impl Fn(&Place) -> Option<&'w Place>,
) -> impl Iterator<Item = &'w Place> {
    let (places, edits) = (&snapshot.land().places, snapshot.edits.as_ref());
    let outward = move |place: &'w Place| {
        std::iter::successors(Some(place), |it: &&'w Place| parent(it)).collect::<Vec<_>>()
    };
    let settlements = places.iter().filter(|place| place.is_settlement());
    let settled: BTreeSet<_> = settlements.flat_map(&outward).map(|place| &place.id).collect();
    let locks = edits.into_iter().flat_map(|edits| &edits.sites);
    let hidden: BTreeSet<_> =
        locks.filter(|site| matches!(site.lock, Lock::Hidden)).map(|site| &site.place).collect();
    let is_scifi = family(&snapshot.kit) == Some(Family::Scifi);
    places.iter().filter(move |&place| {
        let in_town = outward(place).iter().any(|it| it.is_settlement() && it.at == place.at);
        let has_map = edits.is_some_and(|edits| edits.maps.iter().any(|map| map.place == place.id))
            || Look::told_by(&place.name, &place.tags, is_scifi).is_some();
        has_map && !in_town && !settled.contains(&place.id) && !hidden.contains(&place.id)
    })
}

fn cell(Cell { x, y }: Cell) -> Option<loremesh_tiles::Cell> {
    crate::cell(x, y)
}

fn mean(cells: &[Cell]) -> Option<Cell> {
    let mean = |part: fn(&Cell) -> u32| {
        let sum: u64 = cells.iter().map(|cell| u64::from(part(cell))).sum();
        sum.checked_div(cells.len() as u64)?.try_into().ok()
    };
    Some(Cell { x: mean(|cell| cell.x)?, y: mean(|cell| cell.y)? })
}

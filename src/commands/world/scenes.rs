//! What there is to draw in a world.

use std::collections::{BTreeMap, BTreeSet};

use loremesh_diagnostics::Fault;
use loremesh_tiles::{
    Building, Family, Landmark, Link, Mark, Name, Overworld, Site, Terrain, Town, Way, cells,
};
use loremesh_world_engine::file::edits::Lock;
use loremesh_world_engine::file::grid::Cell;
use loremesh_world_engine::file::kit::{Crosses, Kit, TerrainKind};
use loremesh_world_engine::file::land::Place;
use loremesh_world_engine::file::snapshot::Snapshot;
use loremesh_world_engine::file::town::{self, BuildingKind};
use loremesh_world_engine::site_map::{Look, SiteMap, WAY_OUT};

/// A kit with no family takes that of the starter kit with its id.
pub fn family(kit: &Kit) -> Option<Family> {
    Some(match (&kit.family, kit.id.as_str()) {
        (Some(family), _) => family.parse().ok()?,
        (_, "high_fantasy") => Family::Fantasy,
        (_, "wuxia_xianxia") => Family::Wuxia,
        (_, "modern_day" | "modern_supernatural") => Family::Modern,
        (_, "the_1920s") => Family::JazzAge,
        (_, "cyberpunk" | "space_opera") => Family::Scifi,
        (_, "post_apocalyptic") => Family::Wasteland,
        _ => return None,
    })
}

pub fn overworld(title: &str, snapshot: &Snapshot) -> Result<Overworld, Fault> {
    let (land, kit) = (snapshot.land(), &snapshot.kit);
    let looks: Vec<_> = land.terrain.iter().map(|id| look(id, kit)).collect();
    let ground = cells((land.width, land.height), &land.ground, |cell| {
        cell.to_digit(36).and_then(|index| looks.get(index as usize)).copied().unwrap_or_default()
    })?;
    let places: BTreeMap<_, _> = land.places.iter().map(|it| (it.id.as_str(), it)).collect();
    let link = |link: &loremesh_world_engine::file::land::Link| {
        let way = match kit.travel.iter().find(|way| way.id == link.way).map(|way| way.crosses) {
            Some(Crosses::Water) => Way::SeaLane,
            Some(Crosses::Any) => Way::Trail,
            Some(Crosses::Open) | None => Way::Road,
        };
        let end = |id: &str| cell(places.get(id)?.at);
        Some(Link { from: end(&link.from)?, to: end(&link.to)?, way })
    };
    let mut links: Vec<_> = land.links.iter().filter_map(link).collect();

    let mut landmarks = Vec::new();
    let mut mark = |text: &str, at, mark| {
        landmarks.extend(name(text, at).map(|name| Landmark { name, mark }));
    };
    let mut regions = BTreeMap::<_, Vec<_>>::new();
    let parent = |place: &Place| places.get(place.parent_id.as_deref()?).copied();
    for (place, rank) in land.places.iter().filter_map(|place| Some((place, place.rank?))) {
        let tier = rank.saturating_mul(3) / kit.sizes.len().saturating_sub(1).max(1);
        mark(&place.name, place.at, Mark::Settlement(tier.min(3) as u8));
        parent(place).inspect(|region| regions.entry(&region.name).or_default().push(place.at));
    }
    for site in sites(snapshot, parent) {
        let is_ruin = Look::told_by(&site.name, &site.tags, false) == Some(Look::DungeonTemple);
        mark(&site.name, site.at, if is_ruin { Mark::Ruin } else { Mark::Site });
        let home = parent(site).filter(|parent| parent.is_settlement());
        let ends = home.and_then(|home| cell(home.at)).zip(cell(site.at));
        links.extend(ends.map(|(from, to)| Link { from, to, way: Way::Trail }));
    }
    snapshot.history.lost.iter().for_each(|lost| mark(&lost.name, lost.at, Mark::Ruin));

    // A region's name lies among its settlements. One that is the whole map needs none.
    let named = regions.iter().filter(|_| regions.len() > 1);
    let regions = named.filter_map(|(text, settlements)| name(text, mean(settlements)?)).collect();
    let party = places.get(land.start_id.as_str()).and_then(|start| cell(start.at));
    Ok(Overworld { title: title.to_owned(), ground, links, landmarks, regions, party })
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

fn look(id: &str, kit: &Kit) -> Terrain {
    let kind = kit.terrain.iter().flatten().find(|terrain| terrain.id == id).map(|it| it.kind);
    match (Terrain::named(id), kind) {
        (Some(look), _) => look,
        (None, Some(TerrainKind::Water)) => Terrain::Sea,
        (None, Some(TerrainKind::Barrier)) => Terrain::Mountains,
        (None, Some(TerrainKind::Open) | None) => Terrain::Grass,
    }
}

fn cell(Cell { x, y }: Cell) -> Option<loremesh_tiles::Cell> {
    Some((x.try_into().ok()?, y.try_into().ok()?))
}

fn name(text: &str, at: Cell) -> Option<Name> {
    Some(Name { text: text.to_owned(), at: cell(at)? })
}

fn mean(cells: &[Cell]) -> Option<Cell> {
    let mean = |part: fn(&Cell) -> u32| {
        let sum: u64 = cells.iter().map(|cell| u64::from(part(cell))).sum();
        sum.checked_div(cells.len() as u64)?.try_into().ok()
    };
    Some(Cell { x: mean(|cell| cell.x)?, y: mean(|cell| cell.y)? })
}

//! The maps of a game in play, with nothing on them that moves or has to be read.

use std::collections::BTreeSet;

use loremesh_diagnostics::{Code, Fault};
use loremesh_proto::turn::v1::Cell;
use loremesh_proto::world::v1::{
    Drawing, DrawnWay, MapView, OverworldView, ShowResponse, TownStop, TownView,
};
use loremesh_tiles::{Backdrop, Building, Overworld, Site, Style, Town, cells};
use loremesh_world_engine::file::snapshot::Snapshot;
use loremesh_world_engine::site_map::WAY_OUT;

use crate::land::Land;

/// A map to draw. It does not change as the party moves or the hours pass, so it can key a cache.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Scene {
    Overworld(Overworld),
    Town(Town),
    Site(Site),
}

impl Scene {
    /// The map that the world has shown to a reader.
    pub fn of(snapshot: &Snapshot, shown: &ShowResponse) -> Result<Self, Fault> {
        match (&shown.overworld, &shown.town, &shown.map) {
            (Some(view), ..) => overworld(snapshot, view).map(Self::Overworld),
            (_, Some(view), _) => town(view).map(Self::Town),
            (.., Some(view)) => site(view).map(Self::Site),
            _ => Err(Fault::new(Code::InvalidArgument, "only a map can be drawn")),
        }
    }

    pub fn draw(&self, style: Style) -> Result<Drawing, Fault> {
        let Backdrop { picture, lamplight, ways } = match self {
            Self::Overworld(overworld) => overworld.backdrop(style),
            Self::Town(town) => town.backdrop(style),
            Self::Site(site) => site.backdrop(style),
        };
        let way = |cells: Vec<(u8, u8)>| DrawnWay {
            cells: cells.into_iter().map(|(x, y)| Cell { x: x.into(), y: y.into() }).collect(),
        };
        let ways = ways.into_iter().map(way).collect();
        Ok(Drawing { png: picture.png()?, lamplight, ways, ..Drawing::default() })
    }
}

fn overworld(snapshot: &Snapshot, view: &OverworldView) -> Result<Overworld, Fault> {
    let land = Land::of(snapshot);
    let roads: BTreeSet<_> = view.roads.iter().map(|road| (&road.from, &road.to)).collect();
    let links = snapshot.land().links.iter().filter(|link| roads.contains(&(&link.from, &link.to)));
    // The view lists places nearest first, which would redraw the land after every walk.
    let mut markers: Vec<_> = view.places.iter().collect();
    markers.sort_by_key(|marker| &marker.id);
    let places = markers.iter().filter_map(|marker| Some((land.place(&marker.id)?, marker.ruined)));
    land.overworld(links, places)
}

fn town(view: &TownView) -> Result<Town, Fault> {
    let building = |stop: &TownStop| {
        Some(Building {
            corner: cell(stop.at?)?,
            width: stop.width.try_into().ok()?,
            height: stop.height.try_into().ok()?,
            door: cell(stop.door?)?,
            is_hall: stop.kind == "landmark",
            name: None,
            trade: None,
        })
    };
    let props = view.decorations.iter().filter_map(|it| Some((it.tile.clone(), cell(it.at?)?)));
    Ok(Town {
        title: String::new(),
        ground: cells((view.width, view.height), &view.ground, |cell| cell)?,
        buildings: view
            .stops
            .iter()
            .filter(|it| it.kind != "square")
            .filter_map(building)
            .collect(),
        stalls: view.stalls.iter().copied().filter_map(cell).collect(),
        props: props.collect(),
    })
}

fn site(view: &MapView) -> Result<Site, Fault> {
    let props = view.props.iter().filter_map(|prop| {
        Some((prop.tile.strip_prefix("dn_prop")?.parse().ok()?, cell(prop.at?)?))
    });
    let way_out = view.way_out.and_then(cell).map(|at| (WAY_OUT, at));
    let unseen_as_wall = |cell| if cell == '?' { '#' } else { cell };
    Ok(Site {
        title: String::new(),
        look: view.look.clone(),
        ground: cells((view.width, view.height), &view.ground, unseen_as_wall)?,
        props: props.chain(way_out).collect::<BTreeSet<_>>().into_iter().collect(),
        names: Vec::new(),
    })
}

fn cell(Cell { x, y }: Cell) -> Option<loremesh_tiles::Cell> {
    crate::cell(x, y)
}

//! The overworld's ground, ways and landmarks.

use std::collections::BTreeMap;

use loremesh_diagnostics::Fault;
use loremesh_tiles::{Landmark, Link, Mark, Name, Overworld, Terrain, Way, cells};
use loremesh_world_engine::file::grid::Cell;
use loremesh_world_engine::file::kit::{Crosses, Kit, TerrainKind};
use loremesh_world_engine::file::land::{self, Place};
use loremesh_world_engine::file::snapshot::Snapshot;
use loremesh_world_engine::site_map::Look;

use crate::cell;

/// A world's land, with its places by id.
pub(crate) struct Land<'w> {
    pub snapshot: &'w Snapshot,
    places: BTreeMap<&'w str, &'w Place>,
}

impl<'w> Land<'w> {
    pub fn of(snapshot: &'w Snapshot) -> Self {
        let places = snapshot.land().places.iter().map(|it| (it.id.as_str(), it)).collect();
        Self { snapshot, places }
    }

    pub fn place(&self, id: &str) -> Option<&'w Place> {
        self.places.get(id).copied()
    }

    pub fn parent(&self, place: &Place) -> Option<&'w Place> {
        self.place(place.parent_id.as_deref()?)
    }

    /// The land with just these links and places on it, each with whether it lies in ruins.
    pub fn overworld(
        &self,
        links: impl Iterator<Item = &'w land::Link>,
        places: impl Iterator<Item = (&'w Place, bool)>,
    ) -> Result<Overworld, Fault> {
        let (land, kit) = (self.snapshot.land(), &self.snapshot.kit);
        let looks: Vec<_> = land.terrain.iter().map(|id| look(id, kit)).collect();
        let ground = cells((land.width, land.height), &land.ground, |cell| {
            let index = cell.to_digit(36);
            index.and_then(|index| looks.get(index as usize)).copied().unwrap_or_default()
        })?;
        let mut links: Vec<_> = links.filter_map(|link| self.link(link)).collect();
        let mut landmarks = Vec::new();
        for (place, is_ruined) in places {
            let mark = if is_ruined { Mark::Ruin } else { mark(place, kit) };
            landmarks.extend(name(&place.name, place.at).map(|name| Landmark { name, mark }));
            let home = self.parent(place).filter(|it| it.is_settlement() && place.rank.is_none());
            links.extend(home.and_then(|home| between(home, place, Way::Trail)));
        }
        let lost = self.snapshot.history.lost.iter().filter_map(|lost| name(&lost.name, lost.at));
        landmarks.extend(lost.map(|name| Landmark { name, mark: Mark::Ruin }));
        let (title, regions) = Default::default();
        Ok(Overworld { title, ground, links, landmarks, regions, party: None })
    }

    fn link(&self, link: &land::Link) -> Option<Link> {
        let travel = self.snapshot.kit.travel.iter().find(|way| way.id == link.way);
        let way = match travel.map(|way| way.crosses) {
            Some(Crosses::Water) => Way::SeaLane,
            Some(Crosses::Any) => Way::Trail,
            Some(Crosses::Open) | None => Way::Road,
        };
        between(self.place(&link.from)?, self.place(&link.to)?, way)
    }
}

pub(crate) fn name(text: &str, Cell { x, y }: Cell) -> Option<Name> {
    Some(Name { text: text.to_owned(), at: cell(x, y)? })
}

fn between(from: &Place, to: &Place, way: Way) -> Option<Link> {
    Some(Link { from: cell(from.at.x, from.at.y)?, to: cell(to.at.x, to.at.y)?, way })
}

fn mark(place: &Place, kit: &Kit) -> Mark {
    match (place.rank, Look::told_by(&place.name, &place.tags, false)) {
        (Some(rank), _) => {
            let tier = rank.saturating_mul(3) / kit.sizes.len().saturating_sub(1).max(1);
            Mark::Settlement(tier.min(3) as u8)
        }
        (None, Some(Look::DungeonTemple)) => Mark::Ruin,
        (None, _) => Mark::Site,
    }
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

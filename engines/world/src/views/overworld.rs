//! The overworld, with the length of the trip to each place.

use loremesh_diagnostics::Fault;
use loremesh_proto::world::v1::{Caption, Marker, OverworldView, Road, TerrainView};

use crate::file::edits::Lock;
use crate::file::kit;
use crate::scene::Scene;
use crate::travel::Days;
use crate::world::Located;

pub fn view(scene: &Scene, gm_view: bool) -> Result<OverworldView, Fault> {
    let world = scene.require_world()?;
    let (land, kit) = (world.snapshot.land(), world.kit());
    let is_shown = |at: &Located| gm_view || !matches!(scene.barred(*at), Some(Lock::Hidden));

    let marked = world.places().filter(|at| at.place.is_settlement() || at.is_site());
    let mut places: Vec<_> = marked.filter(is_shown).map(|at| marker(scene, at)).collect();
    places.sort_by_key(|marker| (!marker.here, marker.minutes.is_none(), marker.minutes));

    let regions = world.places().filter(|at| at.is_outer()).filter(is_shown);
    let regions = regions.map(|at| (&at.place.name, at.place.at, false));
    let lost = world.snapshot.history.lost.iter().map(|lost| (&lost.name, lost.at, true));
    let captions = regions.chain(lost).map(|(text, at, ruin)| Caption {
        text: text.clone(),
        at: Some(at.into()),
        ruin,
    });

    let ends_shown =
        |ends: [&String; 2]| ends.iter().filter_map(|id| world.place(id)).all(|at| is_shown(&at));
    let roads =
        land.links.iter().filter(|link| ends_shown([&link.from, &link.to])).map(|link| Road {
            from: link.from.clone(),
            to: link.to.clone(),
            way: kit::label(&kit.travel, &link.way).to_owned(),
            minutes: Days::new(link.days).minutes(),
        });
    let terrain = land.terrain.iter().map(|id| TerrainView {
        id: id.clone(),
        label: kit::label(kit.terrain.as_deref().unwrap_or_default(), id).to_owned(),
    });
    Ok(OverworldView {
        width: land.width,
        height: land.height,
        ground: land.ground.clone(),
        terrain: terrain.collect(),
        places,
        captions: captions.collect(),
        roads: roads.collect(),
        party: scene.last_on_the_map().map(|here| here.cell().into()),
        seasons: scene.overworld_seasons(world),
    })
}

fn marker(scene: &Scene, at: Located) -> Marker {
    let Located { place, world, .. } = at;
    let here = scene.here().is_some_and(|here| here.town().unwrap_or(here).index == at.index);
    let barred = scene.barred(at);
    let from = scene.last_on_the_map().filter(|_| !here && barred.is_none() && scene.map.is_none());
    let lock = match barred {
        Some(Lock::Hidden) => "hidden",
        Some(_) => "sealed",
        None if place.is_settlement() => "",
        None => "open",
    };
    Marker {
        id: place.id.clone(),
        name: place.name.clone(),
        at: Some(place.at.into()),
        size: kit::label(&world.kit().sizes, place.size.as_deref().unwrap_or_default()).to_owned(),
        rank: place.rank.and_then(|rank| rank.try_into().ok()).unwrap_or_default(),
        lock: lock.to_owned(),
        ruined: scene.is_ruined(&place.id),
        here,
        minutes: from.and_then(|from| from.days_to(at)).map(|days| days.minutes().max(1)),
    }
}

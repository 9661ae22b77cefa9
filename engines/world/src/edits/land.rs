//! The land with its ground painted and its places renamed, moved and added.

use std::collections::{BTreeMap, BTreeSet};

use crate::file::edits::Edits;
use crate::file::kit::{Kit, position};
use crate::file::land::{Land, Place, Places, Prosperity};
use crate::file::place_edits::AddedPlace;
use crate::file::snapshot::Snapshot;
use crate::generate::link;
use crate::world::name_key;

/// The generated land under edits that fit it. `None` if they leave it alone.
pub(super) fn edited(snapshot: &Snapshot, edits: &Edits) -> Option<Land> {
    let Snapshot { compiled, kit, .. } = snapshot;
    if edits.ground.is_none() && edits.places.is_empty() && edits.added.is_empty() {
        return None;
    }
    let mut land = compiled.clone();
    if let Some(paint) = &edits.ground {
        land.ground = painted(&land.ground, paint);
    }

    let changes: BTreeMap<_, _> = edits.places.iter().map(|edit| (&edit.id, edit)).collect();
    let generated = Places::of(compiled);
    for place in &mut land.places {
        // What stands in a settlement's streets goes where the settlement goes.
        let town = place.parent_id.as_ref().and_then(|id| generated.get(id));
        let town = town.filter(|town| town.is_settlement() && town.at == place.at);
        let moved = |id| changes.get(id).and_then(|edit| edit.at);
        let at = moved(&place.id).or_else(|| moved(&town?.id));
        place.at = at.unwrap_or(place.at);
        if let Some(name) = changes.get(&place.id).and_then(|edit| edit.name.clone()) {
            place.aliases.push(std::mem::replace(&mut place.name, name));
        }
    }
    let mut added: Vec<_> = edits.added.iter().collect();
    added.sort_by_key(|place| (position(&kit.layers, &place.layer), place.id.len(), &place.id));
    for place in added {
        land.places.push(built(place, &land, kit));
    }
    remember_names(&mut land, snapshot.land(), &changes.keys().copied().collect());

    if moves_roads(edits, kit) {
        let towns = land.places.iter().filter(|place| place.is_settlement());
        let towns: BTreeSet<_> = towns.map(|town| town.id.clone()).collect();
        land.links.retain(|link| !towns.contains(&link.from) || !towns.contains(&link.to));
        land.links.extend(link(&land, kit));
    }
    Some(land)
}

/// Whether the links must be worked out again.
pub(super) fn moves_roads(edits: &Edits, kit: &Kit) -> bool {
    edits.ground.as_ref().is_some_and(|paint| paint.contains(|cell| cell != '.'))
        || edits.places.iter().any(|edit| edit.at.is_some())
        || edits.added.iter().any(|it| position(&kit.layers, &it.layer) == kit.settlement_depth())
}

/// `ground` with each cell of `paint` that is not `.` laid over it.
pub(super) fn painted(ground: &str, paint: &str) -> String {
    ground.chars().zip(paint.chars()).map(|(was, new)| if new == '.' { was } else { new }).collect()
}

fn built(added: &AddedPlace, land: &Land, kit: &Kit) -> Place {
    let depth = position(&kit.layers, &added.layer);
    let size = added.size.as_ref().and_then(|size| position(&kit.sizes, size));
    let rank = (depth == kit.settlement_depth()).then(|| size.unwrap_or_default());
    let parent = land.places.iter().find(|place| Some(&place.id) == added.parent_id.as_ref());
    let culture = parent.map(|it| &it.culture).or(kit.cultures.first().map(|it| &it.id));
    Place {
        id: added.id.clone(),
        name: added.name.clone(),
        layer: added.layer.clone(),
        depth: depth.unwrap_or_default() as u8,
        parent_id: added.parent_id.clone(),
        at: added.at,
        culture: culture.cloned().unwrap_or_default(),
        tags: added.tags.clone(),
        named: true,
        size: rank.and_then(|rank| kit.sizes.get(rank)).map(|size| size.id.clone()),
        rank,
        prosperity: rank.and(Some(Prosperity::Modest)),
        note: added.note.clone(),
        lore: Vec::new(),
        aliases: Vec::new(),
        by_hand: true,
    }
}

/// A place that is still edited keeps the names that earlier saves gave it, as aliases.
fn remember_names(land: &mut Land, before: &Land, changed: &BTreeSet<&String>) {
    let before = Places::of(before);
    for place in land.places.iter_mut().filter(|it| it.by_hand || changed.contains(&it.id)) {
        if let Some(before) = before.get(&place.id) {
            place.aliases.extend(before.aliases.iter().chain([&before.name]).cloned());
        }
        let mut seen = BTreeSet::from([name_key(&place.name)]);
        place.aliases.retain(|alias| seen.insert(name_key(alias)));
    }
}

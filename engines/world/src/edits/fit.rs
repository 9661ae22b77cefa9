//! Whether edits of the ground, places and people fit a world.

use std::collections::{BTreeMap, BTreeSet};

use loremesh_diagnostics::At;

use super::{Judge, land};
use crate::file::edits::Edits;
use crate::file::grid::Cell;
use crate::file::kit::{Kit, position};
use crate::file::land::Places;
use crate::file::place_edits::{AddedPerson, AddedPlace};
use crate::file::snapshot::Snapshot;
use crate::generate::MOST_LINKED;
use crate::world::name_key;

/// `former` is what the snapshot has applied. When `merging`, a place added then counts as listed first.
pub(super) fn check(
    at: &At,
    edits: &Edits,
    snapshot: &Snapshot,
    former: &Edits,
    merging: bool,
    judge: &Judge,
) -> bool {
    let Snapshot { compiled, kit, .. } = snapshot;
    let faults = judge.faults();
    let off_map = |cell: Cell| compiled.grid().index(cell).is_none() || cell.x.max(cell.y) > 255;
    if let Some(ground) = &edits.ground {
        let stray =
            ground.chars().find(|cell| *cell != '.' && compiled.terrain_of(*cell).is_none());
        let stray =
            stray.map(|stray| format!("paints {stray:?}, which is the index of no terrain"));
        for fault in [compiled.grid().length_fault(ground), stray].into_iter().flatten() {
            judge.unfit(&at.key("ground"), true, format!("the ground {fault}"));
        }
    }

    let generated = Places::of(compiled);
    let mut edited = BTreeSet::new();
    for (at, edit) in at.each("places", &edits.places) {
        judge.unfit(&at, generated.get(&edit.id).is_none(), "no generated place has its id");
        judge.unfit(&at, !edited.insert(&edit.id), "the place is listed twice");
        judge.unfit(&at, edit.at.is_some_and(off_map), "it is off the map");
    }

    let mut depths: BTreeMap<_, _> =
        compiled.places.iter().map(|place| (&place.id, usize::from(place.depth))).collect();
    let standing: BTreeSet<_> = former.added.iter().map(|place| &place.id).collect();
    let early = edits.added.iter().filter(|place| merging && standing.contains(&place.id));
    let early: BTreeMap<_, _> =
        early.filter_map(|it| Some((&it.id, position(&kit.layers, &it.layer)?))).collect();
    for (at, place) in at.each("added", &edits.added) {
        judge.unfit(&at, off_map(place.at), "it is off the map");
        judge.unfit(&at, !is_numbered(&place.id, "e"), "its id must be \"e\" and a number");
        let Some(depth) = check_kind(&at, place, kit, judge) else { continue };
        let below = |id| Some(depths.get(id).or(early.get(id))? + 1);
        let is_nested = place.parent_id.as_ref().map_or(Some(0), below) == Some(depth);
        judge.unfit(
            &at,
            !is_nested,
            "its parent must be exactly one layer out, and listed before it",
        );
        judge.unfit(&at, depths.insert(&place.id, depth).is_some(), "another place has its id");
    }
    check_names(at, edits, snapshot, judge);
    let settlements = depths.values().filter(|depth| Some(**depth) == kit.settlement_depth());
    let too_many = settlements.count() > MOST_LINKED && land::moves_roads(edits, kit);
    judge.unfit(
        at,
        too_many,
        format!("links are worked out for {MOST_LINKED} settlements at most"),
    );

    let by_hand: BTreeSet<_> = former.added_people.iter().map(|person| &person.id).collect();
    let stays = snapshot.casts.iter().filter(|(place, _)| depths.contains_key(place));
    let people = stays.flat_map(|(_, cast)| cast).map(|person| &person.id);
    let people: BTreeSet<_> = people.filter(|id| !by_hand.contains(id)).collect();
    let mut listed = BTreeSet::new();
    for (at, edit) in at.each("people", &edits.people) {
        judge.unfit(&at, !people.contains(&edit.id), "no generated person has its id");
        judge.unfit(&at, !listed.insert(&edit.id), "the person is listed twice");
    }
    for (at, AddedPerson { id, place_id, .. }) in at.each("addedPeople", &edits.added_people) {
        let housed = depths.get(place_id).copied() >= kit.settlement_depth();
        judge.unfit(&at, !housed, "its place must be a settlement, or inside one");
        let has_fit_id = is_numbered(id, &format!("{place_id}-e"));
        judge.unfit(&at, !has_fit_id, "its id must be its place's id, \"-e\" and a number");
        judge.unfit(&at, !listed.insert(id) || people.contains(id), "another person has its id");
    }
    judge.faults() == faults
}

fn is_numbered(id: &str, prefix: &str) -> bool {
    id.strip_prefix(prefix)
        .is_some_and(|it| !it.is_empty() && it.bytes().all(|digit| digit.is_ascii_digit()))
}

/// Checks the layer, size and tags, and returns the layer's depth.
fn check_kind(at: &At, place: &AddedPlace, kit: &Kit, judge: &Judge) -> Option<usize> {
    let depth = position(&kit.layers, &place.layer);
    judge.unfit(at, depth.is_none(), format!("the kit has no layer {:?}", place.layer));
    for tag in place.tags.iter().take(4) {
        judge.unfit(
            at,
            position(&kit.place_tags, tag).is_none(),
            format!("the kit has no tag {tag:?}"),
        );
    }
    if let Some(size) = &place.size {
        judge.unfit(
            at,
            position(&kit.sizes, size).is_none(),
            format!("the kit has no size {size:?}"),
        );
        judge.unfit(at, depth != kit.settlement_depth(), "only a settlement has a size");
    }
    depth
}

/// No place may take a name that another has, or once had.
fn check_names(at: &At, edits: &Edits, snapshot: &Snapshot, judge: &Judge) {
    let renamed = at
        .each("places", &edits.places)
        .filter_map(|(at, it)| Some((at, &it.id, it.name.as_ref()?)));
    let added = at.each("added", &edits.added).map(|(at, place)| (at, &place.id, &place.name));
    let claims: Vec<_> = renamed.chain(added).collect();

    let kept: BTreeSet<_> = claims.iter().map(|(_, id, _)| *id).collect();
    let edited = snapshot.land().places.iter().filter(|place| kept.contains(&place.id));
    let mut holders = BTreeMap::new();
    for place in snapshot.compiled.places.iter().chain(edited) {
        for name in place.aliases.iter().chain([&place.name]) {
            holders.entry(name_key(name)).or_insert(&place.id);
        }
    }
    for (at, id, name) in claims {
        let holder = *holders.entry(name_key(name)).or_insert(id);
        judge.unfit(
            &at,
            holder != id,
            format!("{name:?} is or was the name of the place {holder}"),
        );
        judge.unfit(&at, name.trim().is_empty(), "the name is blank");
    }
}

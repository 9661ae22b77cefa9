//! Whether hand maps, locks, foe levels and battlefields are on places that can have them.

use std::collections::BTreeSet;

use loremesh_diagnostics::At;

use super::Judge;
use crate::file::edits::Edits;
use crate::file::land::Places;
use crate::file::snapshot::Snapshot;

/// Unless the generated ids are those that the author meant, an entry that misses with one is
/// dropped, where it would otherwise refuse the file.
pub(super) fn check(
    at: &At,
    edits: &Edits,
    snapshot: &Snapshot,
    ids_are_the_authors: bool,
    judge: &Judge,
) {
    let places = Places::of(snapshot.land());
    let may_differ = |id: &str| !ids_are_the_authors && id.starts_with('p');
    let require = |list, nth, id: &str, settlement: bool, rule: &str| {
        let at = at.key(list).index(nth).key("place");
        if may_differ(id) && places.get(id).is_none_or(|it| it.is_settlement() != settlement) {
            judge.drop_entry(
                &at,
                list,
                nth,
                "the generated world has no fitting place with this id",
            );
        } else if places.require(&at, id).is_some_and(|it| it.is_settlement() != settlement) {
            at.error("invalid", rule);
        }
    };
    let people: BTreeSet<_> = snapshot.people().map(|person| person.id.as_str()).collect();
    for (nth, (at, map)) in at.each("maps", &edits.maps).enumerate() {
        require(
            "maps",
            nth,
            &map.place,
            false,
            "a settlement has a town layout, and cannot have a map",
        );
        let mut named = map.spots.iter().flat_map(|spot| &spot.people);
        match named.find(|id| may_differ(id) && !people.contains(id.as_str())) {
            Some(id) => judge.drop_entry(
                &at,
                "maps",
                nth,
                &format!("the generated world has no person {id:?}"),
            ),
            None => map.check_people(&at, &people),
        }
    }
    for (nth, site) in edits.sites.iter().enumerate() {
        require("sites", nth, &site.place, false, "a settlement cannot be locked");
    }
    for (nth, band) in edits.bands.iter().enumerate() {
        require("bands", nth, &band.place, true, "only a settlement has foe levels");
    }

    let mut ids = BTreeSet::new();
    for (nth, (at, board)) in at.each("battlefields", &edits.battlefields).enumerate() {
        let repeated = (!ids.insert(&board.id)).then(|| "an earlier one has its id".to_owned());
        if let Some(fault) = repeated.or_else(|| board.fault(&places)) {
            judge.drop_entry(
                &at,
                "battlefields",
                nth,
                &format!("the battlefield cannot be played: {fault}"),
            );
        }
    }
}

//! The powers of a world: the brief's groups, or invented ones if it names none.

use super::names::capitalised;
use super::plane::best_first;
use super::{Chance, Names};
use crate::file::brief::{Brief, Group};
use crate::file::land::Land;

/// The groups, each with a seat. Those that need one get the largest settlements that have none.
pub(super) fn seated(brief: &Brief, land: &Land, names: &mut Names, seed: u32) -> Vec<Group> {
    let mut chance = Chance::new(seed, "groups");
    let towns = best_first(land.places.iter().filter(|place| place.is_settlement()), |town| {
        let is_seat = brief.groups.iter().any(|group| group.seat.as_ref() == Some(&town.name));
        town.rank.unwrap_or_default() as f64 + chance.fraction() - if is_seat { 99.0 } else { 0.0 }
    });
    let mut seats = towns.iter().cycle();
    let mut groups = brief.groups.clone();
    for group in groups.iter_mut().filter(|group| group.seat.is_none()) {
        group.seat = seats.next().map(|town| town.name.clone());
    }
    if !groups.is_empty() {
        return groups;
    }

    let mut aims = names.words.list("aim", &[]).to_vec();
    chance.shuffle(&mut aims);
    let kinds = names.kit.group_kinds.iter().cycle().zip(aims);
    for ((kind, aim), seat) in kinds.zip(seats).take((3 + towns.len() / 6).min(8)) {
        let label = capitalised(&kind.label);
        let slots = [("place", seat.name.as_str()), ("kind", &label)];
        let variants = [kind.id.as_str(), &seat.culture];
        groups.push(Group {
            name: names
                .fresh(&mut chance, |words, chance| words.say("group", &variants, &slots, chance)),
            kind: kind.id.clone(),
            seat: Some(seat.name.clone()),
            note: Some(names.words.fill(aim, &[], &slots, &mut chance)),
            allies: Vec::new(),
            rivals: Vec::new(),
        });
    }
    // Neighbours in the list are by turns at odds and in league, so every group has a stake.
    for nth in 1..groups.len() {
        if let Ok([first, second]) = groups.get_disjoint_mut([nth - 1, nth]) {
            let (ours, theirs) = match nth % 3 {
                2 => (&mut first.allies, &mut second.allies),
                _ => (&mut first.rivals, &mut second.rivals),
            };
            ours.push(second.name.clone());
            theirs.push(first.name.clone());
        }
    }
    groups
}

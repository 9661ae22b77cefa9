//! The invented places that belong to settlements: inns and the like in them, and sites outside.

use std::collections::BTreeMap;

use super::country::Country;
use super::nature::Nature;
use super::places::blank;
use super::plane::{Point, around, best_first, distance, point};
use super::town::tier;
use super::{Chance, Names};
use crate::file::land::Place;
use crate::site_map::Look;

pub(super) fn add(places: &mut Vec<Place>, country: &Country, names: &mut Names, seed: u32) {
    let (kit, mut chance) = (names.kit, Chance::new(seed, "landmarks"));
    if kit.settlement_depth().is_none_or(|depth| depth + 1 == kit.layers.len()) {
        return;
    }
    let towns: Vec<_> = places.iter().filter(|place| place.is_settlement()).cloned().collect();
    let mut regions = BTreeMap::<_, Vec<_>>::new();
    for town in &towns {
        regions.entry(&town.parent_id).or_default().push(town);
        let asked =
            places.iter().filter(|place| place.parent_id.as_ref() == Some(&town.id)).count();
        let mut kinds = names.words.list("landmark", &[]).to_vec();
        chance.shuffle(&mut kinds);
        // Every settlement has somewhere to stay, and a larger one has more besides.
        let patterns = ["{landmark.first}"].into_iter().chain(kinds);
        for pattern in patterns.take(1 + tier(town, kit)).skip(asked) {
            places.push(within(town, pattern, point(town.at), places.len(), names, &mut chance));
        }
    }

    let mut kinds = names.words.list("site", &[]).to_vec();
    kinds.retain(|kind| {
        let name = kind.split(" ~ ").next().unwrap_or_default();
        Look::told_by(name, &[], kit.is_science_fiction()).is_some()
    });
    chance.shuffle(&mut kinds);
    let mut kinds = kinds.into_iter().cycle();
    for mut towns in regions.into_values() {
        chance.shuffle(&mut towns);
        let count = if towns.len() > 2 && chance.percent(70) { 2 } else { 1 };
        for (town, pattern) in towns.into_iter().take(count).zip(&mut kinds) {
            if let Some(at) = wild_cell(town, places, country, &mut chance) {
                places.push(within(town, pattern, at, places.len(), names, &mut chance));
            }
        }
    }
}

fn within(
    town: &Place,
    pattern: &str,
    at: Point,
    number: usize,
    names: &mut Names,
    chance: &mut Chance,
) -> Place {
    let (pattern, note) =
        pattern.split_once(" ~ ").map_or((pattern, None), |(it, note)| (it, Some(note)));
    // Cutting a long name short must not lose the word that says what the place is.
    let slots = [("place", loremesh_text::cut(&town.name, 30).trim_end())];
    let name =
        names.fresh(chance, |words, chance| words.fill(pattern, &[&town.culture], &slots, chance));
    let depth = usize::from(town.depth) + 1;
    Place {
        parent_id: Some(town.id.clone()),
        note: note.map(str::to_owned),
        ..blank(number, name, depth, at, town.culture.clone(), names.kit)
    }
}

/// Open ground two to four cells from a settlement, the rougher the better.
fn wild_cell(
    town: &Place,
    places: &[Place],
    country: &Country,
    chance: &mut Chance,
) -> Option<Point> {
    let home = point(town.at);
    let fits = |at: &Point| {
        (2.0..=4.0).contains(&distance(home, *at))
            && country.nature(*at).is_some_and(Nature::is_open)
            && places.iter().all(|it| it.depth < town.depth || distance(point(it.at), *at) >= 2.0)
    };
    let best = best_first(around(home, 4).filter(fits), |&at| {
        let halfway = ((home.0 + at.0) / 2, (home.1 + at.1) / 2);
        let is_rough = country.nature(at) < Some(Nature::Plain);
        let is_overland = country.nature(halfway).is_some_and(Nature::is_open);
        let is_inside = country.ground.margin(at) > 0;
        f64::from(u8::from(is_rough) + 2 * u8::from(is_overland) + 2 * u8::from(is_inside))
            + chance.fraction()
    });
    best.first().copied()
}

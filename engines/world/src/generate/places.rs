//! Turns an outline into places: names, cultures, trades and fortunes that suit where each stands.

use super::country::Country;
use super::nature::{Nature, Need};
use super::outline::{Draft, Outline};
use super::plane::{Point, around, beside, cell};
use super::{Chance, Names};
use crate::file::kit::Kit;
use crate::file::land::{Place, Prosperity};

/// The places, and the id of the one where play starts.
pub(super) fn describe(
    outline: &Outline,
    country: &Country,
    names: &mut Names,
    seed: u32,
) -> (Vec<Place>, String) {
    let (kit, mut chance) = (names.kit, Chance::new(seed, "places"));
    let settled = kit.settlement_depth().unwrap_or_default();
    let mut cultures = cultures(names).into_iter().cycle();
    let mut notes_given = Vec::new();
    let mut places: Vec<Place> = Vec::new();
    for draft in outline {
        let parent = draft.parent.and_then(|parent| places.get(parent));
        // A region's settlements share its culture.
        let inherited = parent.filter(|_| draft.depth >= settled).map(|it| it.culture.clone());
        let culture = inherited.or_else(|| cultures.next()).unwrap_or_default();
        let setting = setting(country, draft);
        let name = match draft.asked {
            Some(asked) => asked.name.clone(),
            None if draft.rank.is_some() => names.settlement(&culture, setting, &mut chance),
            None => {
                let list = if draft.depth + 1 == settled { "region" } else { "outer" };
                names.fresh(&mut chance, |words, chance| words.say(list, &[setting], &[], chance))
            }
        };
        let mut place = Place {
            parent_id: parent.map(|parent| parent.id.clone()),
            ..blank(places.len(), name, draft.depth, draft.at, culture, kit)
        };
        if let Some(rank) = draft.rank {
            place.rank = Some(rank);
            place.size = kit.sizes.get(rank).map(|size| size.id.clone());
            place.tags = trades(draft.at, rank, country, kit, &mut chance);
            let odds = [
                (Prosperity::Struggling, 3),
                (Prosperity::Modest, 5),
                (Prosperity::Thriving, 1 + rank as u32),
            ];
            place.prosperity = chance.weighted(&odds, |(_, odds)| *odds).map(|(it, _)| *it);
        }
        if let Some(asked) = draft.asked {
            (place.note, place.lore) = (asked.note.clone(), asked.lore.clone());
            if !asked.tags.is_empty() {
                place.tags.clone_from(&asked.tags);
            }
        } else if draft.rank.is_some() {
            let mut notes =
                [names.words.list("note", &[setting]), names.words.list("note", &[])].concat();
            notes.retain(|note| !notes_given.contains(note));
            let note = chance.pick(&notes).copied();
            notes_given.extend(note);
            place.note = note.map(str::to_owned);
        }
        places.push(place);
    }
    (places, format!("p{}", start(outline)))
}

/// A place that lies in nothing and is no settlement.
pub(super) fn blank(
    number: usize,
    name: String,
    depth: usize,
    at: Point,
    culture: String,
    kit: &Kit,
) -> Place {
    Place {
        id: format!("p{number}"),
        name,
        layer: kit.layers.get(depth).map(|layer| layer.id.clone()).unwrap_or_default(),
        depth: depth as u8,
        parent_id: None,
        at: cell(at),
        culture,
        tags: Vec::new(),
        named: true,
        size: None,
        rank: None,
        prosperity: None,
        note: None,
        lore: Vec::new(),
        aliases: Vec::new(),
        by_hand: false,
    }
}

/// The cultures to take in turn: those that the brief has names for, else all, the first twice.
fn cultures(names: &Names) -> Vec<String> {
    let pooled = |id: &String| {
        names.brief.place_names.iter().any(|pool| pool.culture == *id)
            || names.brief.people_names.iter().any(|pool| pool.culture == *id)
    };
    let all = || names.kit.cultures.iter().map(|culture| culture.id.clone());
    let chosen: Vec<_> = all().filter(pooled).collect();
    if chosen.is_empty() { all().take(1).chain(all()).collect() } else { chosen }
}

/// The word for what is most striking about a place's surroundings.
fn setting(country: &Country, draft: &Draft) -> &'static str {
    let is_wet = |at| country.nature(at).is_some_and(Nature::is_water);
    if draft.rank.is_some() && beside(draft.at).into_iter().any(is_wet) {
        return "shore";
    }
    let near: Vec<_> = around(draft.at, 3).filter_map(|at| country.nature(at)).collect();
    let count = |nature: &&Nature| near.iter().filter(|it| it == nature).count();
    near.iter().filter(|it| it.is_open()).max_by_key(count).map_or("plain", |nature| nature.into())
}

/// The tags that the surroundings allow, and more of them for a larger settlement.
fn trades(
    at: Point,
    rank: usize,
    country: &Country,
    kit: &Kit,
    chance: &mut Chance,
) -> Vec<String> {
    let near = |reach, natures: &[Nature]| {
        around(at, reach).filter_map(|at| country.nature(at)).any(|it| natures.contains(&it))
    };
    let odds = |tag: &&str| match Need::of(tag) {
        Some(Need::Water) => 8 * u32::from(near(1, &[Nature::Sea, Nature::Fresh])),
        Some(Need::Rock) => 7 * u32::from(near(2, &[Nature::Barrier, Nature::Hills])),
        Some(Need::Trees) => 6 * u32::from(near(1, &[Nature::Forest])),
        Some(Need::Fields) => 4 * u32::from(near(1, &[Nature::Farm, Nature::Plain, Nature::Void])),
        Some(Need::Size) => 3 * rank as u32,
        None => 2,
    };
    // A ruin is something that a settlement is told it is, never something that it happens to be.
    let mut open: Vec<_> =
        kit.place_tags.iter().map(|tag| tag.id.as_str()).filter(|id| *id != "ruin").collect();
    let mut tags = Vec::new();
    for _ in 0..(1 + rank.div_ceil(2)).min(4) {
        let Some(&tag) = chance.weighted(&open, odds) else { break };
        open.retain(|other| *other != tag);
        tags.push(tag.to_owned());
    }
    tags
}

/// Where the brief says, or the first settlement there. Else the largest, the brief's own first.
fn start(outline: &Outline) -> usize {
    let outward = |index: usize| {
        std::iter::successors(Some(index), |index: &usize| outline.get(*index)?.parent)
    };
    let is_marked = |index: usize| {
        outline.get(index).and_then(|it: &Draft| it.asked).is_some_and(|it| it.start)
    };
    let housed = |index: usize| {
        outward(index).any(|it| outline.get(it).is_some_and(|it: &Draft| it.rank.is_some()))
    };
    let marked = (0..outline.len()).find(|index| is_marked(*index) && housed(*index));
    let settlements = outline.iter().enumerate().rev().filter(|(_, draft)| draft.rank.is_some());
    let best = settlements
        .max_by_key(|(index, it)| (outward(*index).any(is_marked), it.asked.is_some(), it.rank));
    marked.or(best.map(|(index, _)| index)).unwrap_or_default()
}

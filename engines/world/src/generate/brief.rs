//! Drops from a brief whatever fits nothing, and spells each reference as its entry does.

use std::collections::{BTreeMap, BTreeSet};

use crate::file::brief::Brief;
use crate::file::kit::{Kit, position};
use crate::world::name_key;

pub(super) fn fitted(brief: &Brief, kit: &Kit) -> Brief {
    let mut brief = brief.clone();
    let depth = |layer: &str| position(&kit.layers, layer);
    let (mut places, mut groups) = (BTreeSet::new(), BTreeSet::new());
    brief.places.retain(|place| {
        let fits = depth(&place.layer).is_some_and(|depth| Some(depth) <= kit.deepest_in_brief());
        fits && places.insert(name_key(&place.name))
    });
    brief.groups.retain(|group| groups.insert(name_key(&group.name)));

    let places = Spellings::of(brief.places.iter().map(|place| &place.name));
    let groups = Spellings::of(brief.groups.iter().map(|group| &group.name));
    let depths: BTreeMap<_, _> =
        brief.places.iter().map(|place| (place.name.clone(), depth(&place.layer))).collect();
    for place in &mut brief.places {
        let own = depth(&place.layer);
        let is_outer = |parent: &String| depths.get(parent).is_some_and(|depth| *depth < own);
        place.parent = place.parent.as_ref().and_then(|name| places.one(name)).filter(is_outer);
        place
            .size
            .take_if(|size| position(&kit.sizes, size).is_none() || own != kit.settlement_depth());
        place.tags.retain(|tag| position(&kit.place_tags, tag).is_some());
    }
    for group in &mut brief.groups {
        group.seat = group.seat.as_ref().and_then(|name| places.one(name));
        (group.allies, group.rivals) = (groups.each(&group.allies), groups.each(&group.rivals));
        if let (None, Some(first)) =
            (position(&kit.group_kinds, &group.kind), kit.group_kinds.first())
        {
            group.kind.clone_from(&first.id);
        }
    }
    for event in &mut brief.events {
        (event.places, event.groups) = (places.each(&event.places), groups.each(&event.groups));
    }
    brief
        .environments
        .retain(|it| places.one(&it.place).is_some() || name_key(&it.place) == "world");
    brief.place_names.retain(|pool| position(&kit.cultures, &pool.culture).is_some());
    brief.people_names.retain(|pool| position(&kit.cultures, &pool.culture).is_some());
    brief
}

struct Spellings(BTreeMap<String, String>);

impl Spellings {
    fn of<'a>(names: impl Iterator<Item = &'a String>) -> Self {
        Self(names.map(|name| (name_key(name), name.clone())).collect())
    }

    fn one(&self, name: &str) -> Option<String> {
        self.0.get(&name_key(name)).cloned()
    }

    fn each(&self, names: &[String]) -> Vec<String> {
        names.iter().filter_map(|name| self.one(name)).collect()
    }
}

//! The groups of a game: who leads each, what it keeps, and how it stands with others and the party.

use std::collections::BTreeMap;

use crate::file::snapshot::Snapshot;
use crate::scene::Scene;
use crate::world::{Located, name_key};

/// Relations and standings lie within this, either side of 0.
const STRONGEST: i32 = 100;

/// The groups that a world file names.
#[derive(Debug)]
pub struct Groups {
    /// The brief's first.
    pub names: Vec<String>,
    by_key: BTreeMap<String, usize>,
}

impl Groups {
    pub(crate) fn of(Snapshot { brief, history, .. }: &Snapshot) -> Self {
        let mut groups = Self { names: Vec::new(), by_key: BTreeMap::new() };
        let briefed = brief.groups.iter().map(|group| &group.name);
        for name in briefed.chain(history.leaders.keys()).chain(history.keepers.values()) {
            groups.by_key.entry(name_key(name)).or_insert_with(|| {
                groups.names.push(name.clone());
                groups.names.len() - 1
            });
        }
        groups
    }
}

pub fn standing_word(standing: i32) -> &'static str {
    match standing {
        ..=-50 => "enemies",
        -49..=-15 => "bad",
        -14..=14 => "neither",
        15..=49 => "good",
        _ => "trusted",
    }
}

fn pair(one: &str, other: &str) -> String {
    format!("{}|{}", one.min(other), one.max(other))
}

impl Scene<'_> {
    /// The world's own spelling of a group's name, whether or not the group is still there.
    pub fn group_ever_named(&self, name: &str) -> Option<&str> {
        let (groups, key) = (self.world?.groups(), name_key(name));
        let added = || self.changes.groups.iter().map(|it| &it.name).find(|it| name_key(it) == key);
        groups
            .by_key
            .get(&key)
            .and_then(|nth| groups.names.get(*nth))
            .or_else(added)
            .map(String::as_str)
    }

    pub fn group_named(&self, name: &str) -> Option<&str> {
        self.group_ever_named(name).filter(|group| !self.is_destroyed(group))
    }

    /// Those that are still there.
    pub fn groups(&self) -> impl Iterator<Item = &str> {
        let of_the_world = self.world.into_iter().flat_map(|world| &world.groups().names);
        let all = of_the_world.chain(self.changes.groups.iter().map(|group| &group.name));
        all.map(String::as_str).filter(|group| !self.is_destroyed(group))
    }

    pub fn is_destroyed(&self, group: &str) -> bool {
        self.changes.destroyed_groups.iter().any(|destroyed| destroyed == group)
    }

    pub fn keeper(&self, place_id: &str) -> Option<&str> {
        let of_old = || self.world?.snapshot.history.keepers.get(place_id);
        let keeper = self.changes.keepers.get(place_id).or_else(of_old)?;
        (!self.is_destroyed(keeper) && !self.is_ruined(place_id)).then_some(keeper)
    }

    pub fn leader(&self, group: &str) -> Option<&str> {
        let of_old = || Some(&self.world?.snapshot.history.leaders.get(group)?.name);
        self.changes.leaders.get(group).or_else(of_old).map(String::as_str)
    }

    pub fn standing(&self, group: &str) -> i32 {
        self.changes.standings.get(group).copied().unwrap_or_default()
    }

    pub fn shift_standing(&mut self, group: &str, by: i32) {
        let standing = self.standing(group).saturating_add(by).clamp(-STRONGEST, STRONGEST);
        self.changes.standings.insert(group.to_owned(), standing);
    }

    pub fn relation(&self, one: &str, other: &str) -> i32 {
        let pair = pair(one, other);
        let of_old = || Some(self.world?.snapshot.history.relations.get(&pair)?.round() as i32);
        self.changes.relations.get(&pair).copied().or_else(of_old).unwrap_or_default()
    }

    pub fn shift_relation(&mut self, one: &str, other: &str, by: i32) {
        let relation = self.relation(one, other).saturating_add(by).clamp(-STRONGEST, STRONGEST);
        self.changes.relations.insert(pair(one, other), relation);
        self.review_feud(one, other);
    }

    /// The group goes, with its holdings and its wars.
    pub fn destroy(&mut self, group: &str) {
        let changes = &mut self.changes;
        changes.destroyed_groups.push(group.to_owned());
        changes.standings.remove(group);
        changes.leaders.remove(group);
        changes.taken.retain(|_, taker| taker != group);
        changes.feuds.retain(|feud| feud.one != group && feud.other != group);
    }
}

impl<'a> Scene<'a> {
    pub fn seat(&self, group: &str) -> Option<Located<'a>> {
        let world = self.world?;
        match world.snapshot.brief.groups.iter().find(|briefed| briefed.name == group) {
            Some(briefed) => world.place_named(briefed.seat.as_ref()?),
            None => {
                let added = self.changes.groups.iter().find(|added| added.name == group)?;
                Some(self.known(&added.seat_id)?.base)
            }
        }
    }
}

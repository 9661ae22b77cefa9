//! The places of a game, the world's and the GM's alike: where the party is, and how each fares.

use std::collections::BTreeSet;

use loremesh_proto::world::v1::{AddedPlace, Position};

use crate::file::land::Prosperity;
use crate::scene::Scene;
use crate::world::{Located, name_key};

/// How many of a place's people are searched for a namesake.
const NAMESAKES_LOOKED_FOR: usize = 64;

/// A place of the world, or one that the GM added.
#[derive(Clone)]
pub struct Known<'w> {
    pub id: String,
    pub name: String,
    /// The place of the world that it is, or lies in.
    pub base: Located<'w>,
}

impl<'w> From<Located<'w>> for Known<'w> {
    fn from(base: Located<'w>) -> Self {
        Self { id: base.place.id.clone(), name: base.place.name.clone(), base }
    }
}

impl Known<'_> {
    pub fn is_added(&self) -> bool {
        self.id != self.base.place.id
    }
}

impl<'a> Scene<'a> {
    pub fn known(&self, id: &str) -> Option<Known<'a>> {
        let world = self.world?;
        world.place(id).map(Known::from).or_else(|| {
            let base = world.place(&self.added_outward(id).last()?.parent_id)?;
            Some(Known { id: id.to_owned(), name: self.added(id)?.name.clone(), base })
        })
    }

    /// By a current name, then a former one, then one that the GM added.
    pub fn known_as(&self, name: &str) -> Option<Known<'a>> {
        self.world?.place_named(name).map(Known::from).or_else(|| {
            let key = name_key(name);
            self.known(&self.changes.places.iter().find(|it| name_key(&it.name) == key)?.id)
        })
    }

    pub fn added(&self, id: &str) -> Option<&AddedPlace> {
        self.changes.places.iter().find(|place| place.id == id)
    }

    /// The added place `id`, and then each added place that it lies in.
    fn added_outward(&self, id: &str) -> impl Iterator<Item = &AddedPlace> + use<'_, 'a> {
        let outward = std::iter::successors(self.added(id), |place| self.added(&place.parent_id));
        outward.take(self.changes.places.len())
    }

    /// The ids of the party's place and of all that it lies in, innermost first. Off the map, those
    /// of the last place that the party had on it.
    pub fn outward_ids(&self) -> impl Iterator<Item = &str> {
        let added = self.added_outward(&self.position.added_id).map(|place| place.id.as_str());
        let mapped = self.last_on_the_map().into_iter().flat_map(Located::outward);
        added.chain(mapped.map(|at| at.place.id.as_str()))
    }

    /// Puts the party there, and returns whether it was somewhere else.
    pub fn go_to(&mut self, place: &Known) -> bool {
        let moved = self.place().is_none_or(|here| here.id != place.id);
        if moved {
            self.position = Position {
                place_id: place.base.place.id.clone(),
                added_id: if place.is_added() { place.id.clone() } else { String::new() },
                market_day: self.position.market_day.wrapping_add(1),
                ..Position::default()
            };
        }
        moved
    }

    /// From 0 to 100. A place in a settlement shares the settlement's.
    pub fn fortune(&self, at: Located) -> i32 {
        let place = at.settlement().unwrap_or(at).place;
        self.changes.fortunes.get(&place.id).copied().unwrap_or(match place.prosperity {
            Some(Prosperity::Struggling) => 20,
            Some(Prosperity::Modest) | None => 50,
            Some(Prosperity::Thriving) => 80,
        })
    }

    pub fn shift_fortune(&mut self, at: Located, by: i32) {
        let fortune = self.fortune(at).saturating_add(by).clamp(0, 100);
        self.changes.fortunes.insert(at.settlement().unwrap_or(at).place.id.clone(), fortune);
    }

    /// `None` for a place that has no prosperity of its own, and whose fortune has never moved.
    pub fn prosperity(&self, at: Located) -> Option<Prosperity> {
        let counts =
            at.place.prosperity.is_some() || self.changes.fortunes.contains_key(&at.place.id);
        counts.then(|| match self.fortune(at) {
            ..34 => Prosperity::Struggling,
            34..67 => Prosperity::Modest,
            _ => Prosperity::Thriving,
        })
    }

    pub fn is_ruined(&self, id: &str) -> bool {
        self.changes.ruined_places.iter().any(|ruined| ruined == id)
    }

    /// Whoever is called by their full name in a reply has been met. Of namesakes, it is the local.
    pub fn meet_those_named_in(&mut self, reply: &str) {
        let Some(here) = self.last_on_the_map().filter(|_| !reply.is_empty()) else { return };
        for person in here.world.roll().named_in(reply).filter_map(|id| here.world.person(id)) {
            let mut locals = here.locals().take(NAMESAKES_LOOKED_FOR).map(|(local, _)| local);
            let person = locals.find(|it| it.named && it.name == person.name).unwrap_or(person);
            if let Err(gap) = self.changes.met.binary_search(&person.id) {
                self.changes.met.insert(gap, person.id.clone());
            }
        }
    }

    /// Moves the party, and the GM's places, out of any place that an edit has removed.
    pub fn leave_removed_places(&mut self) {
        let Some(world) = self.world else { return };
        let stand_in = |id: &str| world.stand_in_for(id).map(|at| at.place.id.clone());
        let added: BTreeSet<_> = self.changes.places.iter().map(|it| it.id.clone()).collect();
        for AddedPlace { parent_id, .. } in &mut self.changes.places {
            if world.place(parent_id).is_none() && !added.contains(parent_id) {
                *parent_id = stand_in(parent_id).unwrap_or_default();
            }
        }
        if self.last_on_the_map().is_none() {
            self.position.place_id = stand_in(&self.position.place_id).unwrap_or_default();
            self.position.building_id.clear();
            self.map = None;
        }
    }
}

//! Sites, the caves and ruins out in the country, and the locks on places.

use crate::file::edits::Lock;
use crate::scene::Scene;
use crate::world::Located;

/// Worlds from an earlier generator have no sites but those with a hand map.
const FIRST_GENERATOR_WITH_SITES: u32 = 2;

impl Located<'_> {
    /// Whether this is a land or a region, and so no one spot.
    pub fn is_outer(self) -> bool {
        let depth = self.world.kit().settlement_depth();
        let above = Some(self.place.depth.into()) < depth && self.children().next().is_some();
        self.settlement().is_none() && (above || self.look().is_none())
    }

    pub fn is_site(self) -> bool {
        *self.ties.is_site.get_or_init(|| {
            let named_sites = self.world.snapshot.generator_version >= FIRST_GENERATOR_WITH_SITES;
            let has_map = self.hand_map().is_some() || (named_sites && self.look().is_some());
            has_map && self.town().is_none() && !self.is_outer()
        })
    }
}

impl<'a> Scene<'a> {
    /// The GM's word first, then the author's. Failing both, a site that the story names is sealed.
    pub fn lock(&self, at: Located) -> Lock {
        let id = &at.place.id;
        let in_story = || self.story.is_some_and(|story| story.has(id)) && at.is_site();
        match at.ties.lock {
            _ if self.changes.revealed.contains(id) => Lock::Open,
            Some(lock) => lock,
            None if in_story() => Lock::Sealed,
            None => Lock::Open,
        }
    }

    /// The lock that bars a place: its own, or that of one which it lies in.
    pub fn barred(&self, at: Located) -> Option<Lock> {
        at.outward().map(|outer| self.lock(outer)).find(|lock| !matches!(lock, Lock::Open))
    }

    pub fn unlock(&mut self, at: Located) {
        let lockable = at.ties.lock.is_some() || at.is_site();
        if lockable && !self.changes.revealed.contains(&at.place.id) {
            self.changes.revealed.push(at.place.id.clone());
        }
    }
}

//! News, which travels by the roads.

use loremesh_proto::world::v1::Happening;

use super::remember;
use crate::clock::{Clock, DAY};
use crate::scene::Scene;
use crate::world::Located;

const NEWS_KEPT: usize = 32;
/// News from farther than this many days away is only a rumour.
const FARTHEST_SURE: u64 = 10;

/// A piece of news that has reached the party.
pub struct Heard<'s> {
    pub news: &'s Happening,
    pub is_rumour: bool,
}

impl Scene<'_> {
    pub fn report(&mut self, text: String, at: Option<Located>, when: Clock) {
        let place_id = at.map(|at| at.place.id.clone()).unwrap_or_default();
        // The same thing happening again is told once.
        self.changes.news.retain(|old| old.text != text || old.place_id != place_id);
        remember(&mut self.changes.news, Happening { text, minutes: when.0, place_id }, NEWS_KEPT);
    }

    /// Newest first.
    pub fn heard(&self) -> impl Iterator<Item = Heard<'_>> {
        let here = self.last_on_the_map().map(Located::gateway);
        self.changes.news.iter().rev().filter_map(move |news| {
            let source = here.and_then(|here| here.world.place(&news.place_id));
            let on_the_road = match here.zip(source) {
                Some((here, source)) => here.days_to(source.gateway())?.minutes(),
                None => 0,
            };
            let arrived = news.minutes.saturating_add(on_the_road) <= self.clock.0;
            arrived.then_some(Heard { news, is_rumour: on_the_road > FARTHEST_SURE * DAY })
        })
    }
}

//! The season of each place: the GM's holds, then the story's, then the calendar.

use loremesh_proto::turn::v1::{SeasonHeld, Signal, signal};

use crate::clock::Season;
use crate::file::grid::Grid;
use crate::scene::Scene;
use crate::world::{Located, World};

/// The id under which a hold on the whole world stands.
const EVERYWHERE: &str = "";

impl Scene<'_> {
    /// Takes up and lets go of the seasons that the story's actions hold.
    pub fn follow_story_seasons(&mut self, signals: &[Signal]) {
        for signal in signals {
            let Some(signal::Kind::SeasonHeld(hold)) = &signal.kind else { continue };
            let holds = &mut self.changes.seasons;
            holds.retain(|old| (&old.place_id, old.over) != (&hold.place_id, hold.over));
            holds.extend((!hold.season.is_empty()).then(|| hold.clone()));
        }
    }

    /// The season where the party is.
    pub fn season(&self) -> Season {
        self.held_season().unwrap_or(self.clock.season())
    }

    /// The same, unless it is the calendar's.
    pub fn held_season(&self) -> Option<Season> {
        self.held(|hold| &hold.season).or_else(|| self.story_season(self.here()))
    }

    pub fn season_at(&self, at: Located) -> Season {
        let by_the_gm = outward(Some(at)).find_map(|id| {
            self.changes.holds.iter().find(|hold| hold.place_id == id)?.season.parse().ok()
        });
        by_the_gm.or_else(|| self.story_season(Some(at))).unwrap_or(self.clock.season())
    }

    /// A letter for each cell of the overworld, which has the season of the nearest place that
    /// holds no other.
    pub fn overworld_seasons(&self, world: &World) -> String {
        let land = world.snapshot.land();
        let grid = Grid { width: land.width, height: land.height };
        let innermost = world.places().filter(|at| at.children().next().is_none());
        let places: Vec<_> = innermost.map(|at| (at.place.at, self.season_at(at))).collect();
        let first = places.first().map_or(self.clock.season(), |(_, season)| *season);
        let is_even = places.iter().all(|(_, season)| *season == first);
        let seasons = grid.cells().map(|cell| {
            let places = places.iter().take_while(|_| !is_even);
            let nearest = places.min_by_key(|(at, _)| {
                u64::from(at.x.abs_diff(cell.x)).pow(2) + u64::from(at.y.abs_diff(cell.y)).pow(2)
            });
            nearest.map_or(first, |(_, season)| *season).letter()
        });
        seasons.collect()
    }

    /// The outermost `over` hold; else the nearest hold, an action's before the script's own.
    fn story_season(&self, at: Option<Located>) -> Option<Season> {
        let story = self.story?;
        let by_action = |id: &str, over: bool| {
            let is_it = |hold: &&SeasonHeld| hold.place_id == id && hold.over == over;
            self.changes.seasons.iter().find(is_it)?.season.parse().ok()
        };
        let over = outward(at).filter_map(|id| by_action(id, true)).last();
        over.or_else(|| outward(at).find_map(|id| by_action(id, false).or(story.season_of(id))))
    }
}

/// The ids of a place, of each that it lies in, and of the world.
fn outward(at: Option<Located<'_>>) -> impl Iterator<Item = &str> {
    let places = at.into_iter().flat_map(Located::outward);
    places.map(|at| at.place.id.as_str()).chain([EVERYWHERE])
}

//! Where the party has been since the last turn began.

use std::collections::BTreeSet;

use loremesh_proto::story::v1::TurnMemory;
use loremesh_proto::turn::v1::{Cell, Origin, Signal, signal};

use super::story::Story;
use crate::script::{Event, Place, Position, Trigger};

pub(super) struct Route<'a> {
    pub here: Position<'a>,
    /// Where the party stood before this turn's walk and moves.
    pub set_out_from: Position<'a>,
    /// The ids of the places left in the latest reply or on this turn.
    left: BTreeSet<&'a str>,
    signals: &'a [Signal],
    pub moved_in_reply: bool,
    pub walked: bool,
}

impl<'a> Route<'a> {
    /// Follows the party from `start`, where the last turn's events left it, to `now`.
    pub fn retrace(
        story: &mut Story<'a>,
        (start, now): (&'a str, &'a str),
        signals: &'a [Signal],
        last_turn: &TurnMemory,
    ) -> Self {
        let atlas = &story.script.atlas;
        let here = atlas.position(start);
        let (set_out_from, left) = (here.clone(), BTreeSet::new());
        let mut route =
            Self { here, set_out_from, left, signals, moved_in_reply: false, walked: false };
        // A reply that both enters a place and marks its event tells of one arrival, not two.
        let marked = |event: &Event| last_turn.marked.iter().any(|mark| mark.id == event.id);
        for signal in signals {
            let Some(signal::Kind::Moved(moved)) = &signal.kind else { continue };
            let there = atlas.position(&moved.place_id);
            match signal.origin() {
                // The cascade saw these as it made them.
                Origin::StoryEvent => {}
                Origin::Client => {
                    // Before the first turn, the story has not heard where the party is.
                    if route.here.id != moved.from_place_id {
                        route.here = atlas.position(&moved.from_place_id);
                        route.set_out_from = route.here.clone();
                    }
                    route.go(story, there, |_| false);
                    route.walked = true;
                }
                _ => {
                    route.set_out_from = there.clone();
                    route.go(story, there, marked);
                    route.moved_in_reply = true;
                }
            }
        }
        // The world has the last word. The two differ after turns that were played with no script.
        if route.here.id != now {
            let here = atlas.position(now);
            arm_arrivals(story, &route.here, &here, marked);
            route.set_out_from = here.clone();
            route.here = here;
        }
        route
    }

    /// Follows an event's `move`.
    pub fn follow(&mut self, story: &mut Story<'a>, place: &'a Place) {
        story.settled = 0;
        self.go(story, story.script.atlas.position(&place.id), |_| false);
    }

    pub fn has_left(&self, place: &Place) -> bool {
        !self.here.is_in(place) && self.left.contains(place.id.as_str())
    }

    pub fn has_travelled(&self, from: Option<&Place>, to: Option<&Place>) -> bool {
        let (origin, here) = (&self.set_out_from, &self.here);
        origin.is_known()
            && here.is_known()
            && origin.id != here.id
            && from.is_none_or(|place| origin.is_in(place))
            && to.is_none_or(|place| here.is_in(place))
    }

    /// Whether this turn's walk crossed that cell of that place, or ended on it.
    pub fn has_crossed(&self, place: &Place, cell: &Cell) -> bool {
        self.signals.iter().any(|signal| {
            matches!(&signal.kind, Some(signal::Kind::Crossed(it)) if it.place_id == place.id && it.cells.contains(cell))
        })
    }

    fn go(&mut self, story: &mut Story<'a>, there: Position<'a>, told: impl Fn(&Event) -> bool) {
        self.left.extend(self.here.apart_from(&there));
        arm_arrivals(story, &self.here, &there, told);
        self.here = there;
    }
}

/// Arms the `arrive` events of the places entered, but for those that have `told` this arrival.
fn arm_arrivals(
    story: &mut Story<'_>,
    from: &Position<'_>,
    to: &Position<'_>,
    told: impl Fn(&Event) -> bool,
) {
    for event in story.script.events.iter().filter(|event| event.repeat) {
        if let Trigger::Arrive(place) = &event.trigger
            && to.is_in(place)
            && !from.is_in(place)
            && !told(event)
        {
            story.arm_again(event);
        }
    }
}

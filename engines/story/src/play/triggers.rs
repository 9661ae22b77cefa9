//! Which event fires next.

use std::cmp::Reverse;

use loremesh_proto::turn::v1::FightEnded;

use super::route::Route;
use super::story::Story;
use crate::script::{Event, Trigger};
use crate::words::Found;

/// The most events that the engine fires on one turn.
pub const LONGEST_CASCADE: usize = 32;

/// All that triggers look at, besides the story's own state.
pub(super) struct Occasion<'a> {
    pub turn: u32,
    pub day: u32,
    pub route: Route<'a>,
    /// The phrases in the latest reply.
    pub said: &'a Found,
    /// The ids and labels of the latest reply's rests, folded.
    pub rests: Vec<String>,
    /// The keys that the latest reply's deeds meet.
    pub deeds: Vec<String>,
    /// The fights just decided, and the labels of the props broken in them, folded.
    pub fights: Vec<&'a FightEnded>,
    pub broken: Vec<String>,
    /// The replies in a row with no event, no fight and no change of place.
    pub quiet_replies: u32,
    pub quiet_event_fired: bool,
}

impl Occasion<'_> {
    /// The first ready event, or if that is a quiet one, the ready quiet event of highest priority.
    pub fn next_event<'s>(&self, story: &mut Story<'s>) -> Option<&'s Event> {
        #[cfg(test)]
        assert!(!story.script.events.iter().take(story.settled).any(|it| self.is_ready(story, it)));
        let mut unsettled = story.script.events.iter().skip(story.settled);
        let first = unsettled.find(|event| self.is_ready(story, event))?;
        story.settled = first.index;
        if !is_quiet(first) {
            return Some(first);
        }
        let rivals = unsettled.filter(|event| is_quiet(event) && self.is_ready(story, event));
        std::iter::once(first).chain(rivals).min_by_key(|event| Reverse(event.priority))
    }

    pub fn is_ready(&self, story: &Story<'_>, event: &Event) -> bool {
        let spent = story.firing(event).is_spent(event);
        let crowded_out = self.quiet_event_fired && is_quiet(event);
        !spent && !crowded_out && story.holds(&event.conditions) && self.is_met(story, event)
    }

    pub fn is_met(&self, story: &Story<'_>, event: &Event) -> bool {
        let firing = story.firing(event);
        let first = !firing.ever;
        let armed = firing.is_armed();
        match &event.trigger {
            Trigger::Gm => false,
            Trigger::Start => first && self.turn.saturating_sub(story.state.intro_turns) <= 1,
            Trigger::Turn(turn) => first && self.turn >= *turn,
            Trigger::Day(day) => first && self.day >= *day,
            Trigger::Flags => armed,
            Trigger::Arrive(place) => armed && self.route.here.is_in(place),
            Trigger::Leave(place) => self.route.has_left(place),
            Trigger::Travel { from, to } => {
                self.route.has_travelled(from.as_deref(), to.as_deref())
            }
            Trigger::Meet(person) if first => story.state.met.binary_search(&person.id).is_ok(),
            Trigger::Meet(person) => self.said.has(person.phrase),
            Trigger::Rest(None) => !self.rests.is_empty(),
            Trigger::Rest(Some(rest)) => self.rests.contains(rest),
            Trigger::Idle(replies) => self.quiet_replies >= *replies,
            Trigger::Deed(key) if first => story.state.deeds.binary_search(key).is_ok(),
            Trigger::Deed(key) => self.deeds.contains(key),
            Trigger::Step(place, cell) => self.route.has_crossed(place, cell),
            Trigger::Fight(outcome, id) => self.fights.iter().any(|fight| {
                fight.outcome == outcome.id() && id.as_ref().is_none_or(|id| *id == fight.id)
            }),
            Trigger::Broke(prop) => self.broken.contains(prop),
        }
    }
}

/// Whether an event is of a kind that fills a lull. Only one of those fires on a turn.
pub(super) fn is_quiet(event: &Event) -> bool {
    matches!(event.trigger, Trigger::Rest(_) | Trigger::Travel { .. } | Trigger::Idle(_))
}

//! Parts of a script, as its author would say them.

use loremesh_story_engine::format::{Condition, Presence, Trigger};

use crate::Campaign;

const MOST_LISTED: usize = 5;

impl Campaign<'_> {
    pub(crate) fn condition_words(&self, condition: &Condition) -> String {
        match condition {
            Condition::Flag { flag, is, value } => format!("{flag} {is} {value}"),
            Condition::Party { person, is } => {
                let side = if *is == Presence::In { "in" } else { "out of" };
                format!("{} {side} the party", self.person_name(person))
            }
            Condition::PartySize(test) => format!("a party of size {} {}", test.is, test.value),
            Condition::Any(members) => {
                let members: Vec<_> = members.iter().map(|it| self.condition_words(it)).collect();
                format!("({})", members.join(" or "))
            }
        }
    }

    pub(crate) fn conditions_words(&self, conditions: &[Condition]) -> String {
        conditions.iter().map(|it| self.condition_words(it)).collect::<Vec<_>>().join(" and ")
    }

    pub(crate) fn trigger_words(&self, trigger: &Trigger) -> String {
        let at = |word: &str, place: &Option<String>| {
            place.as_ref().map(|id| format!(" {word} {}", self.place_name(id))).unwrap_or_default()
        };
        match trigger {
            Trigger::Start => "start".into(),
            Trigger::Flags => "flags".into(),
            Trigger::Gm => "GM".into(),
            Trigger::Turn(turn) => format!("turn {turn}"),
            Trigger::Day(day) => format!("day {day}"),
            Trigger::Arrive { place } => format!("arrive in {}", self.place_name(place)),
            Trigger::Leave { place } => format!("leave {}", self.place_name(place)),
            Trigger::Meet { person } => format!("meet {}", self.person_name(person)),
            Trigger::Deed { deed, place } => {
                format!("{}{}", deed.map_or("any deed", |deed| deed.id()), at("at", place))
            }
            Trigger::Fight { outcome, .. } => outcome.id().into(),
            Trigger::Broke { prop } => format!("break {prop}"),
            Trigger::Rest(rest) => rest.as_ref().map_or("rest".into(), |it| format!("rest: {it}")),
            Trigger::Travel { from, to } => format!("travel{}{}", at("from", from), at("to", to)),
            Trigger::Idle { turns } => format!("idle for {turns}"),
            Trigger::Step { place, x, y } => {
                format!("step on {x},{y} in {}", self.place_name(place))
            }
        }
    }
}

/// `"a", "b" and "c"`, with no id twice in a row.
pub(crate) fn listed<'i>(ids: impl IntoIterator<Item = &'i str>) -> String {
    let mut ids: Vec<_> = ids.into_iter().map(|id| format!("{id:?}")).collect();
    ids.dedup();
    if ids.len() > MOST_LISTED {
        let more = ids.split_off(MOST_LISTED - 1).len();
        ids.push(format!("{more} more"));
    }
    match ids.pop() {
        Some(last) if !ids.is_empty() => format!("{} and {last}", ids.join(", ")),
        only => only.unwrap_or_default(),
    }
}

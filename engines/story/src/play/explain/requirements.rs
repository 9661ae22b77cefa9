//! What an event needs and what the turn had, in words. Whether each is met is the cascade's answer.

use loremesh_proto::story::v1::Requirement;

use crate::format::Presence;
use crate::play::story::Story;
use crate::play::triggers::Occasion;
use crate::script::{Condition, Event, Place, Position, Trigger};

/// The trigger, and then each condition.
pub(super) fn of(story: &Story<'_>, occasion: &Occasion<'_>, event: &Event) -> Vec<Requirement> {
    let met = occasion.is_met(story, event);
    let (wanted, found) = trigger(story, occasion, event, met);
    let conditions = event.conditions.iter().map(|it| {
        let (wanted, found) = condition(story, it);
        Requirement { wanted, found, met: story.holds(std::slice::from_ref(it)) }
    });
    [Requirement { wanted, found, met }].into_iter().chain(conditions).collect()
}

fn condition(story: &Story<'_>, test: &Condition) -> (String, String) {
    match test {
        Condition::Flag { index, is, value } => {
            let Some(flag) = story.script.flags.at(*index) else {
                return Default::default();
            };
            let id = &flag.declared.id;
            (format!("{id} {is} {value}"), format!("{id} is {}", story.value(flag)))
        }
        Condition::Party { person, is } => {
            let side = if *is == Presence::In { "in" } else { "out of" };
            let members = listed(&story.party.names, "nobody");
            (format!("{} {side} the party", person.name), format!("the party is {members}"))
        }
        Condition::PartySize(test) => {
            let found = match story.party.size {
                0 => "its size is not known".to_owned(),
                size => format!("its size is {size}"),
            };
            (format!("a party of size {} {}", test.is, test.value), found)
        }
        Condition::Any(members) => {
            let (wanted, mut found): (Vec<_>, Vec<_>) =
                members.iter().map(|member| condition(story, member)).unzip();
            found.dedup();
            (wanted.join(" or "), found.join(" and "))
        }
    }
}

fn trigger(story: &Story<'_>, now: &Occasion<'_>, event: &Event, met: bool) -> (String, String) {
    let either = |yes: &str, no: &str| if met { yes } else { no }.to_owned();
    let again = story.firing(event).ever;
    let here = position(story, &now.route.here);
    match &event.trigger {
        Trigger::Start => ("the game's first turn".into(), format!("this is turn {}", now.turn)),
        Trigger::Turn(turn) => (format!("turn {turn}"), format!("this is turn {}", now.turn)),
        Trigger::Day(day) => (format!("day {day}"), format!("this is day {}", now.day)),
        Trigger::Gm => ("the GM's mark".into(), "the engine never fires it by itself".into()),
        Trigger::Flags if again => (
            "its conditions to have failed since it last fired".into(),
            either("they have", "they have held ever since"),
        ),
        Trigger::Flags => ("only its conditions".into(), "it has not fired before".into()),
        Trigger::Arrive(place) if again && now.route.here.is_in(place) => (
            format!("a new arrival in {}", named(place)),
            either("the party has come back", "the party has stayed there since it last fired"),
        ),
        Trigger::Arrive(place) => {
            (format!("the party in {}", named(place)), format!("the party is in {here}"))
        }
        Trigger::Leave(place) => {
            let since = match (met, now.route.here.is_in(place)) {
                (false, false) => " and has not just left there",
                _ => "",
            };
            (format!("the party to leave {}", named(place)), format!("it is in {here}{since}"))
        }
        Trigger::Travel { from, to } => {
            let from = from.as_deref().map(|it| format!(" from {}", named(it))).unwrap_or_default();
            let to = to.as_deref().map(|it| format!(" to {}", named(it))).unwrap_or_default();
            let found = if now.route.set_out_from.id == now.route.here.id {
                "no walk or move has changed the party's place".to_owned()
            } else {
                let origin = position(story, &now.route.set_out_from);
                format!("the party went from {origin} to {here}")
            };
            (format!("a journey{from}{to}"), found)
        }
        Trigger::Meet(person) if again => {
            (format!("the last reply to name {}", person.name), either("it does", "it does not"))
        }
        Trigger::Meet(person) => (
            format!("a reply of this game session to name {} in full", person.name),
            either("one has", "none has"),
        ),
        Trigger::Rest(rest) => {
            let rests = now.rests.iter().step_by(2).cloned().collect::<Vec<_>>();
            (
                rest.as_ref().map_or("a rest".into(), |rest| format!("the rest {rest:?}")),
                format!("the last reply had {}", listed(&rests, "no rest")),
            )
        }
        Trigger::Idle(replies) => (
            format!("a run of quiet replies, {replies} long"),
            format!("the run is {} long", now.quiet_replies),
        ),
        Trigger::Deed(key) => {
            let when = if again { " in the last reply" } else { "" };
            (format!("{}{when}", deed(story, key)), either("one was done", "none was done"))
        }
        Trigger::Step(place, cell) => (
            format!("a walk over {},{} in {}", cell.x, cell.y, named(place)),
            either("this turn's walk crossed it", "no walk of this turn crossed it"),
        ),
        Trigger::Fight(outcome, id) => {
            let fight = |id: &str| if id.is_empty() { "a fight".into() } else { format!("{id:?}") };
            let ended =
                now.fights.iter().map(|it| format!("{} ended in {}", fight(&it.id), it.outcome));
            (
                format!("{} to end in {}", fight(id.as_deref().unwrap_or("")), outcome.id()),
                listed(&ended.collect::<Vec<_>>(), "no fight has just ended"),
            )
        }
        Trigger::Broke(prop) => (
            format!("a fight to end with {prop:?} broken"),
            format!("the fights just ended broke {}", listed(&now.broken, "nothing")),
        ),
    }
}

/// `key` is as the `deeds` module writes it.
fn deed(story: &Story<'_>, key: &str) -> String {
    let (kind, place) = key.split_once(' ').unwrap_or((key, ""));
    let kind = if kind == "*" { "any deed".to_owned() } else { format!("the deed {kind:?}") };
    match story.script.atlas.places.get(place) {
        Some(place) => format!("{kind} at {}", named(place)),
        None => kind,
    }
}

fn named(place: &Place) -> String {
    format!("{} ({})", place.name, place.id)
}

fn position(story: &Story<'_>, position: &Position<'_>) -> String {
    let place = story.script.atlas.places.get(position.id);
    place.map_or_else(|| "no place of the world".to_owned(), |place| named(place))
}

fn listed(names: &[String], otherwise: &str) -> String {
    if names.is_empty() { otherwise.to_owned() } else { names.join(", ") }
}

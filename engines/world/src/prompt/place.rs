//! A place and what is round it, told while the party is there.

use super::{Lines, amount, name, past_event, prose, titled};
use crate::file::kit;
use crate::file::snapshot::{Person, Snapshot};
use crate::world::{Located, Route};

const OUTER_PLACES: usize = 7;
const INNER_PLACES: usize = 12;
const FORMER_NAMES: usize = 3;
const TAGS: usize = 8;
const ROUTES: usize = 12;
const EVENTS: usize = 4;
const PEOPLE: usize = 6;

pub fn place(here: Located) -> String {
    let Located { world, place, .. } = here;
    let Snapshot { kit, history, .. } = &world.snapshot;
    let settlement = here.settlement().unwrap_or(here);
    // A place in a town shares the town's life. One out in the country has only its own.
    let town = here.town().filter(|town| town.place.id != place.id);
    let here_and_town = || [here].into_iter().chain(town);

    let mut lines = Lines::default();
    lines.inline("Place", [titled(here)]);
    lines.inline("In", here.outward().skip(1).take(OUTER_PLACES).map(titled));
    lines.inline("Once called", place.aliases.iter().take(FORMER_NAMES).map(|alias| name(alias)));
    lines.0.extend(place.note.as_deref().map(prose).filter(|note| !note.is_empty()));
    let tags = place.tags.iter().take(TAGS).map(|tag| name(kit::label(&kit.place_tags, tag)));
    lines.inline("Known for", tags);

    let of = name(&settlement.place.name);
    lines.inline(
        &format!("Prosperity of {of}"),
        settlement.place.prosperity.map(|level| level.to_string()),
    );
    let keeper =
        history.keepers.get(&settlement.place.id).map(|group| match history.leaders.get(group) {
            Some(leader) => format!("{}, led by {}", name(group), name(&leader.name)),
            None => name(group),
        });
    lines.inline(&format!("Keeper of {of}"), keeper);

    lines.inline("Places within", here.children().take(INNER_PLACES).map(titled));
    if settlement.place.id != place.id {
        let others = settlement.children().filter(|other| other.place.id != place.id);
        lines.inline(&format!("Other places of {of}"), others.take(INNER_PLACES).map(titled));
    }
    let routes = settlement.routes().take(ROUTES).map(|Route { to, way, days }| {
        format!("{}: {} by {}", titled(to), amount(days, &kit.calendar.day), name(way))
    });
    lines.bullets(&format!("Ways from {of}"), routes);
    let events = here_and_town().flat_map(Located::past).take(EVENTS);
    let mut events: Vec<_> = events.map(|event| past_event(event, kit)).collect();
    events.dedup();
    lines.bullets("Local history", events);
    let people = here_and_town().flat_map(|at| at.people().iter().map(move |one| person(one, at)));
    lines.bullets("People", people.take(PEOPLE));
    lines.finish()
}

fn person(person: &Person, home: Located) -> String {
    let Person { role, group, age, build, hair, mark, temperament, value, speech, .. } = person;
    let known_as = if person.named { name(&person.name) } else { "Known by role only".to_owned() };
    let group = group.as_deref().map(|group| format!(", {}", name(group))).unwrap_or_default();
    let traits = [
        ("", age),
        ("", build),
        ("hair: ", hair),
        ("", mark),
        ("", temperament),
        ("values: ", value),
        ("speech: ", speech),
    ];
    let traits = traits.iter().filter(|(_, word)| !word.is_empty());
    let traits: String = traits.map(|(title, word)| format!("; {title}{}", name(word))).collect();
    format!("{known_as} ({}, {}{group}){traits}", name(role), name(&home.place.name))
}

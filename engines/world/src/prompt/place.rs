//! A place and what is round it, told while the party is there.

use super::changes::ago;
use super::{Lines, amount, called, name, past_event, prose, titled};
use crate::file::kit;
use crate::file::snapshot::Person;
use crate::living::standing_word;
use crate::scene::Scene;
use crate::world::{Located, Route};

const OUTER_PLACES: usize = 7;
const INNER_PLACES: usize = 12;
const FORMER_NAMES: usize = 3;
const TAGS: usize = 8;
const ROUTES: usize = 12;
const EVENTS: usize = 4;
const DEEDS: usize = 3;
const UNMET: usize = 5;
const MET: usize = 8;
/// How many of a place's people are looked through for those.
const LOCALS: usize = 64;

/// The part that play cannot change.
pub fn place(here: Located) -> String {
    let Located { world, place, .. } = here;
    let kit = world.kit();
    let settlement = here.settlement().unwrap_or(here);

    let mut lines = Lines::default();
    lines.inline("Place", [titled(here)]);
    lines.inline("In", here.outward().skip(1).take(OUTER_PLACES).map(titled));
    lines.inline("Once called", place.aliases.iter().take(FORMER_NAMES).map(|alias| name(alias)));
    lines.0.extend(place.note.as_deref().map(prose).filter(|note| !note.is_empty()));
    let tags = place.tags.iter().take(TAGS).map(|tag| name(kit::label(&kit.place_tags, tag)));
    lines.inline("Known for", tags);

    let of = name(&settlement.place.name);
    lines.inline("Places within", here.children().take(INNER_PLACES).map(titled));
    if settlement.place.id != place.id {
        let others = settlement.children().filter(|other| other.place.id != place.id);
        lines.inline(&format!("Other places of {of}"), others.take(INNER_PLACES).map(titled));
    }
    let routes = settlement.routes().take(ROUTES).map(|Route { to, way, days }| {
        format!("{}: {} by {}", titled(to), amount(days, &kit.calendar.day), name(way))
    });
    lines.bullets(&format!("Ways from {of}"), routes);
    let events = here.with_its_town().flat_map(Located::past).take(EVENTS);
    let mut events: Vec<_> = events.map(|event| past_event(event, kit)).collect();
    events.dedup();
    lines.bullets("Local history", events);
    lines.finish()
}

/// The place as it is now.
pub fn as_it_stands(scene: &Scene, here: Located) -> String {
    let mut lines = Lines::default();
    let added = scene.added(&scene.position.added_id);
    lines.0.extend(
        added.map(|it| format!("The party is at {}, which is in this place.", name(&it.name))),
    );
    lines.0.push(here.description().to_owned());
    let settlement = here.settlement().unwrap_or(here);
    let of = name(&settlement.place.name);
    let is_near = |id: &str| id == settlement.place.id || scene.outward_ids().next() == Some(id);
    let later = scene.changes.places.iter().rev().filter(|place| is_near(&place.parent_id));
    lines.inline("Places added here", later.take(INNER_PLACES).map(|place| name(&place.name)));

    let ruined =
        scene.outward_ids().filter(|id| scene.is_ruined(id)).filter_map(|id| scene.known(id));
    lines.inline("Now in ruins", ruined.take(OUTER_PLACES).map(|place| name(&place.name)));
    let prosperity =
        scene.prosperity(settlement).filter(|_| !scene.is_ruined(&settlement.place.id));
    lines.inline(&format!("Prosperity of {of}"), prosperity.map(|level| level.to_string()));
    let kept = scene.outward_ids().find_map(|id| Some((scene.keeper(id)?, scene.known(id)?)));
    if let Some((group, place)) = kept {
        let led = scene.leader(group).map(|leader| format!(", led by {}", name(leader)));
        lines.inline(
            &format!("Keeper of {}", name(&place.name)),
            [name(group) + &led.unwrap_or_default()],
        );
        lines.inline(
            "The party's standing with them",
            [standing_word(scene.standing(group)).to_owned()],
        );
    }
    let deeds =
        scene.changes.deeds.iter().rev().filter(|deed| deed.place_id == settlement.place.id);
    let deeds = deeds
        .take(DEEDS)
        .map(|deed| format!("{}: {}", ago(scene, here.world, deed), prose(&deed.text)));
    lines.bullets("The party's deeds here", deeds);

    let is_met = |(one, _): &(&Person, Located)| scene.changes.met.binary_search(&one.id).is_ok();
    let (met, unmet): (Vec<_>, Vec<_>) = here.locals().take(LOCALS).partition(is_met);
    lines.inline("People met", met.into_iter().take(MET).map(|(one, _)| called(one)));
    lines.bullets("People to meet", unmet.into_iter().take(UNMET).map(|(one, at)| person(one, at)));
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

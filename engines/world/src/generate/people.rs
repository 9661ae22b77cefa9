//! The people of a place.

use super::town::use_of;
use super::{Chance, Names};
use crate::file::history::History;
use crate::file::kit_extras::People;
use crate::file::land::{Land, Place};
use crate::file::snapshot::Person;

/// A settlement has 3 + 3 × rank people, and a place in its streets 2 + rank. Others have none.
pub(crate) fn cast(
    place: &Place,
    land: &Land,
    history: &History,
    names: &mut Names,
) -> Vec<Person> {
    let holds = |town: &&Place| place.parent_id.as_ref() == Some(&town.id) && town.at == place.at;
    let town = if place.is_settlement() { Some(place) } else { land.places.iter().find(holds) };
    let Some((town, rank)) = town.and_then(|town| Some((town, town.rank?.min(11)))) else {
        return Vec::new();
    };
    let count = if place.is_settlement() { 3 + 3 * rank } else { 2 + rank };
    let mut chance = Chance::new(land.seed, &format!("people of {}", place.id));
    let mut roles = roles(place, town, names, &mut chance).into_iter().cycle();
    let people = (1..=count).map(|nth| {
        let mut person = someone(format!("{}-{nth}", place.id), place, names, &mut chance);
        person.role = roles.next().unwrap_or_default();
        if chance.percent(12) {
            let culture = chance.pick(&names.kit.cultures).map(|culture| &culture.id);
            person.culture.clone_from(culture.unwrap_or(&place.culture));
        }
        person.group = history.keepers.get(&town.id).filter(|_| chance.percent(20)).cloned();
        person.named = nth <= 3 || chance.percent(70);
        person.name = match person.named {
            true => names.person(&person.culture, &mut chance),
            false => format!("the {}", person.role),
        };
        person
    });
    people.collect()
}

/// Someone whom an author named, with the traits that the author left out.
pub(crate) fn stranger(id: &str, place: &Place, names: &Names, seed: u32) -> Person {
    let mut chance = Chance::new(seed, &format!("person {id}"));
    let role = roles(place, place, names, &mut chance).into_iter().next().unwrap_or_default();
    Person { role, ..someone(id.to_owned(), place, names, &mut chance) }
}

/// The trades that a place supports, the fittest first: an inn's keeper, or a port's fishers.
fn roles(place: &Place, town: &Place, names: &Names, chance: &mut Chance) -> Vec<String> {
    let mut roles: Vec<(&str, &[String])> = match &names.kit.people {
        Some(people) => {
            people.roles.iter().map(|it| (it.label.as_str(), it.tags.as_slice())).collect()
        }
        None => names.words.list("role", &[]).iter().map(|role| (*role, [].as_slice())).collect(),
    };
    let is_local =
        |tags: &[String]| tags.iter().any(|it| town.tags.contains(it) || place.tags.contains(it));
    if roles.iter().any(|(_, tags)| tags.is_empty() || is_local(tags)) {
        roles.retain(|(_, tags)| tags.is_empty() || is_local(tags));
    }
    chance.shuffle(&mut roles);
    if place.is_settlement() {
        roles.sort_by_key(|(_, tags)| tags.is_empty());
    } else if let Some(used_as) = use_of(&place.name) {
        roles.sort_by_cached_key(|(role, _)| use_of(role) != Some(used_as));
    }
    roles.into_iter().map(|(role, _)| role.to_owned()).collect()
}

fn someone(id: String, place: &Place, names: &Names, chance: &mut Chance) -> Person {
    let mut word = |list, of_kit: fn(&People) -> Option<&Vec<String>>| match names
        .kit
        .people
        .as_ref()
        .and_then(of_kit)
    {
        Some(words) => chance.pick(words).cloned().unwrap_or_default(),
        None => names.words.say(list, &[], &[], chance),
    };
    Person {
        id,
        name: String::new(),
        named: true,
        place_id: place.id.clone(),
        culture: place.culture.clone(),
        origin: None,
        role: String::new(),
        group: None,
        temperament: word("temperament", |it| it.temperaments.as_ref()),
        value: word("value", |it| it.values.as_ref()),
        speech: word("speech", |it| it.speech.as_ref()),
        age: word("age", |it| it.ages.as_ref()),
        build: word("build", |it| it.builds.as_ref()),
        hair: word("hair", |it| Some(&it.hair)),
        mark: word("mark", |it| Some(&it.marks)),
    }
}

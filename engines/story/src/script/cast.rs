//! A people file, bound to the one world that a game is played in.

use std::sync::Arc;

use loremesh_proto::turn::v1::{self as turn, Section};
use loremesh_text::one_line;

use super::Person;
use super::compile::Names;
use crate::format::{self, PeopleFile};
use crate::words::{Phrase, PhraseList};

#[derive(Debug, Default)]
pub(crate) struct Cast {
    pub profiles: Vec<Profile>,
    pub lore: Vec<Lore>,
    pub companions: Vec<turn::Companion>,
    /// The companions, a line each.
    roll: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct Profile {
    pub person: Arc<Person>,
    /// Their description and their voice; may be empty.
    pub text: String,
}

#[derive(Debug)]
pub(crate) struct Lore {
    pub keys: Vec<Phrase>,
    pub text: String,
}

impl Cast {
    /// A pack's file serves all its worlds, so those whom this one lacks are left out.
    pub(super) fn new(file: PeopleFile, names: &Names, phrases: &mut PhraseList) -> Self {
        let mut cast = Self::default();
        for profile in file.people {
            let Ok(person) = names.person(&profile.person) else { continue };
            if let Some(companion) = &profile.companion {
                cast.roll.push(introduce(&person, companion, names));
                let (id, name) = (person.id.clone(), person.name.clone());
                cast.companions.push(turn::Companion { person: id, name });
            }
            cast.lore.extend(profile.lore.into_iter().map(|it| lore(it, &person.name, phrases)));
            let voice = profile.voice.map(|voice| format!("Voice: {voice}"));
            let text: Vec<_> = profile.description.into_iter().chain(voice).collect();
            cast.profiles.push(Profile { person, text: text.join(" ") });
        }
        cast.lore.extend(file.lore.into_iter().map(|entry| lore(entry, "", phrases)));
        cast
    }

    /// Where there are companions, nobody else may.
    pub fn may_join(&self, person: &Person) -> bool {
        self.companions.is_empty() || self.companions.iter().any(|it| it.person == person.id)
    }

    pub(super) fn standing(&self) -> Option<Section> {
        let lead = "Only these people may join the party.";
        (!self.roll.is_empty())
            .then(|| Section::new("Companions", format!("{lead}\n{}", self.roll.join("\n"))))
    }
}

fn introduce(person: &Person, companion: &format::Companion, names: &Names) -> String {
    let home = names.place(&person.place_id).ok().map(|it| format!("home: {}", one_line(&it.name)));
    let peaceful = companion.noncombatant.then(|| "never fights".to_owned());
    let facts: Vec<_> = companion.role.clone().into_iter().chain(home).chain(peaceful).collect();
    let colon = if facts.is_empty() { "" } else { ": " };
    format!("- {}{colon}{}", person.name, facts.join("; "))
}

/// An entry with no name of its own goes under that of its `owner`, if it has one.
fn lore(entry: format::Lore, owner: &str, phrases: &mut PhraseList) -> Lore {
    let text = match one_line(entry.name.as_deref().unwrap_or(owner)) {
        title if title.is_empty() => entry.content,
        title => format!("{title}: {}", entry.content),
    };
    Lore { keys: entry.keys.iter().map(|key| phrases.add(key)).collect(), text }
}

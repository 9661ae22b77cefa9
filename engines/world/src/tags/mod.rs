//! The tags that the world answers, one to a file.

mod days;
mod deed;
mod environment;
mod event;
mod fact;
mod history;
mod map;
mod map_update;
mod morale;
mod place;
mod time;
mod weather;

use std::str::FromStr;

use loremesh_proto::turn::v1::{Command, Record, Signal};
use loremesh_tags::Tag;
use loremesh_text::{cut, one_line};
use strum::VariantNames;

pub use self::place::record_of_walk;
use crate::World;
use crate::action::Action;
use crate::clock::TimeOfDay;
use crate::file::kit::ChangeKind;
use crate::living::Known;
use crate::morale::MoraleEvent;
use crate::scene::Scene;
use crate::weather::{Climate, Sky};

const MAX_VALUE: usize = 200;
/// How many groups a refusal offers instead.
const GROUPS_OFFERED: usize = 24;

/// The record of a refused tag, as the error of a function that stops at the first fault.
type Refusal = Box<Record>;

/// What the commands of one `apply` call have done.
#[derive(Default)]
pub struct Applied {
    pub days: u32,
    pub signals: Vec<Signal>,
    pub opened_map: bool,
}

impl Applied {
    pub fn answer(&mut self, scene: &mut Scene, command: &Command) -> Record {
        let has = |key: &str| command.attributes.contains_key(key) || command.has_word(key);
        let answered = match (command.name.as_str(), scene.world) {
            ("place", _) => Ok(place::answer(scene, command, self)),
            ("map_update", _) => map_update::answer(scene, command),
            ("map", Some(world)) => map::answer(scene, world, command, &mut self.opened_map),
            ("history", Some(world)) => history::answer(scene, world, command),
            ("environment", Some(_)) => environment::answer(scene, command),
            ("world", Some(world)) if has("deed") => {
                deed::answer(scene, world, command, &mut self.signals)
            }
            ("world", Some(world)) if has("fact") => fact::answer(scene, world, command),
            ("world", Some(world)) if has("event") => event::answer(scene, world, command),
            ("world", _) if !["deed", "fact", "event", "hold", "release"].into_iter().any(has) => {
                Ok(days::answer(scene, command, &mut self.days))
            }
            _ => Ok(unsupported(command)),
        };
        answered.unwrap_or_else(|refusal| *refusal)
    }
}

/// What a reply asks of its turn's end. Time passes first, whatever the order of the tags.
#[derive(Default)]
pub struct Closing {
    pub action: Option<Action>,
    pub times_of_day: Vec<TimeOfDay>,
    pub sky: Option<Sky>,
    pub morale_events: Vec<MoraleEvent>,
}

impl Closing {
    pub fn answer(&mut self, climate: Climate, command: &Command) -> Record {
        match command.name.as_str() {
            "time" => time::answer(self, command),
            "weather" => weather::answer(self, climate, command),
            "morale" => morale::answer(self, command),
            _ => unsupported(command),
        }
    }
}

/// An id as people write it: in any case, with spaces or hyphens between its words.
pub fn word_id(written: &str) -> String {
    written.trim().to_lowercase().replace([' ', '-'], "_")
}

/// The `T` that `written` names, or a sentence that says what to write instead.
pub fn choice<T: FromStr + VariantNames>(what: &str, written: &str) -> Result<T, String> {
    let id = word_id(written);
    id.parse().map_err(|_| no_such(what, &id, T::VARIANTS))
}

fn no_such(what: &str, written: &str, known: &[&str]) -> String {
    let written = one_line(cut(written, 60));
    match loremesh_diagnostics::nearest(&written, known) {
        Some(near) => format!("There is no {what} {written:?}; did you mean {near:?}?"),
        None => format!("There is no {what} {written:?}. Use one of: {}.", known.join(", ")),
    }
}

/// An attribute as the world keeps it: on one line, cut to the limit, and not empty.
fn value(command: &Command, key: &str) -> Option<String> {
    let value = one_line(&cut(command.get(key)?, MAX_VALUE).replace('"', " "));
    (!value.is_empty()).then_some(value)
}

/// The place that the attribute `key` names, if the tag has it.
fn place_in<'w>(
    scene: &Scene<'w>,
    command: &Command,
    key: &str,
) -> Result<Option<Known<'w>>, Refusal> {
    let Some(name) = value(command, key) else { return Ok(None) };
    let by_id =
        command.text("id").filter(|_| command.origin().is_story()).and_then(|id| scene.known(id));
    by_id.or_else(|| scene.known_as(&name)).map(Some).ok_or_else(|| {
        let advice = match place::near_name(scene, &name) {
            Some(near) => format!("The world has no place {name:?}; did you mean {near:?}?"),
            None => {
                format!("The world has no place {name:?}. Name one that it has, or add it first.")
            }
        };
        refusal(command, "unknown-place", advice)
    })
}

/// The group that the attribute `key` names, if the tag has it.
fn group_in(scene: &Scene, command: &Command, key: &str) -> Result<Option<String>, Refusal> {
    let Some(name) = value(command, key) else { return Ok(None) };
    scene.group_named(&name).map(|group| Some(group.to_owned())).ok_or_else(|| {
        let groups: Vec<_> = scene.groups().take(GROUPS_OFFERED).collect();
        let advice = match scene.group_ever_named(&name) {
            Some(gone) => format!("{gone} is no more."),
            None if groups.is_empty() => "The world has no groups. Add one first.".to_owned(),
            None => no_such("group", &name, &groups),
        };
        refusal(command, "unknown-group", one_line(&advice))
    })
}

fn require_kind(world: &World, command: &Command, kind: ChangeKind) -> Result<(), Refusal> {
    let advice = || format!("This world has no change of the kind {}.", <&str>::from(kind));
    world.allows(kind).then_some(()).ok_or_else(|| refusal(command, "kind-off", advice()))
}

fn refusal(command: &Command, code: &str, note: impl Into<String>) -> Refusal {
    Box::new(refuse(command, code, note))
}

/// Refuses a tag, quoting what the GM wrote but for any result of its own.
fn refuse(command: &Command, code: &str, note: impl Into<String>) -> Record {
    let word = command.words.first().filter(|_| command.get("action").is_none());
    let tag = Tag::new(&command.name).maybe("action", word.map(|word| cut(word, MAX_VALUE)));
    let written = command
        .attributes
        .iter()
        .filter(|(key, _)| !matches!(key.as_str(), "result" | "reason" | "source"));
    written
        .fold(tag, |tag, (key, value)| tag.with(key, cut(value, MAX_VALUE)))
        .refused(code)
        .noting(note)
}

fn unsupported(command: &Command) -> Record {
    refuse(command, "unsupported", "This game does not track that. Tell it in prose, with no tag.")
}

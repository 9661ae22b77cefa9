//! The tags that the world answers, one to a file.

mod days;
mod morale;
mod place;
mod time;
mod weather;

use std::str::FromStr;

use loremesh_proto::turn::v1::{Command, Record, Signal};
use loremesh_tags::Tag;
use loremesh_text::{cut, one_line};
use strum::VariantNames;

use crate::action::Action;
use crate::clock::TimeOfDay;
use crate::morale::MoraleEvent;
use crate::scene::Scene;
use crate::weather::{Biome, Sky};

const MAX_VALUE: usize = 200;
/// The attributes that make a `world` tag something other than passing days.
const LIVING_WORLD: [&str; 5] = ["fact", "event", "deed", "hold", "release"];

/// What the commands of one `apply` call have done.
#[derive(Default)]
pub struct Applied {
    pub days: u32,
    pub signals: Vec<Signal>,
}

impl Applied {
    pub fn answer(&mut self, scene: &mut Scene, command: &Command) -> Record {
        let has = |key: &&str| command.attributes.contains_key(*key) || command.has_word(key);
        match command.name.as_str() {
            "place" => place::answer(scene, command, &mut self.signals),
            "world" if !LIVING_WORLD.iter().any(has) => {
                days::answer(scene, command, &mut self.days)
            }
            _ => unsupported(command),
        }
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
    pub fn answer(&mut self, biome: Biome, command: &Command) -> Record {
        match command.name.as_str() {
            "time" => time::answer(self, command),
            "weather" => weather::answer(self, biome, command),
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

//! What a player may send and see: only what `player_view.txt` lists.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use loremesh_diagnostics::Code;
use loremesh_runtime::{Caller, Error, Result};
use prost_reflect::{DynamicMessage, FieldDescriptor, MessageDescriptor, ReflectMessage, Value};

const NO_GAME: &str = "(no-game)";
/// Refusals whose messages speak only of the request, and of what a player can see. Any other
/// might quote a story or a model's endpoint, so a player gets its code's general meaning.
const TOLD_IN_FULL: &[Code] = &[
    Code::Busy,
    Code::FightRefused,
    Code::GameChanged,
    Code::ImpossibleMove,
    Code::InvalidArgument,
    Code::InvalidParty,
    Code::ItemRefused,
    Code::Limit,
    Code::NoMap,
    Code::TooLarge,
    Code::UnknownGame,
];

/// The words after each message's name.
static LISTED: LazyLock<BTreeMap<&str, BTreeMap<&str, &str>>> = LazyLock::new(|| {
    let (mut listed, mut message) = (BTreeMap::<_, BTreeMap<_, _>>::new(), "");
    for line in include_str!("../player_view.txt").lines().filter(|line| !line.starts_with('#')) {
        let mut words = line.split_whitespace();
        if !line.starts_with(' ') {
            let Some(name) = words.next() else { continue };
            message = name;
        }
        let fields = words.map(|word| word.split_once('=').unwrap_or((word, "")));
        listed.entry(message).or_default().extend(fields);
    }
    listed
});

fn listed(message: &MessageDescriptor) -> Option<&'static BTreeMap<&'static str, &'static str>> {
    LISTED.get(message.full_name().strip_prefix("loremesh.")?)
}

/// None if `field` is not allowed. Otherwise what it is tied to: `game`, `member` or nothing.
fn tie(field: &FieldDescriptor) -> Option<&'static str> {
    let message = field.parent_message();
    if message.package_name() == "google.protobuf" || message.is_map_entry() {
        return Some("");
    }
    listed(message)?.get(field.name()).copied()
}

pub(crate) fn is_shown(field: &FieldDescriptor) -> bool {
    tie(field).is_some()
}

/// Takes out of an answer all that a player may not see.
pub(crate) fn hide(answer: &mut DynamicMessage) {
    // A newer service behind this gateway may send fields that it has never heard of.
    answer.take_unknown_fields().for_each(drop);
    let secret: Vec<_> = answer.fields().map(|(it, _)| it).filter(|it| !is_shown(it)).collect();
    secret.iter().for_each(|field| answer.clear_field(field));
    answer.fields_mut().flat_map(|(_, value)| messages(value)).for_each(hide);
}

/// A refusal as a player may see it: with no detail but its code.
pub(crate) fn hide_cause(error: Error) -> Error {
    let code = error.code().unwrap_or(Code::Internal);
    let message = error.status().message().strip_suffix(&format!(" ({code})"));
    let message = message.filter(|_| TOLD_IN_FULL.contains(&code));
    Error::new(code, message.unwrap_or(code.meaning().trim_end_matches('.')))
}

/// Refuses a request that `player` may not make, and fills in their member.
pub(crate) fn admit(request: &mut DynamicMessage, player: &Caller) -> Result<()> {
    let is_confined = listed(&request.descriptor()).is_some_and(|fields| {
        fields.contains_key(NO_GAME) || fields.values().any(|tie| *tie == "game")
    });
    if player.game_id.is_some() && !is_confined {
        return Err(Error::new(Code::Forbidden, "this key is limited to one game"));
    }
    admit_fields(request, player)
}

fn admit_fields(request: &mut DynamicMessage, player: &Caller) -> Result<()> {
    request.take_unknown_fields().for_each(drop);
    for field in request.descriptor().fields() {
        let given = || request.get_field(&field).as_str().unwrap_or_default().to_owned();
        match (tie(&field), &player.game_id, &player.member) {
            (None, ..) if request.has_field(&field) => {
                let message = format!("only a GM may set {}", field.name());
                return Err(Error::new(Code::Forbidden, message));
            }
            (Some("game"), Some(game), _) if given() != *game => {
                let message = format!("there is no game {:?}", loremesh_text::cut(&given(), 64));
                return Err(Error::new(Code::UnknownGame, message));
            }
            (Some("member"), _, Some(member)) => {
                if !["", &member.to_lowercase()].contains(&given().trim().to_lowercase().as_str()) {
                    let message = format!("this key speaks and acts only for {member}");
                    return Err(Error::new(Code::Forbidden, message));
                }
                let member = Value::String(member.clone());
                request.try_set_field(&field, member).map_err(Error::internal)?;
            }
            _ => {}
        }
    }
    let mut inner = request.fields_mut().flat_map(|(_, value)| messages(value));
    inner.try_for_each(|message| admit_fields(message, player))
}

/// The messages that a field holds.
fn messages(value: &mut Value) -> Vec<&mut DynamicMessage> {
    match value {
        Value::Message(message) => vec![message],
        Value::List(list) => list.iter_mut().filter_map(Value::as_message_mut).collect(),
        Value::Map(map) => map.values_mut().filter_map(Value::as_message_mut).collect(),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests;

//! The tags of a case, which are objects there so that a mutation changes one attribute.

use loremesh_proto::turn::v1::{Command, Origin};
use loremesh_tags::Token;
use serde_json::Value;

/// A reply with a tag of each kind, for the sample campaign.
pub const REPLY: &str = include_str!("../samples/reply.txt");

/// The tags of [`REPLY`] that have one of these names.
pub fn sample_tags(names: &[&str]) -> Value {
    let tags = loremesh_tags::read(REPLY, |name| names.contains(&name)).into_iter();
    tags.filter_map(|token| {
        let Token::Command(Command { name, attributes, words, .. }) = token else { return None };
        let mut tag: Value = attributes.into_iter().collect();
        (tag["tag"], tag["words"]) = (name.into(), words.into());
        Some(tag)
    })
    .collect()
}

/// The case's tags that have one of these names, as a GM's commands.
pub fn commands(case: &Value, names: &[&str]) -> Vec<Command> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let command = |tag: &Value| {
        let name = tag["tag"].as_str().filter(|name| names.contains(name))?;
        let words = tag["words"].as_array()?.iter().map(text).collect();
        let attributes = tag.as_object()?.iter().filter(|it| it.0 != "tag" && it.0 != "words");
        let attributes = attributes.map(|(key, value)| (key.clone(), text(value))).collect();
        Some(Command { words, attributes, ..Command::new(name, Origin::Gm) })
    };
    case["tags"].as_array().into_iter().flatten().filter_map(command).collect()
}

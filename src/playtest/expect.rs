//! What a step says should be true, and how it differs from what is.

use std::fmt;

use loremesh_diagnostics::At;
use schemars::{Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::{Map, Value, json};

/// Keys that are compared with the value of the same name, and what that is.
const VALUE_KEYS: [(&str, &str); 23] = [
    ("fired", "The ids of the events that the engine fired as this turn began, in order."),
    ("marked", "The ids of the events that the GM's tags fired."),
    ("refused", "The reason codes of this turn's refused tags, in order."),
    ("knowledge", "The ids of the knowledge entries told this turn."),
    ("flags", "Values, by flag id."),
    ("ending", "The id of the ending that was reached, or null."),
    ("music", "The id of the track that is cued, or null."),
    ("heldGround", "The id of the Held Ground in force, or null."),
    ("quests", "What the player sees: {done, progress, goal} by flag id."),
    ("clocks", "What the player sees: the segments filled, by flag id."),
    ("turn", "The count of turns."),
    ("clock", "Such as \"Day 1, 08:15\"."),
    ("timeOfDay", "Such as \"morning\"."),
    ("season", "The season where the party is."),
    ("weather", "{type, temperature, wind, visibility}"),
    ("morale", "{score, tier}"),
    ("place", "The id of the place where the party is, or null."),
    ("map", "The open map as {name, look, x, y}, or null."),
    ("sceneMap", "The scene map as {position}, or null."),
    ("party", "The members' names."),
    ("sheets", "A sheet's view, by its member's name."),
    ("bags", "Counts by item or coin, by the member's name."),
    ("fight", "{id, battlefield, round, foes, health, status}, or null."),
];
/// Keys that list texts: each with the text that is searched, and whether they must be in it.
const TEXT_KEYS: [(&str, &str, bool); 6] = [
    ("promptHas", "prompt", true),
    ("promptLacks", "prompt", false),
    ("replyHas", "reply", true),
    ("replyLacks", "reply", false),
    ("narrationHas", "narration", true),
    ("narrationLacks", "narration", false),
];
/// How much of a searched text is shown, in characters.
const EXCERPT: usize = 2000;

#[derive(Default, Deserialize)]
pub struct Expect(Map<String, Value>);

/// One expectation that does not hold.
pub struct Difference {
    key: String,
    wanted: String,
    found: String,
}

impl Expect {
    /// The schema of what [`check`](Self::check) accepts.
    pub fn schema(_: &mut SchemaGenerator) -> Schema {
        let values = VALUE_KEYS.map(|(key, what)| (key, json!({ "description": what })));
        let texts = TEXT_KEYS.map(|(key, searched, must_hold)| {
            let not = if must_hold { "" } else { "not " };
            let what = format!("Texts that the latest turn's {searched} must {not}hold.");
            (key, json!({ "description": what, "type": "array", "items": { "type": "string" } }))
        });
        let refusal = "The step must be refused, with a message that holds this text.";
        let error = ("error", json!({ "description": refusal, "type": "string" }));
        let keys = Value::from_iter(values.into_iter().chain(texts).chain([error]));
        json_schema!({ "type": "object", "properties": keys })
    }

    pub fn check(&self, at: &At<'_>) {
        let known = TEXT_KEYS.iter().map(|(key, ..)| *key);
        let known = known.chain(VALUE_KEYS.map(|(key, _)| key)).chain(["error"]);
        for (key, value) in &self.0 {
            at.key(key).known("expectation", key, known.clone());
            let is_texts = value.as_array().is_some_and(|texts| texts.iter().all(Value::is_string));
            if TEXT_KEYS.iter().any(|(text_key, ..)| text_key == key) && !is_texts {
                at.key(key).error("wrong-type", "must be a list of texts");
            } else if key == "error" && !value.is_string() {
                at.key(key).error("wrong-type", "must be a text; \"\" expects any refusal");
            }
        }
    }

    /// Text that the step's refusal must hold, if it must be refused.
    pub fn error(&self) -> Option<&str> {
        self.0.get("error")?.as_str()
    }

    pub fn names(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    pub fn differences(&self, seen: &Value) -> Vec<Difference> {
        let mut differences = Vec::new();
        for (key, wanted) in self.0.iter().filter(|(key, _)| *key != "error") {
            match TEXT_KEYS.iter().find(|(text_key, ..)| text_key == key) {
                Some((_, searched, must_hold)) => {
                    let text = seen.get(searched).and_then(Value::as_str).unwrap_or_default();
                    let phrases = wanted.as_array().into_iter().flatten().filter_map(Value::as_str);
                    differences
                        .extend(phrases.filter_map(|phrase| search(key, text, phrase, *must_hold)));
                }
                None => {
                    compare(key, wanted, seen.get(key).unwrap_or(&Value::Null), &mut differences)
                }
            }
        }
        differences
    }
}

fn search(key: &str, text: &str, phrase: &str, must_hold: bool) -> Option<Difference> {
    let (wanted, found) = match (text.find(phrase), must_hold) {
        (Some(_), true) | (None, false) => return None,
        // What changes from turn to turn comes last in a prompt.
        (None, true) => {
            (format!("{phrase:?}"), text.char_indices().nth_back(EXCERPT).map_or(0, |(at, _)| at))
        }
        (Some(at), false) => {
            (format!("no {phrase:?}"), text.floor_char_boundary(at.saturating_sub(80)))
        }
    };
    let excerpt = loremesh_text::cut(text.get(found..)?, if must_hold { 2 * EXCERPT } else { 240 });
    let found =
        format!("{}{}", if found > 0 { "…" } else { "" }, excerpt.replace('\n', "\n          "));
    Some(Difference { key: key.to_owned(), wanted, found })
}

/// Objects compare as subsets, in which null means absent. Lists compare exactly.
fn compare(key: &str, wanted: &Value, found: &Value, differences: &mut Vec<Difference>) {
    match (wanted, found) {
        (Value::Object(wanted), Value::Object(found)) => {
            for (name, wanted) in wanted {
                compare(
                    &format!("{key}.{name}"),
                    wanted,
                    found.get(name).unwrap_or(&Value::Null),
                    differences,
                );
            }
        }
        (Value::Array(wanted), Value::Array(found))
            if wanted.len() == found.len() && wanted.iter().any(Value::is_object) =>
        {
            for (index, (wanted, found)) in wanted.iter().zip(found).enumerate() {
                compare(&format!("{key}.{index}"), wanted, found, differences);
            }
        }
        _ if wanted == found => {}
        _ => {
            let show = |value: &Value| {
                if value.is_null() { "nothing".to_owned() } else { value.to_string() }
            };
            differences.push(Difference {
                key: key.to_owned(),
                wanted: show(wanted),
                found: show(found),
            });
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}\n  wanted: {}\n  found:  {}", self.key, self.wanted, self.found)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn failing_keys(expect: Value) -> Vec<String> {
        let seen =
            json!({ "flags": { "a": 1, "b": false }, "fired": ["x", "y"], "reply": "Rain falls." });
        let expect: Expect = serde_json::from_value(expect).unwrap();
        expect.differences(&seen).into_iter().map(|difference| difference.key).collect()
    }

    #[test]
    fn objects_are_subsets_and_lists_are_exact() {
        assert!(
            failing_keys(
                json!({ "flags": { "a": 1, "c": null }, "fired": ["x", "y"], "fight": null })
            )
            .is_empty()
        );
        assert_eq!(
            failing_keys(
                json!({ "flags": { "a": true, "b": null, "c": 0 }, "fired": ["y", "x"], "fight": {} })
            ),
            ["flags.a", "flags.b", "flags.c", "fired", "fight"]
        );
    }

    #[test]
    fn texts_are_searched_as_written() {
        assert!(failing_keys(json!({ "replyHas": ["Rain"], "replyLacks": ["rain"] })).is_empty());
        assert_eq!(
            failing_keys(json!({ "replyHas": ["Snow"], "replyLacks": ["falls"] })),
            ["replyHas", "replyLacks"]
        );
    }
}

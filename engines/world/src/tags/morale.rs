//! `[morale: event="treasure_found"]`: something lifts or shakes the party.

use loremesh_proto::turn::v1::{Command, Record};
use loremesh_tags::Tag;
use loremesh_text::cut;

use super::{Closing, MAX_VALUE, choice, refuse, word_id};

pub fn answer(closing: &mut Closing, command: &Command) -> Record {
    let Some(id) = command.text("event").map(|event| word_id(cut(event, MAX_VALUE))) else {
        return refuse(
            command,
            "unreadable",
            r#"Name the event: [morale: event="treasure_found"]."#,
        );
    };
    let record = Tag::new("morale").with("event", &id).accepted();
    match choice("morale event", &id) {
        Ok(event) => {
            closing.morale_events.push(event);
            record
        }
        Err(advice) => record.noting(format!("Morale did not move. {advice}")),
    }
}

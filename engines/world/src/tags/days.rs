//! `[world: days="3"]`: whole days go by, on top of the turn's own time.

use std::num::IntErrorKind;

use loremesh_proto::turn::v1::{Command, Record, TimePassed, segment};
use loremesh_tags::Tag;

use super::refuse;
use crate::clock::DAY;
use crate::scene::Scene;

const MAX_IN_A_TAG: u32 = 365;
const MAX_IN_A_REPLY: u32 = 3650;

/// `passed` counts the days of this reply.
pub fn answer(scene: &mut Scene, command: &Command, passed: &mut u32) -> Record {
    let Some(days) = command.get("days").and_then(whole_days) else {
        let note = r#"Give whole days, from 1: [world: days="3"]. For less, use a time tag."#;
        return refuse(command, "unreadable", note);
    };
    if *passed + days > MAX_IN_A_REPLY {
        return refuse(
            command,
            "limit",
            format!("One reply may pass {MAX_IN_A_REPLY} days at most."),
        );
    }
    *passed += days;
    scene.pass(u64::from(days) * DAY);
    let record = Tag::new("world").with("days", days).accepted();
    record.shown_as(segment::Kind::TimePassed(TimePassed { days }))
}

fn whole_days(written: &str) -> Option<u32> {
    let digits = written.strip_suffix(".0").unwrap_or(written);
    match digits.parse::<u32>() {
        Ok(days) => (days > 0).then_some(days.min(MAX_IN_A_TAG)),
        Err(error) => {
            let huge = *error.kind() == IntErrorKind::PosOverflow;
            (huge && digits.bytes().all(|digit| digit.is_ascii_digit())).then_some(MAX_IN_A_TAG)
        }
    }
}

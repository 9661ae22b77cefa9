//! `[time: action="…" of_day="…"]`: what the turn was spent on, and when it ends.

use loremesh_proto::turn::v1::{Command, Record};
use loremesh_tags::Tag;
use loremesh_text::cut;

use super::{Closing, MAX_VALUE, choice, refuse, word_id};
use crate::action::Action;
use crate::clock::TimeOfDay;

pub fn answer(closing: &mut Closing, command: &Command) -> Record {
    let action = command.text("action").map(|action| word_id(cut(action, MAX_VALUE)));
    let time = command.text("of_day").map(|time| choice::<TimeOfDay>("time of day", time));
    let time = match time.transpose() {
        Ok(None) if action.is_none() => {
            let note = r#"Write [time: action="explore"] or [time: of_day="evening"]."#;
            return refuse(command, "unreadable", note);
        }
        Ok(time) => time,
        Err(advice) => return refuse(command, "unreadable", advice),
    };
    closing.action = action.as_deref().map(Action::named).or(closing.action);
    closing.times_of_day.extend(time);

    let record = Tag::new("time").maybe("action", action.as_ref()).maybe("of_day", time).accepted();
    match action.map(|action| choice::<Action>("action", &action)) {
        Some(Err(advice)) => record.noting(format!("It counted as dialogue. {advice}")),
        _ => record,
    }
}

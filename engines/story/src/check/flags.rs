//! Flags, and the conditions that read them.

use loremesh_diagnostics::At;

use super::names::Names;
use super::strings::Strings;
use crate::format::{Comparison, Condition, Flag, FlagKind, FlagValue};

pub(super) fn check(at: &At<'_>, flag: &Flag) {
    check_value(&at.key("initial"), flag, flag.initial);
    at.text_if_any("note", &flag.note, 200);
    check_bounds(at, flag);
    if let Some(quest) = &flag.quest {
        let at = at.key("quest");
        at.key("title").text(&quest.title, 80);
        at.key("text").text(&quest.text, 300);
        if let Some(goal) = quest.goal {
            at.key("goal").within(goal, 1..=1_000_000);
            need_number(&at.key("goal"), flag);
        }
    }
    if let Some(clock) = &flag.clock {
        let at = at.key("clock");
        at.key("title").text(&clock.title, 80);
        at.key("segments").within(clock.segments, 2..=12);
        at.key("full").text(&clock.full, 200);
        need_number(&at, flag);
    }
}

fn check_bounds(at: &At<'_>, flag: &Flag) {
    for (key, bound) in [("min", flag.min), ("max", flag.max)] {
        if bound.is_some() {
            need_number(&at.key(key), flag);
        }
    }
    if flag.min.zip(flag.max).is_some_and(|(min, max)| min > max) {
        at.key("min").error("out-of-range", "must not be above \"max\"");
    } else if flag.clamp(flag.initial) != flag.initial {
        at.key("initial").error("out-of-range", "must lie within \"min\" and \"max\"");
    }
}

/// Refuses a value that is not of the flag's kind.
pub(super) fn check_value(at: &At<'_>, flag: &Flag, value: FlagValue) {
    if value.kind() != flag.kind {
        let (id, values) = (&flag.id, flag.kind.values());
        at.error("wrong-type", format!("the flag {id:?} holds {values}, not {value}"));
    }
}

/// Refuses what stands at `at` unless the flag holds a number.
pub(super) fn need_number(at: &At<'_>, flag: &Flag) {
    if flag.kind != FlagKind::Number {
        at.error("wrong-type", format!("needs a number flag, and {:?} is a bool", flag.id));
    }
}

/// Checks the `if` of the entry at `at`.
pub(super) fn check_conditions(at: &At<'_>, conditions: &[Condition], names: &Names<'_>) {
    for (at, condition) in at.entries("if", conditions, 0..=8) {
        check_condition(&at, condition, names);
    }
}

fn check_condition(at: &At<'_>, condition: &Condition, names: &Names<'_>) {
    match condition {
        Condition::Flag { flag, is, value } => {
            let Some(flag) = names.flags.find(&at.key("flag"), flag) else { return };
            check_value(&at.key("value"), flag, *value);
            if !matches!(is, Comparison::Equal | Comparison::Unequal) {
                need_number(&at.key("is"), flag);
            }
        }
        Condition::Party { person, .. } => names.person(&at.key("party"), person),
        Condition::PartySize(test) => at.key("partySize").key("value").within(test.value, 1..=32),
        Condition::Any(members) => {
            for (at, member) in at.entries("any", members, 2..=8) {
                match member {
                    Condition::Any(_) => at.error("invalid", "an \"any\" cannot hold another"),
                    _ => check_condition(&at, member, names),
                }
            }
        }
    }
}

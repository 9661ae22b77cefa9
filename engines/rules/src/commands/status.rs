//! `condition`, `state` and `note`.

use loremesh_proto::turn::v1::Command;
use loremesh_text::{cut, fold, one_line};

use super::attributes::{Attributes, attribute, malformed, text};
use super::dying;
use super::edit::{Done, Edit};
use super::op::Action;
use crate::refusal::Refusal;

pub(super) struct SetCondition<'c> {
    condition: &'c str,
    on: bool,
}

/// Whether a tag puts its condition on, or takes it off.
pub(crate) fn is_on(command: &Command) -> Result<bool, Refusal> {
    match command.text("state").map(str::to_lowercase).as_deref() {
        None | Some("on" | "add" | "true") => Ok(true),
        Some("off" | "remove" | "false") => Ok(false),
        Some(_) => Err(malformed("state= must be on or off.")),
    }
}

impl<'c> SetCondition<'c> {
    pub fn read(command: &'c Command) -> Result<Self, Refusal> {
        let on = is_on(command)?;
        Ok(Self { condition: text(command, "condition")?, on })
    }

    fn state(&self) -> &'static str {
        if self.on { "on" } else { "off" }
    }
}

impl Action for SetCondition<'_> {
    fn name(&self) -> &'static str {
        "condition"
    }

    fn attributes(&self) -> Attributes {
        vec![attribute("condition", Some(self.condition)), attribute("state", Some(self.state()))]
    }

    fn apply(&self, edit: &mut Edit) -> Result<Done, Refusal> {
        dying::refuse_the_dead(edit)?;
        let (all, name) = (&edit.reading.layout.live.conditions, self.condition);
        let condition = all.find(name).ok_or_else(|| {
            Refusal::unknown("unknown-condition", "condition", name, &all.hint(name))
        })?;
        edit.live.set_condition(&condition.id, self.on);
        Ok(Done::new(&condition.label, format!("{} {}", condition.label, self.state())))
    }
}

pub(super) struct SetState<'c> {
    state: &'c str,
    value: &'c str,
}

impl<'c> SetState<'c> {
    pub fn read(command: &'c Command) -> Result<Self, Refusal> {
        Ok(Self { state: text(command, "state")?, value: text(command, "value")? })
    }
}

impl Action for SetState<'_> {
    fn name(&self) -> &'static str {
        "state"
    }

    fn attributes(&self) -> Attributes {
        vec![attribute("state", Some(self.state)), attribute("value", Some(self.value))]
    }

    fn apply(&self, edit: &mut Edit) -> Result<Done, Refusal> {
        let (all, name) = (&edit.reading.layout.live.states, self.state);
        let state = all.find(name).filter(|state| edit.reading.shows(&state.hide_when));
        let state = state.ok_or_else(|| {
            Refusal::unknown("unknown-state", "state on this sheet called", name, &all.hint(name))
        })?;
        let (wanted, mut values) = (fold(self.value), state.values.iter());
        let value = (values
            .clone()
            .find(|value| *value == self.value)
            .or_else(|| values.clone().find(|value| fold(value) == wanted)))
        .or_else(|| values.find(|value| fold(state.label_of(value)) == wanted))
        .ok_or_else(|| {
            Refusal::new(
                "unknown-value",
                format!("{} is one of: {}.", state.label, state.values.join(", ")),
            )
        })?;
        edit.live.set_state(state, value);
        Ok(Done::new(&state.label, format!("{} {}", state.label, state.label_of(value))))
    }
}

pub(super) struct SetNote<'c> {
    field: &'c str,
    value: &'c str,
}

impl<'c> SetNote<'c> {
    pub fn read(command: &'c Command) -> Result<Self, Refusal> {
        Ok(Self { field: text(command, "field")?, value: command.get("value").unwrap_or_default() })
    }
}

impl Action for SetNote<'_> {
    fn name(&self) -> &'static str {
        "note"
    }

    fn attributes(&self) -> Attributes {
        vec![attribute("field", Some(self.field)), attribute("value", Some(self.value))]
    }

    fn apply(&self, edit: &mut Edit) -> Result<Done, Refusal> {
        let (all, name) = (&edit.reading.layout.live.text, self.field);
        let note = all
            .find(name)
            .ok_or_else(|| Refusal::unknown("unknown-field", "note", name, &all.hint(name)))?;
        let value = cut(&one_line(self.value), note.max_length).trim_end().to_owned();
        if value.is_empty() {
            edit.live.text.remove(&note.id);
            return Ok(Done::new(&note.label, format!("{} cleared", note.label)));
        }
        let done = Done::new(&note.label, format!("{}: {value}", note.label));
        edit.live.text.insert(note.id.clone(), value);
        Ok(done)
    }
}

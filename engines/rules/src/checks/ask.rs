//! What a check tag asks for.

use loremesh_proto::turn::v1::{Command, ExposureSave};

use super::Mechanic;
use super::subject::plain;
use crate::format::{LadderStep, Mode};
use crate::refusal::Refusal;

const LONGEST_SKILL: usize = 100;
const MODES: [(&str, Mode); 2] =
    [("advantage", Mode::Advantage), ("disadvantage", Mode::Disadvantage)];

pub(crate) struct Ask<'c> {
    command: &'c Command,
    pub modes: Vec<Mode>,
}

impl<'c> Ask<'c> {
    pub fn new(command: &'c Command) -> Self {
        let bare = command.words.iter().map(String::as_str);
        let named = command
            .text("mode")
            .into_iter()
            .flat_map(|mode| mode.split(|c: char| !c.is_alphabetic()));
        let trailing = command
            .attributes
            .values()
            .flat_map(|value| split_modes(command, value).1.split_whitespace());
        Self { command, modes: bare.chain(named).chain(trailing).filter_map(mode).collect() }
    }

    /// An attribute, without the bare `advantage` that an unquoted value has run on into.
    pub fn text(&self, key: &str) -> Option<&'c str> {
        self.command.text(key).map(|value| split_modes(self.command, value).0)
    }

    /// An attribute that is a whole number. One too large to hold is as large as can be.
    pub fn number(&self, key: &str) -> Option<i32> {
        let text = self.text(key)?.split_whitespace().next()?.trim_end_matches([',', ';']);
        let number: f64 = text.replace('\u{2212}', "-").parse().ok()?;
        (number.fract() == 0.0).then_some(number as i32)
    }

    /// An attribute that counts something, from 0 to `most`.
    pub fn count(&self, key: &str, most: i32) -> i32 {
        self.number(key).unwrap_or_default().min(most).max(0)
    }

    /// What a save is against, which only an exposure says.
    pub fn cause(&self) -> Option<&'c ExposureSave> {
        self.command.save.as_deref()
    }

    pub fn skill(&self) -> Result<&'c str, Refusal> {
        let skill =
            self.text("skill").filter(|skill| loremesh_text::length(skill) <= LONGEST_SKILL);
        skill.ok_or_else(|| {
            Refusal::new(
                "malformed",
                format!("A check needs skill=, of at most {LONGEST_SKILL} characters."),
            )
        })
    }

    /// The number to roll against, and the ladder's step if one is named.
    pub fn difficulty<'l>(
        &self,
        ladder: &'l [LadderStep],
        mechanic: &Mechanic,
    ) -> Result<(i32, Option<&'l LadderStep>), Refusal> {
        if let Some(cause) = self.cause() {
            return Ok((cause.difficulty, None));
        }
        let step =
            ["difficulty", "dc"].into_iter().filter_map(|key| self.text(key)).map(plain).find_map(
                |name| {
                    let mut named = ladder.iter().filter(|step| plain(&step.label) == name);
                    named.next().filter(|_| named.next().is_none())
                },
            );
        let written = self.number("dc");
        let dc = written.or(step.map(LadderStep::difficulty)).or_else(|| self.number("difficulty"));
        let range = mechanic.resolver().difficulties(ladder);
        match dc {
            Some(dc) if range.contains(&dc) || (written.is_none() && step.is_some()) => {
                Ok((dc, step))
            }
            _ => {
                let labels: Vec<_> = ladder.iter().map(|step| step.label.as_str()).collect();
                let (least, most) = range.into_inner();
                let note = format!(
                    "Give dc= from {least} to {most}, or difficulty= as one of: {}.",
                    labels.join(", ")
                );
                Err(Refusal::new("bad-difficulty", note))
            }
        }
    }
}

fn mode(word: &str) -> Option<Mode> {
    MODES.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|(_, mode)| mode)
}

/// A value, and the modes that follow it. A quoted value is all its own.
fn split_modes<'v>(command: &Command, value: &'v str) -> (&'v str, &'v str) {
    let mut own = value.trim_end();
    while let Some((before, _)) = own.rsplit_once(' ').filter(|(_, last)| mode(last).is_some()) {
        own = before.trim_end();
    }
    let is_quoted = || {
        let after = command.raw.split_once(value).map(|(_, after)| after);
        after.is_some_and(|after| after.starts_with(['"', '\'', '”', '’', '\\']))
    };
    match value.split_at_checked(own.len()) {
        Some((own, modes)) if !modes.is_empty() && !is_quoted() => (own, modes),
        _ => (value, ""),
    }
}

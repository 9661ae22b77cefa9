//! Guards on `add`, against a GM who hands over what the reply itself says was not gained.

use loremesh_proto::turn::v1::Command;

use super::Clerk;
use super::order::{Action, Order};
use crate::refusal::Refusal;

impl Clerk<'_, '_> {
    /// `place` is the member who would gain the thing. Naming a source lifts every guard.
    pub(super) fn guard(&self, order: &Order, place: usize) -> Result<(), Refusal> {
        let mut sources = ["source", "from"].into_iter().filter_map(|key| order.command.text(key));
        // Only the story's own commands may claim to be the story's.
        if order.command.origin().is_story()
            || sources.any(|source| !source.eq_ignore_ascii_case("story"))
        {
            return Ok(());
        }
        let (code, why) = if self.later.iter().any(|later| self.takes_away(later, order, place)) {
            ("no-source", "The same reply gives or removes it, so it was not added.")
        } else if self.unpaid.contains(&place) {
            ("unpaid", "The payment failed, so it was not added.")
        } else if self.follows_failed_check(order.command, place) {
            ("check-failed", "The check failed, so it was not added.")
        } else {
            return Ok(());
        };
        Err(Refusal::new(
            code,
            format!("{why} If it came another way, add it with source=\"where from\"."),
        ))
    }

    /// Whether `later` gives or removes the order's thing from the bag at `place`.
    fn takes_away(&self, later: &Command, order: &Order, place: usize) -> bool {
        if later.name != "inventory" || later.origin().is_story() {
            return false;
        }
        let (action, who) = (Action::of(later), later.text("who"));
        let is_that_bag = match action {
            Action::Remove => who.is_none() || self.turn.party.find(who).ok() == Some(place),
            Action::Give => self.turn.party.find(self.giver(later)).ok() == Some(place),
            _ => false,
        };
        is_that_bag
            && self
                .orders(later, action)
                .iter()
                .any(|taken| self.gained(&taken.thing.label).is(&order.thing))
    }

    /// Checks are all rolled first, but one that is written after the add has no bearing on it.
    fn follows_failed_check(&self, command: &Command, place: usize) -> bool {
        let mut earlier =
            self.turn.request.commands.iter().take_while(|other| !std::ptr::eq(*other, command));
        self.turn.failed_checks.contains(&place)
            && earlier.any(|check| {
                check.name == "skill_check"
                    && self
                        .turn
                        .party
                        .find(check.text("who"))
                        .ok()
                        .is_none_or(|roller| roller == place)
            })
    }
}

//! `use` and `switch`.

use loremesh_proto::rules::v1::HeldStack;
use loremesh_proto::turn::v1::Record;

use super::Clerk;
use super::order::Order;
use crate::fight;
use crate::refusal::Refusal;

impl Clerk<'_, '_> {
    /// Spends a consumable. What an item does is the GM's to tell, and to put on a sheet.
    pub(super) fn use_up(&mut self, order: &mut Order) -> Result<Record, Refusal> {
        let place = self.in_hand(order, order.who())?;
        let usage = order.thing.item(self.turn.book).and_then(|item| item.usage.as_ref());
        if self.turn.story_use(&order.thing).is_some() {
            order.count = 1;
        } else if usage.is_none() {
            let note = "The rules give it no use. Narrate it, and remove it if it is spent.";
            return Err(Refusal::new("cannot-use", note));
        }
        fight::use_item(self.turn, order.command.origin(), place, &order.thing)?;
        let member = self.turn.party.member_mut(place)?;
        let count = order.count.min(member.bag.count(&order.thing));
        if usage.is_some_and(|usage| usage.consumes) {
            member.bag.take(&order.thing, count);
        }
        Ok(order.done(member, count).record())
    }

    /// Turns every one of the thing that the member holds.
    pub(super) fn switch(&mut self, order: &mut Order) -> Result<Record, Refusal> {
        let (place, book) = (self.in_hand(order, order.who())?, self.turn.book);
        if order.thing.item(book).is_none_or(|item| item.toggle.is_none()) {
            return Err(Refusal::new("no-switch", "It has no switch."));
        }
        let written = order.command.text("state").unwrap_or_default();
        let state = ["on", "off"].into_iter().find(|state| state.eq_ignore_ascii_case(written));
        let state = state
            .ok_or_else(|| Refusal::new("unreadable", r#"Give state="on" or state="off"."#))?;
        let (on, member) = (state == "on", self.turn.party.member_mut(place)?);
        let differs = |stack: &HeldStack| (stack.switched_on != on).then_some(0);
        let moved =
            member.bag.alter(book, &order.thing, u32::MAX, differs, |stack| stack.switched_on = on);
        Ok(order.done(member, moved).with("state", state).record())
    }
}

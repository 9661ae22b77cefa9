//! `remove` and `give`: things that leave a bag.

use loremesh_proto::rules::v1::HeldStack;
use loremesh_proto::turn::v1::{Command, Record};

use super::Clerk;
use super::add::too_heavy;
use super::order::Order;
use crate::items::bag::total;
use crate::items::load::room;
use crate::refusal::Refusal;

impl Clerk<'_, '_> {
    /// Without `who`, it takes from each bag in turn.
    pub(super) fn remove(&mut self, order: &mut Order) -> Result<Record, Refusal> {
        if self.receiver(order.command)?.is_some() || order.is_from_player() {
            let place = self.in_hand(order, order.who())?;
            let count = self.parting_count(order, place)?;
            let member = self.turn.party.member_mut(place)?;
            member.bag.take(&order.thing, count);
            return Ok(order.done(member, count).record());
        }
        order.thing = self.held(&self.turn.party.members, &order.thing.label)?;
        let (mut moved, mut held, mut losers) = (0, 0u32, Vec::new());
        for member in &mut self.turn.party.members {
            let taken = total(&member.bag.take(&order.thing, order.count - moved));
            if taken > 0 {
                moved += taken;
                held = held.saturating_add(member.bag.count(&order.thing));
                losers.push(member.name());
            }
        }
        let who = if let [only] = losers.as_slice() { Some(*only) } else { None };
        Ok(order.done_by(who, None, moved, held).record())
    }

    pub(super) fn give(&mut self, order: &mut Order) -> Result<Record, Refusal> {
        let no_recipient = || {
            let note = "Name another party member with to=. To give to anyone else, use remove.";
            Refusal::new("no-recipient", note)
        };
        let (book, to) = (self.turn.book, order.command.text("to").ok_or_else(no_recipient)?);
        let to = self.turn.party.find(Some(to))?;
        let from = self.in_hand(order, self.giver(order.command))?;
        if from == to {
            return Err(no_recipient());
        }
        let count = self.parting_count(order, from)?;
        let party = &mut self.turn.party;
        if room(book, party.member(to)?, &order.thing).at_most < count {
            return Err(too_heavy());
        }
        for stack in party.member_mut(from)?.bag.take(&order.thing, count) {
            // A lantern changes hands lit, but nothing does so worn.
            let stack = HeldStack { equipped: false, bound: false, ..stack };
            party.member_mut(to)?.bag.merge(book, stack);
        }
        let (giver, receiver) = (party.member(from)?, party.member(to)?);
        let held = receiver.bag.count(&order.thing);
        Ok(order.done_by(Some(giver.name()), Some(receiver.name()), count, held).record())
    }

    /// A give's `who`, or else its `from` if that is a member.
    pub(super) fn giver<'c>(&self, command: &'c Command) -> Option<&'c str> {
        let from = || command.text("from").filter(|from| self.turn.party.find(Some(from)).is_ok());
        command.text("who").or_else(from)
    }

    /// As many as are asked for and held. The GM may take what a curse keeps a player from leaving.
    fn parting_count(&self, order: &Order, place: usize) -> Result<u32, Refusal> {
        let bag = &self.turn.party.member(place)?.bag;
        let count = order.count.min(bag.count(&order.thing));
        if order.is_from_player() && bag.count_free(self.turn.book, &order.thing) < count {
            return Err(cursed());
        }
        Ok(count)
    }
}

pub(super) fn cursed() -> Refusal {
    Refusal::new("cursed", "It is cursed, and stays with its bearer until the GM removes it.")
}

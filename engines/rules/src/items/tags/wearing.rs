//! `equip`, `unequip`, `bind` and `unbind`. Asking for what is already so moves none.

use loremesh_proto::rules::v1::HeldStack;
use loremesh_proto::turn::v1::Record;

use super::Clerk;
use super::moving::cursed;
use super::order::Order;
use crate::Rulebook;
use crate::items::names::item_of;
use crate::items::{Bag, Binds, Item};
use crate::refusal::Refusal;

impl<'a> Clerk<'_, 'a> {
    pub(super) fn equip(&mut self, order: &mut Order) -> Result<Record, Refusal> {
        let (place, book, item) = self.wearable(order)?;
        let bag = &self.turn.party.member(place)?.bag;
        let mut count =
            order.count.min(bag.count_where(|stack| order.thing.is_in(stack) && !stack.equipped));
        for (slot, takes) in item.slots.iter().filter(|(_, takes)| **takes > 0) {
            let (free, fillers) = free_slots(book, bag, slot);
            if count > 0 && free < *takes {
                let note = format!(
                    "The slot {slot:?} has no room. Unequip first: {}.",
                    fillers.join(", ")
                );
                return Err(Refusal::new("no-slot", note));
            }
            count = count.min(free / takes);
        }
        let bound_first = |stack: &HeldStack| (!stack.equipped).then_some(u8::from(!stack.bound));
        self.alter(order, place, count, bound_first, |stack| stack.equipped = true)
    }

    pub(super) fn unequip(&mut self, order: &mut Order) -> Result<Record, Refusal> {
        let (place, _, item) = self.wearable(order)?;
        let comes_off = |stack: &HeldStack| stack.equipped && !(stack.bound && item.is_cursed());
        let stacks = self.turn.party.member(place)?.bag.stacks.iter();
        let mut equipped =
            stacks.filter(|stack| order.thing.is_in(stack) && stack.equipped).peekable();
        if equipped.peek().is_some() && !equipped.any(comes_off) {
            return Err(cursed());
        }
        let unbound_first = |stack: &HeldStack| comes_off(stack).then_some(u8::from(stack.bound));
        self.alter(order, place, order.count, unbound_first, |stack| stack.equipped = false)
    }

    pub(super) fn bind(&mut self, order: &mut Order) -> Result<Record, Refusal> {
        let (place, book, binds) = self.bindable(order)?;
        let member = self.turn.party.member(place)?;
        let binding = book.rules.items.as_ref().and_then(|items| items.binding.as_ref());
        let most = binding.map_or(0, |binding| member.read(book).value(&binding.max) as u32);
        let free = most.saturating_sub(member.bag.count_where(|stack| stack.bound));
        let unbound = |stack: &HeldStack| order.thing.is_in(stack) && !stack.bound;
        let is_ready = |stack: &HeldStack| !stack.bound && (stack.equipped || !binds.needs_worn);
        if member.bag.stacks.iter().any(unbound) {
            if free == 0 {
                let note = format!("{} can bind {most} at most. Unbind one first.", member.name());
                return Err(Refusal::new("binding-full", note));
            }
            if !member.bag.stacks.iter().any(|stack| unbound(stack) && is_ready(stack)) {
                return Err(Refusal::new("needs-worn", "Equip it first."));
            }
        }
        let equipped_first =
            |stack: &HeldStack| is_ready(stack).then_some(u8::from(!stack.equipped));
        self.alter(order, place, order.count.min(free), equipped_first, |stack| stack.bound = true)
    }

    pub(super) fn unbind(&mut self, order: &mut Order) -> Result<Record, Refusal> {
        let (place, _, binds) = self.bindable(order)?;
        let mut stacks = self.turn.party.member(place)?.bag.stacks.iter();
        if binds.cursed && stacks.any(|stack| order.thing.is_in(stack) && stack.bound) {
            return Err(cursed());
        }
        let packed_first = |stack: &HeldStack| stack.bound.then_some(u8::from(stack.equipped));
        self.alter(order, place, order.count, packed_first, |stack| stack.bound = false)
    }

    fn wearable(&self, order: &mut Order) -> Result<(usize, &'a Rulebook, &'a Item), Refusal> {
        let (place, book) = (self.in_hand(order, order.who())?, self.turn.book);
        let found = book.zip(order.thing.item(book).filter(|item| !item.slots.is_empty()));
        let refusal = || Refusal::new("not-wearable", "It takes no slot. Holding it is enough.");
        found.map(|(book, item)| (place, book, item)).ok_or_else(refusal)
    }

    fn bindable(&self, order: &mut Order) -> Result<(usize, &'a Rulebook, &'a Binds), Refusal> {
        let (place, book) = (self.in_hand(order, order.who())?, self.turn.book);
        let found = book.zip(order.thing.item(book).and_then(|item| item.binds.as_ref()));
        let refusal = || Refusal::new("not-bindable", "It needs no binding.");
        found.map(|(book, binds)| (place, book, binds)).ok_or_else(refusal)
    }

    fn alter(
        &mut self,
        order: &Order,
        place: usize,
        count: u32,
        rank: impl Fn(&HeldStack) -> Option<u8>,
        change: impl Fn(&mut HeldStack),
    ) -> Result<Record, Refusal> {
        let member = self.turn.party.member_mut(place)?;
        let moved = member.bag.alter(self.turn.book, &order.thing, count, rank, change);
        Ok(order.done(member, moved).record())
    }
}

/// How much of a slot is free, and the names of what takes the rest.
fn free_slots<'b>(book: &Rulebook, bag: &'b Bag, slot: &str) -> (u32, Vec<&'b str>) {
    let declared = book.rules.items.as_ref().and_then(|items| items.slots.by_id(slot));
    let (mut free, mut fillers) = (declared.map_or(0, |slot| slot.count), Vec::new());
    for stack in bag.stacks.iter().filter(|stack| stack.equipped) {
        if let Some(takes) = item_of(Some(book), &stack.r#ref).and_then(|item| item.slots.get(slot))
        {
            free = free.saturating_sub(takes.saturating_mul(stack.count));
            fillers.push(stack.name.as_str());
        }
    }
    (free, fillers)
}

//! One character's bag.

use loremesh_proto::rules::v1::{HeldStack, NewMember};

use super::names::item_of;
use super::{Item, Thing};
use crate::Rulebook;

pub(super) const LARGEST_STACK: u32 = 999_999;
/// The most stacks in a bag, so that a game's state stays small.
const MOST_STACKS: usize = 500;

#[derive(Debug, Clone, Default)]
pub(crate) struct Bag {
    pub stacks: Vec<HeldStack>,
}

impl Bag {
    /// The bag that a new member brings. It may hold hidden items and removed coins.
    pub fn given(book: Option<&Rulebook>, member: &NewMember) -> Result<Self, String> {
        let thing = |name: &str| {
            let names = book.map(|book| &book.goods.names);
            let known = names.and_then(|names| names.exact(name).or(names.all(name).next()));
            known.cloned().unwrap_or_else(|| Thing::plain(name))
        };
        let mut bag = Self::default();
        for (name, count) in &member.bag {
            let thing = thing(name);
            if thing.label.is_empty() {
                return Err("a thing in the bag has no name".into());
            }
            if bag.space(book, &thing) < *count {
                return Err(format!("a bag holds at most {MOST_STACKS} stacks"));
            }
            bag.put(book, &thing, *count);
        }
        for thing in member.worn.iter().map(|name| thing(name)) {
            let item = thing.item(book);
            let takes_slots = item.is_none_or(|item| !item.slots.is_empty());
            let binds = item.is_some_and(|item| item.binds.is_some());
            let is_packed = |stack: &HeldStack| (!stack.equipped && !stack.bound).then_some(0);
            let put_on =
                |stack: &mut HeldStack| (stack.equipped, stack.bound) = (takes_slots, binds);
            if bag.alter(book, &thing, 1, is_packed, put_on) == 0 {
                return Err(format!("{:?} is worn, and not in the bag", thing.label));
            }
        }
        Ok(bag)
    }

    /// Whether an item casts a shade now: its effect applies, and any switch that it has is on.
    pub fn has_lit_shade(&self, book: Option<&Rulebook>) -> bool {
        self.stacks.iter().any(|stack| {
            let item = item_of(book, &stack.r#ref)
                .filter(|item| stack.switched_on || item.toggle.is_none());
            let effect = item.and_then(|item| {
                if item.is_worn(stack) { &item.worn } else { &item.carried }.as_ref()
            });
            effect.and_then(|effect| effect.light.as_ref()).is_some_and(|light| light.shade)
        })
    }

    pub(super) fn count(&self, thing: &Thing) -> u32 {
        self.count_where(|stack| thing.is_in(stack))
    }

    pub(super) fn count_where(&self, counts: impl Fn(&HeldStack) -> bool) -> u32 {
        let stacks = self.stacks.iter().filter(|stack| counts(stack));
        stacks.fold(0, |count, stack| count.saturating_add(stack.count))
    }

    /// How many of `thing` their owner can part with: all but those that a curse has bound.
    pub(super) fn count_free(&self, book: Option<&Rulebook>, thing: &Thing) -> u32 {
        let is_cursed = thing.item(book).is_some_and(Item::is_cursed);
        self.count_where(|stack| thing.is_in(stack) && !(is_cursed && stack.bound))
    }

    /// How many more the bag has stacks for, whatever they weigh.
    pub(super) fn space(&self, book: Option<&Rulebook>, thing: &Thing) -> u32 {
        let size = stack_size(book, &thing.reference);
        let open = self.stacks.iter().filter(|stack| thing.is_in(stack) && state(stack) == PACKED);
        let unopened = MOST_STACKS.saturating_sub(self.stacks.len()) as u32 * size;
        open.fold(unopened, |space, stack| space.saturating_add(size.saturating_sub(stack.count)))
    }

    /// Adds them all. Callers ask for [`space`](Self::space) first, except with a payment's change,
    /// which is never turned away.
    pub(super) fn put(&mut self, book: Option<&Rulebook>, thing: &Thing, count: u32) {
        let (r#ref, name) = (thing.reference.clone(), thing.label.clone());
        self.merge(book, HeldStack { r#ref, name, count, ..HeldStack::default() });
    }

    /// Tops up the stacks that are in the same state, and opens new ones for the rest.
    pub(super) fn merge(&mut self, book: Option<&Rulebook>, mut new: HeldStack) {
        let (thing, size, new_state) =
            (Thing::held(&new), stack_size(book, &new.r#ref), state(&new));
        for stack in &mut self.stacks {
            if thing.is_in(stack) && state(stack) == new_state {
                let moved = size.saturating_sub(stack.count).min(new.count);
                stack.count += moved;
                new.count -= moved;
            }
        }
        while new.count > 0 {
            let count = new.count.min(size);
            self.stacks.push(HeldStack { count, ..new.clone() });
            new.count -= count;
        }
    }

    /// Takes out up to `count`, those in use last.
    pub(super) fn take(&mut self, thing: &Thing, count: u32) -> Vec<HeldStack> {
        self.take_ranked(thing, count, |stack| {
            Some((stack.bound, stack.equipped, stack.switched_on))
        })
    }

    /// Changes up to `count` of those that have a rank, the lowest first. Returns how many.
    pub(super) fn alter(
        &mut self,
        book: Option<&Rulebook>,
        thing: &Thing,
        count: u32,
        rank: impl Fn(&HeldStack) -> Option<u8>,
        change: impl Fn(&mut HeldStack),
    ) -> u32 {
        let taken = self.take_ranked(thing, count, rank);
        let altered = total(&taken);
        for mut stack in taken {
            change(&mut stack);
            self.merge(book, stack);
        }
        altered
    }

    fn take_ranked<R: Ord>(
        &mut self,
        thing: &Thing,
        mut wanted: u32,
        rank: impl Fn(&HeldStack) -> Option<R>,
    ) -> Vec<HeldStack> {
        // From the last, which is the one that is not full.
        let stacks = self.stacks.iter_mut().rev().filter(|stack| thing.is_in(stack));
        let mut ranked: Vec<_> = stacks.filter_map(|stack| Some((rank(stack)?, stack))).collect();
        ranked.sort_by(|(one, _), (other, _)| one.cmp(other));
        let mut taken = Vec::new();
        for (_, stack) in ranked {
            let count = stack.count.min(wanted);
            if count > 0 {
                taken.push(HeldStack { count, ..stack.clone() });
                stack.count -= count;
                wanted -= count;
            }
        }
        self.stacks.retain(|stack| stack.count > 0);
        taken
    }
}

pub(super) fn total(stacks: &[HeldStack]) -> u32 {
    stacks.iter().fold(0, |count, stack| count.saturating_add(stack.count))
}

/// The state of a stack that is neither equipped, bound nor switched on.
const PACKED: [bool; 3] = [false; 3];

pub(super) fn state(stack: &HeldStack) -> [bool; 3] {
    [stack.equipped, stack.bound, stack.switched_on]
}

fn stack_size(book: Option<&Rulebook>, reference: &str) -> u32 {
    let size = item_of(book, reference).and_then(|item| item.stack);
    size.unwrap_or(LARGEST_STACK).clamp(1, LARGEST_STACK)
}

//! One character's bag.

use loremesh_proto::rules::v1::{HeldStack, NewMember, Stack};
use loremesh_text::fold;

use super::names::{self, Thing};
use crate::Rulebook;

/// The most of one thing that a bag holds.
const MOST_HELD: u32 = 999_999;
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
            let known = names::find(book, name).or_else(|| book?.names.matches(name).next());
            known.cloned().unwrap_or_else(|| Thing::plain(name))
        };
        let mut bag = Self::default();
        for (name, count) in &member.bag {
            let thing = thing(name);
            if thing.label.is_empty() {
                return Err("a thing in the bag has no name".into());
            }
            if bag.add(&thing, *count) < *count {
                return Err(format!(
                    "a bag holds at most {MOST_STACKS} things, and {MOST_HELD} of each"
                ));
            }
        }
        for thing in member.worn.iter().map(|name| thing(name)) {
            let item = book.and_then(|book| book.rules.entry(&thing.reference)?.item.as_deref());
            let stack = bag.stacks.iter_mut().find(|stack| holds(stack, &thing));
            let stack =
                stack.ok_or_else(|| format!("{:?} is worn, and not in the bag", thing.label))?;
            stack.equipped = item.is_none_or(|item| !item.slots.is_empty());
            stack.bound = item.is_some_and(|item| item.binds.is_some());
        }
        Ok(bag)
    }

    pub fn count(&self, thing: &Thing) -> u32 {
        let stacks = self.stacks.iter().filter(|stack| holds(stack, thing));
        stacks.fold(0, |count, stack| count.saturating_add(stack.count))
    }

    /// Returns how many there was room for.
    pub fn add(&mut self, thing: &Thing, count: u32) -> u32 {
        let count = count.min(MOST_HELD.saturating_sub(self.count(thing)));
        if let Some(stack) = self.stacks.iter_mut().find(|stack| holds(stack, thing)) {
            stack.count += count;
        } else if count > 0 && self.stacks.len() < MOST_STACKS {
            let (r#ref, name) = (thing.reference.clone(), thing.label.clone());
            self.stacks.push(HeldStack { r#ref, name, count, ..HeldStack::default() });
        } else {
            return 0;
        }
        count
    }

    /// Returns how many there were to take.
    pub fn take(&mut self, thing: &Thing, count: u32) -> u32 {
        let mut wanted = count;
        for stack in self.stacks.iter_mut().filter(|stack| holds(stack, thing)) {
            let taken = stack.count.min(wanted);
            stack.count -= taken;
            wanted -= taken;
        }
        self.stacks.retain(|stack| stack.count > 0);
        count - wanted
    }

    pub fn view(&self) -> Vec<Stack> {
        let stack = |held: &HeldStack| Stack { label: held.name.clone(), count: held.count };
        self.stacks.iter().map(stack).collect()
    }
}

/// A plain name also finds a held item that a layer has since hidden.
fn holds(stack: &HeldStack, thing: &Thing) -> bool {
    if thing.reference.is_empty() {
        fold(&stack.name) == fold(&thing.label)
    } else {
        stack.r#ref == thing.reference
    }
}

//! What the GM is told about bags.

use super::Bag;
use crate::Rulebook;

/// The tags for items that this game accepts.
pub(crate) fn teaching(_book: Option<&Rulebook>) -> String {
    "When someone gains or loses a thing, write a tag. Without who, it is the player.\n\
     [inventory: action=\"add\" item=\"Name\" count=\"1\" who=\"Name\"]\n\
     [inventory: action=\"remove\" item=\"Name\" count=\"1\" who=\"Name\"]"
        .to_owned()
}

/// A bag on one line; empty for an empty bag.
pub(crate) fn bag_line(_book: Option<&Rulebook>, bag: &Bag) -> String {
    let stacks = bag.stacks.iter().map(|stack| match stack.count {
        1 => stack.name.clone(),
        count => format!("{} x{count}", stack.name),
    });
    stacks.collect::<Vec<_>>().join(", ")
}

//! What things weigh, and how much more a character can carry.

use loremesh_proto::rules::v1::{HeldStack, Load};

use super::names::{item_of, unit_of};
use super::{Bag, Thing};
use crate::Rulebook;
use crate::party::Member;

/// Twenty arrows of 0.05 weigh 1, whatever floating point makes of the sum.
const SLACK: f64 = 1e-9;

/// The weight of one of the thing with this ref.
fn weight_of(book: &Rulebook, reference: &str) -> Option<f64> {
    let items = book.rules.items.as_ref()?;
    let stat = items.stats.by_id(&items.carry.as_ref()?.stat)?;
    if let Some(unit) = unit_of(reference) {
        return items.coin(unit)?.0.per_weight.map(f64::recip);
    }
    let own = item_of(Some(book), reference)?.stats.get(&stat.id);
    own.or(stat.has_default.then_some(&stat.blank))?.number()
}

/// What these stacks weigh, to a millionth.
pub(super) fn weight(book: &Rulebook, stacks: &[HeldStack]) -> f64 {
    (exact_weight(book, stacks) * 1e6).round() / 1e6
}

fn exact_weight(book: &Rulebook, stacks: &[HeldStack]) -> f64 {
    let weigh = |stack: &HeldStack| Some(weight_of(book, &stack.r#ref)? * f64::from(stack.count));
    stacks.iter().filter_map(weigh).fold(0.0, |sum, weight| sum + weight)
}

/// `None` in a ruleset where nothing has weight.
pub(super) fn load(book: &Rulebook, member: &Member) -> Option<Load> {
    let carry = book.rules.items.as_ref()?.carry.as_ref()?;
    let (reading, weight) = (member.read(book), weight(book, &member.bag.stacks));
    let encumbered_above = reading.value(&carry.encumbered_above);
    Some(Load {
        weight,
        unit: carry.unit.clone().unwrap_or_default(),
        encumbered_above,
        limit: carry.limit.as_ref().map(|limit| reading.value(limit)),
        encumbered: weight > encumbered_above + SLACK,
    })
}

/// How many more of a thing a member can take.
#[derive(Debug, Clone, Copy)]
pub(super) struct Room {
    pub unencumbered: u32,
    pub at_most: u32,
}

pub(super) fn room(book: Option<&Rulebook>, member: &Member, thing: &Thing) -> Room {
    let space = member.bag.space(book, thing);
    let by_weight = book.and_then(|book| {
        let each = weight_of(book, &thing.reference).filter(|each| *each > 0.0)?;
        let (load, carried) = (load(book, member)?, exact_weight(book, &member.bag.stacks));
        let under = |bound: f64| (((bound - carried + SLACK) / each) as u32).min(space);
        let at_most = load.limit.map_or(space, under);
        Some(Room { unencumbered: under(load.encumbered_above).min(at_most), at_most })
    });
    by_weight.unwrap_or(Room { unencumbered: space, at_most: space })
}

/// Whether trading the member's bag for `bag` would add weight past their limit.
pub(super) fn overloads(book: &Rulebook, member: &Member, bag: &Bag) -> bool {
    let after = weight(book, &bag.stacks);
    load(book, member).is_some_and(|load| {
        after > load.weight && load.limit.is_some_and(|limit| after > limit + SLACK)
    })
}

//! A bag as a client is shown it.

use loremesh_proto::rules::v1::{BagTotals, HeldStack, Money, Stack};

use super::names::{item_of, unit_of};
use super::{Bag, load};
use crate::Rulebook;
use crate::party::Member;

pub(crate) fn stacks(book: Option<&Rulebook>, bag: &Bag) -> Vec<Stack> {
    let stack = |held: &HeldStack| {
        let item = item_of(book, &held.r#ref);
        Stack {
            label: held.name.clone(),
            count: held.count,
            r#ref: held.r#ref.clone(),
            equipped: item.filter(|item| !item.slots.is_empty()).map(|_| held.equipped),
            bound: item.filter(|item| item.binds.is_some()).map(|_| held.bound),
            worn: item.map_or(held.equipped, |item| item.is_worn(held)),
            switched_on: item.filter(|item| item.toggle.is_some()).map(|_| held.switched_on),
            weight: book.map_or(0.0, |book| load::weight(book, std::slice::from_ref(held))),
            worth: book.and_then(|book| worth(book, held)),
        }
    };
    bag.stacks.iter().map(stack).collect()
}

fn worth(book: &Rulebook, held: &HeldStack) -> Option<Money> {
    let mint = &book.goods.mint;
    let rate = match unit_of(&held.r#ref) {
        Some(unit) => mint.coin(unit).map(|(currency, coin)| currency.rate(coin, coin.value))?,
        None => mint.rate(item_of(Some(book), &held.r#ref)?.cost.as_ref()?)?,
    };
    Some(rate.price(1.0, held.count).money())
}

pub(crate) fn totals(book: &Rulebook, member: &Member) -> BagTotals {
    BagTotals { purse: book.goods.mint.purse(&member.bag), load: load::load(book, member) }
}

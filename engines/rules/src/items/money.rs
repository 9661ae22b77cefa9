//! Coins and prices.

use super::Cost;
use crate::Rulebook;

/// A cost as this game states it. One in a removed coin keeps its worth, in the largest coin left
/// that divides it. `None` if the whole family is gone.
pub(crate) fn price(book: &Rulebook, cost: &Cost) -> Option<Cost> {
    let removed = &book.narrowing.removed_coins;
    let (family, written) = book.rules.items.as_ref()?.coin(&cost.unit)?;
    if !removed.contains(&written.id) {
        return Some(cost.clone());
    }
    let worth = cost.amount.saturating_mul(written.value.into());
    let left = family.units.iter().filter(|coin| !removed.contains(&coin.id));
    let dividing = left.filter(|coin| worth.checked_rem(coin.value.into()) == Some(0));
    let coin = dividing.max_by_key(|coin| coin.value)?;
    Some(Cost { amount: worth / u64::from(coin.value), unit: coin.id.clone() })
}

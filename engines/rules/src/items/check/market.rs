//! The market.

use loremesh_diagnostics::At;

use super::{check_cost, check_count, check_filter};
use crate::format::Definition;
use crate::items::{Items, Market, Quantity, Seller};
use crate::validate::{Rules, check_ref};

pub(super) fn check_market(rules: &Definition, items: &Items, market: &Market, at: &At) {
    at.declares("prices", &market.prices, 1..=8);
    for (at, level) in at.each("prices", &market.prices) {
        at.key("times").require(
            level.times > 0.0 && level.times <= 100.0,
            "must be more than 0, and at most 100",
        );
    }
    let defaults = market.prices.iter().filter(|level| level.default).count();
    at.key("prices").require(
        defaults == 1 || market.prices.is_empty(),
        "exactly one level needs \"default\": true",
    );

    at.declares("places", &market.places, 1..=12);
    for (at, size) in at.each("places", &market.places) {
        size.purse.iter().for_each(|purse| check_cost(items, purse, &at.key("purse")));
    }
    at.key("sold").count(market.sold.len(), 0..=48);
    for (at, rule) in at.each("sold", &market.sold) {
        check_filter(items, &rule.filter, &at.key("filter"));
        check_terms(market, &rule.place, rule.limited, &at);
    }
    at.declares("sellers", &market.sellers, 0..=24);
    for (at, seller) in at.each("sellers", &market.sellers) {
        check_seller(rules, items, market, seller, &at);
    }
    at.key("unsold").count(market.unsold.len(), 0..=24);
    at.each("unsold", &market.unsold).for_each(|(at, filter)| check_filter(items, filter, &at));
    let is_share = market.buy_back.is_none_or(|share| share > 0.0 && share <= 1.0);
    at.key("buyBack").require(is_share, "must be more than 0, and at most 1");
}

/// Where something is sold, and how many a day: in a rule of the market, or on an item.
pub(super) fn check_terms(
    market: &Market,
    place: &Option<String>,
    limited: Option<Quantity>,
    at: &At,
) {
    at.require(place.is_some() || limited.is_some(), "needs \"place\" or \"limited\"");
    at.may_name("place", "place size", place, &market.places);
    limited.into_iter().for_each(|limit| check_count(limit, &at.key("limited")));
}

fn check_seller(rules: &Definition, items: &Items, market: &Market, seller: &Seller, at: &At) {
    at.key("sells").count(seller.sells.len(), 1..=12);
    at.each("sells", &seller.sells).for_each(|(at, filter)| check_filter(items, filter, &at));
    at.may_name("place", "place size", &seller.place, &market.places);
    if let Some(stock) = &seller.stock {
        at.key("stock").key("table").names("loot table", &stock.table, &items.loot_tables);
    }
    if let Some(only) = &seller.only {
        check_ref(rules, &only.value, &at.key("only").key("value"));
        at.key("only").key("label").text(&only.label, 160);
    }
    match seller.honest {
        Some(true) => at.key("honest").refuse("may only be false; an honest seller leaves it out"),
        Some(false) => at
            .key("honest")
            .warn("unsupported", "fakes are not played, so this seller deals honestly"),
        None => {}
    }
}

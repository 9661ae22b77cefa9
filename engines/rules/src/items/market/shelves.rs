//! Which items are wares, from what size of place, and whose.

use std::collections::BTreeMap;

use super::format::{Market, Seller};
use crate::format::Definition;
use crate::items::money::Mint;
use crate::items::names::Names;
use crate::items::{Item, Quantity, Thing};

/// An item that is regularly for sale somewhere.
#[derive(Debug)]
pub(in crate::items) struct Ware {
    pub thing: Thing,
    /// Where the smallest place that sells it stands among the places.
    pub least_rank: usize,
    /// How many a place has in a day.
    pub limit: Option<Quantity>,
}

#[derive(Debug, Default)]
pub(in crate::items) struct Shelves {
    /// In catalog order.
    wares: Vec<Ware>,
    /// A seller's id to places in `wares`. The empty id has them all.
    by_seller: BTreeMap<String, Vec<usize>>,
}

impl Shelves {
    pub fn new(rules: &Definition, names: &Names, mint: &Mint) -> Self {
        let mut shelves = Self::default();
        let Some(market) = rules.items.as_ref().and_then(|items| items.market.as_ref()) else {
            return shelves;
        };
        let has_price =
            |item: &Item| item.cost.as_ref().is_some_and(|cost| mint.rate(cost).is_some());
        for (thing, item) in names.items(rules) {
            if has_price(item) && !item.is_suspect() && !item.matches_any(&market.unsold) {
                let sellers =
                    market.sellers.iter().filter(|seller| item.matches_any(&seller.sells));
                for id in sellers.map(|seller| seller.id.as_str()).chain([""]) {
                    shelves.by_seller.entry(id.to_owned()).or_default().push(shelves.wares.len());
                }
                shelves.wares.push(Ware::new(market, thing, item));
            }
        }
        shelves
    }

    /// A seller's wares in the largest place; with no seller, everybody's.
    pub fn of<'s>(&'s self, seller: Option<&Seller>) -> impl Iterator<Item = &'s Ware> + use<'s> {
        let places = self.by_seller.get(seller.map_or("", |seller| &seller.id));
        places.into_iter().flatten().filter_map(|place| self.wares.get(*place))
    }
}

impl Ware {
    /// The item's own `sold` comes first, and then the market's rules, for each of the two apart.
    fn new(market: &Market, thing: &Thing, item: &Item) -> Self {
        let own = item.sold.iter().map(|sold| (sold.place.as_ref(), sold.limited));
        let rules = market.sold.iter().filter(|rule| rule.filter.matches(item));
        let mut terms = own.chain(rules.map(|rule| (rule.place.as_ref(), rule.limited)));
        let least_rank = market.rank(terms.clone().find_map(|(place, _)| place));
        Self { thing: thing.clone(), least_rank, limit: terms.find_map(|(_, limit)| limit) }
    }
}

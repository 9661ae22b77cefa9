//! Who, if anybody, will buy a thing here today, and for how much.

use super::format::Seller;
use super::{MarketDay, not_for_sale};
use crate::items::Thing;
use crate::items::money::Price;
use crate::refusal::Refusal;

/// What a seller would pay.
pub(in crate::items) struct Bid<'b> {
    pub thing: &'b Thing,
    /// `None` in a ruleset that declares no sellers.
    pub seller: Option<&'b Seller>,
    pub price: Price<'b>,
    /// The price is in the family of the place's purse.
    draws_on_purse: bool,
}

impl<'b> MarketDay<'b> {
    pub fn bid(&self, name: &str, count: u32, seller: Option<&str>) -> Result<Bid<'b>, Refusal> {
        let share = self.market.buy_back;
        let share =
            share.ok_or_else(|| Refusal::new("not-bought", "Sellers buy nothing in this game."))?;
        let (thing, item) = self.item(name)?;
        if item.cost.is_none() || item.service {
            return Err(not_for_sale());
        }
        let mut stalls = self.stalls(seller).into_iter();
        let seller =
            stalls.find(|stall| stall.is_none_or(|seller| item.matches_any(&seller.sells)));
        let seller = seller.ok_or_else(|| self.nobody("not-bought", "buys", item))?;
        let times = self.market.default_level().map_or(1.0, |level| level.times) * share;
        let price = self.rate(item)?.price(times, count);
        match self.purse().filter(|purse| purse.currency.id == price.currency.id) {
            Some(purse) if purse.worth < price.worth => {
                let note =
                    format!("That would fetch {price}, and the sellers have {purse} left today.");
                Err(Refusal::new("purse-spent", note))
            }
            purse => Ok(Bid { thing, seller, price, draws_on_purse: purse.is_some() }),
        }
    }

    /// Counts a sale against today's purse.
    pub fn count_sold(&mut self, bid: &Bid) {
        if bid.draws_on_purse {
            self.takings.paid_out = self.takings.paid_out.saturating_add(bid.price.worth);
        }
    }
}

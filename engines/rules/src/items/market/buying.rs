//! Who, if anybody, will sell a thing here today.

use super::format::Seller;
use super::{MarketDay, not_for_sale, stock_key};
use crate::items::{Item, Thing};
use crate::party::Member;
use crate::refusal::Refusal;

/// Where a purchase comes from.
pub(in crate::items) struct Source<'b> {
    /// `None` in a ruleset that declares no sellers.
    pub seller: Option<&'b Seller>,
    pub is_stock: bool,
    /// The key under which the day counts it, if there is a limit to count against.
    counted_as: Option<String>,
}

impl<'b> MarketDay<'b> {
    /// Tries the wares, and then each seller's stock. `seller` narrows both to one seller.
    pub fn source(
        &self,
        (thing, item): (&Thing, &Item),
        count: u32,
        seller: Option<&str>,
        buyer: &Member,
    ) -> Result<Source<'b>, Refusal> {
        let sellers = self.sellers(seller);
        let mut refusal = match self.among_wares((thing, item), count, &sellers, buyer) {
            Ok(source) => return Ok(source),
            Err(refusal) => refusal,
        };
        for seller in sellers {
            let mut stock = self.stock(seller).into_iter();
            match stock.find(|(stocked, _)| stocked.reference == thing.reference) {
                Some((_, left)) if left < count => refusal = sold_out(left),
                Some(_) if self.deals_with(seller, buyer) => {
                    let counted_as = Some(stock_key(seller, thing));
                    return Ok(Source { seller: Some(seller), is_stock: true, counted_as });
                }
                Some(_) if refusal.code != SOLD_OUT => refusal = not_to_you(seller),
                _ => {}
            }
        }
        Err(refusal)
    }

    fn among_wares(
        &self,
        (thing, item): (&Thing, &Item),
        count: u32,
        sellers: &[&'b Seller],
        buyer: &Member,
    ) -> Result<Source<'b>, Refusal> {
        if item.is_suspect() {
            return Err(not_for_sale());
        }
        let ware = self.wares(None).find(|ware| ware.thing.reference == thing.reference);
        let ware =
            ware.ok_or_else(|| Refusal::new("not-here", "That is not sold in this place."))?;
        let mut seller = None;
        if !self.market.sellers.is_empty() {
            let mut offering = sellers.iter().copied().filter(|one| item.matches_any(&one.sells));
            let first = offering.clone().next();
            let first = first.ok_or_else(|| self.nobody("no-seller", "sells", item))?;
            let willing = offering.find(|seller| self.deals_with(seller, buyer));
            seller = Some(willing.ok_or_else(|| not_to_you(first))?);
        }
        match self.left(ware) {
            Some(left) if left < count => Err(sold_out(left)),
            left => {
                let counted_as = left.map(|_| thing.reference.clone());
                Ok(Source { seller, is_stock: false, counted_as })
            }
        }
    }

    /// For when the sellers asked do not deal in `item`. It names another here who does.
    pub(super) fn nobody(&self, code: &'static str, deals: &str, item: &Item) -> Refusal {
        match self.sellers(None).into_iter().find(|seller| item.matches_any(&seller.sells)) {
            Some(other) => {
                Refusal::new(code, format!("Here it is {:?} who {deals} that.", other.id))
            }
            None => Refusal::new(code, format!("Nobody here {deals} that.")),
        }
    }

    /// Counts a purchase against today's limit or stock.
    pub fn count_bought(&mut self, source: &Source, count: u32) {
        if let Some(key) = &source.counted_as {
            self.takings.bought.insert(key.clone(), self.bought(key).saturating_add(count));
        }
    }
}

const SOLD_OUT: &str = "sold-out";

fn sold_out(left: u32) -> Refusal {
    Refusal::new(SOLD_OUT, format!("There are {left} left today."))
}

fn not_to_you(seller: &Seller) -> Refusal {
    let whom = seller.only.as_ref().map_or("", |only| &only.label);
    Refusal::new("not-to-you", format!("The seller {:?} deals only with: {whom}.", seller.id))
}

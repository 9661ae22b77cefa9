//! The market as a client's shop screen shows it.

use std::collections::BTreeSet;

use loremesh_diagnostics::{Code, Fault};
use loremesh_proto::rules::v1::{self, DescribeMarketRequest, DescribeMarketResponse};
use loremesh_text::cut;

use super::MarketDay;
use super::format::Seller;
use crate::Rulebook;
use crate::items::Thing;
use crate::party::{Member, Party};
use crate::refusal::LONGEST_VALUE;

/// Says what one member can buy and sell where the party stands. There may be no market there.
pub fn describe_market(
    book: Option<&Rulebook>,
    request: DescribeMarketRequest,
) -> Result<DescribeMarketResponse, Fault> {
    let party = Party::load(book, &request.state)?;
    let who = Some(request.who.trim()).filter(|who| !who.is_empty());
    let member = party.find(who).and_then(|place| party.member(place)).map_err(|_| {
        Fault::new(
            Code::InvalidArgument,
            format!("no one member of the party is called {:?}", cut(&request.who, LONGEST_VALUE)),
        )
    })?;
    let day = MarketDay::at(book, &party, request.venue.as_ref(), request.game_seed);
    Ok(DescribeMarketResponse { market: day.ok().map(|day| day.view(member)) })
}

impl MarketDay<'_> {
    fn view(&self, member: &Member) -> v1::Market {
        let stalls = self.stalls(None).into_iter();
        v1::Market {
            size: self.size.id.clone(),
            size_label: self.size.label.clone(),
            day: self.takings.market_day,
            sellers: stalls.map(|stall| self.stall_view(stall, member)).collect(),
            purse: self.purse().map(|purse| purse.money()),
            bids: self.bids(member),
        }
    }

    fn stall_view(&self, stall: Option<&Seller>, member: &Member) -> v1::Seller {
        let wares =
            self.wares(stall).filter_map(|ware| self.ware_view(&ware.thing, self.left(ware)));
        let Some(seller) = stall else {
            return v1::Seller { willing: true, wares: wares.collect(), ..v1::Seller::default() };
        };
        let stock = self.stock(seller).into_iter();
        v1::Seller {
            id: seller.id.clone(),
            label: seller.label.clone(),
            only: seller.only.as_ref().map(|only| only.label.clone()).unwrap_or_default(),
            willing: self.deals_with(seller, member),
            wares: wares.collect(),
            stock: stock.filter_map(|(thing, left)| self.ware_view(thing, Some(left))).collect(),
        }
    }

    fn ware_view(&self, thing: &Thing, left: Option<u32>) -> Option<v1::Ware> {
        let entry = self.book.rules.entry(&thing.reference)?;
        let item = entry.item.as_deref()?;
        Some(v1::Ware {
            r#ref: thing.reference.clone(),
            label: thing.label.clone(),
            summary: entry.summary.clone().unwrap_or_default(),
            category: item.category.clone(),
            price: Some(self.asking_price(thing)?.money()),
            left,
            service: item.service,
        })
    }

    fn bids(&self, member: &Member) -> Vec<v1::Bid> {
        let mut seen = BTreeSet::new();
        let held = member.bag.stacks.iter().filter(|stack| seen.insert(&stack.r#ref));
        let known = held.filter_map(|stack| self.book.goods.names.by_ref(&stack.r#ref));
        let free = known.filter(|thing| member.bag.count_free(Some(self.book), thing) > 0);
        let bids = free.filter_map(|thing| self.bid(&thing.reference, 1, None).ok());
        bids.map(|bid| v1::Bid {
            r#ref: bid.thing.reference.clone(),
            label: bid.thing.label.clone(),
            seller: bid.seller.map(|seller| seller.id.clone()).unwrap_or_default(),
            price: Some(bid.price.money()),
        })
        .collect()
    }
}

//! The market where the party stands, on one market day.

mod buying;
pub(super) mod format;
mod selling;
mod shelves;
pub(super) mod view;

use loremesh_dice::Roller;
use loremesh_proto::rules::v1::Takings;
use loremesh_proto::turn::v1::Venue;

pub(super) use self::buying::Source;
use self::format::{Market, PlaceSize, Seller};
pub(super) use self::shelves::{Shelves, Ware};
use super::money::{Price, Rate};
use super::{Item, Thing};
use crate::Rulebook;
use crate::party::{Member, Party};
use crate::refusal::Refusal;

/// One place's market, today.
pub(super) struct MarketDay<'b> {
    pub book: &'b Rulebook,
    pub market: &'b Market,
    pub size: &'b PlaceSize,
    /// Where `size` stands among the places.
    rank: usize,
    /// What is rolled for the day depends on this and on the day's number, and on nothing else.
    game_seed: u64,
    /// A copy. A trade that goes through puts it back in the party's state.
    pub takings: Takings,
}

impl<'b> MarketDay<'b> {
    pub fn at(
        book: Option<&'b Rulebook>,
        party: &Party,
        venue: Option<&Venue>,
        game_seed: u64,
    ) -> Result<Self, Refusal> {
        let market = book.and_then(|book| book.rules.items.as_ref()?.market.as_ref());
        let (book, market) = book.zip(market).ok_or_else(|| {
            Refusal::new("no-market", "This game has no market. Trade by paying and adding.")
        })?;
        let sized = venue.and_then(|venue| Some((venue, market.places.by_id(&venue.market_size)?)));
        let (venue, size) = sized.ok_or_else(|| {
            Refusal::new("no-place", "There is no market here. Only a place with a size has one.")
        })?;
        let today = party.state.takings.clone().filter(|past| past.market_day == venue.market_day);
        let takings =
            today.unwrap_or(Takings { market_day: venue.market_day, ..Takings::default() });
        Ok(Self { book, market, size, rank: market.rank(Some(&size.id)), game_seed, takings })
    }

    /// The sellers in a place of this size; given a name, only the one who has it.
    pub fn sellers(&self, name: Option<&str>) -> Vec<&'b Seller> {
        let all = &self.market.sellers;
        let wanted = name.map_or(&**all, |name| all.find(name).map_or(&[], std::slice::from_ref));
        wanted
            .iter()
            .filter(|seller| self.market.rank(seller.place.as_ref()) <= self.rank)
            .collect()
    }

    /// One stall for each seller here, or a nameless one in a ruleset that declares none.
    pub fn stalls(&self, name: Option<&str>) -> Vec<Option<&'b Seller>> {
        if self.market.sellers.is_empty() {
            return vec![None];
        }
        self.sellers(name).into_iter().map(Some).collect()
    }

    /// What a stall always offers in a place of this size.
    pub fn wares(&self, stall: Option<&Seller>) -> impl Iterator<Item = &'b Ware> + use<'b> {
        let rank = self.rank;
        self.book.goods.shelves.of(stall).filter(move |ware| ware.least_rank <= rank)
    }

    /// How many of a ware are left today, if it has a limit.
    pub fn left(&self, ware: &Ware) -> Option<u32> {
        let (limit, key) = (ware.limit?, &ware.thing.reference);
        Some(limit.roll(&mut self.roller(key)).saturating_sub(self.bought(key)))
    }

    /// What a seller's table gave them this morning, and how many of each are left.
    pub fn stock(&self, seller: &Seller) -> Vec<(&'b Thing, u32)> {
        let items = self.book.rules.items.as_ref();
        let table = seller.stock.as_ref().and_then(|stock| items?.loot_tables.by_id(&stock.table));
        let Some(table) = table else { return Vec::new() };
        let mut stock = table.roll(self.book, &mut self.roller(&seller.id));
        stock.retain(|(thing, _)| {
            thing.item(Some(self.book)).is_some_and(|item| !item.is_suspect())
        });
        for (thing, count) in &mut stock {
            *count = count.saturating_sub(self.bought(&stock_key(seller, thing)));
        }
        stock
    }

    /// What the sellers can still pay out today, if there is a limit.
    pub fn purse(&self) -> Option<Price<'b>> {
        let full = self.book.goods.mint.rate(self.size.purse.as_ref()?)?;
        Some(full.stating(full.worth.saturating_sub(self.takings.paid_out)))
    }

    pub fn deals_with(&self, seller: &Seller, buyer: &Member) -> bool {
        let only = seller.only.as_ref();
        only.is_none_or(|only| buyer.read(self.book).value(&only.value) >= only.at_least)
    }

    /// The item that `name` means.
    pub fn item(&self, name: &str) -> Result<(&'b Thing, &'b Item), Refusal> {
        let names = &self.book.goods.names;
        let found =
            names.traded(name).and_then(|thing| Some((thing, thing.item(Some(self.book))?)));
        found.ok_or_else(|| Refusal::unknown("unknown-item", "item", name, &names.hint(name)))
    }

    pub fn rate(&self, item: &Item) -> Result<Rate<'b>, Refusal> {
        item.cost.as_ref().and_then(|cost| self.book.goods.mint.rate(cost)).ok_or_else(not_for_sale)
    }

    /// What one of `thing` costs at the default level.
    pub fn asking_price(&self, thing: &Thing) -> Option<Price<'b>> {
        let rate = self.rate(thing.item(Some(self.book))?).ok()?;
        Some(rate.price(self.market.default_level()?.times, 1))
    }

    fn bought(&self, key: &str) -> u32 {
        self.takings.bought.get(key).copied().unwrap_or_default()
    }

    /// Each roll has a stream of its own, so that none depends on which was asked for first.
    fn roller(&self, what: &str) -> Roller {
        Roller::new(self.game_seed, &format!("market {} {what}", self.takings.market_day))
    }
}

fn stock_key(seller: &Seller, thing: &Thing) -> String {
    format!("{} {}", seller.id, thing.reference)
}

fn not_for_sale() -> Refusal {
    Refusal::new("not-for-sale", "No market deals in that.")
}

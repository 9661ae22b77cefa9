//! `buy` and `sell`. The coins and the goods change hands together, or not at all.

use loremesh_proto::turn::v1::Record;

use super::Clerk;
use super::add::too_heavy;
use super::moving::cursed;
use super::order::Order;
use crate::items::load::{overloads, room};
use crate::items::market::{MarketDay, Source};
use crate::refusal::Refusal;

impl<'a> Clerk<'_, 'a> {
    pub(super) fn buy(&mut self, order: &mut Order) -> Result<Record, Refusal> {
        let (mut day, book) = (self.market_day()?, self.turn.book);
        let (levels, named) = (&day.market.prices, order.command.text("level"));
        let level = named.map_or(day.market.default_level(), |name| levels.find(name)).ok_or_else(
            || {
                let ids: Vec<_> = levels.ids().collect();
                Refusal::new(
                    "unknown-level",
                    format!("Leave level out, or use one of: {}.", ids.join(", ")),
                )
            },
        )?;
        let (thing, item) = day.item(&order.thing.label)?;
        order.thing = thing.clone();
        let price = day.rate(item)?.price(level.times, order.count);
        let buyer = self.receiver(order.command)?.unwrap_or_default();
        let party = &self.turn.party;
        let source = day.source(
            (thing, item),
            order.count,
            order.command.text("seller"),
            party.member(buyer)?,
        )?;

        // A buyer who is named may draw on the others. Nobody's coins are spent behind a player's
        // back, though, when they buy for themselves.
        let pools = order.who().is_some() && !order.is_from_player();
        let others = (0..party.members.len()).filter(|place| pools && *place != buyer);
        let payers: Vec<_> = [buyer].into_iter().chain(others).collect();
        let before: Vec<_> = party.members.iter().map(|member| member.bag.clone()).collect();
        let account = self.collect(price.currency, &payers, &[buyer], price.worth)?;
        let party = &mut self.turn.party;
        if !item.service {
            if room(book, party.member(buyer)?, thing).at_most < order.count {
                party.members.iter_mut().zip(before).for_each(|(member, bag)| member.bag = bag);
                return Err(too_heavy());
            }
            party.member_mut(buyer)?.bag.put(book, thing, order.count);
        }
        day.count_bought(&source, order.count);
        party.state.takings = Some(day.takings);

        let Source { seller, is_stock, .. } = source;
        let done = order.done(party.member(buyer)?, order.count);
        let done =
            done.with("seller", seller.map_or("", |seller| &seller.id)).priced(price.to_string());
        let done = done.with("level", &level.id).with("stock", if is_stock { "true" } else { "" });
        Ok(done.with("note", &account).record())
    }

    pub(super) fn sell(&mut self, order: &mut Order) -> Result<Record, Refusal> {
        let (mut day, book) = (self.market_day()?, self.turn.book);
        let bid = day.bid(&order.thing.label, order.count, order.command.text("seller"))?;
        order.thing = bid.thing.clone();
        let party = &mut self.turn.party;
        let member = party.member_mut(party.find(order.who())?)?;
        let held = member.bag.count(bid.thing);
        if held < order.count {
            return Err(Refusal::new(
                "none-held",
                format!("{} holds {held} of that.", member.name()),
            ));
        }
        if member.bag.count_free(book, bid.thing) < order.count {
            return Err(cursed());
        }
        let mut bag = member.bag.clone();
        bag.take(bid.thing, order.count);
        for (coin, count) in &bid.price.coins {
            let count =
                u32::try_from(*count).ok().filter(|count| *count <= bag.space(book, &coin.thing));
            bag.put(book, &coin.thing, count.ok_or_else(too_heavy)?);
        }
        if overloads(day.book, member, &bag) {
            return Err(too_heavy());
        }
        member.bag = bag;
        let done = order
            .done(member, order.count)
            .with("seller", bid.seller.map_or("", |seller| &seller.id));
        day.count_sold(&bid);
        party.state.takings = Some(day.takings);
        Ok(done.priced(bid.price.to_string()).record())
    }

    fn market_day(&self) -> Result<MarketDay<'a>, Refusal> {
        MarketDay::at(
            self.turn.book,
            &self.turn.party,
            self.turn.venue(),
            self.turn.request.game_seed,
        )
    }
}

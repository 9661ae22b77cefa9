//! `pay` and `earn`.

use loremesh_proto::turn::v1::{Command, Record};
use loremesh_text::{cut, name_key};

use super::Clerk;
use super::order::{Action, Order};
use super::read::{number, written_count};
use super::resolve::is_party;
use crate::items::Thing;
use crate::items::bag::LARGEST_STACK;
use crate::items::loose::singular;
use crate::items::money::{Currency, Tender};
use crate::items::names::unit_of;
use crate::refusal::{LONGEST_VALUE, Refusal};

impl<'a> Clerk<'_, 'a> {
    /// The sums in `amount="3 suns and 2 nibs"`, or in `item` and `count`.
    pub(super) fn sums<'c>(&self, command: &'c Command, action: Action) -> Vec<Order<'c>> {
        let (amount, item) =
            (command.text("amount"), command.text("item").or(command.text("items")));
        let bare =
            amount.filter(|amount| amount.parse::<f64>().is_ok() || number(amount).is_some());
        let count = bare.and_then(number).or(written_count(command));
        let text = amount.filter(|_| bare.is_none()).or(item).unwrap_or_default();
        let parts: Vec<_> = if self.is_name(text) {
            vec![text]
        } else {
            text.split(" and ").flat_map(|part| part.split(", ")).collect()
        };
        let mut orders: Vec<Order> = Vec::new();
        for part in parts.into_iter().map(str::trim) {
            let name =
                part.trim_start_matches(|first: char| first.is_ascii_digit() || first == ',');
            let own = part.strip_suffix(name).and_then(number);
            let count = own.or(count).unwrap_or(1).min(LARGEST_STACK);
            let order = Order { command, action, thing: Thing::plain(name), count };
            let is_joined = action == Action::Pay
                && orders.last_mut().is_some_and(|last| self.join(last, &order).is_some());
            if !is_joined && !order.thing.label.is_empty() {
                orders.push(order);
            }
        }
        orders
    }

    /// Makes one payment of two in the same family, so that it is made whole or not at all.
    fn join(&self, first: &mut Order, second: &Order) -> Option<()> {
        let (currency, one) = self.coin(&first.thing.label).ok()?;
        let (_, other) =
            self.coin(&second.thing.label).ok().filter(|(own, _)| own.id == currency.id)?;
        let worth = one.value * u64::from(first.count) + other.value * u64::from(second.count);
        let coin = currency.dividing(worth).next()?;
        first.count = u32::try_from(worth / coin.value).ok()?;
        first.thing = Thing::plain(&coin.thing.reference);
        Some(())
    }

    pub(super) fn pay(&mut self, order: &mut Order) -> Result<Record, Refusal> {
        let (currency, coin) = self.coin(&order.thing.label)?;
        order.thing = coin.thing.clone();
        let worth = coin.value.saturating_mul(order.count.into());
        if is_party(order.who()) {
            let everyone: Vec<_> = (0..self.turn.party.members.len()).collect();
            let account = self.collect(currency, &everyone, &everyone, worth)?;
            let held = self.turn.party.members.iter().map(|member| member.bag.count(&order.thing));
            let done =
                order.done_by(Some("party"), None, order.count, held.fold(0, u32::saturating_add));
            return Ok(done.with("note", &account).record());
        }
        let payer = self.turn.party.find(order.who())?;
        let account = self.collect(currency, &[payer], &[payer], worth)?;
        Ok(order.done(self.turn.party.member(payer)?, order.count).with("note", &account).record())
    }

    pub(super) fn earn(&mut self, order: &mut Order) -> Result<Vec<Record>, Refusal> {
        order.thing = self.coin(&order.thing.label)?.1.thing.clone();
        let receiver = self.receiver(order.command)?;
        Ok(self.hand_out(order, receiver))
    }

    /// Takes `worth` from `payers`. If they are short, later adds for the `debtors` are suspect.
    pub(super) fn collect(
        &mut self,
        currency: &Currency,
        payers: &[usize],
        debtors: &[usize],
        worth: u64,
    ) -> Result<String, Refusal> {
        currency
            .collect(&mut self.turn.party, payers, worth)
            .inspect_err(|_| self.unpaid.extend(debtors))
    }

    /// The coin with this name, or else the only one whose first word it has: "gold" and "gold
    /// coins" are gold pieces.
    fn coin(&self, name: &str) -> Result<(&'a Currency, &'a Tender), Refusal> {
        let goods = self
            .turn
            .book
            .map(|book| &book.goods)
            .filter(|goods| !goods.mint.currencies.is_empty());
        let goods = goods.ok_or_else(|| {
            Refusal::new(
                "no-currencies",
                "This game has no coins. Use add and remove for valuables.",
            )
        })?;
        let units: Vec<_> =
            goods.names.all(name).filter_map(|thing| unit_of(&thing.reference)).collect();
        let exact = units.iter().find_map(|unit| goods.mint.coin(unit));
        let loose = || {
            // A fraction or a sign is left at the head of the name, and is no adjective.
            let name = Some(name)
                .filter(|name| units.is_empty() && name.starts_with(char::is_alphabetic))?;
            let words: Vec<_> = name_key(name).split(' ').map(singular).collect();
            let mut fitting = goods.mint.coins().filter(|(_, coin)| {
                name_key(&coin.thing.label)
                    .split(' ')
                    .next()
                    .is_some_and(|first| words.contains(&singular(first)))
            });
            fitting.next().filter(|_| fitting.next().is_none())
        };
        exact.or_else(loose).ok_or_else(|| self.unknown_coin(name))
    }

    pub(super) fn unknown_coin(&self, name: &str) -> Refusal {
        let coins = self.turn.book.into_iter().flat_map(|book| book.goods.mint.coins());
        let labels: Vec<_> = coins.map(|(_, coin)| coin.thing.label.as_str()).collect();
        let advice = match labels.as_slice() {
            [] => String::new(),
            _ => format!(" Use a whole number of: {}.", labels.join(", ")),
        };
        Refusal::new(
            "unknown-coin",
            format!("This game has no coin {:?}.{advice}", cut(name, LONGEST_VALUE)),
        )
    }
}

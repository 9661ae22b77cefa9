//! From an item's cost to its price, and to the coins that the price is stated in.

use std::fmt;

use loremesh_proto::rules::v1::{Coins, Money};

use super::{Currency, Handful, Tender, spell};
use crate::items::Cost;

/// What one of something is worth, and the coin in which its prices are stated.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Rate<'m> {
    pub(in crate::items) currency: &'m Currency,
    coin: &'m Tender,
    pub worth: u64,
}

/// A sum that is asked or offered.
#[derive(Debug)]
pub(in crate::items) struct Price<'m> {
    pub currency: &'m Currency,
    /// In the smallest coin.
    pub worth: u64,
    /// How it is stated.
    pub coins: Handful<'m>,
}

impl Currency {
    pub fn rate<'m>(&'m self, coin: &'m Tender, worth: u64) -> Rate<'m> {
        Rate { currency: self, coin, worth }
    }
}

impl<'m> Rate<'m> {
    pub fn cost(self) -> Cost {
        Cost { amount: self.worth / self.coin.value, unit: self.coin.id.clone() }
    }

    /// The price of `count`. That of one is rounded first, halves up, and is free only if the
    /// cost is.
    pub(in crate::items) fn price(self, times: f64, count: u32) -> Price<'m> {
        // The margin lifts a half that floating point leaves just short, as it does 45 × 0.7.
        let each = (self.worth as f64 * times + 0.500_000_001) as u64;
        self.stating(each.max(self.worth.min(1)).saturating_mul(count.into()))
    }

    /// `worth` in this rate's coin and smaller ones; below one such coin, in a single smaller one.
    pub(in crate::items) fn stating(self, worth: u64) -> Price<'m> {
        let Self { currency, coin, .. } = self;
        let coins = if worth == 0 || worth >= coin.value {
            let whole = (coin, worth / coin.value);
            [whole].into_iter().chain(currency.change(worth % coin.value)).collect()
        } else {
            let mut dividing = currency.dividing(worth);
            let single = dividing.clone().find(|coin| coin.usual).or_else(|| dividing.next());
            single.map(|coin| (coin, worth / coin.value)).into_iter().collect()
        };
        Price { currency, worth, coins }
    }
}

impl Price<'_> {
    pub fn money(&self) -> Money {
        let coins = self
            .coins
            .iter()
            .map(|&(coin, count)| Coins { count, label: coin.label_for(count).to_owned() });
        Money {
            text: self.to_string(),
            family: self.currency.id.clone(),
            worth: self.worth,
            coins: coins.collect(),
        }
    }
}

impl fmt::Display for Price<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&spell(&self.coins))
    }
}

impl fmt::Display for Rate<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.stating(self.worth).fmt(out)
    }
}

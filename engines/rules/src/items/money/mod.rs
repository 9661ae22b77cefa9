//! The coins that a game has, and making a sum out of them.

mod paying;
mod price;

use std::collections::{BTreeMap, BTreeSet};

use loremesh_proto::rules::v1::Money;

pub(super) use self::price::{Price, Rate};
use super::names::Names;
use super::{Bag, Coin, Cost, Thing};
use crate::format::Definition;
use crate::layers::Narrowing;

/// The currencies that the layers have left.
#[derive(Debug, Default)]
pub(crate) struct Mint {
    pub(super) currencies: Vec<Currency>,
    /// Each unit of those families, removed or not, to its currency's place and its value.
    units: BTreeMap<String, (usize, u64)>,
}

/// What is left of one family of coins.
#[derive(Debug)]
pub(super) struct Currency {
    pub id: String,
    /// Largest first. The last is worth 1.
    pub coins: Vec<Tender>,
}

/// A coin that is good in this game.
#[derive(Debug)]
pub(super) struct Tender {
    pub id: String,
    pub thing: Thing,
    pub value: u64,
    one: Option<String>,
    /// Some visible item's cost is written in it.
    usual: bool,
}

/// Some number of each of several coins, largest first.
pub(super) type Handful<'m> = Vec<(&'m Tender, u64)>;

impl Mint {
    pub(super) fn new(rules: &Definition, narrowing: &Narrowing, names: &Names) -> Self {
        let costs = names.items(rules).filter_map(|(_, item)| item.cost.as_ref());
        let usual: BTreeSet<_> = costs.map(|cost| &cost.unit).collect();
        let tender = |coin: &Coin| Tender {
            id: coin.id.clone(),
            thing: Thing::coin(coin),
            value: coin.value.max(1).into(),
            one: coin.one.clone(),
            usual: usual.contains(&coin.id),
        };
        let mut mint = Self::default();
        for family in rules.items.iter().flat_map(|items| &items.currencies) {
            let left =
                family.units.iter().filter(|coin| !narrowing.removed_coins.contains(&coin.id));
            let mut coins: Vec<_> = left.map(tender).collect();
            coins.sort_by_key(|coin| std::cmp::Reverse(coin.value));
            if !coins.is_empty() {
                let place = mint.currencies.len();
                let units = family.units.iter();
                mint.units.extend(units.map(|coin| (coin.id.clone(), (place, coin.value.into()))));
                mint.currencies.push(Currency { id: family.id.clone(), coins });
            }
        }
        mint
    }

    /// Every good coin, with its currency.
    pub(super) fn coins(&self) -> impl Iterator<Item = (&Currency, &Tender)> {
        self.currencies.iter().flat_map(|all| all.coins.iter().map(move |coin| (all, coin)))
    }

    pub(super) fn coin(&self, id: &str) -> Option<(&Currency, &Tender)> {
        self.coins().find(|(_, coin)| coin.id == id)
    }

    /// A cost in this game. One in a removed coin keeps its worth, in the largest coin left that
    /// divides it. `None` if the whole family is gone.
    pub fn rate(&self, cost: &Cost) -> Option<Rate<'_>> {
        let (place, value) = self.units.get(&cost.unit)?;
        let (currency, worth) = (self.currencies.get(*place)?, cost.amount.saturating_mul(*value));
        let written = currency.coins.iter().find(|coin| coin.id == cost.unit);
        Some(currency.rate(written.or_else(|| currency.dividing(worth).next())?, worth))
    }

    /// The worth of a bag's coins, for each family that it has any of, in the smallest coin.
    pub(super) fn purse(&self, bag: &Bag) -> Vec<Money> {
        let money = |currency: &Currency| {
            let worth = Some(currency.worth_of(bag)).filter(|worth| *worth > 0)?;
            Some(Price { currency, worth, coins: vec![(currency.coins.last()?, worth)] }.money())
        };
        self.currencies.iter().filter_map(money).collect()
    }
}

impl Currency {
    pub fn worth_of(&self, bag: &Bag) -> u64 {
        let worth = |coin: &Tender| coin.value.saturating_mul(bag.count(&coin.thing).into());
        self.coins.iter().map(worth).fold(0, u64::saturating_add)
    }

    /// The coins that `worth` is a whole number of, largest first.
    pub fn dividing(&self, worth: u64) -> impl Iterator<Item = &Tender> + Clone {
        self.coins.iter().filter(move |coin| worth.is_multiple_of(coin.value))
    }

    /// `worth` in coins, largest first: in the usual ones if they make it exactly.
    fn change(&self, worth: u64) -> Handful<'_> {
        let count_out = |only_usual: bool| {
            let (mut handful, mut rest) = (Vec::new(), worth);
            for coin in self.coins.iter().filter(|coin| coin.usual || !only_usual) {
                handful.extend((rest >= coin.value).then_some((coin, rest / coin.value)));
                rest %= coin.value;
            }
            (rest == 0).then_some(handful)
        };
        count_out(true).or_else(|| count_out(false)).unwrap_or_default()
    }
}

impl Tender {
    /// "1 sun", "3 suns".
    pub fn counted(&self, count: u64) -> String {
        format!("{count} {}", self.label_for(count))
    }

    fn label_for(&self, count: u64) -> &str {
        self.one.as_ref().filter(|_| count == 1).unwrap_or(&self.thing.label)
    }
}

/// "1 sun and 2 tallies".
fn spell(handful: &Handful) -> String {
    handful.iter().map(|(coin, count)| coin.counted(*count)).collect::<Vec<_>>().join(" and ")
}

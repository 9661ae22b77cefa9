//! What layers take away without editing the ruleset: catalog entries and coins.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::choice::Chosen;
use super::{CoinRemoval, Hide, HideTest};
use crate::catalog::Entry;
use crate::format::{Definition, Either, Scalar};

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Narrowing {
    /// The ids of the layers in force, in order of application.
    pub applied: Vec<String>,
    /// The ids of those that were left out because they would break the ruleset.
    #[serde(default)]
    pub skipped: Vec<String>,
    /// Refs, in catalog order.
    pub hidden: IndexSet<String>,
    /// Unit ids, in file order.
    pub removed_coins: Vec<String>,
    /// The ids of the loot tables that stock a seller, removed ones too. They are no finds.
    pub stock_tables: Vec<String>,
}

impl Narrowing {
    pub(super) fn of(base: &Definition, rules: &Definition, chosen: &[Chosen]) -> Self {
        let layers = chosen.iter().map(|chosen| chosen.layer);
        let mut hidden = IndexSet::new();
        for catalog in &rules.catalogs {
            let all = layers.clone().flat_map(|layer| &layer.catalogs);
            let own: Vec<_> = all.filter(|rule| rule.id == catalog.id).collect();
            let is_hidden = |entry: &&Entry| own.iter().any(|rule| rule.hide.matches(entry));
            hidden.extend(
                catalog.entries().iter().filter(is_hidden).map(|entry| catalog.ref_of(entry)),
            );
        }
        let coins = rules.items.iter().flat_map(|items| items.coins());
        let removed = coins.filter(|(family, coin)| {
            layers.clone().flat_map(|layer| &layer.currencies).any(|removal: &CoinRemoval| {
                removal.removes_family(&family.id)
                    || removal.remove_units.iter().flatten().any(|id| *id == coin.id)
            })
        });
        let sellers =
            base.items.iter().flat_map(|items| &items.market).flat_map(|market| &market.sellers);
        Self {
            stock_tables: sellers
                .filter_map(|seller| Some(seller.stock.as_ref()?.table.clone()))
                .collect(),
            removed_coins: removed.map(|(_, coin)| coin.id.clone()).collect(),
            applied: layers.map(|layer| layer.id.clone()).collect(),
            skipped: Vec::new(),
            hidden,
        }
    }
}

impl Hide {
    /// An entry that has no value for the filter is never hidden.
    fn matches(&self, entry: &Entry) -> bool {
        let (number, words) = match entry.filters.get(&self.filter) {
            Some(Either::Short(Scalar::Number(number))) => (Some(*number), &[][..]),
            Some(Either::Short(Scalar::Text(word))) => (None, std::slice::from_ref(word)),
            Some(Either::Long(words)) => (None, words.as_slice()),
            _ => return false,
        };
        match &self.test {
            HideTest::Above(bound) => number.is_some_and(|number| number > *bound),
            HideTest::Below(bound) => number.is_some_and(|number| number < *bound),
            HideTest::Equals(word) => words.contains(word),
            HideTest::NotIn(kept) => {
                !words.is_empty() && !words.iter().any(|word| kept.contains(word))
            }
        }
    }
}

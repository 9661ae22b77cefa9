//! Items, bags, money, loot and markets.
//!
//! The rest of the engine uses little of this: sheets and checks ask a [`Gear`] for stats and
//! effects, a turn hands its `inventory` and `loot` tags to [`answer`], and an import calls the
//! `check_` functions.

mod bag;
mod check;
mod format;
mod gear;
mod load;
mod loose;
mod loot;
mod market;
mod money;
mod names;
mod prompt;
mod tags;
mod view;

use std::collections::BTreeSet;

pub(crate) use bag::Bag;
pub(crate) use check::{check_block, check_filter, check_item, check_item_stat, check_loot_table};
pub use format::*;
pub(crate) use gear::Gear;
pub use gear::{Holding, ItemStat, Pick};
pub use loot::{LootLine, LootTable, Prize};
pub use market::format::*;
pub use market::view::describe_market;
pub(crate) use names::Thing;
pub(crate) use prompt::{bag_line, market_section, teaching};
pub(crate) use tags::{answer, counted, share_out, use_one};
pub(crate) use view::{stacks, totals};

use crate::format::Definition;
use crate::layers::Narrowing;

/// What play needs to know of a ruleset's items under its layers, worked out once.
#[derive(Debug)]
pub(crate) struct Goods {
    pub names: names::Names,
    pub mint: money::Mint,
    shelves: market::Shelves,
}

impl Goods {
    pub fn new(rules: &Definition, narrowing: &Narrowing) -> Self {
        let names = names::Names::new(rules, narrowing);
        let mint = money::Mint::new(rules, narrowing, &names);
        Self { shelves: market::Shelves::new(rules, &names, &mint), names, mint }
    }

    /// The item with this ref, unless a layer hides it.
    pub fn by_ref(&self, reference: &str) -> Option<&Thing> {
        self.names.by_ref(reference)
    }

    /// The items that no layer hides, in catalog order.
    pub fn items<'b>(
        &'b self,
        rules: &'b Definition,
    ) -> impl Iterator<Item = (&'b Thing, &'b Item)> {
        self.names.items(rules)
    }

    /// The refs of the items that are some seller's wares, in a place that is large enough.
    pub fn offered(&self, rules: &Definition) -> BTreeSet<&str> {
        let sellers =
            rules.items.iter().flat_map(|items| &items.market).flat_map(|market| &market.sellers);
        let mut stalls: Vec<_> = sellers.map(Some).collect();
        if stalls.is_empty() {
            stalls.push(None);
        }
        let wares = stalls.into_iter().flat_map(|stall| self.shelves.of(stall));
        wares.map(|ware| ware.thing.reference.as_str()).collect()
    }
}

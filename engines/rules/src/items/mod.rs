//! Items, bags, money, loot and markets.
//!
//! The rest of the engine uses little of this: sheets and checks ask a [`Gear`] for stats and
//! effects, a turn hands its `inventory` and `loot` tags to [`answer`], and an import calls the
//! `check_` functions.

mod bag;
mod check;
mod format;
mod gear;
mod inventory;
mod loot;
mod market;
mod money;
mod names;
mod prompt;

pub(crate) use bag::Bag;
pub(crate) use check::{check_block, check_filter, check_item, check_item_stat, check_loot_table};
pub use format::*;
pub(crate) use gear::Gear;
pub use gear::{Holding, ItemStat, Pick};
pub(crate) use inventory::answer;
pub use loot::*;
pub use market::*;
pub(crate) use money::price;
pub(crate) use names::Names;
pub(crate) use prompt::{bag_line, teaching};

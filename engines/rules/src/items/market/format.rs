//! The `market` block: price levels, sizes of settlement and sellers.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::format::{Keyed, Ref, Unread, named};
use crate::items::{Cost, ItemFilter, Quantity};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Market {
    /// Levels of price, exactly one of which is the default.
    pub prices: Keyed<PriceLevel>,
    /// Sizes of settlement, the smallest first.
    pub places: Keyed<PlaceSize>,
    #[serde(default)]
    pub sold: Vec<SoldRule>,
    #[serde(default)]
    pub sellers: Keyed<Seller>,
    /// Items that are nobody's regular wares.
    #[serde(default)]
    pub unsold: Vec<ItemFilter>,
    /// The share of the default price that sellers pay. Without it they buy nothing.
    pub buy_back: Option<f64>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct PriceLevel {
    pub id: String,
    pub label: String,
    pub times: f64,
    #[serde(default)]
    pub default: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct PlaceSize {
    pub id: String,
    pub label: String,
    /// The most that its sellers pay out in a day.
    pub purse: Option<Cost>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct SoldRule {
    pub filter: ItemFilter,
    pub place: Option<String>,
    pub limited: Option<Quantity>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Seller {
    pub id: String,
    pub label: String,
    pub sells: Vec<ItemFilter>,
    /// The smallest place that has this seller.
    pub place: Option<String>,
    pub stock: Option<Stock>,
    pub only: Option<Customers>,
    pub honest: Option<bool>,
    pub manner: Unread,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Stock {
    pub table: String,
}

/// Whom a seller deals with.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Customers {
    pub value: Ref,
    pub at_least: f64,
    pub label: String,
}

named!(PriceLevel, PlaceSize, Seller);

impl Market {
    /// The level of a purchase that names none, and of every sale.
    pub(crate) fn default_level(&self) -> Option<&PriceLevel> {
        self.prices.iter().find(|level| level.default)
    }

    /// Where a size stands among the places, from 0. No size is the smallest.
    pub fn rank(&self, size: Option<&String>) -> usize {
        size.and_then(|size| self.places.position(size)).unwrap_or_default()
    }
}

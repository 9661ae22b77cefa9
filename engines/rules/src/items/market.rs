//! The market: price levels, sizes of settlement and sellers.

use serde::Deserialize;

use super::{Cost, ItemFilter, Quantity};
use crate::format::{Keyed, Ref, Unread, named};

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Market {
    pub prices: Keyed<PriceLevel>,
    /// Smallest first.
    pub places: Keyed<PlaceSize>,
    #[serde(default)]
    pub sold: Vec<SoldRule>,
    #[serde(default)]
    pub sellers: Keyed<Seller>,
    #[serde(default)]
    pub unsold: Vec<ItemFilter>,
    pub buy_back: Option<f64>,
}

#[derive(Debug, Deserialize)]
pub struct PriceLevel {
    pub id: String,
    pub label: String,
    pub times: f64,
    #[serde(default)]
    pub default: bool,
}

#[derive(Debug, Deserialize)]
pub struct PlaceSize {
    pub id: String,
    pub label: String,
    /// The most that its sellers pay out in a day.
    pub purse: Option<Cost>,
}

#[derive(Debug, Deserialize)]
pub struct SoldRule {
    pub filter: ItemFilter,
    pub place: Option<String>,
    pub limited: Option<Quantity>,
}

#[derive(Debug, Deserialize)]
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

#[derive(Debug, Deserialize)]
pub struct Stock {
    pub table: String,
}

/// Whom a seller deals with.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Customers {
    pub value: Ref,
    pub at_least: f64,
    pub label: String,
}

named!(PriceLevel, PlaceSize, Seller);

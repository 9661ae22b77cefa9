//! A layer, as it is written.

use loremesh_diagnostics::schema::{any_key_of, one_key_of};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::format::{LadderStep, exactly_one, named};
use crate::items::{ItemFilter, LootTable};

/// A named variant of a ruleset. It narrows, replaces or appends, and never adds.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Layer {
    pub id: String,
    pub label: String,
    /// Shown to the player who chooses.
    pub summary: Option<String>,
    /// The ids of layers that cannot be chosen with this one.
    #[serde(default)]
    pub conflicts: Vec<String>,
    /// Appended to the ruleset's guidance.
    #[serde(default)]
    pub gm: Guidance,
    /// Takes values from enum fields.
    #[serde(default)]
    pub fields: Vec<FieldNarrowing>,
    /// Replaces the ruleset's ladder.
    pub difficulty_ladder: Option<Vec<LadderStep>>,
    /// Hides entries of catalogs.
    #[serde(default)]
    pub catalogs: Vec<CatalogRule>,
    /// Takes coins out of the game.
    pub currencies: Option<CoinRemoval>,
    pub items: Option<ItemChanges>,
}

named!(Layer);

impl Layer {
    /// Either side may declare a conflict.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        self.conflicts.contains(&other.id) || other.conflicts.contains(&self.id)
    }

    pub fn market(&self) -> Option<&MarketChanges> {
        self.items.as_ref()?.market.as_ref()
    }

    pub fn removed_sellers(&self) -> &[String] {
        self.market().and_then(|market| market.remove_sellers.as_deref()).unwrap_or_default()
    }

    pub fn unsold(&self) -> &[ItemFilter] {
        self.market().and_then(|market| market.unsold.as_deref()).unwrap_or_default()
    }
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Guidance {
    pub guidance: Option<String>,
    pub world_guidance: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FieldNarrowing {
    pub id: String,
    pub remove_values: Vec<String>,
    pub default: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct CatalogRule {
    pub id: String,
    pub hide: Hide,
}

/// Hides the entries whose value for one of the catalog's filters passes a test.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(try_from = "WrittenHide")]
#[schemars(with = "WrittenHide")]
pub struct Hide {
    pub filter: String,
    pub test: HideTest,
}

#[derive(Debug)]
pub enum HideTest {
    Above(f64),
    Below(f64),
    Equals(String),
    NotIn(Vec<String>),
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = one_key_of(&["above", "below", "equals", "notIn"]))]
struct WrittenHide {
    filter: String,
    above: Option<f64>,
    below: Option<f64>,
    equals: Option<String>,
    not_in: Option<Vec<String>>,
}

impl TryFrom<WrittenHide> for Hide {
    type Error = String;

    fn try_from(keys: WrittenHide) -> Result<Self, String> {
        let tests = [
            keys.above.map(HideTest::Above),
            keys.below.map(HideTest::Below),
            keys.equals.map(HideTest::Equals),
            keys.not_in.map(HideTest::NotIn),
        ];
        Ok(Self {
            filter: keys.filter,
            test: exactly_one(tests, "above, below, equals and notIn")?,
        })
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = any_key_of(&["removeUnits", "removeFamilies"]))]
pub struct CoinRemoval {
    pub remove_units: Option<Vec<String>>,
    pub remove_families: Option<Vec<String>>,
}

impl CoinRemoval {
    pub(crate) fn removes_family(&self, id: &str) -> bool {
        self.remove_families.iter().flatten().any(|removed| removed == id)
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = any_key_of(&["market", "lootTables"]))]
pub struct ItemChanges {
    pub market: Option<MarketChanges>,
    /// Replace the ruleset's tables of the same ids.
    pub loot_tables: Option<Vec<LootTable>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = any_key_of(&["removeSellers", "unsold"]))]
pub struct MarketChanges {
    pub remove_sellers: Option<Vec<String>>,
    pub unsold: Option<Vec<ItemFilter>>,
}

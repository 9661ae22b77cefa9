//! The rules of one game, ready for play.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use loremesh_diagnostics::Fault;
use loremesh_proto::turn::v1::Section;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value};

use crate::format::Definition;
use crate::items::{Cost, Goods};
use crate::layers::{Narrowing, merge};
use crate::ruleset::{Assets, damaged, load_with_assets};
use crate::sheet::Plan;
use crate::{Choice, Ruleset, prompt};

/// The format of [`Rulebook::to_bytes`]. Raise it when that changes, or when merging does.
pub const CACHE_FORMAT: u32 = 1;

/// A ruleset with its layers merged and its lookups built.
#[derive(Debug)]
pub struct Rulebook {
    pub(crate) rules: Definition,
    pub(crate) narrowing: Narrowing,
    pub(crate) goods: Goods,
    pub(crate) plan: Plan,
    pub(crate) standing_prompt: Vec<Section>,
    /// The merged file.
    file: Box<RawValue>,
    assets: Arc<Assets>,
}

#[derive(Serialize, Deserialize)]
struct Cached<N, F, A> {
    narrowing: N,
    file: F,
    assets: A,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report<'b> {
    #[serde(flatten)]
    narrowing: &'b Narrowing,
    ruleset: Value,
    prices: IndexMap<String, Cost>,
}

impl Rulebook {
    /// Applies the chosen layers. Any that is unknown, in conflict or breaks the ruleset is skipped.
    pub fn resolve(ruleset: &Ruleset, choice: &Choice) -> Result<Self, Fault> {
        let merged = merge(ruleset, choice)?;
        let file = to_raw_value(&merged.file).map_err(damaged)?;
        Ok(Self::new(merged.rules, merged.narrowing, file, Arc::clone(&ruleset.assets)))
    }

    fn new(
        rules: Definition,
        narrowing: Narrowing,
        file: Box<RawValue>,
        assets: Arc<Assets>,
    ) -> Self {
        let (goods, plan) = (Goods::new(&rules, &narrowing), Plan::new(&rules));
        let mut book =
            Self { rules, narrowing, goods, plan, standing_prompt: Vec::new(), file, assets };
        book.standing_prompt = prompt::standing(Some(&book));
        book
    }

    /// The merged ruleset, typed.
    pub fn rules(&self) -> &Definition {
        &self.rules
    }

    /// The stored size that a cache should count it as. For their bytes, the ruleset's own file and
    /// short entries take more memory than other documents do.
    pub fn weight(&self) -> usize {
        const ENTRY_BYTES: usize = 256;
        let entries: usize = self.rules.catalogs.iter().map(|it| it.entries().len()).sum();
        let assets: usize = self.assets.values().map(|asset| asset.get().len()).sum();
        2 * self.file.get().len() + assets + ENTRY_BYTES * entries
    }

    /// The ids of the layers in force, in order of application.
    pub fn applied_layers(&self) -> &[String] {
        &self.narrowing.applied
    }

    /// The merged `sheet` block, with the tiers that its skills and saves may have.
    pub(crate) fn layout_json(&self) -> String {
        #[derive(Default, Deserialize)]
        struct Blocks {
            sheet: Map<String, Value>,
            resolution: Map<String, Value>,
        }
        let Blocks { mut sheet, mut resolution } =
            serde_json::from_str(self.file.get()).unwrap_or_default();
        sheet.extend(resolution.shift_remove_entry("proficiencyTiers"));
        Value::Object(sheet).to_string()
    }

    /// For a cache that other processes share.
    pub fn to_bytes(&self) -> Vec<u8> {
        let cached = Cached { narrowing: &self.narrowing, file: &self.file, assets: &*self.assets };
        serde_json::to_vec(&cached).unwrap_or_default()
    }

    /// Reads [`to_bytes`](Self::to_bytes), without merging or checking anything.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Fault> {
        let Cached::<_, Box<RawValue>, BTreeMap<_, _>> { narrowing, file, assets } =
            serde_json::from_slice(bytes).map_err(damaged)?;
        let rules = load_with_assets(&serde_json::from_str(file.get()).map_err(damaged)?, &assets)?;
        Ok(Self::new(rules, narrowing, file, Arc::new(assets)))
    }

    /// The merged file, what the layers hide and remove, and each item's price.
    pub fn report(&self) -> impl Serialize {
        let prices = self.rules.catalogs.iter().flat_map(|catalog| {
            catalog.entries().iter().filter_map(|entry| {
                let cost = entry.item.as_ref()?.cost.as_ref()?;
                Some((catalog.ref_of(entry), self.goods.mint.rate(cost)?.cost()))
            })
        });
        let ruleset = serde_json::from_str(self.file.get()).unwrap_or_default();
        Report { narrowing: &self.narrowing, ruleset, prices: prices.collect() }
    }
}

//! The `items` block, and an entry's `item`.

use std::collections::BTreeMap;

use loremesh_dice::{Dice, Roller};
use loremesh_proto::rules::v1::HeldStack;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{LootTable, Market};
use crate::format::{Effect, Field, Keyed, Ref, Scalar, Term, Unread, named, yes};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Items {
    pub categories: Keyed<Term>,
    /// Commonest first.
    #[serde(default)]
    pub rarities: Keyed<Term>,
    #[serde(default)]
    pub tags: Keyed<Term>,
    /// What an item may be measured by, declared as a list's columns are.
    #[serde(default)]
    pub stats: Keyed<Field>,
    #[serde(default)]
    pub slots: Keyed<Slot>,
    /// How many items one character can bind.
    pub binding: Option<Binding>,
    pub carry: Option<Carry>,
    /// Families of coins, which never exchange for each other.
    #[serde(default)]
    pub currencies: Keyed<Family>,
    #[serde(default)]
    pub loot_tables: Keyed<LootTable>,
    pub market: Option<Market>,
    /// The GM may invent items.
    #[serde(default = "yes")]
    pub propose: bool,
    /// The GM may add things that the ruleset does not know.
    #[serde(default = "yes")]
    pub native: bool,
    /// What an editor does with a name that a player types.
    pub freeform: Option<Freeform>,
    pub rarity_caps: Unread,
    pub starting_gear: Unread,
    pub draw_on_use: Unread,
    pub needs_waived_by: Unread,
    pub names_it_at: Unread,
    pub passive_base: Unread,
    pub warn_by: Unread,
    pub reveals_fakes: Unread,
}

impl Items {
    /// Every coin with its family, in file order.
    pub fn coins(&self) -> impl Iterator<Item = (&Family, &Coin)> + Clone {
        self.currencies
            .iter()
            .flat_map(|family| family.units.iter().map(move |coin| (family, coin)))
    }

    pub fn coin(&self, id: &str) -> Option<(&Family, &Coin)> {
        self.coins().find(|(_, coin)| coin.id == id)
    }
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Freeform {
    Plain,
    Refuse,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Slot {
    pub id: String,
    pub label: String,
    pub count: u32,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Binding {
    pub label: String,
    pub max: Ref,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Carry {
    /// The stat that is weight.
    pub stat: String,
    pub encumbered_above: Ref,
    pub limit: Option<Ref>,
    pub unit: Option<String>,
}

/// Coins that exchange for each other.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Family {
    pub id: String,
    pub label: String,
    pub per_weight: Option<f64>,
    pub units: Keyed<Coin>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Coin {
    pub id: String,
    pub label: String,
    /// The label for exactly one.
    pub one: Option<String>,
    /// In the family's smallest coin.
    pub value: u32,
}

named!(Slot, Family, Coin);

/// Some number of one coin.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, serde::Serialize, JsonSchema)]
pub struct Cost {
    pub amount: u64,
    pub unit: String,
}

/// A count, or dice for one.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "must be a whole number, or dice such as 2d6 or 1d8+3")]
pub enum Quantity {
    Fixed(u32),
    Rolled(Dice),
}

impl Quantity {
    /// A total below 0 counts as 0.
    pub fn roll(self, roller: &mut Roller) -> u32 {
        match self {
            Self::Fixed(count) => count,
            Self::Rolled(dice) => u32::try_from(dice.roll(roller)).unwrap_or_default(),
        }
    }
}

/// Matches an item that has all that is named.
#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
pub struct ItemFilter {
    pub rarity: Option<String>,
    pub category: Option<String>,
    pub tag: Option<String>,
}

impl ItemFilter {
    pub fn matches(&self, item: &Item) -> bool {
        self.category.as_ref().is_none_or(|category| item.category == *category)
            && (self.rarity.is_none() || self.rarity == item.rarity)
            && self.tag.as_ref().is_none_or(|tag| item.tags.contains(tag))
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Item {
    pub category: String,
    pub rarity: Option<String>,
    #[serde(default)]
    pub tags: Vec<String>,
    #[serde(default)]
    pub stats: BTreeMap<String, Scalar>,
    /// How much of each slot it takes, by the slot's id.
    #[serde(default)]
    pub slots: BTreeMap<String, u32>,
    /// The most in one stack.
    pub stack: Option<u32>,
    /// Without it, the item is not for sale.
    pub cost: Option<Cost>,
    pub sold: Option<Sold>,
    /// Paid for, and never carried.
    #[serde(default)]
    pub service: bool,
    pub binds: Option<Binds>,
    /// Gives it a switch, which is off at first.
    pub toggle: Option<Toggle>,
    /// Applies while it is equipped, if it takes slots, and bound, if it binds.
    pub worn: Option<Effect>,
    /// Applies while it is held and not worn.
    pub carried: Option<Effect>,
    pub requires: Option<Vec<Requirement>>,
    pub passes_for: Option<String>,
    pub risky: Option<String>,
    pub attack: Unread,
    /// Lets the GM use it.
    #[serde(rename = "use")]
    pub usage: Option<Usage>,
    pub use_table: Unread,
    pub more_uses: Unread,
    pub more_uses_rolled: Unread,
    pub charges: Unread,
    pub stores: Unread,
    pub forms: Unread,
    pub ammo_rider: Unread,
    pub stats_if: Unread,
    pub touch_harms: Unread,
    pub user_needs: Unread,
    pub user_needs_any: Unread,
    pub tells: Unread,
    pub fools_reveal: Unread,
}

impl Item {
    pub(crate) fn matches_any(&self, filters: &[ItemFilter]) -> bool {
        filters.iter().any(|filter| filter.matches(self))
    }

    pub(crate) fn is_cursed(&self) -> bool {
        self.binds.as_ref().is_some_and(|binds| binds.cursed)
    }

    /// No honest seller offers a cursed item or a fake.
    pub(crate) fn is_suspect(&self) -> bool {
        self.is_cursed() || self.passes_for.is_some()
    }

    /// Worn is equipped, if it takes slots, and bound, if it binds. What does neither never is.
    pub(crate) fn is_worn(&self, stack: &HeldStack) -> bool {
        let (takes_slots, binds) = (!self.slots.is_empty(), self.binds.is_some());
        (takes_slots || binds) && (stack.equipped || !takes_slots) && (stack.bound || !binds)
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Usage {
    pub kind: Option<String>,
    #[serde(default)]
    pub consumes: bool,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unread: IgnoredAny,
}

/// Where an item is sold, and how many a day.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Sold {
    pub place: Option<String>,
    pub limited: Option<Quantity>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Binds {
    pub restriction: Option<String>,
    #[serde(default)]
    pub cursed: bool,
    #[serde(default)]
    pub needs_worn: bool,
    pub needs: Unread,
    pub needs_any: Unread,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Toggle {
    pub label: String,
    pub budget: String,
    pub on_label: Option<String>,
    pub off_label: Option<String>,
    pub off_light: Unread,
    pub frees_slots: Unread,
    pub rounds: Unread,
}

/// `otherwise` applies while the wearer falls short.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Requirement {
    pub value: Ref,
    pub at_least: f64,
    pub otherwise: Effect,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Light {
    pub bright: f64,
    pub dim: f64,
    pub shade: bool,
    pub reveals: Unread,
    pub sunlight: Unread,
}

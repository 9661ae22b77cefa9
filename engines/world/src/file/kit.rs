//! A kit: the kinds of place, way, ground and people that a world is made of.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use loremesh_diagnostics::At;
pub use loremesh_tags::ChangeKind;
use schemars::JsonSchema;
use serde::Deserialize;

use super::kit_extras::{Element, Loot, Money, People, Reaction, Scene, Ware};
use super::limits::{Members, WORD};

/// The kinds of place, way, ground and people that a world is made of.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Kit {
    #[schemars(extend("const" = 1))]
    pub schema_version: u32,
    pub id: String,
    pub label: String,
    pub summary: String,
    /// The family of settings whose art and names it takes, such as `fantasy`.
    pub family: Option<String>,
    pub scale: Scale,
    /// The kinds of place, the outermost first. Exactly one holds the settlements.
    pub layers: Vec<Layer>,
    /// Sizes of settlement, the smallest first.
    pub sizes: Vec<Named>,
    pub group_kinds: Vec<Named>,
    #[serde(default)]
    pub place_tags: Vec<Named>,
    /// The ways of getting from place to place.
    pub travel: Vec<Way>,
    pub terrain: Option<Vec<Terrain>>,
    pub cultures: Vec<Culture>,
    pub calendar: Calendar,
    pub change: Change,
    pub people: Option<People>,
    pub loot: Option<Loot>,
    pub money: Option<Money>,
    #[serde(default)]
    pub shop: Vec<Ware>,
    #[serde(default)]
    pub elements: Vec<Element>,
    #[serde(default)]
    pub reactions: Vec<Reaction>,
    pub scenes: Option<Vec<Scene>>,
    /// The kit's word for each kind of battle tile.
    #[serde(default)]
    pub tiles: BTreeMap<String, String>,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Scale {
    Site,
    Town,
    Region,
    Realm,
    World,
    Sector,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Named {
    pub id: String,
    pub label: String,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Layer {
    pub id: String,
    pub label: String,
    #[serde(default)]
    pub settlements: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Way {
    pub id: String,
    pub label: String,
    #[serde(default)]
    pub crosses: Crosses,
    pub speed: Option<f64>,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Crosses {
    #[default]
    Open,
    Water,
    Any,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Terrain {
    pub id: String,
    pub label: String,
    pub kind: TerrainKind,
    pub share: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TerrainKind {
    Open,
    Water,
    Barrier,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Culture {
    pub id: String,
    pub label: String,
    pub naming: String,
    pub syllables: Option<Syllables>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Syllables {
    pub given: Option<Vec<String>>,
    pub family: Option<Vec<String>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Calendar {
    pub year: String,
    pub day: String,
    #[serde(default)]
    pub months: Vec<String>,
    pub era: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Change {
    #[schemars(extend("required" = <ChangeKind as strum::VariantNames>::VARIANTS))]
    pub kinds: BTreeMap<String, Switch>,
    pub pace: Pace,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Switch {
    pub label: String,
    pub on: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Pace {
    Still,
    Slow,
    Steady,
    Quick,
}

/// An entry of one of a kit's lists.
pub trait Entry {
    fn id(&self) -> &str;
    fn label(&self) -> &str;
}

macro_rules! entries {
    ($($kind:ty),*) => {$(
        impl Entry for $kind {
            fn id(&self) -> &str {
                &self.id
            }

            fn label(&self) -> &str {
                &self.label
            }
        }
    )*};
}

entries!(Named, Layer, Way, Terrain, Culture);

/// No list of a valid kit is longer. Searches stop here, so that a refused kit cannot slow them.
const LONGEST_LIST: usize = 48;

/// The index of the entry of `list` that has this id.
pub fn position<T: Entry>(list: &[T], id: &str) -> Option<usize> {
    list.iter().take(LONGEST_LIST).position(|entry| entry.id() == id)
}

/// The label of the entry of `list` that has this id, else the id itself.
pub fn label<'a, T: Entry>(list: &'a [T], id: &'a str) -> &'a str {
    position(list, id).and_then(|index| list.get(index)).map_or(id, T::label)
}

impl Kit {
    /// The index of the layer that holds the settlements.
    pub(crate) fn settlement_depth(&self) -> Option<usize> {
        self.layers.iter().take(LONGEST_LIST).position(|layer| layer.settlements)
    }

    /// A kit with no family takes that of the starter kit with its id, or is left with none.
    pub fn family_id(&self) -> &str {
        match (&self.family, self.id.as_str()) {
            (Some(family), _) => family,
            (_, "high_fantasy") => "fantasy",
            (_, "wuxia_xianxia") => "wuxia",
            (_, "modern_day" | "modern_supernatural") => "modern",
            (_, "the_1920s") => "jazz_age",
            (_, "cyberpunk" | "space_opera") => "scifi",
            (_, "post_apocalyptic") => "wasteland",
            _ => "",
        }
    }

    pub(crate) fn is_science_fiction(&self) -> bool {
        self.family_id() == "scifi"
    }

    /// The index of the deepest layer that a brief may name a place in.
    pub(crate) fn deepest_in_brief(&self) -> Option<usize> {
        let inner_layers = usize::from(matches!(self.scale, Scale::Site | Scale::Town));
        self.settlement_depth().map(|depth| depth + inner_layers)
    }

    pub(super) fn check(&self, at: &At) {
        at.key("schemaVersion").within(self.schema_version, 1..=1);
        at.kit_id("id", &self.id);
        at.key("label").text(&self.label, WORD);
        at.key("summary").text(&self.summary, 400);
        if let Some(family) = &self.family {
            at.kit_id("family", family);
        }
        entries(at, "layers", &self.layers, 1..=8);
        let holders = self.layers.iter().filter(|layer| layer.settlements).count();
        if holders != 1 {
            let message = format!("exactly one layer must hold the settlements, and {holders} do");
            at.key("layers").error("invalid", message);
        }
        entries(at, "sizes", &self.sizes, 1..=12);
        entries(at, "groupKinds", &self.group_kinds, 1..=24);
        entries(at, "placeTags", &self.place_tags, 0..=48);
        for (at, way) in entries(at, "travel", &self.travel, 1..=12) {
            at.key("speed").within(way.speed.unwrap_or(1.0), 0.25..=500.0);
        }
        if let Some(terrain) = &self.terrain {
            for (at, class) in entries(at, "terrain", terrain, 1..=16) {
                at.key("share").within(class.share, 1.0..=100.0);
            }
        }
        for (at, culture) in entries(at, "cultures", &self.cultures, 1..=12) {
            culture.check(&at);
        }
        self.calendar.check(&at.key("calendar"));
        self.change.check(&at.key("change").key("kinds"));
        self.check_extras(at);
    }
}

fn entries<'r, 'l, T: Entry>(
    at: &At<'r>,
    key: &str,
    list: &'l [T],
    length: RangeInclusive<usize>,
) -> Vec<(At<'r>, &'l T)> {
    at.unique(key, list, T::id);
    let entries = at.list(key, list, length);
    for (at, entry) in &entries {
        at.kit_id("id", entry.id());
        at.key("label").text(entry.label(), WORD);
    }
    entries
}

impl Culture {
    fn check(&self, at: &At) {
        at.key("naming").text(&self.naming, 600);
        let Some(Syllables { given, family }) = &self.syllables else { return };
        for (key, syllables) in [("given", given), ("family", family)] {
            if let Some(syllables) = syllables {
                at.key("syllables").texts(key, syllables, 4..=200, 20);
            }
        }
    }
}

impl Calendar {
    fn check(&self, at: &At) {
        at.key("year").text(&self.year, WORD);
        at.key("day").text(&self.day, WORD);
        at.texts("months", &self.months, 0..=24, WORD);
        at.optional_text("era", &self.era, WORD);
    }
}

impl Change {
    fn check(&self, at: &At) {
        let kinds = <ChangeKind as strum::VariantNames>::VARIANTS;
        for kind in kinds {
            match self.kinds.get(*kind) {
                Some(switch) => at.key(kind).key("label").text(&switch.label, WORD),
                None => at.key(kind).error("missing-key", format!("{kind:?} is required")),
            }
        }
        for key in self.kinds.keys().filter(|key| !kinds.contains(&key.as_str())) {
            at.key(key).warn("unknown-key", "this is not a kind of change, and is kept unread");
        }
    }
}

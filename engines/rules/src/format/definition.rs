//! A whole ruleset file.

use loremesh_diagnostics::schema::named;
use loremesh_diagnostics::{At, Code, Fault, Report, Shape};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use super::{
    Advancement, Battle, Combat, Field, Health, Keyed, Layout, List, LiveLayout, Pool, Resolution,
    Rest, Unread,
};
use crate::catalog::Catalog;
use crate::items::Items;
use crate::layers::Layer;

/// A ruleset file, typed.
#[derive(Debug)]
pub struct Definition {
    pub header: Header,
    pub resolution: Resolution,
    pub sheet: Layout,
    pub rests: Keyed<Rest>,
    pub gm: Gm,
    pub party: Option<PartySheet>,
    pub catalogs: Keyed<Catalog>,
    pub items: Option<Items>,
    pub layers: Keyed<Layer>,
    pub combat: Combat,
    broken: Vec<&'static str>,
}

impl Definition {
    /// Reads each block apart, so that a broken one does not hide the problems of the others.
    /// Without the sheet's layout nothing else can be judged.
    pub(crate) fn read(file: &Value, root: &At) -> Option<Self> {
        let mut blocks = Blocks { file, root, broken: Vec::new() };
        let header = root.read(file, Shape::Lenient);
        blocks.broken.extend(header.is_none().then_some(""));
        let resolution = blocks.read_with("resolution", Resolution::read);
        let sheet = blocks.read("sheet", Shape::StrictUnder(&["migrations"]));
        let mut combat: Combat = blocks.read("combat", Shape::Lenient).unwrap_or_default();
        let battle: Option<Battle> = blocks.read("battle", Shape::Lenient);
        combat.health = combat.health.or(battle.and_then(|battle| battle.health));
        Some(Self {
            header: header.unwrap_or_default(),
            resolution: resolution.unwrap_or_default(),
            rests: blocks.read("rests", Shape::Lenient).unwrap_or_default(),
            gm: blocks.read("gm", Shape::Lenient).unwrap_or_default(),
            party: blocks.read("party", Shape::Lenient),
            catalogs: blocks.read("catalogs", Shape::Lenient).unwrap_or_default(),
            items: blocks.read("items", Shape::Lenient),
            layers: blocks.read("layers", Shape::Strict).unwrap_or_default(),
            combat,
            sheet: sheet?,
            broken: blocks.broken,
        })
    }

    /// Whether a block was too broken to read, and so stands empty. `""` is the top-level keys.
    pub(crate) fn is_broken(&self, block: &str) -> bool {
        self.broken.contains(&block)
    }

    /// Reads a file that was checked before it was stored.
    pub(crate) fn load(file: &Value) -> Result<Self, Fault> {
        let report = Report::default();
        let definition = Self::read(file, &report.root()).filter(|_| !report.has_errors());
        definition
            .ok_or_else(|| Fault::refusing(Code::DamagedData, "a stored ruleset", &report.errors()))
    }

    /// The id of the pool that is health.
    pub(crate) fn health_pool(&self) -> Option<&str> {
        if let Some(Health::Pool(id)) = &self.combat.health { Some(id) } else { None }
    }
}

struct Blocks<'a> {
    file: &'a Value,
    root: &'a At<'a>,
    broken: Vec<&'static str>,
}

impl Blocks<'_> {
    fn read<T: DeserializeOwned>(&mut self, key: &'static str, shape: Shape) -> Option<T> {
        self.read_with(key, |value, at| at.read(value, shape))
    }

    fn read_with<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(&Value, &At) -> Option<T>,
    ) -> Option<T> {
        let is_required = matches!(key, "resolution" | "sheet" | "gm");
        let value = self.file.get(key).filter(|value| is_required || !value.is_null());
        let block = value.and_then(|value| read(value, &self.root.key(key)));
        if block.is_none() && (is_required || value.is_some()) {
            self.broken.push(key);
        }
        block
    }
}

// The blocks are named here so that an unknown or missing one is noticed.
/// A ruleset: how checks are rolled, what a sheet holds, and what the GM is told.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    #[schemars(extend("const" = 1))]
    pub schema_version: u32,
    /// Lower-case words joined by hyphens.
    pub id: String,
    /// Raise it to import a changed ruleset.
    pub version: u32,
    pub name: String,
    pub edition: Option<String>,
    pub license: Option<License>,
    pub coverage: Coverage,
    /// Rules for the GM's standing prompt.
    pub gm_reference: Option<String>,
    pub clocks: Option<Clocks>,
    /// How checks are rolled. Its `kind` decides which other keys it has.
    #[schemars(schema_with = "Resolution::schema")]
    pub resolution: IgnoredAny,
    /// What a character sheet holds.
    #[schemars(with = "Layout")]
    pub sheet: IgnoredAny,
    #[schemars(with = "Gm")]
    pub gm: IgnoredAny,
    /// The rests that the party may take, and what each restores.
    #[schemars(with = "Option<Vec<Rest>>")]
    pub rests: Unread,
    #[schemars(with = "Option<PartySheet>")]
    pub party: Unread,
    /// Lists of rows, items or creatures.
    #[schemars(with = "Option<Vec<Catalog>>")]
    pub catalogs: Unread,
    /// Bags, money and markets.
    #[schemars(with = "Option<Items>")]
    pub items: Unread,
    /// Variants of the ruleset, which players choose when a game is created.
    #[schemars(with = "Option<Vec<Value>>", extend("items" = named("ruleset-layer")))]
    pub layers: Unread,
    #[schemars(with = "Option<Battle>")]
    pub battle: Unread,
    /// Health, dying, and the effects of conditions.
    #[schemars(with = "Option<Combat>")]
    pub combat: Unread,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct License {
    pub spdx: Option<String>,
    pub attribution: Option<String>,
}

/// What the author says that the ruleset covers.
#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct Coverage {
    pub summary: String,
    pub checks: Option<bool>,
    pub saves: Option<bool>,
    pub sheet: Option<bool>,
    pub resources: Option<bool>,
    pub rests: Option<bool>,
    pub combat: Option<bool>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Clocks {
    pub sizes: Option<Vec<u32>>,
    pub max: Option<u32>,
    pub text: Option<String>,
}

/// What the GM is told.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Gm {
    /// When to call for a check, and how hard to make it.
    pub check_guidance: String,
    /// When to change a sheet.
    pub sheet_guidance: Option<String>,
    /// What a world that is made for this ruleset should be like.
    pub world_guidance: Option<String>,
    pub opposition: Option<Opposition>,
    #[serde(default)]
    pub sheet_summary: Summary,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Opposition {
    Engine,
    GameMaster,
}

/// The parts of a build that the GM sees each turn.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Summary {
    pub fields: Vec<String>,
    pub derived: Vec<String>,
    pub lists: Vec<ListSummary>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListSummary {
    pub list: String,
    pub name_column: String,
    pub columns: Option<Vec<String>>,
    pub group_by: Option<String>,
    pub only_when: Option<String>,
}

/// One sheet that the whole party shares, such as a crew's or a ship's.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(from = "WrittenParty")]
#[schemars(with = "WrittenParty")]
pub struct PartySheet {
    pub label: String,
    pub layout: Layout,
    pub from_members: Vec<FromMembers>,
    pub summary: Option<Summary>,
    pub text: Option<String>,
}

/// A party field that counts the members, or sums one of their fields.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct FromMembers {
    pub field: String,
    #[serde(default)]
    pub count: bool,
    pub sum: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct WrittenParty {
    label: String,
    #[serde(default)]
    fields: Keyed<Field>,
    #[serde(default)]
    pools: Keyed<Pool>,
    #[serde(default)]
    lists: Keyed<List>,
    #[serde(default)]
    from_members: Vec<FromMembers>,
    advancement: Option<Advancement>,
    summary: Option<Summary>,
    text: Option<String>,
    builder: Unread,
}

impl From<WrittenParty> for PartySheet {
    fn from(keys: WrittenParty) -> Self {
        let WrittenParty { label, fields, pools, lists, advancement, builder, .. } = keys;
        let live = LiveLayout { pools, ..LiveLayout::default() };
        let layout =
            Layout { version: 1, fields, lists, live, advancement, builder, ..Layout::default() };
        let WrittenParty { from_members, summary, text, .. } = keys;
        Self { label, layout, from_members, summary, text }
    }
}

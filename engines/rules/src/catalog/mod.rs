//! Catalogs: the rows, items and creatures that a ruleset offers.

mod check;
mod creature;
mod entry;
mod picker;

use loremesh_diagnostics::schema::any_key_of;
use schemars::JsonSchema;
use serde::Deserialize;

pub(crate) use self::check::{check_entries, check_headers, check_source};
pub use self::creature::*;
pub use self::entry::*;
pub use self::picker::list_entries;
use crate::format::{Definition, Keyed, Unread, named};

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[schemars(transform = any_key_of(&["entries", "asset", "from"]))]
pub struct Catalog {
    pub id: String,
    pub label: String,
    #[serde(default)]
    pub holds: Holds,
    /// The sheet lists that its rows go to.
    pub feeds: Option<Vec<String>>,
    #[serde(default)]
    pub filters: Keyed<Filter>,
    pub units: Option<Units>,
    /// Its entries, unless they are in the `asset`.
    pub entries: Option<Keyed<Entry>>,
    /// The file that holds its entries: `catalogs/<id>.json`.
    pub asset: Option<String>,
    /// Borrows another ruleset's catalog, which is not played.
    pub from: Unread,
}

impl Catalog {
    pub fn entries(&self) -> &[Entry] {
        self.entries.as_deref().unwrap_or_default()
    }

    /// Whether entries may be missing, so that a reference into the catalog cannot be judged.
    pub(crate) fn is_incomplete(&self) -> bool {
        self.entries.is_none() || self.from.is_some()
    }

    /// `<catalog>/<entry>`.
    pub(crate) fn ref_of(&self, entry: &Entry) -> String {
        format!("{}/{}", self.id, entry.id)
    }
}

impl Definition {
    /// The entry that `<catalog>/<entry>` names, hidden or not.
    pub fn entry(&self, reference: &str) -> Option<&Entry> {
        let (catalog, entry) = reference.split_once('/')?;
        self.catalogs.by_id(catalog)?.entries.as_ref()?.by_id(entry)
    }

    /// Gives each catalog the entries of its asset, where `asset` has them.
    pub(crate) fn attach(&mut self, mut asset: impl FnMut(&Catalog) -> Option<Keyed<Entry>>) {
        let catalogs = self.catalogs.iter().map(|catalog| Catalog {
            entries: catalog.entries.clone().or_else(|| asset(catalog)),
            ..catalog.clone()
        });
        self.catalogs = catalogs.collect::<Vec<_>>().into();
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Holds {
    #[default]
    Rows,
    Creatures,
    Items,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Filter {
    pub id: String,
    pub label: String,
    #[serde(rename = "type")]
    pub kind: FilterKind,
    pub start_from: Option<FilterStart>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FilterKind {
    Number,
    Text,
    Tags,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct FilterStart {
    pub field: String,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Units {
    pub distance: Option<Distance>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Distance {
    pub label: String,
    pub per_cell: f64,
}

named!(Catalog, Filter);

/// A catalog in a file of its own.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CatalogFile {
    #[schemars(extend("const" = 1))]
    pub schema_version: u32,
    /// The id of the ruleset's catalog that these are the entries of.
    pub catalog: String,
    pub entries: Keyed<Entry>,
}

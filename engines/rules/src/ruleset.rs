//! Importing a ruleset, and reading one that was stored.

use std::collections::BTreeMap;
use std::sync::Arc;

use loremesh_diagnostics::{At, Checked, Code, Fault, Problem, Report, Shape, Source, load};
use loremesh_proto::rules::v1::LayerInfo;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use crate::catalog::{Catalog, CatalogFile, Entry, check_entries, check_source};
use crate::format::{Definition, Keyed};
use crate::validate::{self, Rules, check_size, is_id};

/// The size limit of a ruleset's own file.
pub const MOST_RULESET_BYTES: usize = 512 * 1024;
/// The size limit of each catalog file.
pub const MOST_CATALOG_BYTES: usize = 2 * 1024 * 1024;
const MOST_CATALOGS: usize = 12;

/// A ruleset that passed its checks.
#[derive(Debug, Clone)]
pub struct CheckedRuleset {
    pub id: String,
    pub version: u32,
    pub name: String,
    pub layers: Vec<LayerInfo>,
    /// What to store: `{"ruleset": the file, "assets": {catalog id: its file}}`.
    pub content: Vec<u8>,
}

/// Checks a bare ruleset, every problem at once. `beside` gives an asset's bytes by its path.
pub fn check_ruleset(
    source: &Source,
    beside: &dyn Fn(&str) -> Option<Vec<u8>>,
) -> Checked<CheckedRuleset> {
    source.check(|report| {
        let root = report.root();
        check_size(source, MOST_RULESET_BYTES, &root)?;
        let mut rules = Definition::read(source.value(), &root)?;

        // An asset's entries may name those of another, so all are read before any is checked.
        // A parsed file is many times its size, so only one is held at a time.
        let (mut assets, mut entries, mut found) =
            (Assets::new(), BTreeMap::new(), BTreeMap::new());
        for (at, catalog) in root.each("catalogs", &rules.catalogs).take(MOST_CATALOGS) {
            check_source(catalog, &at);
            if let Some(asset) = fetch(catalog, beside, &at) {
                let read = asset.check(|report| {
                    entries
                        .insert(catalog.id.clone(), read_asset(catalog, &asset, &report.root())?);
                    Some(())
                });
                found.insert(catalog.id.clone(), read.problems);
                assets.insert(catalog.id.clone(), to_raw_value(asset.value()).ok()?);
            }
        }
        rules.attach(|catalog| entries.remove(&catalog.id));
        validate::check(&rules, source.value(), &root);
        for catalog in rules.catalogs.iter().take(MOST_CATALOGS) {
            if let Some(of_shape) = found.remove(&catalog.id) {
                let problems = check_asset(&rules, catalog, beside).unwrap_or(of_shape);
                report.adopt(&asset_path(&catalog.id), problems);
            }
        }

        let layers = crate::layers::infos(&rules.layers);
        let header = &rules.header;
        let (id, version, name) = (header.id.clone(), header.version, header.name.clone());
        drop(rules);
        let content = serde_json::to_vec(&Content { ruleset: source.value(), assets }).ok()?;
        Some(CheckedRuleset { id, version, name, layers, content })
    })
}

#[derive(Serialize, Deserialize)]
struct Content<R> {
    ruleset: R,
    assets: Assets,
}

fn fetch(catalog: &Catalog, beside: &dyn Fn(&str) -> Option<Vec<u8>>, at: &At) -> Option<Source> {
    let path = catalog
        .asset
        .as_ref()
        .filter(|path| is_id(&catalog.id) && **path == asset_path(&catalog.id))?;
    let Some(bytes) = beside(path) else {
        at.key("asset")
            .warn("missing-asset", format!("{path} is missing, so the catalog is empty"));
        return None;
    };
    Source::parse(&bytes).map_err(|problem| at.report().adopt(path, vec![problem])).ok()
}

fn read_asset(catalog: &Catalog, asset: &Source, root: &At) -> Option<Keyed<Entry>> {
    check_size(asset, MOST_CATALOG_BYTES, root)?;
    let file: CatalogFile = root.read(asset.value(), Shape::Lenient)?;
    root.key("schemaVersion").require(file.schema_version == 1, "must be 1");
    root.key("catalog").require(file.catalog == catalog.id, format!("must be {:?}", catalog.id));
    Some(file.entries)
}

/// Every problem of a catalog's file, if its entries have any. Only then is it parsed again, to
/// find their lines.
fn check_asset(
    rules: &Definition,
    catalog: &Catalog,
    beside: &dyn Fn(&str) -> Option<Vec<u8>>,
) -> Option<Vec<Problem>> {
    let trial = Report::default();
    check_entries(rules, catalog, catalog.entries(), &trial.root());
    let unlocated = [trial.errors(), trial.warnings()].concat();
    if unlocated.is_empty() {
        return None;
    }
    let Some(Ok(asset)) = beside(&asset_path(&catalog.id)).map(|bytes| Source::parse(&bytes))
    else {
        return Some(unlocated);
    };
    let checked = asset.check(|report| {
        let root = report.root();
        check_entries(rules, catalog, &read_asset(catalog, &asset, &root)?, &root);
        Some(())
    });
    Some(checked.problems)
}

/// Whether stored `content` is the same ruleset as `other`, in any order of keys, and has every
/// catalog file that `other` has.
pub fn holds_all_of(content: &[u8], other: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct Parts {
        ruleset: Value,
        assets: BTreeMap<String, Value>,
    }
    let parts = |content| serde_json::from_slice::<Parts>(content).ok();
    content == other
        || parts(content).zip(parts(other)).is_some_and(|(own, other)| {
            own.ruleset == other.ruleset
                && other.assets.iter().all(|(id, file)| own.assets.get(id) == Some(file))
        })
}

/// Stored `content` as its author had it: the ruleset's file under `name`, and each catalog file
/// under its path.
pub fn files_of(content: &[u8], name: &str) -> Result<BTreeMap<String, Vec<u8>>, Fault> {
    let Content::<Box<RawValue>> { ruleset, assets } =
        serde_json::from_slice(content).map_err(damaged)?;
    let files = assets.iter().map(|(catalog, file)| (asset_path(catalog), file.get()));
    let files = files.chain([(name.to_owned(), ruleset.get())]);
    Ok(files.map(|(path, file)| (path, file.as_bytes().to_vec())).collect())
}

/// The one path that a catalog's asset may have.
pub(crate) fn asset_path(catalog: &str) -> String {
    format!("catalogs/{catalog}.json")
}

/// The well-formed asset paths that a ruleset file names, so that a client can send them along.
pub fn asset_paths(source: &Source) -> Vec<String> {
    let catalogs = source.value().get("catalogs").and_then(Value::as_array).into_iter().flatten();
    let paths = catalogs.take(MOST_CATALOGS).filter_map(|catalog| {
        let path = asset_path(catalog.get("id")?.as_str().filter(|id| is_id(id))?);
        (*catalog.get("asset")? == path).then_some(path)
    });
    paths.collect()
}

/// Asset catalogs as they are stored, by catalog id.
pub(crate) type Assets = BTreeMap<String, Box<RawValue>>;

/// A stored ruleset, with no layer applied.
#[derive(Debug)]
pub struct Ruleset {
    pub(crate) file: Value,
    pub(crate) assets: Arc<Assets>,
    pub(crate) rules: Definition,
}

impl Ruleset {
    /// Reads [`CheckedRuleset::content`], without checking it again.
    pub fn load(content: &[u8]) -> Result<Self, Fault> {
        let Content { ruleset: file, assets } = serde_json::from_slice(content).map_err(damaged)?;
        Ok(Self { rules: load_with_assets(&file, &assets)?, file, assets: Arc::new(assets) })
    }

    /// The file, typed.
    pub fn rules(&self) -> &Definition {
        &self.rules
    }

    /// The layers that it declares, in order.
    pub fn layers(&self) -> Vec<LayerInfo> {
        crate::layers::infos(&self.rules.layers)
    }
}

pub(crate) fn load_with_assets(file: &Value, assets: &Assets) -> Result<Definition, Fault> {
    let mut rules = Definition::load(file)?;
    let mut entries = BTreeMap::new();
    for (id, asset) in assets {
        entries.insert(id, load::<CatalogFile>(asset.get().as_bytes())?.entries);
    }
    rules.attach(|catalog| entries.remove(&catalog.id));
    Ok(rules)
}

pub(crate) fn damaged(error: serde_json::Error) -> Fault {
    Fault::new(Code::DamagedData, format!("stored rules cannot be read: {error}"))
}

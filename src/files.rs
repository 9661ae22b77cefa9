//! Authored files on disk.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use loremesh_catalog::{Against, Authored, Inspection, Kind, MAP_PACK_FILE, inspect};
use loremesh_diagnostics::{Checked, Source};
use loremesh_packages_engine::is_package;
use loremesh_proto::world::v1::Gazetteer;
use loremesh_rules_engine::{Ruleset, asset_paths};
use loremesh_runtime::limits::{FILE_BYTES, MESSAGE_BYTES};

use crate::problems;

/// A file that has been read.
pub struct Input {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

impl Input {
    /// Reads a file, stopping just past the limit, where whoever checks it will refuse it.
    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self { path: path.to_owned(), bytes })
    }

    /// As [`read`](Self::read), but a folder stands for the map pack in it.
    pub fn read_file_or_pack(path: &Path) -> Result<Self> {
        let manifest = path.join(MAP_PACK_FILE);
        match (path.is_dir(), manifest.exists()) {
            (false, _) => Self::read(path),
            (true, true) => Self::read(&manifest),
            (true, false) => {
                bail!(
                    "cannot read {}: a folder is a map pack, and this has no {MAP_PACK_FILE}",
                    path.display()
                )
            }
        }
    }

    /// The file at `path`, counted from this one's folder.
    pub fn sibling(&self, path: &str) -> Result<Self> {
        Self::read(&self.path.parent().unwrap_or(Path::new("")).join(path))
    }

    /// The catalog files that this ruleset names and that lie beside it.
    pub fn assets(&self) -> BTreeMap<String, Vec<u8>> {
        if self.bytes.len() > MESSAGE_BYTES || is_package(&self.bytes) {
            return BTreeMap::new();
        }
        let paths =
            Source::parse(&self.bytes).map(|source| asset_paths(&source)).unwrap_or_default();
        paths
            .into_iter()
            .filter_map(|path| Some((path.clone(), self.sibling(&path).ok()?.bytes)))
            .collect()
    }

    /// The files that this map pack names; `None` if it is no map pack. One that does not pass is
    /// refused here, so that nothing leaves this machine but what a pack may hold.
    pub fn map_pack_files(&self) -> Result<Option<BTreeMap<String, Vec<u8>>>> {
        let source = (self.bytes.len() <= MESSAGE_BYTES).then(|| Source::parse(&self.bytes).ok());
        if source.flatten().is_none_or(|source| Kind::of(source.value()) != Kind::MapPack) {
            return Ok(None);
        }
        let files = RefCell::new(BTreeMap::new());
        let beside = |path: &str| {
            let bytes = self.named(path)?.bytes;
            files.borrow_mut().insert(path.to_owned(), bytes.clone());
            Some(bytes)
        };
        self.accept(
            inspect(&self.bytes, Against { beside: &beside, ..Against::default() }).checked,
        )?;
        Ok(Some(files.into_inner()))
    }

    /// A file that this one names. A pipe or a device is none: reading it might never end.
    pub fn named(&self, path: &str) -> Option<Self> {
        let path = self.path.parent()?.join(path);
        path.is_file().then(|| Self::read(&path).ok()).flatten()
    }

    pub fn inspect(&self, world: Option<&Gazetteer>, ruleset: Option<&Ruleset>) -> Inspection {
        let beside = |path: &str| Some(self.named(path)?.bytes);
        let name = &self.path.to_string_lossy();
        inspect(
            &self.bytes,
            Against { name, beside: &beside, world, ruleset, ..Against::default() },
        )
    }

    /// The file as JSON. If it is not, says why.
    pub fn source(&self) -> Result<Source> {
        self.accept(Source::parse(&self.bytes).map_or_else(Checked::refused, Checked::accepted))
    }

    /// What was checked, if it passed. If it did not, shows its errors.
    pub fn accept<T>(&self, checked: Checked<T>) -> Result<T> {
        checked.value.with_context(|| {
            problems::show(
                self,
                checked.problems.iter().filter(|problem| problems::is_error(problem)),
            );
            format!("{} was refused", self.path.display())
        })
    }

    /// The file as a ruleset, which it must be, bare or in a package.
    pub fn ruleset(&self) -> Result<Ruleset> {
        Ok(Ruleset::load(&self.ruleset_content()?)?)
    }

    /// That ruleset with its catalogs, as the library would store it.
    pub fn ruleset_content(&self) -> Result<Vec<u8>> {
        match self.authored(None)? {
            (_, Authored::Ruleset(ruleset)) => Ok(ruleset.content),
            (_, Authored::Package(package)) => Ok(package.ruleset.content),
            (kind, _) => bail!("{} is a {kind}, not a ruleset", self.path.display()),
        }
    }

    /// The file as a world, which it must be.
    pub fn world(&self) -> Result<Gazetteer> {
        match self.authored(None)? {
            (_, Authored::World { world, .. }) => Ok(world.gazetteer),
            (kind, _) => bail!("{} is a {kind}, not a world", self.path.display()),
        }
    }

    /// The file as a layer of `ruleset`, which it must be.
    pub fn layer(&self, ruleset: &Ruleset) -> Result<Vec<u8>> {
        match self.authored(Some(ruleset))? {
            (_, Authored::Layer(layer)) => Ok(layer.content),
            (kind, _) => bail!("{} is a {kind}, not a layer file", self.path.display()),
        }
    }

    fn authored(&self, ruleset: Option<&Ruleset>) -> Result<(Kind, Authored)> {
        self.authored_in(None, ruleset)
    }

    /// What the file is, if it passes its checks against these.
    pub fn authored_in(
        &self,
        world: Option<&Gazetteer>,
        ruleset: Option<&Ruleset>,
    ) -> Result<(Kind, Authored)> {
        let Inspection { kind, checked } = self.inspect(world, ruleset);
        Ok((kind, self.accept(checked)?))
    }
}

/// Whether a word in a list of layers is a path. An id has no dot and no slash.
pub fn names_a_file(layer: &str) -> bool {
    layer.contains(['.', '/', '\\'])
}

//! Authored files on disk.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use loremesh_catalog::{Against, Authored, Inspection, Kind, MAP_PACK_FILE, inspect};
use loremesh_diagnostics::{Checked, Problem, REPEATED_KEY, Source};
use loremesh_packages_engine::is_package;
use loremesh_proto::world::v1::Gazetteer;
use loremesh_rules_engine::{Ruleset, asset_paths};
use loremesh_runtime::limits::{FILE_BYTES, MESSAGE_BYTES};
use serde_json::Value;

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

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// The file at `path`, counted from this one's folder.
    pub fn sibling(&self, path: &str) -> Result<Self> {
        Self::read(&self.folder().join(path))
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
        if self.kind() != Kind::MapPack {
            return Ok(None);
        }
        let files = RefCell::new(BTreeMap::new());
        let beside = |path: &str| {
            let bytes = self.named(path)?.bytes;
            files.borrow_mut().insert(path.to_owned(), bytes.clone());
            Some(bytes)
        };
        let checked =
            inspect(&self.bytes, Against { beside: &beside, ..Against::default() }).checked;
        // The server gives the warnings.
        self.accept_showing(checked, problems::is_error)?;
        Ok(Some(files.into_inner()))
    }

    /// Every file that checking this one looks for, whether it is there or not.
    pub fn named_paths(&self) -> Vec<PathBuf> {
        let paths = RefCell::new(Vec::new());
        let beside = |path: &str| {
            paths.borrow_mut().push(self.folder().join(path));
            Some(self.named(path)?.bytes)
        };
        if matches!(self.kind(), Kind::Ruleset | Kind::MapPack) {
            inspect(&self.bytes, Against { beside: &beside, ..Against::default() });
        }
        paths.into_inner()
    }

    /// Unknown if the file is not JSON, or is too large to parse whole.
    fn kind(&self) -> Kind {
        let source = (self.bytes.len() <= MESSAGE_BYTES).then(|| Source::parse(&self.bytes).ok());
        source.flatten().map_or(Kind::Unknown, |source| Kind::of(source.value()))
    }

    /// A file that this one names. A pipe or a device is none: reading it might never end.
    pub fn named(&self, path: &str) -> Option<Self> {
        let path = self.folder().join(path);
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

    /// The file's content, for a reader with no checks of its own.
    pub fn value(&self) -> Result<Value> {
        self.accept(self.source()?.unchecked().map(Value::clone))
    }

    /// What was checked, if it passed. Shows its errors, and of its warnings only those of a
    /// repeated key, where a part of the file goes unread.
    pub fn accept<T>(&self, checked: Checked<T>) -> Result<T> {
        self.accept_showing(checked, |it| problems::is_error(it) || it.code == REPEATED_KEY)
    }

    /// As [`accept`](Self::accept), and shows every warning.
    pub fn accept_with_warnings<T>(&self, checked: Checked<T>) -> Result<T> {
        self.accept_showing(checked, |_| true)
    }

    fn accept_showing<T>(&self, checked: Checked<T>, is_shown: fn(&Problem) -> bool) -> Result<T> {
        problems::show(self, checked.problems.iter().filter(|problem| is_shown(problem)));
        checked.value.with_context(|| format!("{} was refused", self.path.display()))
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

/// Whether a word that may be an id or a path is a path. An id has no dot and no slash. Any other
/// word is a path if it is none of `ids` and `folder` has such a file.
pub fn names_a_file<S: AsRef<str>>(
    word: impl AsRef<OsStr>,
    ids: impl IntoIterator<Item = S>,
    folder: &Path,
) -> bool {
    let Some(word) = word.as_ref().to_str() else { return true };
    word.contains(['.', '/', '\\'])
        || (ids.into_iter().all(|id| id.as_ref() != word) && folder.join(word).is_file())
}

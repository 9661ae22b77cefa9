//! Reading the files that a map pack names, and none outside its folder.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use loremesh_diagnostics::{At, Checked, Source};
use loremesh_proto::catalog::v1::MediaFile;
use loremesh_rules_engine::{self as rules, CheckedRuleset};
use loremesh_runtime::digest;

use super::{Medium, adopt, media_type};
use crate::Kind;
use crate::inspect::parse;

/// With its manifest and its paths, a pack then fits in one import.
const MOST_BYTES: usize = 128 << 20;
const LONGEST_PATH: usize = 240;

pub(super) struct Folder<'a> {
    beside: &'a dyn Fn(&str) -> Option<Vec<u8>>,
    bytes_read: Cell<usize>,
    /// By path, so that an image that many name is read and counted once.
    seen: RefCell<BTreeMap<(String, Medium), MediaFile>>,
    /// By digest.
    media: RefCell<BTreeMap<String, Vec<u8>>>,
}

impl<'a> Folder<'a> {
    pub fn new(beside: &'a dyn Fn(&str) -> Option<Vec<u8>>) -> Self {
        Self {
            beside,
            bytes_read: Cell::new(0),
            seen: RefCell::default(),
            media: RefCell::default(),
        }
    }

    /// The JSON file that is named at `at`, which must be of this kind.
    pub fn json(&self, at: &At<'_>, path: &str, kind: Kind) -> Option<Source> {
        let parsed = parse(&self.read(at, path)?);
        let source = adopt(at, path, parsed.map_or_else(Checked::refused, Checked::accepted))?;
        let found = Kind::of(source.value());
        if found != kind && found != Kind::Unknown {
            at.error("wrong-kind", format!("{path} is of the kind \"{found}\", not \"{kind}\""));
            return None;
        }
        Some(source)
    }

    /// The pack's bare ruleset, with the catalog files beside it.
    pub fn ruleset(&self, root: &At<'_>, path: &str) -> Option<CheckedRuleset> {
        let at = root.key("ruleset");
        let source = self.json(&at, path, Kind::Ruleset)?;
        let catalog = |file: &str| self.read(&at, &sibling(path, file));
        adopt(&at, path, rules::check_ruleset(&source, &catalog))
    }

    /// The image or the sound that is named at `at`.
    pub fn media(&self, at: &At<'_>, path: &str, wanted: Medium) -> Option<MediaFile> {
        let key = (path.to_owned(), wanted);
        if let Some(file) = self.seen.borrow().get(&key) {
            return Some(file.clone());
        }
        let content = self.read(at, path)?;
        let Some((_, name)) = media_type(&content).filter(|(medium, _)| *medium == wanted) else {
            at.error("wrong-kind", format!("{path} is not {}", wanted.formats()));
            return None;
        };
        if content.len() > wanted.most_bytes() {
            let limit = wanted.most_bytes() >> 20;
            at.error("limit", format!("{path} is over the limit of {limit} MiB"));
            return None;
        }
        let size_bytes = content.len().try_into().ok()?;
        let file = MediaFile { digest: digest(&content), media_type: name.into(), size_bytes };
        self.media.borrow_mut().insert(file.digest.clone(), content);
        self.seen.borrow_mut().insert(key, file.clone());
        Some(file)
    }

    /// Every image and sound that was read, by digest.
    pub fn into_media(self) -> BTreeMap<String, Vec<u8>> {
        self.media.into_inner()
    }

    fn read(&self, at: &At<'_>, path: &str) -> Option<Vec<u8>> {
        if let Some(fault) = path_fault(path) {
            at.error("bad-path", fault);
            return None;
        }
        // The limit has been reported, once.
        if self.bytes_read.get() > MOST_BYTES {
            return None;
        }
        let Some(content) = (self.beside)(path) else {
            at.error("missing-file", format!("the pack has no file {path:?}"));
            return None;
        };
        self.bytes_read.update(|bytes| bytes + content.len());
        if self.bytes_read.get() > MOST_BYTES {
            let limit = MOST_BYTES >> 20;
            at.error("limit", format!("with {path}, the pack is over the limit of {limit} MiB"));
            return None;
        }
        Some(content)
    }
}

/// The path in the pack of what the file at `path` calls `name`.
pub(super) fn sibling(path: &str, name: &str) -> String {
    path.rsplit_once('/').map_or_else(|| name.to_owned(), |(folder, _)| format!("{folder}/{name}"))
}

fn path_fault(path: &str) -> Option<&'static str> {
    if !(1..=LONGEST_PATH).contains(&loremesh_text::length(path)) {
        Some("must be a path of 1 to 240 characters")
    } else if path.contains('\\') {
        Some("must have / between folders, so that the pack reads the same on every system")
    } else if path.contains(':')
        || path.contains(loremesh_text::is_control)
        || path.split('/').any(|part| matches!(part, "" | ".."))
    {
        Some("must be a path inside the pack's folder, such as \"art/inn.png\"")
    } else {
        None
    }
}

//! Waits for any of some files to change.
//!
//! Editors save by renaming a new file over the old one, which would end a watch on the file
//! itself. So the folders are watched, and afresh for each check, since they too come and go.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Context, Result};
use notify::{ErrorKind, Event, RecommendedWatcher, RecursiveMode, Watcher};

/// One save is several events. It is over once none has come for this long.
const QUIET: Duration = Duration::from_millis(100);
/// How long a file that has gone may take to come back, before it is reported as missing.
const GRACE: Duration = Duration::from_secs(1);

pub struct Watch {
    _watcher: RecommendedWatcher,
    changes: Receiver<()>,
    /// The files that were there at the start.
    present: Vec<PathBuf>,
}

impl Watch {
    /// Watches the files that `list` gives, which need not exist.
    pub fn start(list: impl Fn() -> BTreeSet<PathBuf>) -> Result<Self> {
        let mut paths = list();
        loop {
            let watch = Self::on(&paths)?;
            // A file may have come to name others before its watch began.
            let latest = list();
            match watch {
                Some(watch) if latest == paths => return Ok(watch),
                _ => paths = latest,
            }
        }
    }

    /// `None` if a folder came or went meanwhile.
    fn on(paths: &BTreeSet<PathBuf>) -> Result<Option<Self>> {
        let places = || paths.iter().flat_map(|path| places_of(path)).collect::<BTreeSet<_>>();
        let (watched, (sender, changes)) = (places(), mpsc::channel());
        let entries: Vec<_> = watched.iter().map(|(_, entry)| entry.clone()).collect();
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            // An error may stand for events that were lost.
            if event.is_err() || event.is_ok_and(|event| touches(&event, &entries)) {
                let _ = sender.send(());
            }
        })
        .context("cannot watch files")?;
        for folder in watched.iter().map(|(folder, _)| folder).collect::<BTreeSet<_>>() {
            match watcher.watch(folder, RecursiveMode::NonRecursive) {
                Err(error) if matches!(error.kind, ErrorKind::PathNotFound) => return Ok(None),
                begun => begun.with_context(|| format!("cannot watch {}", folder.display()))?,
            }
        }
        let present = paths.iter().filter(|path| path.exists()).cloned().collect();
        Ok((places() == watched).then_some(Self { _watcher: watcher, changes, present }))
    }

    /// How many of the files exist.
    pub fn files(&self) -> usize {
        self.present.len()
    }

    /// Returns once a file has changed, and the save is over.
    pub fn wait(self) -> Result<()> {
        self.changes.recv().context("the watch has ended")?;
        let mut patience = GRACE;
        loop {
            while self.changes.recv_timeout(QUIET).is_ok() {}
            if patience.is_zero() || self.present.iter().all(|path| path.exists()) {
                return Ok(());
            }
            patience = patience.saturating_sub(QUIET);
        }
    }
}

/// Reading a file is an event too, and a check must not set off the next.
fn touches(event: &Event, entries: &[PathBuf]) -> bool {
    let leads_to_one = |path: &PathBuf| entries.iter().any(|entry| entry.starts_with(path));
    event.need_rescan() || (!event.kind.is_access() && event.paths.iter().any(leads_to_one))
}

/// The nearest folder above `path` that exists, and its entry that is `path` or leads to it.
/// A link has a second such place, that of its target.
fn places_of(path: &Path) -> impl Iterator<Item = (PathBuf, PathBuf)> {
    let paths = [std::path::absolute(path), path.canonicalize()];
    paths.into_iter().flatten().filter_map(|path| {
        path.ancestors().find_map(|entry| {
            let folder = entry.parent()?.canonicalize().ok().filter(|folder| folder.is_dir())?;
            Some((folder.clone(), folder.join(entry.file_name()?)))
        })
    })
}

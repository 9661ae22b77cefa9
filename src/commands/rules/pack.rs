//! `loremesh rules pack`

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use loremesh_diagnostics::{Problem, REPEATED_KEY};
use loremesh_packages_engine::{
    Document, Version, check_package, check_translation, write_package,
};
use serde_json::{Map, Value};

use crate::commands::print;
use crate::files::Input;
use crate::problems;

const MANIFEST: &str = "manifest.json";

#[derive(clap::Args)]
pub struct Arguments {
    /// Holds ruleset.json, and any of manifest.json, catalogs/ and locales/
    folder: PathBuf,
    /// The package's version, if not manifest.json's or the ruleset's own
    #[arg(long)]
    version: Option<Version>,
    /// The file to write, by default <id>-<version>.ruleset.json here
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let package = pack(&arguments.folder, arguments.version)?;
    let mut checked = check_package(&package.bytes);
    // Those were shown in their own files.
    checked.problems.retain(|problem| problem.code != REPEATED_KEY);
    blame_manifest(&arguments.folder, &mut checked.problems)?;
    let manifest = package.accept_with_warnings(checked)?.manifest;
    let out = arguments.out.unwrap_or_else(|| manifest.file_name().into());
    write(&out, &package.bytes)?;
    let (bytes, level) = (package.bytes.len(), manifest.capability_api);
    Ok(print(format!("{}: {bytes} bytes, Capability API {level}", out.display()))?)
}

/// The package of a folder. Each file is checked alone first, so that a fault shows in its own file.
pub(super) fn pack(folder: &Path, version: Option<Version>) -> Result<Input> {
    let ruleset = Input::read(&folder.join("ruleset.json"))?;
    ruleset.ruleset_content()?;
    let mut documents =
        vec![Document { name: "ruleset.json".into(), bytes: ruleset.bytes.clone() }];
    documents.extend(ruleset.assets().into_iter().map(|(name, bytes)| Document { name, bytes }));
    for name in translations_in(&folder.join("locales"))? {
        let name = format!("locales/{name}");
        let translation = ruleset.sibling(&name)?;
        translation.accept(check_translation(&translation.bytes, &name))?;
        documents.push(Document { name, bytes: translation.bytes });
    }
    let mut about = about(&folder.join(MANIFEST))?;
    about.extend(version.map(|version| ("version".to_owned(), version.as_str().into())));
    Ok(Input { path: folder.to_owned(), bytes: write_package(about, documents) })
}

/// Takes out the errors that a folder's own manifest brought into its package, and shows them there.
pub(super) fn blame_manifest(folder: &Path, found: &mut Vec<Problem>) -> Result<()> {
    let Ok(manifest) = Input::read(&folder.join(MANIFEST)) else { return Ok(()) };
    let source = manifest.source()?;
    let is_its_own = |problem: &mut Problem| {
        let key = problem.path.strip_prefix("manifest.").and_then(|path| path.split('.').next());
        problems::is_error(problem) && key.is_some_and(|key| source.value().get(key).is_some())
    };
    let blamed = source.check(|report| {
        for Problem { path, code, message, .. } in found.extract_if(.., is_its_own) {
            path.split('.')
                .skip(1)
                .fold(report.root(), |at, key| at.key(key))
                .error(&code, message);
        }
        Some(())
    });
    problems::show(&manifest, blamed.problems.iter().filter(|it| problems::is_error(it)));
    Ok(())
}

fn about(manifest: &Path) -> Result<Map<String, Value>> {
    if !manifest.exists() {
        return Ok(Map::new());
    }
    let keys = Input::read(manifest)?.value()?.as_object().cloned();
    keys.with_context(|| format!("{} must hold an object", manifest.display()))
}

fn translations_in(folder: &Path) -> Result<Vec<String>> {
    let entries = match fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        listed => listed.with_context(|| format!("cannot read {}", folder.display()))?,
    };
    let names = entries.iter().map(|entry| entry.file_name().to_string_lossy().into_owned());
    let mut names: Vec<_> = names
        .filter(|name| name.to_ascii_lowercase().ends_with(".json") && !name.starts_with('.'))
        .collect();
    names.sort();
    Ok(names)
}

pub(super) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

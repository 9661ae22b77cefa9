//! `loremesh rules index`

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context, Result, bail};
use loremesh_diagnostics::Source;
use loremesh_packages_engine::{Document, check_index, is_package, publish, write_index};

use super::pack;
use crate::commands::print;
use crate::files::Input;

#[derive(clap::Args)]
pub struct Arguments {
    /// A package file, or a folder that `rules pack` takes
    #[arg(required = true, value_name = "PACKAGE")]
    packages: Vec<PathBuf>,
    /// The https address that the folder will be served at
    #[arg(long, value_name = "URL", value_parser = https)]
    base_url: String,
    /// The folder to write catalog.json, the packages and their language packs to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

fn https(url: &str) -> Result<String, &'static str> {
    let is_folder = url.starts_with("https://") && !url.contains(['?', '#']);
    is_folder.then(|| url.to_owned()).ok_or("expected https://, a host and a folder")
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (mut entries, mut files, mut ids) = (Vec::new(), Vec::new(), BTreeSet::new());
    for path in &arguments.packages {
        let package = if path.is_dir() { pack::pack(path, None)? } else { Input::read(path)? };
        if !is_package(&package.bytes) {
            bail!("{} is not a package; give its folder instead", path.display());
        }
        let mut checked = publish(&package.bytes, &arguments.base_url);
        pack::blame_manifest(path, &mut checked.problems)?;
        let mut published = package.accept(checked)?;
        if !ids.insert(published.entry.manifest.id.clone()) {
            bail!("{} is given twice; an index offers one version", published.entry.manifest.id);
        }
        for name in &published.blank {
            eprintln!("warning: {}: {name} translates nothing, and is left out", path.display());
        }
        entries.push(published.entry);
        files.append(&mut published.files);
    }
    let index = write_index(&entries, SystemTime::now().into());
    let problems = Source::parse(&index).map_or_else(|it| vec![it], |it| check_index(&it).problems);
    if let Some(problem) = problems.first() {
        bail!("a reader would not take this index: {}", problem.message);
    }

    let out = &arguments.out;
    std::fs::create_dir_all(out).with_context(|| format!("cannot make {}", out.display()))?;
    // The index goes last, so that a folder being served never lists a file that is not there.
    files.push(Document { name: "catalog.json".into(), bytes: index });
    for Document { name, bytes } in files {
        let path = out.join(name);
        pack::write(&path, &bytes)?;
        print(path.display())?;
    }
    Ok(())
}

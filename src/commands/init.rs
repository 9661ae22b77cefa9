//! `loremesh init`

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use loremesh_catalog::{Kind, MAP_PACK_FILE, sample_file};
use serde_json::json;

use crate::Outcome;

const STORY: &[u8] = include_bytes!("init/story.json");
const PLAYTEST: &[u8] = include_bytes!("init/first.playtest.json");
const SCHEMAS: &str = "schemas";
const LONGEST_ID: usize = 40;

#[derive(clap::Args)]
pub struct Arguments {
    /// Made if it does not exist. The campaign is named after it
    #[arg(default_value = ".")]
    folder: PathBuf,
}

pub fn run(Arguments { folder }: Arguments) -> Result<Outcome> {
    let shown = folder.display();
    fs::create_dir_all(&folder).with_context(|| format!("cannot make the folder {shown}"))?;
    let whole_path = folder.canonicalize()?;
    let name = whole_path.file_name().unwrap_or_default().to_string_lossy();
    let manifest = serde_json::to_string_pretty(&manifest(&id_of(&name)))? + "\n";
    let sample = |name| sample_file(name).with_context(|| format!("the sample has no {name}"));
    let authored = [
        (MAP_PACK_FILE, Kind::MapPack, manifest.as_bytes()),
        ("ruleset.json", Kind::Ruleset, sample("ruleset.json")?),
        ("world.json", Kind::World, sample("world.json")?),
        ("story.json", Kind::Story, STORY),
        ("first.playtest.json", Kind::Playtest, PLAYTEST),
    ];
    let (mut files, mut schemas) = (Vec::new(), Vec::new());
    for (name, kind, content) in authored {
        let schema = format!("{SCHEMAS}/{kind}.schema.json");
        files.push((name.to_owned(), with_schema(content, &schema)?));
        schemas.push((schema, super::schema::text_of(kind.as_str())? + "\n"));
    }
    files.append(&mut schemas);
    for (name, _) in &files {
        ensure!(!folder.join(name).exists(), "{shown} already has a {name}; nothing was written");
    }
    fs::create_dir_all(folder.join(SCHEMAS))
        .with_context(|| format!("cannot make the folder {SCHEMAS} in {shown}"))?;
    for (name, content) in files {
        let path = folder.join(name);
        fs::write(&path, content).with_context(|| format!("cannot write {}", path.display()))?;
        super::print(path.display())?;
    }
    eprintln!("Next: loremesh playtest {}", folder.join("first.playtest.json").display());
    Ok(Outcome::Fine)
}

/// The file as it is laid out, with a first key that tells an editor where its schema is.
fn with_schema(file: &[u8], schema: &str) -> Result<String> {
    Ok(str::from_utf8(file)?.replacen('{', &format!("{{\n  \"$schema\": \"./{schema}\","), 1))
}

fn manifest(id: &str) -> serde_json::Value {
    json!({
        "mapPackVersion": 1,
        "id": id,
        "version": 1,
        "name": id,
        "capabilityApi": { "major": 1, "minor": 372 },
        "ruleset": "ruleset.json",
        "worlds": [{ "id": "world", "file": "world.json", "story": "story.json" }],
    })
}

/// A folder's name as an id: its Latin letters and digits, in runs joined by hyphens.
fn id_of(name: &str) -> String {
    let name = loremesh_text::cut(name, LONGEST_ID).to_ascii_lowercase();
    let runs = name.split(|it: char| !it.is_ascii_alphanumeric()).filter(|run| !run.is_empty());
    let id = runs.collect::<Vec<_>>().join("-");
    if id.is_empty() { "campaign".to_owned() } else { id }
}

//! `loremesh games export` and `import`

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail};
use futures_util::stream;
use loremesh_proto::game::v1::{ExportGameRequest, ImportGameRequest};
use loremesh_runtime::Error;
use tempfile::NamedTempFile;

use super::Games;
use crate::commands::client::{CHUNK_BYTES, ask, print, progress_bar};

#[derive(clap::Args)]
pub struct Export {
    id: String,
    /// By default a new file here, named after the game's id
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write the line of play as a playtest, with its documents. --out is then a new folder
    #[arg(long)]
    playtest: bool,
}

#[derive(clap::Args)]
pub struct Import {
    file: PathBuf,
    /// Give the game a new id, as a second copy in one tenant needs
    #[arg(long)]
    new_id: bool,
    /// Give the game another name
    #[arg(long)]
    name: Option<String>,
}

/// An earlier export stays in place until all of this one is on the disk.
pub async fn export(games: &mut Games, Export { id, out, playtest }: Export) -> Result<()> {
    if playtest {
        return super::playtest::export(games, id, out).await;
    }
    let mut parts = ask(games.export_game(ExportGameRequest { game_id: id.clone() })).await?;
    let path = out.clone().unwrap_or_else(|| format!("{id}.loremesh-game").into());
    let unwritable = || format!("cannot write {}", path.display());
    // Renaming over a device or a pipe would replace it, and write nothing to it.
    if path.metadata().is_ok_and(|it| !it.is_file()) {
        bail!("{}: it is not a plain file", unwritable());
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let mut file =
        NamedTempFile::new_in(folder.unwrap_or(Path::new("."))).with_context(unwritable)?;
    while let Some(part) = parts.message().await.map_err(Error::from)? {
        file.write_all(&part.chunk).with_context(unwritable)?;
    }
    file.as_file().sync_all().with_context(unwritable)?;
    let kept = if out.is_some() { file.persist(&path) } else { file.persist_noclobber(&path) };
    kept.map_err(|failure| failure.error).with_context(unwritable)?;
    print(path.to_string_lossy())
}

pub async fn import(games: &mut Games, Import { file: path, new_id, name }: Import) -> Result<()> {
    let unreadable = || format!("cannot read {}", path.display());
    let file = File::open(&path).with_context(unreadable)?;
    let bar = progress_bar(path.display().to_string(), file.metadata()?.len())?;
    let failure = Arc::new(OnceLock::new());
    let (mut file, failed) = (bar.wrap_read(file), failure.clone());
    let chunks = std::iter::from_fn(move || {
        let mut chunk = Vec::new();
        let read = Read::take(&mut file, CHUNK_BYTES as u64).read_to_end(&mut chunk);
        let bytes = read.map_err(|error| failed.set(error.to_string())).ok()?;
        (bytes > 0).then(|| ImportGameRequest { chunk, ..Default::default() })
    });
    let first = ImportGameRequest { new_id, name: name.unwrap_or_default(), ..Default::default() };
    let answer = ask(games.import_game(stream::iter([first].into_iter().chain(chunks)))).await;
    bar.finish_and_clear();
    if let Some(cause) = failure.get() {
        bail!("{}: {cause}", unreadable());
    }
    let imported = answer.with_context(|| format!("{} was not imported", path.display()))?;
    print(format!("imported {}", imported.game.unwrap_or_default().id))
}

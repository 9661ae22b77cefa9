//! `loremesh games export --playtest`

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use futures_util::TryStreamExt;
use loremesh_game::Line;
use loremesh_proto::game::v1::{ExportGameRequest, GetGameRequest};
use loremesh_runtime::Error;

use super::Games;
use crate::commands::client::{ask, print, warn};
use crate::commands::counted;
use crate::files::Input;
use crate::playtest::{self, Recording};

/// Writes a new folder, and then plays what it holds.
pub async fn export(games: &mut Games, id: String, out: Option<PathBuf>) -> Result<()> {
    let folder = out.unwrap_or_else(|| format!("{id}-playtest").into());
    let parts = ask(games.export_game(ExportGameRequest { game_id: id.clone() })).await?;
    let line = Line::read(parts.map_ok(|part| part.chunk).map_err(Error::from)).await?;
    let game = ask(games.get_game(GetGameRequest { game_id: id })).await?.game.unwrap_or_default();
    if game.revision != line.game.revision {
        bail!("the game changed while it was being read; try again");
    }
    let Recording { test, files, left_out } = playtest::record(&line, game)?;
    let bytes = (playtest::write(test) + "\n").into_bytes();
    let input = Input { path: folder.join("game.playtest.json"), bytes };

    fs::create_dir(&folder)
        .with_context(|| format!("cannot make the folder {}", folder.display()))?;
    files.iter().try_for_each(|(path, content)| write(&folder.join(path), content))?;
    write(&input.path, &input.bytes)?;
    print(input.path.to_string_lossy())?;
    if left_out > 0 {
        let changes = counted(left_out, "change");
        warn(format!(
            "left out {changes} that a playtest has no verb for, such as a purchase or an edit"
        ));
    }
    playtest::verify(&input).await.context(
        "the playtest was written, with today's story and world, and does not pass as it is",
    )
}

fn write(path: &Path, content: &[u8]) -> Result<()> {
    let made = path.parent().map_or(Ok(()), fs::create_dir_all);
    made.and_then(|()| fs::write(path, content))
        .with_context(|| format!("cannot write {}", path.display()))
}

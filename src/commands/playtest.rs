//! `loremesh playtest`

use std::path::PathBuf;

use anyhow::{Context, Result};
use loremesh_runtime::Peer;
use loremesh_runtime::settings::{HttpUrl, Settings};

use crate::files::Input;
use crate::{Outcome, mesh, playtest};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Play on this server, instead of on a mesh that is thrown away afterwards
    #[arg(long, value_name = "URL", value_parser = |url: &str| HttpUrl::try_from(url.to_owned()))]
    server: Option<HttpUrl>,
    /// The key to send to the server
    #[arg(long, env = "LOREMESH_KEY", hide_env_values = true)]
    key: Option<String>,
}

pub async fn run(arguments: Arguments) -> Result<Outcome> {
    let scratch;
    let gateway = match &arguments.server {
        Some(server) => super::client::connect(server, arguments.key.as_deref())?,
        None => {
            scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
            Peer::local(
                mesh::whole(&Settings { data: Some(scratch.path().into()), ..Settings::default() })
                    .await?,
            )
        }
    };

    let mut failed = 0;
    for path in &arguments.files {
        let mut name = path.display().to_string();
        let played = async {
            let input = Input::read(path)?;
            let test = input.accept(playtest::read(&input.bytes))?;
            name.extend(test.name.iter().map(|title| format!(": {title}")));
            playtest::play(&input, test, gateway.clone()).await
        };
        match played.await {
            Ok(()) => super::print(format!("ok      {name}"))?,
            Err(why) => {
                failed += 1;
                super::print(format!(
                    "FAILED  {name}\n  {}",
                    format!("{why:#}").replace('\n', "\n  ")
                ))?;
            }
        }
    }
    super::print(format!("{} passed, {failed} failed", arguments.files.len() - failed))?;
    Ok(Outcome::fine_if(failed == 0))
}

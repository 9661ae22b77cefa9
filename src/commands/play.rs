//! `loremesh play`: the game in a terminal, through the public API alone.

mod command;
mod reading;
mod screen;
mod seat;
mod start;
mod telling;
mod travel;

use std::io::BufRead;

use anyhow::Result;
use loremesh_proto::game::v1::game_service_client::GameServiceClient;
use loremesh_runtime::limits::MESSAGE_BYTES;
use loremesh_runtime::settings::HttpUrl;
use loremesh_runtime::{Error, Peer};
use tokio::sync::mpsc;

use self::command::Command;
use self::screen::Tone;
use self::seat::Seat;
use super::Storage;
use crate::{Outcome, mesh};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    choice: start::Choice,
    /// The member of the party to speak as [default: the player]
    #[arg(long = "as", value_name = "NAME")]
    speaker: Option<String>,
    /// The language of the ruleset's labels [default: the library's]
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// Play on this server, instead of on the data here
    #[arg(long, value_name = "URL", conflicts_with = "data")]
    #[arg(value_parser = |url: &str| HttpUrl::try_from(url.to_owned()))]
    server: Option<HttpUrl>,
    /// The key to send to the server
    #[arg(long, env = "LOREMESH_KEY", hide_env_values = true)]
    key: Option<String>,
    #[command(flatten)]
    storage: Storage,
}

pub async fn run(arguments: Arguments) -> Result<Outcome> {
    let Arguments { choice, speaker, language, server, key, storage } = arguments;
    let gateway = match &server {
        Some(server) => super::client::connect(server, key.as_deref())?,
        None => Peer::local(mesh::whole(&storage.settings()?).await?),
    };
    let games = GameServiceClient::new(gateway).max_decoding_message_size(MESSAGE_BYTES);
    let game = choice.game(games.clone()).await?;
    let mut seat =
        Seat::new(games, game, speaker.unwrap_or_default(), language.unwrap_or_default());
    let welcomed = seat.welcome().await;
    carry_on(&mut seat, welcomed)?;

    let mut lines = lines();
    loop {
        seat.screen.prompt()?;
        let line = tokio::select! {
            line = lines.recv() => line,
            _ = tokio::signal::ctrl_c() => None,
        };
        seat.screen.answered(line.as_deref())?;
        match line.as_deref().map_or(Ok(Command::Quit), Command::parse) {
            Ok(Command::Quit) => break,
            Ok(command) => {
                let obeyed = seat.obey(command).await;
                carry_on(&mut seat, obeyed)?;
            }
            Err(mistake) => seat.screen.line(Tone::Alarm, &mistake)?,
        }
    }
    let farewell = format!("The game is saved. Its id is {}.", seat.game.id);
    seat.screen.line(Tone::Aside, &farewell)?;
    Ok(Outcome::Fine)
}

/// A refusal is shown and play goes on. Any other error, such as a closed terminal, ends it.
fn carry_on(seat: &mut Seat, outcome: Result<()>) -> Result<()> {
    match outcome {
        Err(refusal) if refusal.is::<Error>() => {
            Ok(seat.screen.paragraph(Tone::Alarm, &refusal.to_string())?)
        }
        other => other,
    }
}

/// Read on a plain thread: a read cannot be cancelled, and the runtime would wait for one of its own.
fn lines() -> mpsc::Receiver<String> {
    let (sender, lines) = mpsc::channel(1);
    std::thread::spawn(move || {
        let mut lines = std::io::stdin().lock().split(b'\n').map_while(Result::ok);
        lines.try_for_each(|line| sender.blocking_send(String::from_utf8_lossy(&line).into_owned()))
    });
    lines
}

//! `loremesh bench`

mod round;
mod sample_game;

use std::time::Duration;

use anyhow::Result;
use clap::value_parser;
use loremesh_runtime::settings::HttpUrl;
use tokio::sync::watch;

use self::round::Round;
use super::client;
use crate::{Outcome, playtest};

/// A balancer that works by connection sends each to one gateway, so there must be several.
const GAMES_ON_A_CONNECTION: usize = 16;

#[derive(clap::Args)]
pub struct Arguments {
    /// Play on this server, instead of on a mesh in this process that is thrown away afterwards
    #[arg(long, value_name = "URL", value_parser = |url: &str| HttpUrl::try_from(url.to_owned()))]
    server: Option<HttpUrl>,
    /// The key to send to the server: a GM's or an admin's
    #[arg(long, env = "LOREMESH_KEY", hide_env_values = true)]
    key: Option<String>,
    /// How many games to play at once, from 1 to 4096. Each number is one round
    #[arg(long, value_name = "N,...", value_delimiter = ',', default_value = "1,16,64")]
    #[arg(value_parser = value_parser!(u16).range(1..=4096))]
    games: Vec<u16>,
    /// How long each round lasts, from 1 to 3600
    #[arg(long, default_value_t = 5, value_parser = value_parser!(u64).range(1..=3600))]
    seconds: u64,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(arguments: Arguments) -> Result<Outcome> {
    let Arguments { server, key, games, seconds, json } = arguments;
    let interrupted = interruption();
    let most_games = games.iter().copied().max().map_or(1, usize::from);
    let (gateways, _folder) = match server {
        Some(server) => {
            let connections = 0..most_games.div_ceil(GAMES_ON_A_CONNECTION);
            let connect = |_| client::connect(&server, key.as_deref());
            (connections.map(connect).collect::<Result<_>>()?, None)
        }
        None => {
            let (gateway, folder) = playtest::throw_away_mesh().await?;
            (vec![gateway], Some(folder))
        }
    };

    if !json {
        super::print(round::HEADING)?;
    }
    let mut rounds = Vec::new();
    for at_once in games {
        let round = Round::play(
            &gateways,
            at_once.into(),
            Duration::from_secs(seconds),
            interrupted.clone(),
        )
        .await?;
        if !json {
            super::print(&round)?;
        }
        for (code, failures) in &round.failures {
            client::warn(format!(
                "{} failed with {code}: {}",
                super::counted(failures.count, "call"),
                failures.first
            ));
        }
        rounds.push(round);
    }
    if json {
        super::print_json(&serde_json::json!({ "rounds": rounds }))?;
    }
    Ok(Outcome::fine_if(rounds.iter().all(|round| round.failures.is_empty())))
}

/// Becomes true at the first Ctrl-C, so that the games are deleted first. A second one exits at once.
fn interruption() -> watch::Receiver<bool> {
    let (interrupt, interrupted) = watch::channel(false);
    tokio::spawn(async move {
        while tokio::signal::ctrl_c().await.is_ok() {
            if interrupt.send_replace(true) {
                std::process::exit(1);
            }
        }
        // With no way to listen, a round still runs its time.
        interrupt.closed().await;
    });
    interrupted
}

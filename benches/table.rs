//! Measures what the narrator adds to a model's time to first token, and what watchers cost:
//! `cargo bench --bench table`. It opens 1,000 connections, so `ulimit -n` must allow more.

mod support;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use futures_util::future::try_join_all;
use loremesh_narrator::testing::Endpoint;
use loremesh_narrator::{Message, Model};
use loremesh_proto::game::v1::game_service_client::GameServiceClient;
use loremesh_proto::game::v1::*;
use loremesh_runtime::settings::Settings;
use tonic::Streaming;
use tonic::transport::Channel;

use self::support::{Server, percentile};

/// Enough to fill the history's budget, so that each timed turn sends all that it may.
const WARM_UP_TURNS: usize = 30;
const TURNS: usize = if cfg!(debug_assertions) { 20 } else { 500 };
const WATCHERS: usize = 1000;
const PROSE: &str = "The road climbs between dry-stone walls, and the lamps go out behind you. ";

type Games = GameServiceClient<Channel>;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    first_token().await?;
    for games in [1, WATCHERS / 4] {
        watchers(games).await?;
    }
    Ok(())
}

/// The endpoint answers at once, and is asked in turn through the server and directly.
async fn first_token() -> Result<()> {
    let endpoint = Endpoint::start().await;
    let url = ("LOREMESH_NARRATOR__URL", endpoint.url.as_str());
    let server = Server::start(&[url])?;
    let settings = Settings::load(None, [(url.0.to_owned(), url.1.to_owned())])?;
    let model = Model::new(&settings.narrator)?.context("no model")?;
    let mut games = Games::new(server.connect().await?);
    let game_id = new_game(&mut games).await?;
    let reply = PROSE.repeat(20);
    for _ in 0..WARM_UP_TURNS {
        endpoint.reply(&reply);
        play(&mut games, &game_id).await?;
    }
    let (_, request) = endpoint.requests().pop().context("no request")?;
    let chat = [Message::User(request.to_string())];

    let (mut through, mut direct) = (Vec::new(), Vec::new());
    for _ in 0..TURNS {
        endpoint.reply(&reply);
        through.push(play(&mut games, &game_id).await?);
        endpoint.reply(&reply);
        let (started, mut first) = (Instant::now(), None);
        let replied = model.reply(&chat, |_| first = first.or(Some(started.elapsed()))).await;
        direct.push(replied.ok().and(first).context("the endpoint did not reply")?);
    }
    for (name, share) in [("median", 50), ("99th percentile", 99)] {
        let (through, direct) = (percentile(&mut through, share), percentile(&mut direct, share));
        let added = through - direct;
        println!(
            "first token, {name}: {through:.2} ms, directly {direct:.2} ms: {added:.2} ms added"
        );
    }
    Ok(())
}

/// Each watcher has a connection of its own.
async fn watchers(game_count: usize) -> Result<()> {
    let server = Server::start(&[])?;
    let mut games = Games::new(server.connect().await?);
    let mut game_ids = Vec::new();
    for _ in 0..game_count {
        let game_id = new_game(&mut games).await?;
        play(&mut games, &game_id).await?;
        game_ids.push(game_id);
    }
    let before = server.memory("VmRSS");
    let mut streams = Vec::new();
    for game_id in game_ids.iter().cycle().take(WATCHERS) {
        let request = WatchGameRequest { game_id: game_id.clone(), ..Default::default() };
        let mut stream =
            Games::new(server.connect().await?).watch_game(request).await?.into_inner();
        next_change(&mut stream).await?;
        streams.push(stream);
    }
    let added = server.memory("VmRSS") - before;

    let started = Instant::now();
    play(&mut games, game_ids.first().context("no game")?).await?;
    let told = try_join_all(streams.iter_mut().step_by(game_count).map(next_change)).await?;
    ensure!(told.iter().all(|change| change.turns.len() == 1), "a watcher missed the turn");
    println!(
        "{WATCHERS} idle watchers, {} to a game: {added:.1} MB; a turn reaches a game's in {:.1?}",
        told.len(),
        started.elapsed()
    );
    Ok(())
}

async fn new_game(games: &mut Games) -> Result<String> {
    let create = CreateGameRequest {
        ruleset_id: "sample/lantern-road".into(),
        world_id: "sample-world".into(),
        ..Default::default()
    };
    Ok(games.create_game(create).await?.into_inner().game.context("no game")?.id)
}

/// Plays a turn to its end, and returns the time to its first prose.
async fn play(games: &mut Games, game_id: &str) -> Result<Duration> {
    let (game_id, message) = (game_id.to_owned(), "We press on.".to_owned());
    let (started, mut first) = (Instant::now(), None);
    let request = PlayTurnRequest { game_id, message, ..Default::default() };
    let mut events = games.play_turn(request).await?.into_inner();
    while let Some(response) = events.message().await? {
        if let Some(play_turn_response::Event::Prose(_)) = response.event {
            first = first.or(Some(started.elapsed()));
        }
    }
    first.context("the turn had no prose")
}

async fn next_change(stream: &mut Streaming<WatchGameResponse>) -> Result<GameChange> {
    while let Some(response) = stream.message().await? {
        if let Some(watch_game_response::Event::Change(change)) = response.event {
            return Ok(change);
        }
    }
    bail!("a watcher's stream ended")
}

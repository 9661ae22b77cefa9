//! Times whole turns against the real binary, over gRPC on loopback: `cargo bench --bench turn`.

mod support;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use futures_util::future::try_join_all;
use loremesh_proto::game::v1::game_service_client::GameServiceClient;
use loremesh_proto::game::v1::{BeginTurnRequest, CommitTurnRequest, CreateGameRequest};
use loremesh_proto::rules::v1::NewMember;
use tonic::transport::Channel;

use self::support::{Server, percentile};

const WARM_UP_TURNS: usize = 50;
const TURNS: usize = if cfg!(debug_assertions) { 64 } else { 3200 };
/// The sample ends when its week is up, and an ended story would make a turn cheaper.
const TURNS_OF_A_GAME: usize = 400;
const PARTY: [&str; 4] = ["Ira", "Bo", "Cass", "Dov"];
const PROSE: &str = "The road climbs between dry-stone walls, and the lamps of the vale go out one by one behind you. ";

type Games = GameServiceClient<Channel>;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let started = Instant::now();
    let server = Server::start(&[])?;
    let games = Games::new(server.connect().await?);
    play_game(games.clone(), 0).await?;
    println!("from launch to a first game: {:.0?}", started.elapsed());
    println!("memory, idle: {:.1} MB", server.memory("VmRSS"));

    play(games.clone(), WARM_UP_TURNS).await?;
    for at_once in [1, 16] {
        let started = Instant::now();
        let mut times = try_join_all((0..at_once).map(|_| play(games.clone(), TURNS / at_once)))
            .await?
            .concat();
        let rate = times.len() as f64 / started.elapsed().as_secs_f64();
        println!(
            "{at_once:>2} at once: {rate:.0} turns a second, median {:.2} ms, 99th percentile {:.2} ms",
            percentile(&mut times, 50),
            percentile(&mut times, 99),
        );
    }
    println!("memory, after play: {:.1} MB", server.memory("VmRSS"));
    Ok(())
}

/// Plays one game after another, and returns the time of each turn.
async fn play(games: Games, turns: usize) -> Result<Vec<Duration>> {
    let mut times = Vec::with_capacity(turns);
    while times.len() < turns {
        times.extend(play_game(games.clone(), TURNS_OF_A_GAME.min(turns - times.len())).await?);
    }
    Ok(times)
}

/// Plays the sample campaign with a party of four.
async fn play_game(mut games: Games, turns: usize) -> Result<Vec<Duration>> {
    let create = CreateGameRequest {
        ruleset_id: "sample/lantern-road".into(),
        layers: vec!["hard_winter".into()],
        world_id: "sample-world".into(),
        party: PARTY.map(|name| NewMember { name: name.into(), ..Default::default() }).into(),
        ..Default::default()
    };
    let game_id = games.create_game(create).await?.into_inner().game.context("no game")?.id;
    let mut times = Vec::with_capacity(turns);
    for turn in 0..turns {
        let begin = BeginTurnRequest {
            game_id: game_id.clone(),
            message: "We press on.".into(),
            ..Default::default()
        };
        let reply = reply(turn);
        let started = Instant::now();
        let turn_token = games.begin_turn(begin).await?.into_inner().turn_token;
        let commit =
            CommitTurnRequest { game_id: game_id.clone(), turn_token, reply, ..Default::default() };
        let refusals =
            games.commit_turn(commit).await?.into_inner().turn.context("no turn")?.refusals;
        times.push(started.elapsed());
        ensure!(refusals.is_empty(), "a refused tag would make the turn cheaper: {refusals:?}");
    }
    Ok(times)
}

/// About 1.5 KB, with a tag for each evaluator, so that no step of the route is skipped.
fn reply(turn: usize) -> String {
    let (place, chill) = if turn.is_multiple_of(2) { ("Pennyford", 1) } else { ("Candlewick", -1) };
    let prose = PROSE.repeat(7);
    format!(
        "{prose}[skill_check: skill=\"Wayfind\" dc=\"12\"] [place: name=\"{place}\"] {prose}\
         [sheet: who=\"Bo\" op=\"track\" track=\"chill\" by=\"{chill}\"] [story: flag=\"kindness\" add=\"{chill}\"]"
    )
}

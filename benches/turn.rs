//! Whole turns against the real binary on SQLite, over gRPC on loopback:
//! `cargo bench --bench turn [-- PART...]`, where a part is `at-once`, `stored`, `long` or `many`.
//!
//! The two sides of a ratio take turns, so that a change in the machine's speed falls on both.

mod support;

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use futures_util::future::try_join_all;
use loremesh_runtime::Peer;
use loremesh_store::{Db, Location, sql};

use self::support::sample_game::{MESSAGE, SampleGame, TURNS_OF_A_GAME, reply};
use self::support::{Server, percentile, scaled};

const AT_ONCE: usize = 64;
const ROUNDS: usize = 7;
/// How many turns each side of a ratio plays.
const COMPARED: usize = scaled(1000);

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let parts: Vec<_> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let wanted = |part: &str| parts.is_empty() || parts.iter().any(|it| it == part);
    idle().await?;
    if wanted("at-once") {
        at_once().await?;
    }
    if wanted("stored") {
        stored_bytes().await?;
    }
    if wanted("long") {
        long_game().await?;
    }
    if wanted("many") {
        many_games().await?;
    }
    Ok(())
}

async fn idle() -> Result<()> {
    let started = Instant::now();
    let server = Server::start(&[])?;
    let mut game = SampleGame::create(server.peer()?).await?;
    println!("from launch to a first game: {:.0?}", started.elapsed());
    game.turn().await?;
    let (all, own) = (server.memory("VmRSS"), server.memory("RssAnon"));
    println!("memory, idle after one turn: {all:.1} MB, of which {own:.1} MB is not the binary");
    Ok(())
}

async fn at_once() -> Result<()> {
    let server = Server::start(&[])?;
    let (mut rates, mut times) = ([Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
    let sides = [(1, scaled(TURNS_OF_A_GAME)), (AT_ONCE, scaled(40))];
    for _ in 0..ROUNDS {
        for (((games, turns), rates), times) in sides.into_iter().zip(&mut rates).zip(&mut times) {
            let mut games = games_after(&server.peer()?, games, 1).await?;
            let started = Instant::now();
            let played = try_join_all(games.iter_mut().map(|it| play(it, turns))).await?.concat();
            rates.push(played.len() as f64 / started.elapsed().as_secs_f64());
            times.extend(played);
        }
    }
    let rates = rates.map(|mut rates| {
        rates.sort_by(f64::total_cmp);
        rates.get(ROUNDS / 2).copied().unwrap_or(f64::NAN)
    });
    for (((games, _), rate), times) in sides.into_iter().zip(rates).zip(&mut times) {
        let [median, slow] = [50, 99].map(|share| percentile(times, share));
        println!(
            "{games} at once: {rate:.0} turns a second, median {median:.2} ms, 99th percentile {slow:.2} ms"
        );
    }
    let [one, many] = rates;
    println!("{AT_ONCE} games at once against one: {:.2} times the turns", many / one);
    Ok(())
}

/// Counts whole pages of the file, so indexes and unused room are included.
async fn stored_bytes() -> Result<()> {
    let server = Server::start(&[])?;
    let mut games = games_after(&server.peer()?, 16, 0).await?;
    let db = Db::open(&Location::Folder(server.folder().into()), &loremesh_game::SCHEMA).await?;
    let sizes = async || {
        let by_table = sql("SELECT tbl_name, sum(pgsize) AS bytes, sum(payload) AS payload
             FROM dbstat JOIN sqlite_schema USING (name) GROUP BY tbl_name ORDER BY tbl_name");
        let rows = db.rows(by_table).await?;
        let size = |row: &loremesh_store::Row| {
            anyhow::Ok((
                row.text("tbl_name")?,
                row.int::<i64>("bytes")?,
                row.int::<i64>("payload")?,
            ))
        };
        rows.iter().map(size).collect::<Result<Vec<_>>>()
    };
    let before = sizes().await?;
    let played = try_join_all(games.iter_mut().map(|it| play(it, scaled(TURNS_OF_A_GAME)))).await?;
    let turns = played.concat().len() as i64;
    let text = (MESSAGE.len() + reply(0).len()) as i64;
    let (mut kept, mut for_a_day) = (-text, 0);
    for ((table, bytes, payload), (_, bytes_before, payload_before)) in
        sizes().await?.into_iter().zip(before)
    {
        let (bytes, payload) = ((bytes - bytes_before) / turns, (payload - payload_before) / turns);
        if payload > 0 {
            println!("  {table}: {bytes} bytes a turn on disk, for {payload} in rows and indexes");
        }
        *(if table == "receipts" { &mut for_a_day } else { &mut kept }) += bytes;
    }
    println!(
        "stored for a turn, beyond its {text} bytes of text: {kept}, and for a day {for_a_day} more"
    );
    Ok(())
}

async fn long_game() -> Result<()> {
    // The clock stands still, or the story would end and the late turns be cheaper.
    let action = "none";
    let (server, length) = (Server::start(&[])?, scaled(10_000));
    let mut old = SampleGame::create(server.peer()?).await?;
    old.action = action;
    play(&mut old, length - 1).await?;
    let (mut early, mut late) = (Vec::new(), Vec::new());
    for _ in 0..COMPARED / 5 {
        let mut young = SampleGame::create(server.peer()?).await?;
        young.action = action;
        play(&mut young, 7).await?;
        for _ in 0..5 {
            early.push(young.turn().await?);
            late.push(old.turn().await?);
        }
    }
    compare(&format!("turn {length} against turn 10"), late, early);
    Ok(())
}

/// Each game has one turn when it is stored, so this also watches memory through as many turns.
async fn many_games() -> Result<()> {
    let (few, many) = (Server::start(&[])?, Server::start(&[])?);
    let (stored, sampled) = (scaled(100_000), 100);
    let (mut of_few, mut of_many) = (games_after(&few.peer()?, sampled, 1).await?, Vec::new());
    let (gateway, mut memory) = (many.peer()?, Vec::new());
    for batch in 1..=sampled {
        let mut games = games_after(&gateway, stored / sampled, 1).await?;
        of_many.push(games.pop().context("no game")?);
        if batch % 10 == 0 {
            memory.push(format!("{:.1}", many.memory("VmRSS")));
        }
    }
    println!("memory after each {} games and turns, in MB: {}", stored / 10, memory.join(", "));
    let (mut with_few, mut with_many) = (Vec::new(), Vec::new());
    for _ in 0..COMPARED.div_ceil(sampled) {
        for (one, other) in of_few.iter_mut().zip(&mut of_many) {
            with_few.push(one.turn().await?);
            with_many.push(other.turn().await?);
        }
    }
    compare(&format!("a turn with {stored} games stored against {sampled}"), with_many, with_few);
    Ok(())
}

fn compare(what: &str, mut times: Vec<Duration>, mut against: Vec<Duration>) {
    let (median, against) = (percentile(&mut times, 50), percentile(&mut against, 50));
    println!("{what}: {median:.2} and {against:.2} ms, {:.2} times", median / against);
}

/// New games that have each had `turns` turns.
async fn games_after(gateway: &Peer, count: usize, turns: usize) -> Result<Vec<SampleGame>> {
    let mut games = Vec::new();
    while games.len() < count {
        let start = async |_| {
            let mut game = SampleGame::create(gateway.clone()).await?;
            play(&mut game, turns).await.map(|_| game)
        };
        games.extend(try_join_all((0..AT_ONCE.min(count - games.len())).map(start)).await?);
    }
    Ok(games)
}

async fn play(game: &mut SampleGame, turns: usize) -> Result<Vec<Duration>> {
    let mut times = Vec::with_capacity(turns);
    for _ in 0..turns {
        times.push(game.turn().await?);
    }
    Ok(times)
}

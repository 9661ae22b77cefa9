//! A whole turn against its floor: the same gRPC hops and database commits, carrying the same bytes
//! and doing no work. `cargo bench --bench floor`
//!
//! The six processes keep their games in PostgreSQL if `TEST_POSTGRES_URL` is set, else in SQLite.

mod hollow;
mod plan;
#[path = "../support/mod.rs"]
mod support;

use std::collections::BTreeMap;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result};
use loremesh_store::testing::empty_postgres_url;

use self::plan::Plan;
use self::support::sample_game::{SampleGame, TURNS_OF_A_GAME};
use self::support::{Server, percentile, scaled};

/// Each needs only the addresses of those before it.
const SERVICES: [&str; 6] = ["catalog", "rules", "story", "world", "game", "gateway"];
const GAMES: usize = 5;
/// The two sides take turns in runs of this many, so that each has its caches to itself for most.
const RUN: usize = scaled(20);

fn main() -> Result<()> {
    match std::env::var(hollow::PLAN) {
        Ok(plan) => tokio::runtime::Runtime::new()?.block_on(hollow::serve(&plan)),
        Err(_) => {
            tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(run())
        }
    }
}

async fn run() -> Result<()> {
    let plan = Plan::record().await?;
    println!("{plan}");
    let recorded = serde_json::to_string(&plan)?;
    let hollow = |service: Option<&str>, settings: &Settings| {
        let mut command = Command::new(std::env::current_exe()?);
        Server::spawn(command.args(service).env(hollow::PLAN, &recorded).envs(settings))
    };
    let real = |service: Option<&str>, settings: &Settings| {
        Server::serve(service, settings.iter().map(|(name, value)| (&**name, &**value)))
    };

    let none = Settings::new();
    compare("one process", &plan, &real(None, &none)?, &hollow(None, &none)?).await?;
    let (real, hollow) = (six_processes(real).await?, six_processes(hollow).await?);
    let database = if has_postgres() { "PostgreSQL" } else { "SQLite" };
    let (real, hollow) = real.last().zip(hollow.last()).context("no gateway")?;
    compare(&format!("six processes on {database}"), &plan, real, hollow).await
}

type Settings = BTreeMap<String, String>;

fn has_postgres() -> bool {
    std::env::var_os("TEST_POSTGRES_URL").is_some()
}

async fn six_processes(
    start: impl Fn(Option<&str>, &Settings) -> Result<Server>,
) -> Result<Vec<Server>> {
    let mut settings = Settings::new();
    if has_postgres() {
        settings.insert(hollow::DATABASE_URL.into(), empty_postgres_url().await);
    }
    let start_next = |service| {
        let server = start(Some(service), &settings)?;
        settings.insert(hollow::peer_setting(service), server.url.clone());
        Ok(server)
    };
    SERVICES.into_iter().map(start_next).collect()
}

async fn compare(what: &str, plan: &Plan, real: &Server, hollow: &Server) -> Result<()> {
    let (gateway, hollow) = (real.peer()?, hollow.peer()?);
    let (mut turns, mut floors) = (Vec::new(), Vec::new());
    for _ in 0..GAMES {
        let mut game = SampleGame::create(gateway.clone()).await?;
        while game.turns < scaled(TURNS_OF_A_GAME) {
            for _ in 0..RUN {
                turns.push(game.turn().await?);
            }
            for _ in 0..RUN {
                let started = Instant::now();
                hollow::turn(&hollow, plan).await?;
                floors.push(started.elapsed());
            }
        }
    }
    let (turn, floor) = (percentile(&mut turns, 50), percentile(&mut floors, 50));
    println!("{what}: a turn {turn:.2} ms, its floor {floor:.2} ms, {:.2} times", turn / floor);
    Ok(())
}

//! Playing some games at once for a while, each as fast as it is answered.

use std::collections::BTreeMap;
use std::fmt;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use futures_util::{StreamExt, stream};
use loremesh_diagnostics::Code;
use loremesh_runtime::{Error, Peer};
use serde::Serialize;
use tokio::sync::watch;
use tokio::task::JoinSet;

use super::sample_game::{SampleGame, TURNS_OF_A_GAME};
use crate::commands::client;

pub const HEADING: &str = "games  turns/s     p50 ms    p90 ms    p99 ms    max ms  failed";
/// Keeps a server that refuses from being asked in a tight loop.
const REST_AFTER_FAILURE: Duration = Duration::from_millis(50);
/// Games are made and deleted outside the timed part, this many at a time.
const CHORES_AT_ONCE: usize = 16;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Round {
    games: usize,
    seconds: f64,
    turns: usize,
    turns_per_second: f64,
    /// Of the turns that were committed; none if none was.
    milliseconds: Option<Percentiles>,
    /// By error code.
    pub failures: BTreeMap<&'static str, Failures>,
}

#[derive(Serialize)]
struct Percentiles {
    p50: f64,
    p90: f64,
    p99: f64,
    max: f64,
}

#[derive(Serialize)]
pub struct Failures {
    pub count: usize,
    pub first: String,
}

/// One who plays a game after another.
struct Player {
    gateway: Peer,
    game: SampleGame,
    left_behind: Vec<SampleGame>,
    outcomes: Vec<Result<Duration, Error>>,
}

impl Round {
    /// Deletes its games afterwards, also if it is `interrupted`.
    pub async fn play(
        gateways: &[Peer],
        games: usize,
        time: Duration,
        mut interrupted: watch::Receiver<bool>,
    ) -> Result<Self> {
        let seats = gateways.iter().cloned().cycle().take(games);
        let seats = stream::iter(seats.take_while(|_| !*interrupted.borrow()));
        let seated: Vec<_> = seats.map(Player::seat).buffered(CHORES_AT_ONCE).collect().await;
        let refusal = seated.iter().find_map(|seat| seat.as_ref().err().cloned());
        let players = seated.into_iter().flatten();
        if let Some(refusal) = refusal {
            delete_games(players.collect()).await;
            return Err(refusal).context("a game of the sample adventure cannot be made");
        }

        let (started, (stop, stopped)) = (Instant::now(), watch::channel(false));
        let playing: JoinSet<_> = players.map(|player| player.play(stopped.clone())).collect();
        let _ = tokio::time::timeout(time, interrupted.wait_for(|it| *it)).await;
        stop.send_replace(true);
        let mut players = playing.join_all().await;
        let outcomes = players.iter_mut().flat_map(|player| player.outcomes.drain(..));
        let round = Self::of(games, started.elapsed(), outcomes);
        delete_games(players).await;
        anyhow::ensure!(!*interrupted.borrow(), "interrupted");
        Ok(round)
    }

    fn of(
        games: usize,
        time: Duration,
        outcomes: impl Iterator<Item = Result<Duration, Error>>,
    ) -> Self {
        let (mut times, mut failures) = (Vec::new(), BTreeMap::new());
        for outcome in outcomes {
            match outcome {
                Ok(time) => times.push(time),
                Err(error) => {
                    let code = error.code().unwrap_or(Code::Internal).as_str();
                    let none_yet = || Failures { count: 0, first: error.to_string() };
                    failures.entry(code).or_insert_with(none_yet).count += 1;
                }
            }
        }
        let (seconds, turns) = (time.as_secs_f64(), times.len());
        let (turns_per_second, milliseconds) = (turns as f64 / seconds, Percentiles::of(times));
        Self { games, seconds, turns, turns_per_second, milliseconds, failures }
    }
}

impl fmt::Display for Round {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:>5} {:>8.0} ", self.games, self.turns_per_second)?;
        match self.milliseconds {
            Some(Percentiles { p50, p90, p99, max }) => {
                [p50, p90, p99, max].iter().try_for_each(|time| write!(out, "{time:>10.2}"))?;
            }
            None => (0..4).try_for_each(|_| write!(out, "{:>10}", "-"))?,
        }
        write!(out, "{:>8}", self.failures.values().map(|it| it.count).sum::<usize>())
    }
}

impl Percentiles {
    fn of(mut times: Vec<Duration>) -> Option<Self> {
        times.sort_unstable();
        let within = |share: usize| {
            let rank = (times.len() * share).div_ceil(100).checked_sub(1)?;
            Some(times.get(rank)?.as_micros() as f64 / 1e3)
        };
        Some(Self { p50: within(50)?, p90: within(90)?, p99: within(99)?, max: within(100)? })
    }
}

impl Player {
    /// The first turn is not timed, as it may fill the server's caches.
    async fn seat(gateway: Peer) -> Result<Self, Error> {
        let mut game = SampleGame::create(gateway.clone()).await?;
        let outcomes = game.turn().await.err().map(Err).into_iter().collect();
        Ok(Self { gateway, game, left_behind: Vec::new(), outcomes })
    }

    async fn play(mut self, stopped: watch::Receiver<bool>) -> Self {
        while !*stopped.borrow() {
            let outcome = self.turn().await;
            if outcome.is_err() {
                tokio::time::sleep(REST_AFTER_FAILURE).await;
            }
            self.outcomes.push(outcome);
        }
        self
    }

    async fn turn(&mut self) -> Result<Duration, Error> {
        // A commit whose answer was lost may have been applied, and the next reply would not fit.
        if self.game.turns >= TURNS_OF_A_GAME || self.game.is_unsure {
            let next = SampleGame::create(self.gateway.clone()).await?;
            self.left_behind.push(std::mem::replace(&mut self.game, next));
        }
        self.game.turn().await
    }
}

async fn delete_games(players: Vec<Player>) {
    let games = players.into_iter().flat_map(|it| it.left_behind.into_iter().chain([it.game]));
    let deleted = stream::iter(games).map(SampleGame::delete).buffer_unordered(CHORES_AT_ONCE);
    let failures: Vec<_> = deleted.filter_map(async |outcome| outcome.err()).collect().await;
    if let Some(first) = failures.first() {
        let games = crate::commands::counted(failures.len(), "game");
        client::warn(format!("{games} called \"loremesh bench\" could not be deleted: {first}"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_round_ranks_its_times_and_counts_its_failures_apart() {
        let times = (1..=200).rev().map(|ms| Ok(Duration::from_millis(ms)));
        let failures = ["one", "two"].map(|message| Err(Error::new(Code::Busy, message)));
        let round = Round::of(3, Duration::from_secs(4), times.chain(failures));
        let line = round.to_string();
        let cells: Vec<_> = line.split_whitespace().collect();
        assert_eq!(cells, ["3", "50", "100.00", "180.00", "198.00", "200.00", "2"]);
        assert_eq!(line.len(), HEADING.len());
        assert!(round.failures["busy"].first.contains("one"));
        assert!(Percentiles::of(Vec::new()).is_none());
    }
}

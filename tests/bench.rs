//! `loremesh bench`. What it measures is never asserted on.

use serde_json::json;

use crate::support::{Workshop, keyed_server};

#[tokio::test]
async fn it_plays_a_round_for_each_number_of_games_and_leaves_none_behind() {
    let (server, admin) = keyed_server(&[]);
    let command = format!("bench --server {} --games 1,3 --seconds 1 --json", server.url);
    let ran = Workshop::new().run_with(&command, &[("LOREMESH_KEY", &admin.secret)]);
    assert_eq!(ran.exit, 0, "{ran:?}");
    let rounds = ran.json()["rounds"].as_array().unwrap().clone();
    assert_eq!(rounds.iter().map(|round| &round["games"]).collect::<Vec<_>>(), [1, 3]);
    for round in rounds {
        assert!(round["turns"].as_u64() >= round["games"].as_u64(), "{round}");
        let time = |share: &str| round["milliseconds"][share].as_f64().unwrap();
        assert!(0.0 < time("p50") && time("p50") <= time("p99") && time("p99") <= time("max"));
    }
    assert_eq!(admin.call("game/ListGames", json!({})).await["games"], json!([]));

    let keyless = Workshop::new().run(&command);
    assert!(keyless.exit == 1 && keyless.err.contains("unauthenticated"), "{keyless:?}");
}

#[test]
fn refused_calls_are_counted_and_named() {
    let limits = [("LOREMESH_LIMITS__CALLS_PER_SECOND", "1"), ("LOREMESH_LIMITS__BURST", "1")];
    let (server, admin) = keyed_server(&limits);
    let command = format!("bench --server {} --games 1 --seconds 1", server.url);
    let ran = Workshop::new().run_with(&command, &[("LOREMESH_KEY", &admin.secret)]);
    assert!(ran.exit == 1 && ran.err.contains("failed with rate-limited"), "{ran:?}");
}

#[test]
fn with_no_server_it_brings_its_own() {
    let ran = Workshop::new().run("bench --games 2 --seconds 1");
    assert!(ran.exit == 0 && ran.out.lines().nth(1).unwrap().trim().starts_with("2 "), "{ran:?}");
}

#[cfg(unix)]
#[tokio::test]
async fn interrupted_while_it_makes_its_games_it_leaves_none_behind() {
    use crate::support::{Process, Server, loremesh};
    let server = Server::start();
    let arguments = ["bench", "--games", "4096", "--seconds", "3600", "--server", &server.url];
    let mut bench = Process::spawn(loremesh().args(arguments));
    let games = async || server.call("game/ListGames", json!({})).await["games"].take();
    while games().await == json!([]) {
        assert!(bench.child.try_wait().unwrap().is_none());
    }
    bench.signal("INT");
    assert_eq!(bench.child.wait().unwrap().code(), Some(1));
    assert_eq!(games().await, json!([]));
}

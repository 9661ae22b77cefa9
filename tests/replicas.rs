//! Replicas come and go under steady play, and a client that never retries sees no failure.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::time::Duration;

use serde_json::json;
use tokio::task::{JoinHandle, block_in_place};

use crate::support::{Client, INNER_SERVICES, Replicas, add};

/// Two games that are played without a pause.
struct Play {
    turns: Arc<AtomicU32>,
    is_over: Arc<AtomicBool>,
    players: Vec<JoinHandle<()>>,
}

impl Play {
    async fn start(client: &Client) -> Self {
        let mut play = Self { turns: Arc::default(), is_over: Arc::default(), players: Vec::new() };
        for _ in 0..2 {
            let (game, turns, is_over) =
                (client.counting_game().await, play.turns.clone(), play.is_over.clone());
            play.players.push(tokio::spawn(async move {
                for turn in (1..).take_while(|_| !is_over.load(SeqCst)) {
                    let played = game.play(&format!("{} [inventory: item=Pebble]", add(1))).await;
                    assert_eq!(played["game"]["flags"]["count"], turn);
                    // With no request id of its own, this is safe only by the gateway's.
                    let member = json!({ "member": { "name": "Oda" } });
                    game.call("AddMember", member).await;
                    game.call("RemoveMember", json!({ "who": "Oda" })).await;
                    game.client.call("catalog/GetLanguages", json!({})).await;
                    turns.fetch_add(1, SeqCst);
                }
            }));
        }
        play
    }

    async fn a_few_turns(&self) {
        let enough = self.turns.load(SeqCst) + 2;
        while self.turns.load(SeqCst) < enough {
            assert!(!self.players.iter().any(JoinHandle::is_finished), "a call failed");
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }

    async fn end(self) {
        self.is_over.store(true, SeqCst);
        for player in self.players {
            player.await.unwrap();
        }
    }
}

async fn survives(end: impl Fn(&mut crate::support::Process)) {
    let mut mesh = Replicas::start(2, &[("LOREMESH_MESH__SECRET", "known-to-all-six-services")]);
    let (client, _gateway) = mesh.gateway(&[]);
    let play = Play::start(&client).await;
    for service in INNER_SERVICES {
        for index in 0..2 {
            play.a_few_turns().await;
            block_in_place(|| end(mesh.replica(service, index)));
            play.a_few_turns().await;
            block_in_place(|| mesh.revive(service, index));
        }
    }
    play.end().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn killing_each_replica_in_turn_fails_no_call() {
    survives(|replica| replica.kill()).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn rolling_every_service_fails_no_call() {
    survives(|replica| replica.stop()).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_replica_that_falls_silent_fails_no_call() {
    let mut mesh = Replicas::start(2, &[]);
    let (client, _gateway) = mesh.gateway(&[]);
    let play = Play::start(&client).await;
    play.a_few_turns().await;
    mesh.replica("story", 0).signal("STOP");
    play.a_few_turns().await;
    play.a_few_turns().await;
    play.end().await;
}

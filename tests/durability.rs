//! No turn is lost, and none is counted twice.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use futures_util::future::join_all;
use serde_json::json;
use tokio::sync::Notify;

use crate::support::{Game, Server, add};

#[tokio::test(flavor = "multi_thread")]
async fn every_answered_commit_survives_a_kill_in_mid_play() {
    let mut server = Server::start();
    let mut game = server.counting_game().await;
    for _ in 0..3 {
        let (answered, under_way) = (Arc::new(AtomicU64::new(0)), Arc::new(Notify::new()));
        let player = tokio::spawn({
            let (game, answered, under_way) = (game.clone(), answered.clone(), under_way.clone());
            async move {
                for played in 0..1000 {
                    let turn = game.play(&add(1)).await["turn"]["number"].as_u64().unwrap();
                    answered.store(turn, Ordering::SeqCst);
                    if played == 5 {
                        under_way.notify_one();
                    }
                }
            }
        });
        under_way.notified().await;
        server = server.crash_and_restart();
        assert!(player.await.is_err(), "the player was cut off");

        game = game.through(&server);
        let (answered, stored) = (answered.load(Ordering::SeqCst), game.get().await);
        // The commit that was in flight may have been stored without being answered.
        assert!((answered..=answered + 1).contains(&stored["turnCount"].as_u64().unwrap()));
        assert_eq!(stored["flags"]["count"], stored["turnCount"]);
    }
}

#[tokio::test]
async fn a_draft_and_a_receipt_survive_a_kill() {
    let server = Server::start();
    let game = server.counting_game().await;
    let token = game.begin(json!({})).await;
    let server = server.crash_and_restart();
    let first = game.through(&server).commit(&token, &add(1)).await.unwrap();
    let server = server.crash_and_restart();
    assert_eq!(game.through(&server).commit(&token, &add(1)).await.unwrap(), first);
}

#[tokio::test]
async fn commits_are_applied_once() {
    let server = Server::start();
    let game = server.counting_game().await;
    races_have_one_winner(&game, &game).await;
}

/// `here` and `there` are one game, perhaps through two servers.
pub async fn races_have_one_winner(here: &Game, there: &Game) {
    for round in 0..10 {
        let token = here.begin(json!({})).await;
        let reply = add(1);
        let answers =
            join_all([here, there, here, there].map(|game| game.commit(&token, &reply))).await;
        let answers: Vec<_> = answers.into_iter().map(Result::unwrap).collect();
        assert!(
            answers.iter().all(|answer| *answer == answers[0]),
            "the same commit answers the same"
        );

        let token = here.begin(json!({})).await;
        let rival = if round % 2 == 0 { token.clone() } else { there.begin(json!({})).await };
        let other_reply = format!("Or else. {reply}");
        let raced = tokio::join!(here.commit(&token, &reply), there.commit(&rival, &other_reply));
        let ((Ok(won), Err(lost)) | (Err(lost), Ok(won))) = raced else {
            panic!("one must win: {raced:?}")
        };
        assert_eq!((lost.http, lost.kind()), (409, ("aborted", "game-changed")));
        assert_eq!(won["game"], there.get().await);
        assert_eq!(won["game"]["flags"]["count"], 2 * (round + 1));
    }
}

#[tokio::test]
async fn a_request_id_makes_any_change_safe_to_retry() {
    let server = Server::start();
    let create = json!({ "requestId": "create" });
    let game = server.create(create.clone()).await;
    assert_eq!(server.create(create).await.id, game.id);
    game.play("One.").await;
    for (method, mut request) in [
        ("SaveCheckpoint", json!({ "name": "here" })),
        ("SetClock", json!({ "day": 9 })),
        ("SelectSwipe", json!({})),
        ("Rewind", json!({ "turn": 0 })),
        ("RestoreCheckpoint", json!({ "name": "here" })),
        ("DeleteCheckpoint", json!({ "name": "here" })),
        ("SaveStory", json!({ "storyJson": "{\"storyVersion\": 1}" })),
        ("BranchGame", json!({})),
    ] {
        request["requestId"] = method.into();
        let first = game.call(method, request.clone()).await;
        let revision = game.get().await["revision"].take();
        assert_eq!(game.call(method, request).await, first, "{method}");
        assert_eq!(game.get().await["revision"], revision, "{method}");
    }
    assert_eq!(
        game.refused("SetClock", json!({ "day": 2, "requestId": "SetClock" })).await.code,
        "request-id-reused"
    );
    for _ in 0..2 {
        game.call("DeleteGame", json!({ "requestId": "delete" })).await;
    }
    assert_eq!(
        server.call("game/ListGames", json!({})).await["games"].as_array().unwrap().len(),
        1
    );
}

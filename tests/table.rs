//! Several players: saying things, and watching the game.

use futures_util::future::join_all;
use loremesh_diagnostics::Code;
use loremesh_proto::game::v1::PlayTurnRequest;
use loremesh_proto::turn::v1::segment;
use serde_json::{Value, json};

use crate::support::{Cluster, Game, PACKAGE, Seat, Server, Watching, Workshop, write_road};

fn texts(messages: &Value) -> Vec<&str> {
    messages.as_array().unwrap().iter().map(|it| it["text"].as_str().unwrap()).collect()
}

async fn caught_up(watcher: &mut Watching, game: &Game) {
    let revision: u64 = game.get().await["revision"].as_str().unwrap().parse().unwrap();
    watcher.until(|it| it.revision() == revision && it.table.is_some()).await;
}

#[tokio::test]
async fn messages_gather_until_a_turn_that_took_them_is_committed() {
    let server = Server::start();
    let game = server.create(json!({ "party": [{ "name": "Ira" }, { "name": "Bo" }] })).await;
    let mut watcher = Seat::at(&game).watch(0, "").await;
    let said = game.call("Say", json!({ "text": "One", "speaker": "bo", "requestId": "a" })).await;
    assert_eq!(said["message"], json!({ "number": "1", "speaker": "Bo", "text": "One" }));
    assert_eq!(
        game.call("Say", json!({ "text": "One", "speaker": "bo", "requestId": "a" })).await,
        said
    );
    watcher.until(|it| it.table.as_ref().is_some_and(|table| table.messages.len() == 1)).await;

    game.call("CancelTurn", json!({ "turnToken": game.begin(json!({})).await })).await;
    let token = game.begin(json!({ "message": "Two", "exclusive": true })).await;
    game.call("Say", json!({ "text": "Three" })).await;
    watcher.until(|it| it.table.as_ref().unwrap().turn_in_progress).await;
    assert_eq!(texts(&game.commit(&token, "A").await.unwrap()["turn"]["messages"]), ["One", "Two"]);
    assert_eq!(texts(&game.regenerate("B").await["turn"]["messages"]), ["One", "Two"]);

    let seat = Seat::at(&game);
    let went_on = seat.play(PlayTurnRequest { go_on: true, ..Default::default() }).await.unwrap();
    assert!(went_on.turn.unwrap().messages.is_empty());
    let messages = seat.say("Four").await.end().await.unwrap().turn.unwrap().messages;
    let messages: Vec<_> =
        messages.iter().map(|it| format!("{}: {}", it.speaker, it.text)).collect();
    assert_eq!(messages, ["Ira: Three", "Ira: Four"]);
    watcher.until(|it| it.turns.len() == 3 && it.table == Some(Default::default())).await;

    let stranger = game.refused("Say", json!({ "text": "Hi", "speaker": "Iraa" })).await;
    assert!(stranger.message.contains("not in the party") && stranger.message.contains("Ira\""));
    assert_eq!(game.refused("Say", json!({ "text": " " })).await.code, "invalid-argument");
    let flood = join_all((0..40).map(|_| game.try_call("Say", json!({ "text": "Hi" })))).await;
    let refused: Vec<_> = flood.into_iter().filter_map(Result::err).map(|it| it.code).collect();
    assert_eq!(refused, ["limit"; 8]);
}

/// Players speak through both doors while two GMs race to play turns.
async fn no_message_is_lost_or_used_twice(doors: [&Game; 2]) {
    let players = join_all((0..4).map(async |player| {
        for line in 0..6 {
            doors[player % 2].call("Say", json!({ "text": format!("{player}.{line}") })).await;
        }
    }));
    let gms = join_all(doors.map(async |game| {
        for _ in 0..6 {
            let _ = game.commit(&game.begin(json!({})).await, "On.").await;
        }
    }));
    tokio::join!(players, gms);
    doors[0].commit(&doors[0].begin(json!({})).await, "Last.").await.unwrap();

    let turns = doors[1].call("ListTurns", json!({})).await;
    let turns = turns["turns"].as_array().unwrap().iter().rev();
    let mut heard: Vec<_> = turns.flat_map(|turn| texts(&turn["messages"])).collect();
    heard.sort_by_key(|text| text.chars().next());
    let said = (0..4).flat_map(|player| (0..6).map(move |line| format!("{player}.{line}")));
    assert_eq!(heard, said.collect::<Vec<_>>());
}

/// Both watchers see each change that is made through either door, and one who resumes misses none.
async fn watchers_see_the_same_changes(doors: [&Game; 2]) {
    let [game, other] = doors;
    let mut watchers = join_all(doors.map(async |door| Seat::at(door).watch(0, "").await)).await;
    for watcher in &mut watchers {
        caught_up(watcher, game).await;
    }
    game.play("One.").await;
    other.play("Two.").await;
    game.regenerate("Two again.").await;
    other.call("SelectSwipe", json!({ "swipe": 0 })).await;
    game.play("Three.").await;
    other.call("SaveCheckpoint", json!({ "name": "third" })).await;
    game.call("Rewind", json!({ "turn": 1 })).await;
    other.call("SetClock", json!({ "day": 4 })).await;
    game.play("Two at last.").await;
    other.call("RestoreCheckpoint", json!({ "name": "third" })).await;

    for watcher in &mut watchers {
        caught_up(watcher, game).await;
        let told = watcher.changes.iter().map(|change| {
            let turns: Vec<_> = change.turns.iter().map(|turn| turn.narration.as_str()).collect();
            format!("{}+{}", change.kept_turns, turns.concat())
        });
        let wanted = "0+ | 0+One. | 1+Two. | 1+Two again. | 1+Two. | 2+Three. | 1+ | 1+ | 1+Two at last. | 1+Two.Three.";
        assert_eq!(told.collect::<Vec<_>>().join(" | "), wanted);
        assert_eq!(watcher.narrations(), ["One.", "Two.", "Three."]);
    }
    for (after, kept) in [(0, 0), (4, 1), (5, 2), (7, 1), (10, 3), (99, 0)] {
        let mut resumed = Seat::at(other).watch(after, "").await;
        caught_up(&mut resumed, game).await;
        assert_eq!((resumed.changes[0].kept_turns, resumed.turns.len() as u32), (kept, 3 - kept));
    }

    game.call("DeleteGame", json!({})).await;
    for watcher in &mut watchers {
        assert_eq!(watcher.next().await.unwrap_err().code(), Some(Code::UnknownGame));
    }
}

#[tokio::test]
async fn one_server_shares_a_table() {
    let server = Server::start();
    let [spoken, watched] = [server.create(json!({})).await, server.counting_game().await];
    no_message_is_lost_or_used_twice([&spoken; 2]).await;
    watchers_see_the_same_changes([&watched; 2]).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL at TEST_POSTGRES_URL and Redis at TEST_REDIS_URL"]
async fn two_replicas_share_a_table() {
    let cluster = Cluster::start().await;
    let (other_door, _processes) = cluster.second_door();
    let [spoken, watched] = [cluster.create(json!({})).await, cluster.counting_game().await];
    no_message_is_lost_or_used_twice([&spoken, &spoken.through(&other_door)]).await;
    watchers_see_the_same_changes([&watched, &watched.through(&other_door)]).await;
}

#[tokio::test]
async fn each_watcher_reads_the_labels_in_their_own_language() {
    let (server, workshop) = (Server::start(), Workshop::new());
    write_road(&workshop, 1);
    workshop.run("rules pack road --out road.json");
    for command in ["language de", "import road.json"] {
        assert_eq!(workshop.run(&format!("catalog {command} --server {}", server.url)).exit, 0);
    }
    let game = server.create(json!({ "rulesetId": PACKAGE })).await;
    let seat = Seat::at(&game);
    let watchers =
        [(seat.watch(0, "de").await, "Gesundheit"), (seat.watch(0, "en").await, "Health")];
    game.play("Health. [sheet: op=damage pool=hp amount=1]").await;
    for (mut watcher, label) in watchers {
        caught_up(&mut watcher, &game).await;
        let Some(segment::Kind::Sheet(change)) = &watcher.turns[0].segments[1].kind else {
            panic!()
        };
        assert_eq!((change.target.as_str(), watcher.narrations()[0]), (label, "Health."));
    }
}

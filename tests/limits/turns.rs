//! What a turn takes, and that the largest can be read again.

use loremesh_proto::game::v1::{CommitTurnRequest, ListTurnsRequest};
use serde_json::{Value, json};

use super::{KIB, MIB, default_client};
use crate::support::{Game, Seat, Server, add};

/// The field's limit is taken, and one more is refused with the limit's number.
async fn is_the_limit(game: &Game, method: &str, limit: usize, request: impl Fn(usize) -> Value) {
    let past = game.refused(method, request(limit + 1)).await;
    assert!(past.code == "limit" && past.message.contains(&limit.to_string()), "{past:?}");
    game.call(method, request(limit)).await;
}

/// Of two bytes a letter where it can be, since these limits count bytes.
fn text(bytes: usize) -> String {
    "é".repeat(bytes / 2) + &"a".repeat(bytes % 2)
}

#[tokio::test]
async fn messages_a_draft_and_a_reply_have_their_limits() {
    let server = Server::start();
    let game = server.create(json!({ "test": true })).await;
    is_the_limit(&game, "BeginTurn", 64 * KIB, |n| json!({ "message": text(n) })).await;
    is_the_limit(&game, "BeginTurn", 64 * KIB, |n| json!({ "messages": [{ "text": text(n) }] }))
        .await;
    let hello = json!({ "text": "Hello." });
    is_the_limit(&game, "BeginTurn", 32, |n| json!({ "messages": vec![&hello; n] })).await;
    is_the_limit(&game, "BeginTurn", 24 * 3600, |n| json!({ "ttlSeconds": n })).await;
    is_the_limit(&game, "BeginTurn", 1000, |n| json!({ "dice": vec![1; n] })).await;
    let token = game.begin(json!({})).await;
    is_the_limit(&game, "CommitTurn", MIB, |n| json!({ "turnToken": token, "reply": text(n) }))
        .await;

    is_the_limit(&game, "Say", 64 * KIB, |n| json!({ "text": text(n) })).await;
    for _ in 1..32 {
        game.call("Say", hello.clone()).await;
    }
    assert!(game.refused("Say", hello).await.message.contains("32 messages wait"));
}

#[tokio::test]
async fn a_turn_that_is_played_whole_has_the_same_limits() {
    let server = Server::start();
    let game = server.create(json!({})).await;
    for (field, limit) in [("message", 64 * KIB), ("gmReply", MIB)] {
        for (bytes, code) in [(limit + 1, "limit"), (limit, "")] {
            let request = json!({ "gameId": game.id, field: "a".repeat(bytes) });
            assert_eq!(server.stream("game/PlayTurn", request).await.rest().await.1, code);
        }
    }
}

fn refusals(committed: &Value) -> Vec<&str> {
    let refusals = committed["turn"]["refusals"].as_array().unwrap();
    refusals.iter().map(|refusal| refusal["code"].as_str().unwrap()).collect()
}

#[tokio::test]
async fn a_reply_applies_256_tags_of_1500_characters_and_answers_1024() {
    let server = Server::start();
    let game = server.counting_game().await;
    for (tags, refused, count) in
        [(256, 0, 256), (257, 1, 512), (1024, 768, 768), (1025, 768, 1024)]
    {
        let committed = game.play(&add(1).repeat(tags)).await;
        assert_eq!(refusals(&committed), vec!["limit"; refused]);
        assert_eq!(committed["game"]["flags"]["count"], count);
        assert_eq!(committed["turn"]["narration"], vec!["So it goes."; tags].join(" "));
    }
    let prompt = game.call("BeginTurn", json!({})).await["prompt"]["turn"].to_string();
    assert!(prompt.contains("first 256 tags"), "{prompt}");

    let tag = |length: usize| format!("[story: flag=count{}add=1]", " ".repeat(length - 15));
    assert_eq!(refusals(&game.play(&tag(1500)).await), [""; 0]);
    assert_eq!(refusals(&game.play(&tag(1501)).await), ["limit"]);
}

#[tokio::test]
async fn a_reply_may_pass_3650_days() {
    let server = Server::start();
    let game = server.counting_game().await;
    let decade = "[world: days=\"365\"]".repeat(10);
    let at = game.play(&decade).await;
    assert!(refusals(&at).is_empty() && at["game"]["clock"]["day"] == 3651, "{}", at["game"]);
    let past = game.play(&format!("{decade}[world: days=\"1\"]")).await;
    assert!(refusals(&past) == ["limit"] && past["game"]["clock"]["day"] == 7301);
    let prompt = game.call("BeginTurn", json!({})).await["prompt"]["turn"].to_string();
    assert!(prompt.contains("3650 days"), "{prompt}");
}

#[tokio::test]
async fn the_largest_replies_are_committed_listed_and_watched_by_a_default_client() {
    let server = Server::start();
    let (game, mut client) = (server.counting_game().await, default_client(&server));
    let filling = |piece: &str| piece.repeat(MIB / piece.len());
    // The longest answers that the shortest tags can have, and then prose, which is told thrice.
    let refused = format!("[{}: a=b]", "n".repeat(40)).repeat(1024);
    let mixed = "a".repeat(MIB - refused.len()) + &refused;
    for reply in [filling("[a:b=c]"), filling("a"), mixed] {
        let token = game.begin(json!({ "message": text(64 * KIB) })).await;
        let (game_id, turn_token) = (game.id.clone(), token.as_str().unwrap().to_owned());
        let commit = CommitTurnRequest { game_id, turn_token, reply, ..Default::default() };
        client.commit_turn(commit).await.unwrap();
    }

    let mut list = ListTurnsRequest { game_id: game.id.clone(), ..Default::default() };
    for number in [3, 2, 1] {
        let page = client.list_turns(list.clone()).await.unwrap().into_inner();
        assert_eq!(page.turns.iter().map(|turn| turn.number).collect::<Vec<_>>(), [number]);
        list.page_token = page.next_page_token;
    }
    assert_eq!(list.page_token, "");

    let mut watching = Seat::at(&game).watch(0, "").await;
    watching.until(|watching| !watching.turns.is_empty()).await;
    assert_eq!(watching.turns.iter().map(|turn| turn.number).collect::<Vec<_>>(), [3]);
}

//! Bad input gets a clear error with a stable code, and changes nothing.

use serde_json::json;

use crate::support::{Client, SAMPLE_RULESET, SAMPLE_WORLD, Server};

#[tokio::test]
async fn a_refused_call_leaves_the_game_as_it_was() {
    let server = Server::start();
    let game = server.counting_game().await;
    assert_eq!(game.refused("BeginTurn", json!({ "regenerate": true })).await.code, "no-turn");
    let (stale, cancelled) = (game.begin(json!({})).await, game.begin(json!({})).await);
    game.call("CancelTurn", json!({ "turnToken": cancelled })).await;
    game.play("One.").await;
    let (before, token) =
        (game.get().await, game.begin(json!({ "message": "a".repeat(64 << 10) })).await);

    for (method, request, status, code) in [
        ("CommitTurn", json!({ "turnToken": stale }), "aborted", "game-changed"),
        ("CommitTurn", json!({ "turnToken": cancelled }), "not_found", "unknown-token"),
        ("CommitTurn", json!({ "turnToken": "\0" }), "not_found", "unknown-token"),
        ("CommitTurn", json!({}), "invalid_argument", "invalid-argument"),
        (
            "CommitTurn",
            json!({ "turnToken": token, "reply": "a".repeat((1 << 20) + 1) }),
            "invalid_argument",
            "limit",
        ),
        (
            "BeginTurn",
            json!({ "message": "a".repeat((64 << 10) + 1) }),
            "invalid_argument",
            "limit",
        ),
        ("BeginTurn", json!({ "mesage": "Hello." }), "invalid_argument", "malformed-request"),
        ("BeginTurn", json!({ "message": 7 }), "invalid_argument", "malformed-request"),
        ("SelectSwipe", json!({ "swipe": 1 }), "not_found", "unknown-entry"),
        ("Rewind", json!({ "turn": 2 }), "not_found", "unknown-entry"),
        ("BranchGame", json!({ "entryId": u64::MAX.to_string() }), "not_found", "unknown-entry"),
        ("RestoreCheckpoint", json!({ "name": "nowhere" }), "not_found", "unknown-checkpoint"),
        ("SaveCheckpoint", json!({ "name": " " }), "invalid_argument", "invalid-argument"),
        ("SetClock", json!({ "timeOfDay": "teatime" }), "invalid_argument", "invalid-argument"),
        ("SaveStory", json!({ "storyJson": "{" }), "invalid_argument", "story_invalid"),
        ("ListTurns", json!({ "pageToken": "?" }), "invalid_argument", "invalid-argument"),
        ("Rewnd", json!({}), "unimplemented", "unknown-call"),
    ] {
        assert_eq!(game.refused(method, request).await.kind(), (status, code), "{method}");
    }
    assert_eq!(game.get().await, before);
    game.commit(&token, &"a".repeat(1 << 20)).await.unwrap();
}

#[tokio::test]
async fn a_game_that_cannot_be_set_up_is_not_created() {
    let server = Server::start();
    let lost = json!({ "storyVersion": 1, "events": [{ "id": "go", "when": { "on": "start" }, "do": [{ "move": "p99" }] }] });
    let lost = server.import(&lost).await;
    let crowd: Vec<_> = (0..33).map(|n| json!({ "name": format!("Member {n}") })).collect();
    for (request, code, cause) in [
        (
            json!({ "rulesetId": "sample/lantern-raod" }),
            "unknown-document",
            "did you mean \"sample/lantern-road\"",
        ),
        (
            json!({ "rulesetId": SAMPLE_RULESET, "rulesetVersion": 9 }),
            "unknown-document",
            "version 9",
        ),
        (json!({ "rulesetId": SAMPLE_WORLD }), "wrong-kind", "is a world"),
        (
            json!({ "rulesetId": SAMPLE_RULESET, "layers": ["bedtim"] }),
            "ruleset_layer_unknown",
            "bedtime",
        ),
        (json!({ "layers": ["bedtime"] }), "invalid-argument", "ruleset_id"),
        (
            json!({ "worldId": SAMPLE_WORLD, "storyId": lost }),
            "story_invalid",
            "events.0.do.0.move",
        ),
        (json!({ "party": [{ "name": "" }] }), "invalid-party", "name"),
        (json!({ "party": crowd }), "limit", "32"),
    ] {
        let refusal = server.try_call("game/CreateGame", request).await.unwrap_err();
        assert!(refusal.code == code && refusal.message.contains(cause), "{refusal:?}");
    }
    assert_eq!(server.call("game/ListGames", json!({})).await["games"], json!([]));
}

#[tokio::test]
async fn a_body_that_is_not_the_calls_json_is_refused() {
    let server = Server::start();
    let json = "application/json";
    for (content_type, body, http, code) in [
        (json, "{\"seed\": ".to_owned(), 400, "malformed-request"),
        (json, "{} {}".to_owned(), 400, "malformed-request"),
        (json, "[".repeat(100_000), 400, "malformed-request"),
        ("text/plain", "{}".to_owned(), 400, "malformed-request"),
        (json, " ".repeat((16 << 20) + 1), 429, "too-large"),
    ] {
        let request = server
            .http
            .post(server.address("game/CreateGame"))
            .header("content-type", content_type);
        let refusal = Client::read(request.body(body).send().await.unwrap()).await.unwrap_err();
        assert_eq!((refusal.http, refusal.code.as_str()), (http, code), "{refusal:?}");
    }
}

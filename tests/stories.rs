//! Editing a story through the two story routes.

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{SAMPLE_WORLD, Server, add, counting_story};

async fn send(server: &Server, method: Method, path: &str, body: Value) -> (u16, Value) {
    let response = server
        .http
        .request(method, format!("{}{path}", server.url))
        .json(&body)
        .send()
        .await
        .unwrap();
    (response.status().as_u16(), response.json().await.unwrap())
}

#[tokio::test]
async fn both_routes_save_read_and_delete_a_script() {
    let server = Server::start();
    let game = server.create(json!({ "worldId": SAMPLE_WORLD })).await;
    for path in
        [format!("/api/game/{}/story", game.id), format!("/api/game-worlds/{SAMPLE_WORLD}/story")]
    {
        let send = |method, body| send(&server, method, &path, body);
        let (_, first) = send(Method::GET, Value::Null).await;
        assert_eq!(first["story"]["events"][0]["id"], "summons");

        let saved = json!({ "story": counting_story() });
        let replace = json!({ "story": counting_story(), "expected": first["story"] });
        assert_eq!(send(Method::PUT, replace.clone()).await, (200, saved.clone()));
        let (http, stale) = send(Method::PUT, replace).await;
        assert_eq!(
            (http, &stale["reason"], &stale["story"]),
            (409, &json!("stale"), &counting_story())
        );

        let events: Vec<_> = (0..9).map(|n| json!({ "id": format!("e{n}"), "when": { "on": "start" }, "do": [{ "move": "p99" }] })).collect();
        let (http, misfit) =
            send(Method::PUT, json!({ "story": { "storyVersion": 1, "events": events } })).await;
        assert_eq!((http, misfit["problems"].as_array().unwrap().len()), (400, 9));
        assert_eq!(send(Method::PUT, counting_story()).await.0, 400);
        assert_eq!(send(Method::GET, Value::Null).await, (200, saved));

        assert_eq!(send(Method::DELETE, Value::Null).await, (200, json!({ "story": null })));
        assert_eq!(
            send(Method::PUT, json!({ "story": counting_story(), "expected": null })).await.0,
            200
        );
    }
    assert_eq!(send(&server, Method::GET, "/api/game/nobody/story", Value::Null).await.0, 404);
}

#[tokio::test]
async fn an_edit_aborts_a_turn_in_progress_and_survives_a_rewind() {
    let server = Server::start();
    let game = server.create(json!({})).await;
    game.play("One.").await;
    let token = game.begin(json!({})).await;
    game.call("SaveStory", json!({ "storyJson": counting_story().to_string() })).await;
    assert_eq!(game.commit(&token, &add(1)).await.unwrap_err().status, "aborted");
    game.call("Rewind", json!({ "turn": 0 })).await;
    assert_eq!(game.play(&add(1)).await["game"]["flags"]["count"], 1);
}

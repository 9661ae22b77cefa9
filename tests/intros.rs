//! A game's intro, and its next game session.

use serde_json::json;

use crate::support::{SAMPLE_WORLD, Server, add, counting_story};

#[tokio::test]
async fn a_defined_intro_is_turn_one_word_for_word_however_it_is_told_again() {
    let server = Server::start();
    let text = format!("Nine days of rain.\n\n{}", add(5));
    let story = server.import(&counting_story()).await;
    let intro = json!({ "mode": "defined", "text": text });
    let game =
        server.create(json!({ "worldId": SAMPLE_WORLD, "storyId": story, "intro": intro })).await;
    let created = game.get().await;
    assert_eq!([&created["turnCount"], &created["clock"]["minute"]], [1, 0]);

    let begun = game.call("BeginTurn", json!({ "regenerate": true })).await;
    assert_eq!(begun["definedReply"], text);
    let again = game.commit(&begun["turnToken"], &add(1)).await.unwrap();
    assert_eq!([&again["turn"]["number"], &again["turn"]["swipeCount"]], [1, 2]);
    assert_eq!(again["turn"]["reply"], text);
    assert_eq!(again["game"]["flags"], created["flags"]);

    let first = game.play("The road is mud.").await["turn"].take();
    assert_eq!((&first["number"], &first["fired"]), (&json!(2), &json!(["dawn"])));
}

#[tokio::test]
async fn an_intro_of_no_known_mode_or_with_no_text_creates_no_game() {
    let server = Server::start();
    for intro in
        [json!({ "mode": "sung", "text": "La." }), json!({ "mode": "defined", "text": " " })]
    {
        let refusal =
            server.try_call("game/CreateGame", json!({ "intro": intro })).await.unwrap_err();
        assert_eq!(refusal.status, "invalid_argument", "{refusal:?}");
    }
    assert_eq!(server.call("game/ListGames", json!({})).await["games"], json!([]));
}

#[tokio::test]
async fn the_next_session_keeps_what_happened_and_is_counted_once() {
    let server = Server::start();
    let game = server.counting_game().await;
    game.play(&add(2)).await;
    for _ in 0..2 {
        game.call("StartNextSession", json!({ "requestId": "evening-2" })).await;
    }
    let played = game.play(&add(1)).await;
    assert_eq!([&played["game"]["session"], &played["turn"]["number"]], [2, 2]);
    assert_eq!(
        (&played["game"]["flags"]["count"], &played["turn"]["fired"]),
        (&json!(3), &json!([]))
    );
    assert_eq!(game.call("Rewind", json!({ "turn": 1 })).await["game"]["session"], 1);
}

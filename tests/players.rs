//! What a player's key sees and does.

use loremesh_proto::game::v1::game_service_client::GameServiceClient;
use loremesh_proto::game::v1::{
    GetGameRequest, GetOverworldRequest, ListTurnsRequest, WatchGameRequest,
};
use prost::Message;
use serde_json::{Value, json};

use crate::support::{Game, Holder, SAMPLE_RULESET, SAMPLE_WORLD, Server, framed, keyed_server};

/// Every secret of the game has this word in it.
const SECRET: &str = "hush";
const REPLY: &str = "<think>hush</think>The road is dry. [story: flag=\"hush_count\" add=\"1\"] \
    [story: event=\"hush_typo\"] [place: name=\"Sedge\" size=\"village\"]";

/// A game of Ira and Oda with one turn played, as its GM sees it, and Oda's key.
async fn table() -> (Server, Game, Holder) {
    let (server, admin) = keyed_server(&[]);
    let gm = admin.mint(json!({ "role": "ROLE_GM" })).await;
    let story = gm
        .import(&json!({
            "storyVersion": 1,
            "flags": [{ "id": "hush_count", "kind": "number", "initial": 0, "gm": true }],
            "knowledge": [{ "id": "hush_lore", "keys": ["go"], "text": "Hush: the ferry is cursed." }],
            "events": [{ "id": "hush_dawn", "when": { "on": "start" }, "do": [{ "tell": "A hush." }] }],
        }))
        .await;
    let party = json!([{ "name": "Ira" }, { "name": "Oda", "bag": { "moons": 10 } }]);
    let setup = json!({ "rulesetId": SAMPLE_RULESET, "worldId": SAMPLE_WORLD, "storyId": story, "party": party });
    let game = gm.create(setup).await;
    game.play(REPLY).await;
    let oda = gm.mint(json!({ "role": "ROLE_PLAYER", "gameId": game.id, "member": "Oda" })).await;
    (server, game, oda)
}

fn has_secret(seen: impl std::fmt::Debug) -> bool {
    format!("{seen:?}").contains(SECRET)
}

#[tokio::test]
async fn a_player_sees_the_story_and_none_of_its_workings() {
    let (_server, game, oda) = table().await;
    let hers = game.through(&oda);
    for call in ["GetGame", "ListTurns"] {
        assert!(has_secret(game.call(call, json!({})).await));
        assert!(!has_secret(hers.call(call, json!({})).await));
    }
    let (seen, turns) = (hers.get().await, hers.call("ListTurns", json!({})).await);
    assert!(seen.get("flags").is_none() && seen["world"].get("morale").is_none());
    assert_eq!((&seen["turnCount"], &seen["clock"]), (&json!(1), &game.get().await["clock"]));
    assert_eq!(turns["turns"][0]["narration"], "The road is dry.");

    let mut grpc = GameServiceClient::new(oda.peer());
    let (get, list) = (
        GetGameRequest { game_id: game.id.clone() },
        ListTurnsRequest { game_id: game.id.clone(), ..Default::default() },
    );
    let seen = grpc.get_game(get).await.unwrap().into_inner();
    let turns = grpc.list_turns(list.clone()).await.unwrap().into_inner();
    assert_eq!(turns.turns[0].narration, "The road is dry.");
    assert!(!has_secret((seen, turns)));

    let web = oda.http.post(oda.address("game/ListTurns")).body(framed(&list.encode_to_vec()));
    let web = web.header("content-type", "application/grpc-web").send().await.unwrap();
    let web = web.text().await.unwrap();
    assert!(web.contains("The road is dry.") && web.contains("grpc-status:0") && !has_secret(web));

    let overworld = GetOverworldRequest { game_id: game.id.clone(), gm_view: true };
    assert_eq!(
        grpc.get_overworld(overworld).await.unwrap_err().code(),
        tonic::Code::PermissionDenied
    );
    assert_eq!(hers.refused("GetOverworld", json!({ "gmView": true })).await.code, "forbidden");
}

#[tokio::test]
async fn a_player_plays_as_their_own_member_in_their_own_game() {
    let (_server, game, oda) = table().await;
    let hers = game.through(&oda);
    let ware = hers.call("GetMarket", json!({})).await["market"]["sellers"][0]["wares"][0].take();
    for who in ["", "oda"] {
        let bought = hers.call("BuyItem", json!({ "item": ware["ref"], "who": who })).await;
        assert_eq!(bought["change"]["who"], "Oda");
    }
    let as_ira = hers.refused("BuyItem", json!({ "item": ware["ref"], "who": "Ira" })).await;
    assert_eq!(as_ira.code, "forbidden");
    let refused = hers.refused("SellItem", json!({ "item": "Moonbeam" })).await;
    assert_eq!(
        refused.message,
        game.refused("SellItem", json!({ "item": "Moonbeam", "who": "Oda" })).await.message
    );

    for read in ["GetParty", "GetOverworld", "ExportSheet", "ListCatalogEntries"] {
        assert_eq!(hers.call(read, json!({})).await, game.call(read, json!({})).await);
    }
    let walked = hers.call("Walk", json!({ "to": { "placeId": "p3" } })).await;
    assert_eq!(walked["game"]["world"]["place"]["id"], "p3");

    let other = game.client.create(Value::Object(Default::default())).await.through(&oda);
    assert_eq!(other.refused("GetGame", json!({})).await.kind(), ("not_found", "unknown-game"));
    assert_eq!(oda.try_call("game/ListGames", json!({})).await.unwrap_err().code, "forbidden");
    oda.call("catalog/ListTileChoices", json!({})).await;
}

#[tokio::test]
async fn a_players_streams_hold_no_secret_and_end_with_their_key() {
    let (_server, game, oda) = table().await;
    let (hers, here) = (game.through(&oda), || json!({ "gameId": game.id }));
    let mut watching = oda.stream("game/WatchGame", here()).await;
    let watch = WatchGameRequest { game_id: game.id.clone(), ..Default::default() };
    let mut grpc = GameServiceClient::new(oda.peer()).watch_game(watch).await.unwrap().into_inner();
    let first = watching.next().await.unwrap();
    assert_eq!(first["change"]["turns"][0]["narration"], "The road is dry.");
    assert!(!has_secret((first, grpc.message().await.unwrap().unwrap())));
    assert!(has_secret(game.client.stream("game/WatchGame", here()).await.next().await));

    assert_eq!(hers.call("Say", json!({ "text": "Hello." })).await["message"]["speaker"], "Oda");
    assert_eq!(
        hers.refused("Say", json!({ "text": "Hi.", "speaker": "Ira" })).await.code,
        "forbidden"
    );
    let as_gm = json!({ "gameId": game.id, "gmReply": "Oda finds gold." });
    assert_eq!(oda.stream("game/PlayTurn", as_gm).await.rest().await.1, "forbidden");
    let (events, code) = oda.stream("game/PlayTurn", here()).await.rest().await;
    assert_eq!((&events.last().unwrap()["played"]["turn"]["number"], &*code), (&json!(2), ""));
    assert!(!has_secret(events));

    game.client.call("key/RevokeKey", json!({ "id": oda.id })).await;
    let (rest, code) = watching.rest().await;
    assert!(code == "unauthenticated" && !has_secret(rest), "{code}");
    let ended = loop {
        if let Err(status) = grpc.message().await.map(Option::unwrap) {
            break status;
        }
    };
    assert_eq!(ended.code(), tonic::Code::Unauthenticated);
}

#[tokio::test]
async fn each_key_has_request_ids_of_its_own() {
    let (_server, game, oda) = table().await;
    for (seat, text, number) in [(&game, "One.", "1"), (&game.through(&oda), "Two.", "2")] {
        for _try in 0..2 {
            let said = seat.call("Say", json!({ "text": text, "requestId": "1" })).await;
            assert_eq!(said["message"]["number"], number);
        }
    }
}

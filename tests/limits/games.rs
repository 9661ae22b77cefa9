//! The size of a party, of a fight, of a game's set-up and of a page.

use serde_json::{Value, json};

use super::{KIB, filled};
use crate::support::{SAMPLE_RULESET, Server, keyed_server};

fn party(size: usize) -> Value {
    (0..size).map(|number| json!({ "name": format!("Member {number}") })).collect()
}

#[tokio::test]
async fn a_party_has_32_members_however_they_join() {
    let server = Server::start();
    let past = server.try_call("game/CreateGame", json!({ "party": party(33) })).await.unwrap_err();
    assert!(past.code == "limit" && past.message.contains("32"), "{past:?}");
    server.create(json!({ "party": party(32) })).await;

    let add = |name: &str| json!({ "member": { "name": name } });
    let game = server.create(json!({ "party": party(31) })).await;
    game.call("AddMember", add("Oda")).await;
    let past = game.refused("AddMember", add("Wen")).await;
    assert!(past.code == "limit" && past.message.contains("32"), "{past:?}");

    let game = server.create(json!({ "party": party(31) })).await;
    let join = |name| format!("[party_change: character=\"{name}\" change=\"add\"]");
    let played = game.play(&(join("Oda") + &join("Wen"))).await;
    assert_eq!(played["game"]["party"].as_array().unwrap().len(), 32);
    assert_eq!(played["turn"]["refusals"][0]["code"], "limit");
}

#[tokio::test]
async fn a_member_with_the_longest_name_can_hold_a_key_and_speak() {
    let (_server, admin) = keyed_server(&[]);
    let (longest, too_long) = ("क".repeat(120), "क".repeat(121));
    let game = admin.create(json!({ "party": [{ "name": longest }] })).await;
    let past = game.refused("AddMember", json!({ "member": { "name": too_long } })).await;
    assert!(past.message.contains("120 characters"), "{past:?}");

    let key = |member: &str| json!({ "role": "ROLE_PLAYER", "gameId": game.id, "member": member });
    let past = admin.try_call("key/CreateKey", key(&too_long)).await.unwrap_err();
    assert!(past.code == "limit" && past.message.contains("120 characters"), "{past:?}");
    let player = admin.mint(key(&longest)).await;
    let message = json!({ "speaker": longest, "text": "Hello." });
    let said = game.through(&player).call("Say", message.clone()).await;
    assert_eq!(said["message"]["speaker"], longest);
    game.begin(json!({ "messages": [message] })).await;
}

#[tokio::test]
async fn a_sheet_may_be_64_kib_and_a_game_may_have_64_layers() {
    let server = Server::start();
    let with_sheet = |bytes| {
        let sheet = filled(json!({ "v": 1, "build": {} }), "unread", bytes);
        json!({ "rulesetId": SAMPLE_RULESET, "party": [{ "name": "Ira", "sheetJson": sheet }] })
    };
    server.create(with_sheet(64 * KIB)).await;
    let past = server.try_call("game/CreateGame", with_sheet(64 * KIB + 1)).await.unwrap_err();
    assert!(past.message.contains("64 KiB"), "{past:?}");

    let mut layers = Vec::new();
    for number in 0..65 {
        let layer = json!({ "id": format!("house_{number}"), "label": "House rule" });
        let file = json!({
            "format": "loremesh-layer", "version": 1, "ruleset": "lantern-road", "layer": layer,
        });
        layers.push(server.import(&file).await);
    }
    let with_layers = |count| json!({ "rulesetId": SAMPLE_RULESET, "layers": layers[..count] });
    server.create(with_layers(64)).await;
    let past = server.try_call("game/CreateGame", with_layers(65)).await.unwrap_err();
    assert!(past.code == "limit" && past.message.contains("64"), "{past:?}");
}

#[tokio::test]
async fn a_fight_holds_256_foes() {
    let server = Server::start();
    let game = server.counting_game().await;
    let eels = |count| json!({ "creatures": vec!["Toll Eel"; count] });
    let past = game.refused("StartFight", eels(257)).await;
    assert!(past.code == "limit" && past.message.contains("256"), "{past:?}");
    let started = game.call("StartFight", eels(256)).await;
    assert_eq!(started["fight"]["fighters"].as_array().unwrap().len(), 1 + 256);
    let past = game.refused("StepFight", json!({ "join": eels(1) })).await;
    assert!(past.message.contains("256"), "{past:?}");
}

#[tokio::test]
async fn a_page_holds_200_rows() {
    let server = Server::start();
    let game = server.create(json!({})).await;
    for number in 1..=201 {
        game.call("SaveCheckpoint", json!({ "name": number.to_string() })).await;
        if number >= 200 {
            let page = game.call("ListCheckpoints", json!({ "pageSize": 1000 })).await;
            assert_eq!(page["checkpoints"].as_array().unwrap().len(), 200);
            assert_eq!(page["nextPageToken"] == "", number == 200);
        }
    }
}

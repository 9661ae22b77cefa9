//! A turn, from the prompt to the answered reply.

use serde_json::{Value, json};

use crate::support::{SAMPLE_RULESET, SAMPLE_WORLD, Server, add};

const CHECK: &str = "[skill_check: skill=\"Notice\" dc=\"12\"]";

#[tokio::test]
async fn a_turn_passes_through_all_three_evaluators() {
    let server = Server::start();
    let game = server.counting_game().await;
    let before = game.get().await;
    let begun = game.call("BeginTurn", json!({ "message": "We look round." })).await;
    assert_eq!(game.get().await, before, "beginning a turn changes nothing");
    let prompt = begun["prompt"]["turn"].as_str().unwrap();
    assert!(
        ["The sun comes up.", "Candlewick", "Ira"].iter().all(|told| prompt.contains(told)),
        "{prompt}"
    );

    let reply = format!(
        "You squint. {CHECK} A tile falls. [sheet: op=damage pool=hp amount=2] [omen: a=b] [place: name=Pennyford] {}",
        add(3)
    );
    let Value::Object(committed) = game.commit(&begun["turnToken"], &reply).await.unwrap() else {
        panic!()
    };
    let turn = &committed["turn"];
    assert_eq!(turn["narration"], "You squint. A tile falls. So it goes.");
    assert_eq!(
        (&turn["number"], &turn["fired"], &turn["marked"]),
        (&json!(1), &json!(["dawn"]), &json!([]))
    );
    assert_eq!(turn["refusals"][0]["code"], "unknown-tag");
    let kinds = turn["segments"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|segment| segment.as_object().unwrap().keys());
    assert_eq!(kinds.collect::<Vec<_>>(), ["prose", "check", "prose", "sheet", "arrival", "prose"]);
    assert_eq!(committed["game"]["flags"], json!({ "count": 3 }));
    assert_eq!(committed["game"]["clock"], json!({ "day": 1, "hour": 8, "minute": 15 }));
    assert_eq!(committed["game"], game.get().await);

    let next = game.call("BeginTurn", json!({})).await;
    assert_eq!(next["prompt"]["standing"], begun["prompt"]["standing"]);
    let prompt = next["prompt"]["turn"].as_str().unwrap();
    assert!(
        ["Notice", "unknown-tag", "Go on"].iter().all(|told| prompt.contains(told)),
        "{prompt}"
    );
}

#[tokio::test]
async fn a_game_needs_no_document_at_all() {
    let server = Server::start();
    let game = server.create(json!({})).await;
    let played = game.play(&format!("[inventory: item=Rope] {CHECK} {}", add(1))).await;
    assert_eq!(played["turn"]["refusals"].as_array().unwrap().len(), 2);
    assert_eq!(played["game"]["flags"], json!({}));
    assert_eq!(game.call("GetParty", json!({})).await["members"][0]["bag"][0]["label"], "Rope");
}

#[tokio::test]
async fn a_chosen_layer_reaches_the_prompt() {
    let server = Server::start();
    for (layers, is_cold) in [(json!([]), false), (json!(["hard_winter"]), true)] {
        let game = server
            .create(
                json!({ "rulesetId": SAMPLE_RULESET, "worldId": SAMPLE_WORLD, "layers": layers }),
            )
            .await;
        assert_eq!(game.get().await["setup"]["layers"], layers);
        let begun = game.call("BeginTurn", json!({})).await;
        assert_eq!(
            begun["prompt"]["standing"].as_str().unwrap().contains("The cold is the adversary."),
            is_cold
        );
    }
}

#[tokio::test]
async fn abandoning_a_turn_rerolls_nothing_and_regenerating_does() {
    let server = Server::start();
    let (one, other) = (server.counting_game().await, server.counting_game().await);
    let abandoned = other.begin(json!({})).await;
    other.call("CancelTurn", json!({ "turnToken": abandoned })).await;
    let checks = CHECK.repeat(8);
    let first = one.play(&checks).await["turn"]["reply"].take();
    assert_eq!(other.play(&checks).await["turn"]["reply"], first);
    assert_ne!(one.regenerate(&checks).await["turn"]["reply"], first);
}

#[tokio::test]
async fn only_a_test_game_takes_scripted_dice() {
    let server = Server::start();
    let real = server.counting_game().await;
    assert_eq!(
        real.refused("BeginTurn", json!({ "dice": [20] })).await.kind(),
        ("failed_precondition", "not-a-test")
    );
    let test = server.create(json!({ "rulesetId": SAMPLE_RULESET, "test": true })).await;
    let played = test.commit(&test.begin(json!({ "dice": [17] })).await, CHECK).await.unwrap();
    assert_eq!(played["turn"]["segments"][0]["check"]["rolls"], json!([17]));
}

#[tokio::test]
async fn an_exclusive_turn_holds_off_other_changes() {
    let server = Server::start();
    let game = server.counting_game().await;
    let earlier = game.begin(json!({})).await;
    let request = json!({ "exclusive": true, "requestId": "mine" });
    let token = game.begin(request.clone()).await;
    assert_eq!(game.begin(request).await, token, "a retry is not locked out by its first try");
    assert_eq!(game.commit(&earlier, "Too late.").await.unwrap_err().code, "turn-in-progress");
    assert_eq!(game.refused("SetClock", json!({ "day": 3 })).await.code, "turn-in-progress");
    game.commit(&token, "Paid for.").await.unwrap();
    game.call("SetClock", json!({ "day": 3 })).await;
}

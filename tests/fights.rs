//! A client's fight screen, and a fight that the story, the world and the rules share.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::support::{Game, Server};

fn fenlight() -> Value {
    serde_json::from_str(include_str!("../engines/rules/src/tests/fenlight.json")).unwrap()
}

async fn against(server: &Server, creatures: Value) -> Game {
    let ruleset = server.import(&fenlight()).await;
    let party = json!([{ "name": "Ira" }, { "name": "Wisp" }]);
    let game = server.create(json!({ "rulesetId": ruleset, "party": party, "seed": 3 })).await;
    game.call("StartFight", json!({ "creatures": creatures })).await;
    game
}

fn each<'v>(list: &'v Value, key: &str) -> Vec<&'v Value> {
    list.as_array().unwrap().iter().map(|item| &item[key]).collect()
}

#[tokio::test]
async fn a_step_applies_once_is_told_to_the_gm_and_goes_back_with_the_head() {
    let server = Server::start();
    let game = against(&server, json!(["Wraith"])).await;
    game.play("It drifts closer.").await;
    let blow = json!({ "damage": { "target": "wraith", "amount": "5" }, "requestId": "blow-1" });
    let stepped = game.call("StepFight", blow.clone()).await;
    assert_eq!(each(&stepped["lines"], "text"), ["Wraith takes 5 damage."]);
    assert_eq!(game.call("StepFight", blow).await, stepped);
    assert_eq!(each(&stepped["fight"]["fighters"], "health"), [20, 20, 13]);

    let prompt = game.call("BeginTurn", json!({})).await["prompt"]["turn"].take();
    assert!(prompt.as_str().unwrap().contains("Wraith takes 5 damage."), "{prompt}");
    game.call("Rewind", json!({ "turn": 1 })).await;
    assert_eq!(game.call("GetFight", json!({})).await["fight"]["fighters"][2]["health"], 18);
}

#[tokio::test]
async fn what_a_fight_cannot_do_is_refused_and_changes_nothing() {
    let server = Server::start();
    let game = against(&server, json!(["Wraith"])).await;
    let before = game.get().await;
    for (method, request, code, cause) in [
        ("StepFight", json!({}), "invalid-argument", "step"),
        ("StepFight", json!({ "resist": "Wrath" }), "fight-refused", "did you mean \"Wraith\""),
        ("StepFight", json!({ "nextRound": true, "dice": [20] }), "not-a-test", "test"),
        ("StepFight", json!({ "breakProp": "x".repeat(400) }), "limit", "360"),
        ("StartFight", json!({ "creatures": ["Ghoul"] }), "fight-refused", "fight-running"),
        ("UpgradeRuleset", json!({}), "fight-running", "fight"),
    ] {
        let refusal = game.refused(method, request).await;
        assert!(refusal.code == code && refusal.message.contains(cause), "{refusal:?}");
    }
    assert_eq!(game.get().await, before);

    let ended = game.call("StepFight", json!({ "outcome": "flee" })).await;
    assert!(ended["game"]["fight"].is_null());
    assert_eq!(ended["fight"]["outcome"], "flee");
    game.call("UpgradeRuleset", json!({})).await;
}

#[tokio::test]
async fn a_fight_reads_in_the_readers_language_but_for_the_members_names() {
    let server = Server::start();
    let game = against(&server, json!(["Bog King"])).await;
    server.call("catalog/SetLanguages", json!({ "language": "de" })).await;
    let pairs = json!({
        "Bog King": "Moorkönig", "Wisp": "Irrlicht", "Summon": "Ruf",
        "{who} joins the fight.": "{who} greift ein.",
    });
    let file = json!({ "_meta": { "locale": "de" }, "ruleset": pairs }).to_string();
    let import = json!({ "name": "de.json", "content": BASE64_STANDARD.encode(file), "rulesetId": "fenlight" });
    server.call("catalog/ImportFile", import).await;

    let called =
        game.call("StepFight", json!({ "call": { "action": "summon", "by": "Bog King" } })).await;
    let lines = ["Moorkönig uses Ruf.", "Irrlicht 1 greift ein.", "Irrlicht 2 greift ein."];
    assert_eq!(each(&called["lines"], "text"), lines);
    let fighters = &called["fight"]["fighters"];
    assert_eq!(each(fighters, "label"), ["Ira", "Wisp", "Moorkönig", "Irrlicht 1", "Irrlicht 2"]);
    assert_eq!(fighters[3]["name"], "Wisp 1");
    let english = game.call("GetFight", json!({ "language": "en" })).await;
    assert_eq!(english["fight"]["log"][1]["text"], "Bog King uses Summon.");
}

#[tokio::test]
async fn a_spend_in_the_gms_reply_releases_held_ground_once_however_often_the_next_turn_is_told() {
    let server = Server::start();
    let story = json!({
        "storyVersion": 1,
        "flags": [{ "id": "cog", "kind": "number", "initial": 2 }],
        "heldGround": [{
            "id": "vale", "marks": [{ "track": "owing", "by": 1 }], "release": { "owing": { "bonus": 20 } },
            "if": [{ "flag": "cog", "is": ">", "value": 0 }],
        }],
    });
    let uses = json!([{ "item": "gear/cog", "flag": "cog", "add": -2 }]);
    let overlay = json!({ "overlayVersion": 1, "ruleset": "fenlight", "storyUses": uses });
    let ira =
        json!({ "name": "Ira", "bag": { "Cog": 1 }, "liveJson": r#"{"tracks": {"owing": 1}}"# });
    let game = json!({
        "rulesetId": server.import(&fenlight()).await,
        "storyId": server.import(&story).await,
        "overlayId": server.import(&overlay).await,
        "party": [ira],
    });
    let game = server.create(game).await;

    let reply = r#"[fight: start="Wisp"] [fight: target="Wisp" damage="9"] [fight: use="Cog"] [release: x="1"]"#;
    let turn = game.play(reply).await["turn"].take();
    assert_eq!(each(&turn["refusals"], "code"), ["unknown-tag"]);
    assert!(turn["reply"].as_str().unwrap().contains(r#"track="owing" by="-1""#), "{turn}");
    assert_eq!(game.call("GetFight", json!({})).await["fight"]["fighters"][1]["status"], "dead");

    game.play(r#"[sheet: op="track" track="owing" by="2"]"#).await;
    let again = game.regenerate("Dusk lifts.").await;
    let reply = again["turn"]["reply"].as_str().unwrap();
    assert!(reply.contains(r#"held="""#) && !reply.contains("Owing"), "{reply}");
    assert_eq!(again["game"]["flags"]["cog"], 0.0);
}

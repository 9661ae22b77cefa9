//! Briefs and scene maps that the model writes.

use serde_json::json;

use crate::support::{narrated_server, sample};

const BRIEF: &str = r#"{"briefVersion": 1, "premise": "Salt and fog."}"#;

#[tokio::test]
async fn a_brief_is_checked_and_a_bad_one_gives_way_to_the_premise() {
    let (server, model) = narrated_server(&[]).await;
    let kit =
        json!({ "id": server.call("catalog/ListStarterKits", json!({})).await["kits"][0]["id"] });
    let mut ruleset = sample("ruleset");
    ruleset["gm"]["worldGuidance"] = "Every town has a lamp.".into();
    let ruleset = server.import(&ruleset).await;
    let request = json!({ "kit": kit, "premise": "A drowned coast", "rulesetId": ruleset });
    let library = server.call("catalog/ListDocuments", json!({})).await;

    model.reply(&format!("```json\n{BRIEF}\n```"));
    let written = server.call("game/WriteBrief", request.clone()).await;
    assert_eq!((&written["briefJson"], &written["note"]), (&json!(BRIEF), &json!("")));
    let prompt = model.requests()[0].1["messages"][0]["content"].to_string();
    assert!(prompt.contains("A drowned coast") && prompt.contains("has a lamp"), "{prompt}");

    model.reply(r#"{"briefVersion": 1, "premise": 7}"#);
    model.reply(r#"{"briefVersion": 1}"#);
    let written = server.call("game/WriteBrief", request).await;
    assert_eq!(written["briefJson"], r#"{"briefVersion":1,"premise":"A drowned coast"}"#);
    assert!(written["note"].as_str().unwrap().contains("cannot be used"), "{written}");
    assert_eq!(server.call("catalog/ListDocuments", json!({})).await, library);
}

#[tokio::test]
async fn a_scene_map_is_checked_and_a_bad_one_gives_way_to_a_generated_one() {
    let (server, model) = narrated_server(&[]).await;
    let game = server.create(json!({})).await;
    game.play("You are in a cellar. <think>Hush.</think>").await;
    let node = json!({ "id": "stair", "x": 5, "y": 5, "label": "Stair" });
    let map =
        json!({ "type": "node", "name": "Cellar", "partyPosition": "stair", "nodes": [node] });
    let request = json!({ "order": { "type": "node" }, "wish": "Barrels", "requestId": "one" });
    model.reply(&map.to_string());
    let written = game.call("WriteSceneMap", request.clone()).await;
    assert_eq!(written["game"]["world"]["sceneMap"]["name"], "Cellar");
    assert_eq!(game.call("WriteSceneMap", request).await, written);
    let [(_, asked)] = model.requests().try_into().unwrap();
    let prompt = asked["messages"].to_string();
    assert!(
        prompt.contains("in a cellar") && prompt.contains("Barrels") && !prompt.contains("Hush")
    );

    model.reply(&map.to_string().replace("\"x\":5", "\"x\":500"));
    model.reply("I cannot draw.");
    let written = game.call("WriteSceneMap", json!({ "order": { "keepCurrent": true } })).await;
    assert!(written["note"].as_str().unwrap().contains("no JSON object"), "{written}");
    assert_eq!(
        game.call("ListSceneMaps", json!({})).await["sceneMaps"].as_array().unwrap().len(),
        2
    );

    let refusal = game.refused("WriteSceneMap", json!({ "order": { "type": "hex" } })).await;
    assert_eq!((refusal.code.as_str(), model.requests().len()), ("invalid-argument", 3));
}

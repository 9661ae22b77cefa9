//! Generating, exporting and editing worlds, through the API and from the command line.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::support::{SAMPLE_RULESET, Server, Workshop};

fn brief() -> Value {
    json!({"briefVersion": 1, "premise": "Two towns share a ferry.", "places": [
        {"name": "Marsh County", "layer": "county"},
        {"name": "Birk", "layer": "town", "parent": "Marsh County", "start": true},
        {"name": "Cole", "layer": "town", "parent": "Marsh County", "tags": ["moon"]}
    ]})
}

fn rename(name: &str) -> Value {
    json!({"places": [{"id": "p1", "name": name}]})
}

fn add_town() -> Value {
    json!({"added": [{"id": "e1", "name": "Dray", "layer": "town", "parentId": "p0", "at": {"x": 3, "y": 3}}]})
}

fn story_in_the_added_town() -> Value {
    json!({"storyVersion": 1, "events": [
        {"id": "gate", "when": {"on": "arrive", "place": "e1"}, "do": [{"tell": "The gate is shut."}]}
    ]})
}

async fn generate(server: &Server) -> Value {
    let request = json!({"kit": {"id": "modern_day"}, "seed": 9, "strict": true, "briefJson": brief().to_string()});
    server.call("catalog/GenerateWorld", request).await
}

async fn export(server: &Server, id: &Value) -> Value {
    let exported = server.call("catalog/ExportDocument", json!({"id": id})).await;
    let file = BASE64_STANDARD.decode(exported["content"].as_str().unwrap()).unwrap();
    serde_json::from_slice(&file).unwrap()
}

#[tokio::test]
async fn a_generated_world_is_the_same_from_the_api_the_command_line_and_its_own_export() {
    let server = Server::start();
    let world = generate(&server).await;
    assert_eq!(world["notes"][0]["path"], "places.2.tags.0");
    assert_eq!(generate(&server).await["id"], world["id"]);
    let file = export(&server, &world["id"]).await;
    assert_eq!(server.import(&file).await, world["id"]);

    let workshop = Workshop::new();
    workshop.write("brief.json", brief());
    assert_eq!(
        workshop.run("world new --kit modern_day --seed 9 --brief brief.json --strict").json(),
        file
    );
    let game = server.create(json!({"worldId": world["id"]})).await;
    assert!(
        game.call("BeginTurn", json!({})).await["prompt"]["turn"]
            .as_str()
            .unwrap()
            .contains("Birk")
    );
}

#[tokio::test]
async fn a_listed_kit_can_be_sent_back_and_a_bad_kit_or_brief_is_refused() {
    let server = Server::start();
    let kits = server.call("catalog/ListStarterKits", json!({})).await["kits"].take();
    assert_eq!((kits.as_array().unwrap().len(), &kits[6]["scale"]), (8, &json!("sector")));
    let own = json!({"kit": {"json": kits[6]["json"], "scale": "site"}, "name": "Lone Rock"});
    let world = server.call("catalog/GenerateWorld", own).await;
    assert_eq!(world["name"], "Lone Rock");
    assert_eq!(export(&server, &world["id"]).await["snapshot"]["compiled"]["width"], 24);

    let requests = [
        (json!({}), "kit.id"),
        (json!({"kit": {"id": "steampunk"}}), "high_fantasy"),
        (json!({"kit": {"id": "cyberpunk", "scale": "galaxy"}}), "kit.scale"),
        (json!({"kit": {"json": "{}"}}), "format"),
        (json!({"kit": {"id": "cyberpunk"}, "briefJson": "{\"briefVersion\": 1}"}), "premise"),
    ];
    for (request, cause) in requests {
        let refusal = server.try_call("catalog/GenerateWorld", request).await.unwrap_err();
        assert!(
            refusal.status == "invalid_argument" && refusal.message.contains(cause),
            "{refusal:?}"
        );
    }
}

#[tokio::test]
async fn the_prompt_for_a_brief_carries_the_guidance_of_the_chosen_layers() {
    let server = Server::start();
    let sample = include_str!("../services/catalog/samples/ruleset.json");
    let mut ruleset: Value = serde_json::from_str(sample).unwrap();
    ruleset["gm"]["worldGuidance"] = "Roads matter.".into();
    ruleset["layers"] =
        json!([{"id": "frost", "label": "Frost", "gm": {"worldGuidance": "It is always winter."}}]);
    let id = server.import(&ruleset).await;
    let ask = |ruleset: &str, layers: Value| {
        let kit = json!({"id": "high_fantasy"});
        let request =
            json!({"kit": kit, "premise": "Whales.", "rulesetId": ruleset, "layers": layers});
        server.try_call("catalog/GetBriefPrompt", request)
    };
    let asked = ask(&id, json!(["frost"])).await.unwrap();
    for part in ["Whales.", "Roads matter.", "It is always winter.", "hamlet, village"] {
        assert!(asked["prompt"].as_str().unwrap().contains(part), "{part} in {asked}");
    }
    assert_eq!(ask(&id, json!([])).await.unwrap()["worldGuidance"], "Roads matter.");
    assert_eq!(
        ask(SAMPLE_RULESET, json!(["frost"])).await.unwrap_err().code,
        "ruleset_layer_unknown"
    );
}

#[tokio::test]
async fn an_edit_of_a_library_world_reaches_new_games_only_and_may_not_break_its_story() {
    let server = Server::start();
    let id = generate(&server).await["id"].take();
    let save = |edits: Value, replace: bool, dry_run: bool| {
        let request = json!({"worldId": id, "editsJson": edits.to_string(), "replace": replace, "dryRun": dry_run});
        server.try_call("catalog/SaveWorldEdits", request)
    };
    let running = server.create(json!({"worldId": id})).await;
    save(rename("Birkhaven"), false, false).await.unwrap();
    save(add_town(), false, false).await.unwrap();
    assert!(!running.get().await.to_string().contains("Birkhaven"));
    assert!(
        server.create(json!({"worldId": id})).await.get().await.to_string().contains("Birkhaven")
    );

    let story = json!({"worldId": id, "storyJson": story_in_the_added_town().to_string()});
    server.call("catalog/SaveWorldStory", story).await;
    let before = export(&server, &id).await;
    assert_eq!(before["story"], story_in_the_added_town());
    assert_eq!(save(rename("Cole"), false, false).await.unwrap_err().code, "invalid-edits");
    assert_eq!(save(json!({}), true, false).await.unwrap_err().code, "invalid-edits");
    assert_eq!(save(json!({}), true, true).await.unwrap()["problems"][0]["code"], "breaks-story");
    assert_eq!(save(rename("Unsaved"), false, true).await.unwrap()["problems"], json!([]));
    assert_eq!(generate(&server).await["id"], id);
    assert_eq!(export(&server, &id).await, before);
}

#[tokio::test]
async fn an_edit_of_a_games_world_aborts_a_turn_survives_a_rewind_and_leaves_the_library_alone() {
    let server = Server::start();
    let id = generate(&server).await["id"].take();
    let game = server.create(json!({"worldId": id})).await;
    game.play("One.").await;
    let token = game.begin(json!({})).await;
    let save = json!({"editsJson": rename("Birkhaven").to_string(), "requestId": "once"});
    assert_eq!(
        game.call("SaveWorldEdits", save.clone()).await,
        game.call("SaveWorldEdits", save).await
    );
    assert_eq!(game.commit(&token, "Two.").await.unwrap_err().status, "aborted");
    game.call("Rewind", json!({"turn": 0})).await;
    assert!(game.get().await.to_string().contains("Birkhaven"));
    assert_eq!(export(&server, &id).await["world"].get("edits"), None);

    let undo = json!({"editsJson": "{}", "replace": true});
    game.call("SaveWorldEdits", json!({"editsJson": add_town().to_string()})).await;
    game.play("You arrive. [place: name=\"Dray\"]").await;
    game.call("SaveStory", json!({"storyJson": story_in_the_added_town().to_string()})).await;
    assert!(game.refused("SaveWorldEdits", undo.clone()).await.message.contains("\"e1\""));
    game.call("SaveStory", json!({"storyJson": ""})).await;
    game.call("SaveWorldEdits", undo.clone()).await;
    game.play("The town is gone from under you.").await;
    let classic = server.create(json!({})).await;
    assert_eq!(classic.refused("SaveWorldEdits", undo).await.code, "no-map");
}

#[test]
fn the_command_line_edits_a_world_in_place_and_a_refusal_writes_nothing() {
    let workshop = Workshop::new();
    workshop
        .write("brief.json", brief())
        .write("good.json", rename("Birkhaven"))
        .write("bad.json", rename("Cole"));
    let run = |arguments: &str| workshop.run(&format!("world {arguments}"));
    assert_eq!(run("new --kit modern_day --seed 9 --brief brief.json --out w.json").exit, 0);
    assert_eq!(run("apply w.json good.json --out w.json").exit, 0);
    let refused = run("apply w.json bad.json --out w.json");
    assert!(refused.exit == 1 && refused.err.contains("Cole"), "{refused:?}");
    assert!(run("show w.json").out.contains("\n  p1 Birkhaven ("));
    let shown = run("show w.json --place birkhaven").out;
    assert!(shown.contains("Once called Birk.") && shown.contains("p1-1 "), "{shown}");
    assert_eq!(run("show w.json --place Atlantis").exit, 1);
    assert_eq!(run("new --kit steampunk --seed 1").exit, 1);
    assert_eq!(run("new --kit cyberpunk --seed 4294967296").exit, 2);
}

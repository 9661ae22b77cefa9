//! Importing, listing, exporting and removing documents.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::support::{SAMPLE_RULESET, SAMPLE_WORLD, Server, Workshop, counting_story, sample};

async fn listed(server: &Server) -> Vec<String> {
    let (mut ids, mut token) = (Vec::new(), json!(""));
    while ids.is_empty() || token != "" {
        let mut page = server
            .call("catalog/ListDocuments", json!({ "pageSize": 1, "pageToken": token }))
            .await;
        ids.push(page["documents"][0]["id"].as_str().unwrap().to_owned());
        token = page["nextPageToken"].take();
    }
    ids.sort();
    ids
}

#[tokio::test]
async fn a_new_server_offers_the_sample_campaign() {
    let server = Server::start().crash_and_restart();
    assert_eq!(listed(&server).await, ["sample-map-pack", SAMPLE_WORLD, SAMPLE_RULESET]);
    let rulesets = server.call("catalog/ListDocuments", json!({ "kind": "ruleset" })).await;
    assert_eq!(rulesets["documents"][0]["layers"].as_array().unwrap().len(), 2);
    let game = server.create(json!({ "rulesetId": SAMPLE_RULESET, "worldId": SAMPLE_WORLD })).await;
    assert_eq!(game.play("A moth arrives.").await["turn"]["fired"], json!(["summons"]));
}

#[tokio::test]
async fn a_version_of_a_ruleset_never_changes() {
    let server = Server::start();
    let mut ruleset = sample("ruleset");
    assert_eq!(server.import(&ruleset).await, "local/lantern-road");
    let game = server.create(json!({ "rulesetId": "lantern-road" })).await;

    let reversed: serde_json::Map<_, _> =
        ruleset.as_object().unwrap().clone().into_iter().rev().collect();
    let resaved = format!("\u{feff}{:#}", Value::from(reversed)).replace('\n', "\r\n");
    assert_eq!(server.try_import(resaved).await.unwrap()["unchanged"], true);

    ruleset["gm"]["checkGuidance"] = "Roll for everything.".into();
    assert_eq!(
        server.try_import(ruleset.to_string()).await.unwrap_err().kind(),
        ("already_exists", "version-taken")
    );
    ruleset["version"] = 2.into();
    server.import(&ruleset).await;
    for (game, is_new) in
        [(game, false), (server.create(json!({ "rulesetId": "lantern-road" })).await, true)]
    {
        let begun = game.call("BeginTurn", json!({})).await;
        assert_eq!(
            begun["prompt"]["standing"].as_str().unwrap().contains("Roll for everything."),
            is_new
        );
    }
}

#[tokio::test]
async fn a_version_gains_catalog_files_that_were_missing_and_loses_none() {
    let server = Server::start();
    let mut ruleset = sample("ruleset");
    let catalog = ruleset["catalogs"][0].as_object_mut().unwrap();
    let file =
        json!({ "schemaVersion": 1, "catalog": "goods", "entries": catalog.remove("entries") });
    catalog.insert("asset".into(), "catalogs/goods.json".into());
    let bare = json!({ "content": BASE64_STANDARD.encode(ruleset.to_string()) });
    let mut whole = bare.clone();
    whole["beside"] = json!({ "catalogs/goods.json": BASE64_STANDARD.encode(file.to_string()) });
    for (request, unchanged, has_goods) in
        [(&bare, false, false), (&whole, false, true), (&bare, true, true)]
    {
        assert_eq!(
            server.call("catalog/ImportFile", request.clone()).await["unchanged"],
            unchanged
        );
        let game = server.create(json!({ "rulesetId": "lantern-road" })).await;
        assert_eq!(
            game.call("ListCatalogEntries", json!({ "catalog": "goods" })).await["entries"]
                != json!([]),
            has_goods
        );
    }
}

#[tokio::test]
async fn a_refused_file_names_its_fault_and_stores_nothing() {
    let server = Server::start();
    let before = listed(&server).await;
    let mut broken = sample("ruleset");
    broken["layers"][1]["fields"][0]["id"] = "caling".into();
    for (content, cause) in [
        (String::new(), "empty"),
        ("{\"storyVersion\": 1,}".to_owned(), "trailing comma"),
        ("{\"name\": \"a shopping list\"}".to_owned(), "not a ruleset"),
        ("{\"peopleVersion\": 2}".to_owned(), "must be 1"),
        (broken.to_string(), "layers.1.fields.0.id"),
    ] {
        let refusal = server.try_import(content).await.unwrap_err();
        assert!(refusal.code == "invalid-file" && refusal.message.contains(cause), "{refusal:?}");
    }
    assert_eq!(listed(&server).await, before);

    let checked = server
        .call("catalog/CheckFile", json!({ "content": BASE64_STANDARD.encode(broken.to_string()) }))
        .await;
    assert_eq!(
        (&checked["kind"], &checked["problems"][0]["code"]),
        (&json!("ruleset"), &json!("unknown-name"))
    );
}

#[tokio::test]
async fn a_world_loses_a_story_that_does_not_fit_and_says_so() {
    let server = Server::start();
    let mut world = sample("world");
    world["story"] = counting_story();
    assert_eq!(server.try_import(world.to_string()).await.unwrap()["document"]["hasStory"], true);
    world["story"]["events"][0]["do"] = json!([{ "move": "p99" }]);
    let imported = server.try_import(world.to_string()).await.unwrap();
    assert_eq!(imported["document"]["hasStory"], false);
    assert_eq!(imported["notes"][0]["path"], "story.events.0.do.0.move");
}

#[tokio::test]
async fn a_layer_file_is_pinned_with_the_game() {
    let server = Server::start();
    let layer = json!({ "id": "fog", "label": "Fog", "gm": { "guidance": "It is always foggy." } });
    let file = server.import(&json!({ "format": "loremesh-layer", "version": 1, "ruleset": "lantern-road", "layer": layer })).await;
    let game =
        server.create(json!({ "rulesetId": SAMPLE_RULESET, "layers": [file, "bedtime"] })).await;
    assert_eq!(game.get().await["setup"]["layers"], json!(["bedtime", "fog"]));
    let begun = game.call("BeginTurn", json!({})).await;
    assert!(begun["prompt"]["standing"].as_str().unwrap().contains("It is always foggy."));
}

#[tokio::test]
async fn what_is_exported_imports_again_and_a_game_outlives_its_documents() {
    let (server, workshop) = (Server::start(), Workshop::new());
    let catalog =
        |command: &str| workshop.run(&format!("catalog {command} --server {}", server.url));
    let game = server.create(json!({ "rulesetId": SAMPLE_RULESET, "worldId": SAMPLE_WORLD })).await;
    for id in [SAMPLE_RULESET, SAMPLE_WORLD] {
        let file = catalog(&format!("export {id}")).out;
        assert_eq!(catalog(&format!("export {id}")).exit, 1, "a file is not overwritten unasked");
        assert_eq!(catalog(&format!("remove {id}")).exit, 0);
        assert!(catalog(&format!("remove {id}")).err.contains("unknown-document"));
        // Spaces make it several parts of an upload.
        let saved = std::fs::read_to_string(workshop.0.path().join(file.trim())).unwrap();
        workshop.write("padded.json", " ".repeat(600_000) + &saved);
        assert!(catalog("import padded.json").out.starts_with("imported"));
    }
    let worlds = server.call("catalog/ListDocuments", json!({ "kind": "world" })).await;
    assert_eq!(worlds["documents"][0]["hasStory"], true);
    server.call("catalog/RemoveDocument", json!({ "id": worlds["documents"][0]["id"] })).await;

    let server = server.crash_and_restart();
    assert_eq!(listed(&server).await, ["local/lantern-road", "sample-map-pack"]);
    let turn = game.through(&server).play("A moth arrives.").await;
    assert_eq!(turn["turn"]["fired"], json!(["summons"]));
}

//! Checking, importing and playing a map pack.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use loremesh_runtime::digest;
use serde_json::{Value, json};

use crate::support::{
    PACK_WORLD, PORTRAIT, Ran, SAMPLE_RULESET, SAMPLE_WORLD, SECRET_LORE, Server, Workshop,
    counting_story, sample, write_moths,
};

fn import(workshop: &Workshop, server: &Server, what: &str) -> Ran {
    workshop.run(&format!("catalog import {what} --server {}", server.url))
}

/// The ids of all but the sample.
async fn library(server: &Server) -> Vec<String> {
    let listed = server.call("catalog/ListDocuments", json!({})).await;
    let own = listed["documents"].as_array().unwrap().iter().filter(|it| it["sample"] == false);
    own.map(|document| document["id"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn check_says_what_level_each_part_needs_and_quotes_the_file_at_fault() {
    let workshop = Workshop::new();
    write_moths(&workshop);
    let fine = workshop.run("check moths");
    assert_eq!(fine.out, "moths: map-pack, fine; needs Capability API 1.346, for a people file\n");

    let story = json!({ "storyVersion": 1, "events": [{ "id": "hum", "when": { "on": "start" }, "do": [{ "music": "dusc" }] }] });
    workshop.write("moths/story.json", format!("{story:#}"));
    let alone = workshop.run("check moths/story.json moths/overlay.json --json").json();
    assert_eq!(alone["files"][0]["needs"]["level"], "1.345");
    assert_eq!(alone["files"][1]["needs"], Value::Null);
    let refused = workshop.run("check moths");
    assert_eq!(refused.exit, 1);
    for part in ["story.json:", "\"music\": \"dusc\"", "did you mean \"dusk\""] {
        assert!(refused.err.contains(part), "{part} in {}", refused.err);
    }
    assert!(workshop.run("check moths/art").err.contains("has no mappack.json"));
}

#[test]
fn the_manuals_pack_checks_as_the_manual_says() {
    let (workshop, manual) = (Workshop::new(), include_str!("../docs/map-packs.md"));
    write_moths(&workshop);
    let manifest = manual.split("```json").nth(1).unwrap().split("```").next().unwrap();
    workshop.write("moths/mappack.json", manifest);
    workshop.write("moths/art/inn.gif", PORTRAIT).write("moths/art/walker.gif", PORTRAIT);
    let ran = workshop.run("check moths");
    assert!(ran.exit == 0 && manual.contains(&ran.out), "{ran:?}");
}

#[tokio::test]
async fn a_pack_is_imported_whole_or_not_at_all() {
    let (workshop, server) = (Workshop::new(), Server::start());
    let (mut manifest, _) = write_moths(&workshop);
    let bare = server.try_import(manifest.to_string()).await.unwrap_err();
    assert!(bare.message.contains("the pack has no file \"ruleset.json\""), "{bare:?}");
    assert_eq!(
        import(&workshop, &server, "moths --dry-run").out,
        "would import packs/moths version 1\n"
    );
    assert_eq!(library(&server).await, [""; 0]);

    let mut rival = sample("ruleset");
    rival["name"] = "Another".into();
    let rival = server.import(&rival).await;
    assert!(import(&workshop, &server, "moths").err.contains("version-taken"));
    assert_eq!(library(&server).await, [&*rival]);

    server.call("catalog/RemoveDocument", json!({ "id": rival })).await;
    assert_eq!(import(&workshop, &server, "moths").out, "imported packs/moths version 1\n");
    assert_eq!(import(&workshop, &server, "moths").out, "unchanged packs/moths version 1\n");
    assert_eq!(library(&server).await, ["local/lantern-road", "packs/moths", PACK_WORLD]);

    workshop.write("moths/story.json", json!({ "storyVersion": 1 }));
    assert!(import(&workshop, &server, "moths").err.contains("raise its \"version\""));
    manifest["version"] = 2.into();
    workshop.write("moths/mappack.json", manifest);
    assert_eq!(import(&workshop, &server, "moths").exit, 0);
    let story = || server.call("catalog/GetWorldStory", json!({ "worldId": PACK_WORLD }));
    assert_eq!(story().await["storyJson"], r#"{"storyVersion":1}"#);
    server.call("catalog/RemoveDocument", json!({ "id": "packs/moths", "version": 2 })).await;
    assert_eq!(story().await["storyJson"], counting_story().to_string());
}

#[tokio::test]
async fn a_game_gives_its_media_and_nothing_else_even_once_its_pack_is_gone() {
    let (workshop, server) = (Workshop::new(), Server::start());
    let (_, person) = write_moths(&workshop);
    import(&workshop, &server, "moths");
    let pack =
        server.call("catalog/GetMapPack", json!({ "id": "packs/moths" })).await["pack"].take();
    assert_eq!(
        (&pack["worldIds"], &pack["rulesetId"]),
        (&json!([PACK_WORLD]), &json!("local/lantern-road"))
    );
    let portrait = json!({ "id": "packs/moths", "digest": digest(PORTRAIT.as_bytes()) });
    let file = server.call("catalog/GetMapPackFile", portrait).await;
    assert_eq!(
        file,
        json!({ "mediaType": "image/gif", "content": BASE64_STANDARD.encode(PORTRAIT) })
    );

    let game = server.create(json!({ "worldId": PACK_WORLD })).await;
    server.call("catalog/RemoveDocument", json!({ "id": "packs/moths" })).await;
    assert_eq!(library(&server).await, ["local/lantern-road"]);
    let media = game.call("GetMedia", json!({})).await["media"].take();
    assert_eq!(media, pack["media"]);
    assert!(!media.to_string().contains("culprit") && !media.to_string().contains(SECRET_LORE));
    let portrait = json!({ "digest": media["people"][&person]["portrait"]["digest"] });
    assert_eq!(game.call("GetMediaFile", portrait.clone()).await, file);

    let story = json!({ "digest": digest(counting_story().to_string().as_bytes()) });
    assert_eq!(game.refused("GetMediaFile", story).await.code, "unknown-document");
    let classic = server.create(json!({})).await;
    assert_eq!(classic.refused("GetMediaFile", portrait).await.code, "unknown-document");
}

#[tokio::test]
async fn a_player_gets_the_packs_intro_and_their_own_games_media_only() {
    let (workshop, server) = (Workshop::new(), Server::start());
    let (mut manifest, _) = write_moths(&workshop);
    manifest["capabilityApi"]["minor"] = 372.into();
    manifest["intro"] = json!({ "mode": "defined", "text": "The pack opens." });
    let story =
        json!({ "storyVersion": 1, "intro": { "mode": "defined", "text": "The story opens." } });
    workshop.write("moths/mappack.json", manifest).write("moths/story.json", story);
    assert_eq!(import(&workshop, &server, "moths").exit, 0);
    let game = server.create(json!({ "worldId": PACK_WORLD })).await;
    let other = server.create(json!({ "worldId": PACK_WORLD })).await;
    // An intro is a turn that no draft made, and must travel like any other.
    workshop.run(&format!("games export {} --out saved --server {}", game.id, server.url));
    assert_eq!(workshop.run("games import saved --data elsewhere").exit, 0);

    let admin = server.mint(json!({ "role": "ROLE_ADMIN" })).await;
    let player = admin.mint(json!({ "role": "ROLE_PLAYER", "gameId": game.id })).await;
    let (seen, whole) = (game.through(&player), game.through(&admin));
    assert_eq!(seen.call("ListTurns", json!({})).await["turns"][0]["narration"], "The pack opens.");
    assert_eq!(seen.call("GetMedia", json!({})).await, whole.call("GetMedia", json!({})).await);
    let portrait = json!({ "digest": digest(PORTRAIT.as_bytes()) });
    let file = seen.call("GetMediaFile", portrait.clone()).await;
    assert_eq!(file["content"], BASE64_STANDARD.encode(PORTRAIT));
    assert!(other.through(&player).try_call("GetMediaFile", portrait).await.is_err());
    let pack = player.try_call("catalog/GetMapPack", json!({ "id": "packs/moths" })).await;
    assert_eq!(pack.unwrap_err().http, 403);
}

#[tokio::test]
async fn a_people_file_and_an_overlay_are_also_imported_alone() {
    let (workshop, server) = (Workshop::new(), Server::start());
    write_moths(&workshop);
    let id = |ran: Ran| ran.out.trim().strip_prefix("imported ").unwrap().to_owned();
    let people =
        id(import(&workshop, &server, &format!("moths/people.json --world {SAMPLE_WORLD}")));
    let overlay =
        id(import(&workshop, &server, &format!("moths/overlay.json --ruleset {SAMPLE_RULESET}")));
    let setup = |people: &str, overlay: &str| json!({ "rulesetId": SAMPLE_RULESET, "worldId": SAMPLE_WORLD, "peopleId": people, "overlayId": overlay });
    server.create(setup(&people, &overlay)).await;
    let swapped = server.try_call("game/CreateGame", setup(&overlay, &people)).await;
    assert_eq!(swapped.unwrap_err().code, "wrong-kind");

    workshop
        .write("nobody.json", json!({ "peopleVersion": 1, "people": [{ "person": "p999-1" }] }));
    assert_eq!(workshop.run("check nobody.json").exit, 0);
    assert_eq!(workshop.run("check nobody.json --world moths/world.json").exit, 1);
    assert_eq!(import(&workshop, &server, &format!("nobody.json --world {SAMPLE_WORLD}")).exit, 1);
}

//! Walks, maps and idling, as a client calls them.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{Cluster, Game, SAMPLE_WORLD, Server, Workshop, sample};

const IMPOSSIBLE: (&str, &str) = ("failed_precondition", "impossible-move");

fn to(place: &str) -> Value {
    json!({ "to": { "placeId": place } })
}

fn day(game: &Value) -> u64 {
    game["clock"]["day"].as_u64().unwrap()
}

fn rooms() -> Value {
    let node = |id: &str, label: &str| json!({ "id": id, "label": label, "x": 20, "y": 50 });
    json!({
        "type": "node", "name": "Toll House", "partyPosition": "porch",
        "nodes": [node("porch", "Porch"), node("hall", "Hall"), node("loft", "Loft")],
        "edges": [{ "from": "porch", "to": "hall" }, { "from": "hall", "to": "loft" }],
    })
}

#[tokio::test]
async fn a_walk_applies_once_is_told_by_the_next_turn_and_goes_back_with_the_head() {
    let server = Server::start();
    let game = server.create(json!({ "worldId": SAMPLE_WORLD })).await;
    let overworld = game.call("GetOverworld", json!({})).await["overworld"].take();
    assert_eq!(
        (&overworld["places"][1]["id"], &overworld["places"][1]["minutes"]),
        (&json!("p3"), &json!("1440"))
    );

    let before = game.get().await;
    let preview = game.call("PreviewWalk", to("p4")).await;
    assert_eq!(game.refused("Walk", to("p99")).await.kind(), IMPOSSIBLE);
    assert_eq!(game.refused("Walk", json!({})).await.code, "invalid-argument");
    assert_eq!(game.get().await, before);

    let walk = json!({ "to": { "placeId": "p4" }, "requestId": "once" });
    let walked = game.call("Walk", walk.clone()).await;
    assert_eq!((&walked["trip"], day(&walked["game"])), (&preview["trip"], 3));
    assert_eq!(game.call("Walk", walk).await, walked);

    let told = game.play("The lamp burns.").await;
    assert_eq!(told["turn"]["segments"][0]["arrival"]["name"], "Last Light");
    assert_eq!(
        game.regenerate("The lamp gutters.").await["game"]["clock"],
        walked["game"]["clock"]
    );
    assert_eq!(game.call("Rewind", json!({ "turn": 0 })).await["game"]["world"], before["world"]);
}

#[tokio::test]
async fn a_site_that_the_story_names_opens_when_the_gm_reveals_it() {
    let server = Server::start();
    let arrive = json!({ "id": "dark", "when": { "on": "arrive", "place": "p9" }, "do": [{ "tell": "It is dark." }] });
    let story = server.import(&json!({ "storyVersion": 1, "events": [arrive] })).await;
    let game = server.create(json!({ "worldId": SAMPLE_WORLD, "storyId": story })).await;
    assert_eq!(game.refused("Walk", to("p9")).await.kind(), IMPOSSIBLE);
    game.play("A shepherd points. [map: reveal name=\"Kettle Cave\"]").await;
    assert_eq!(game.call("Walk", to("p9")).await["game"]["world"]["canEnterMap"], true);

    assert_eq!(game.refused("GetMap", json!({})).await.code, "no-map");
    game.call("EnterMap", json!({})).await;
    let seen = game.call("GetMap", json!({})).await["map"].take();
    let whole = game.call("GetMap", json!({ "gmView": true })).await["map"].take();
    assert!(seen["areas"][1].is_null() && seen["ground"].as_str().unwrap().contains('?'));
    game.call("Walk", json!({ "to": { "cell": whole["areas"][1]["at"] } })).await;
    assert_eq!(game.refused("LeaveMap", json!({})).await.kind(), IMPOSSIBLE);
    assert_eq!(game.play("Water drips.").await["turn"]["fired"], json!(["dark"]));
    game.call("Walk", json!({ "to": { "cell": seen["wayOut"] } })).await;
    assert!(game.call("LeaveMap", json!({})).await["game"]["world"]["map"].is_null());
}

#[tokio::test]
async fn a_town_shows_the_minutes_that_a_walk_then_takes() {
    let mut world = sample("world");
    world["snapshot"]["towns"]["p2"] = json!({
        "settlementId": "p2", "width": 13, "height": 2, "ground": format!("{:.<13}{:s<13}", "", "q"),
        "square": { "x": 0, "y": 1, "w": 1, "h": 1 }, "homeOf": {}, "workOf": {}, "stalls": [], "lots": [],
        "buildings": [{
            "id": "p6", "kind": "place", "placeId": "p6", "people": [],
            "x": 12, "y": 0, "w": 1, "h": 1, "door": { "x": 12, "y": 1 },
        }],
    });
    let server = Server::start();
    let game = server.create(json!({ "worldId": server.import(&world).await })).await;
    let inn = game.call("GetTown", json!({})).await["town"]["stops"][1].take();
    assert_eq!((&inn["name"], &inn["minutes"]), (&json!("The Moth and Ladder"), &json!("3")));
    let walked = game.call("Walk", json!({ "to": { "buildingId": "p6" } })).await["game"].take();
    assert_eq!(
        (&walked["clock"]["minute"], &walked["world"]["place"]["id"]),
        (&json!(3), &json!("p6"))
    );
}

/// A client that claims an hour gets only the time that has passed, and none during a turn.
async fn idles_no_faster_than_real_time(game: Game, created: Instant) {
    let claim = async || game.call("ReportIdle", json!({ "seconds": 3600 })).await["game"].take();
    let token = game.begin(json!({})).await;
    tokio::time::sleep(Duration::from_millis(5100)).await;
    assert_eq!(claim().await["revision"], "1");
    game.call("CancelTurn", json!({ "turnToken": token })).await;
    claim().await;
    let minutes = claim().await["clock"]["minute"].as_u64().unwrap();
    assert!((1..=created.elapsed().as_secs() / 5).contains(&minutes), "{minutes}");
}

#[tokio::test]
async fn idle_time_is_bounded_by_real_time() {
    let (server, created) = (Server::start(), Instant::now());
    idles_no_faster_than_real_time(
        server.create(json!({ "worldId": SAMPLE_WORLD })).await,
        created,
    )
    .await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL at TEST_POSTGRES_URL and Redis at TEST_REDIS_URL"]
async fn idle_time_is_bounded_by_real_time_on_postgres() {
    let (cluster, created) = (Cluster::start().await, Instant::now());
    idles_no_faster_than_real_time(
        cluster.create(json!({ "worldId": SAMPLE_WORLD })).await,
        created,
    )
    .await;
}

#[tokio::test]
async fn a_destination_opens_the_message_once_however_often_the_turn_is_told() {
    let server = Server::start();
    let game = server.create(json!({})).await;
    game.call("SaveSceneMap", json!({ "sceneMapJson": rooms().to_string() })).await;
    let going = |node: &str| json!({ "message": "In we go.", "destination": { "node": node } });
    assert_eq!(game.refused("BeginTurn", going("loft")).await.kind(), IMPOSSIBLE);
    game.commit(&game.begin(going("hall")).await, "Dust.").await.unwrap();
    let again = game.regenerate("Cobwebs.").await;
    assert_eq!(again["turn"]["messages"][0]["text"], "*moves to Hall*\nIn we go.");
    assert_eq!(again["game"]["world"]["sceneMap"]["label"], "Hall");

    game.call("GenerateSceneMap", json!({ "order": { "type": "grid", "keepCurrent": true } }))
        .await;
    game.call("SwitchSceneMap", json!({ "sceneMapId": "toll-house" })).await;
    let maps = game.call("ListSceneMaps", json!({})).await["sceneMaps"].take();
    assert_eq!((&maps[0]["position"]["node"], &maps[1]["type"]), (&json!("hall"), &json!("grid")));
    assert_eq!(game.refused("GetOverworld", json!({})).await.code, "no-map");
}

#[test]
fn a_playtest_walks_enters_maps_and_moves_on_a_scene_map() {
    let test = json!({
        "playtest": 1, "world": "world.json", "story": { "storyVersion": 1 }, "sceneMap": rooms(),
        "steps": [
            { "reply": "Dust.", "destination": { "node": "hall" }, "expect": { "sceneMap": { "position": "hall" } } },
            { "walk": "p9", "expect": { "place": "p9", "map": null } },
            { "map": "enter", "expect": { "map": { "name": "Kettle Cave", "look": "cave_rock" } } },
            { "walk": { "x": 0, "y": 0 }, "expect": { "error": "nobody can stand" } },
            { "map": "leave", "expect": { "map": null } },
        ],
    });
    let workshop = Workshop::new();
    let ran = workshop
        .write("world.json", sample("world"))
        .write("test.json", test)
        .run("playtest test.json");
    assert_eq!(ran.exit, 0, "{ran:?}");
}

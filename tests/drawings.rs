//! Maps as pictures.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::support::{Game, SAMPLE_WORLD, Server};

const DOTS_TO_A_CELL: u64 = 16;

async fn draw(game: &Game, kind: &str, gm_view: bool) -> Value {
    let request = json!({ "kind": format!("MAP_KIND_{kind}"), "gmView": gm_view });
    game.call("DrawMap", request).await["drawing"].take()
}

/// A PNG's width and height, which its header has from byte 16.
fn size(drawing: &Value) -> [u64; 2] {
    let png = STANDARD.decode(drawing["png"].as_str().unwrap()).unwrap();
    [16, 20].map(|at| u32::from_be_bytes(png[at..at + 4].try_into().unwrap()).into())
}

fn size_of_cells(view: &Value) -> [u64; 2] {
    ["width", "height"].map(|side| view[side].as_u64().unwrap() * DOTS_TO_A_CELL)
}

#[tokio::test]
async fn a_drawing_covers_its_maps_cells_and_does_not_change_as_the_party_walks() {
    let server = Server::start();
    let game = server.create(json!({ "worldId": SAMPLE_WORLD })).await;
    let (land, town) = (draw(&game, "OVERWORLD", false).await, draw(&game, "TOWN", false).await);
    assert_eq!(
        size(&land),
        size_of_cells(&game.call("GetOverworld", json!({})).await["overworld"])
    );
    assert_eq!(size(&town), size_of_cells(&game.call("GetTown", json!({})).await["town"]));
    assert_eq!(land["family"], "fantasy");
    assert!(land["ways"][0]["cells"].as_array().unwrap().len() > 1);

    game.call("Walk", json!({ "to": { "placeId": "p3" } })).await;
    assert!(draw(&game, "OVERWORLD", false).await == land);
    assert_eq!(game.refused("DrawMap", json!({ "kind": "MAP_KIND_SITE" })).await.code, "no-map");
    assert_eq!(game.refused("DrawMap", json!({})).await.status, "invalid_argument");

    let preview = server.call("catalog/DrawWorld", json!({ "worldId": SAMPLE_WORLD })).await;
    assert_eq!(size(&preview["drawing"])[0] % size(&land)[0], 0);
}

#[tokio::test]
async fn a_hidden_site_is_drawn_for_the_gm_alone() {
    let server = Server::start();
    let game = server.create(json!({ "worldId": SAMPLE_WORLD })).await;
    let edits = json!({ "sites": [{ "place": "p9", "lock": "hidden" }] });
    game.call("SaveWorldEdits", json!({ "editsJson": edits.to_string() })).await;
    let for_the_gm = draw(&game, "OVERWORLD", true).await;
    assert!(draw(&game, "OVERWORLD", false).await != for_the_gm);

    game.play("A shepherd points. [map: reveal name=\"Kettle Cave\"]").await;
    assert!(draw(&game, "OVERWORLD", false).await == for_the_gm);
}

#[tokio::test]
async fn a_map_is_drawn_again_when_another_tile_pack_is_chosen() {
    let server = Server::start();
    let game = server.create(json!({ "worldId": SAMPLE_WORLD })).await;
    let built_in = draw(&game, "TOWN", false).await;
    let pack = json!({
        "tilePackVersion": 1, "id": "pink", "name": "Pink", "family": "fantasy", "version": 1,
        "palette": ["#ff00ff"], "tiles": { "town_ground": [vec!["0".repeat(16); 16]] },
    });
    let choice = json!({ "family": "fantasy", "packId": server.import(&pack).await });
    server.call("catalog/ChooseTilePack", choice).await;
    assert!(draw(&game, "TOWN", false).await["png"] != built_in["png"]);
}

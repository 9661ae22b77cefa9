//! Tile packs in the library, and `loremesh world draw`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::support::{Server, Workshop, sample};

fn pack(family: &str) -> Value {
    json!({
        "tilePackVersion": 1, "id": "reeds", "name": "Reeds", "family": family, "version": 1,
        "palette": ["#ff00ff"], "tiles": { "grass": [vec!["0".repeat(16); 16]] },
    })
}

fn content(response: &Value) -> Value {
    serde_json::from_slice(&STANDARD.decode(response["content"].as_str().unwrap()).unwrap())
        .unwrap()
}

#[tokio::test]
async fn a_family_draws_with_the_chosen_pack_until_that_is_removed() {
    let server = Server::start();
    let call =
        async |method: &str, request| server.call(&format!("catalog/{method}"), request).await;
    let wuxia = || json!({ "family": "wuxia" });
    let own = content(&call("GetTilePack", wuxia()).await);
    assert_eq!(own["id"], "loremesh/wuxia");
    assert_eq!(server.try_import(own.to_string()).await.unwrap()["notes"], json!([]));

    let id = server.import(&pack("fantasy")).await;
    call("ChooseTilePack", json!({ "family": "wuxia", "packId": id })).await;
    let choices = call("ListTileChoices", json!({})).await;
    let chosen = json!({ "family": "wuxia", "packId": "tiles/reeds", "packName": "Reeds" });
    assert_eq!((&choices["choices"][0]["packId"], &choices["choices"][1]), (&json!(""), &chosen));
    assert_eq!(content(&call("GetTilePack", wuxia()).await), pack("fantasy"));
    assert_eq!(
        content(&call("GetTilePack", json!({ "family": "wuxia", "builtIn": true })).await),
        own
    );

    let exported = call("ExportDocument", json!({ "id": id })).await;
    assert_eq!(
        (&exported["name"], content(&exported)),
        (&json!("reeds.tilepack.json"), pack("fantasy"))
    );
    call("RemoveDocument", json!({ "id": id })).await;
    assert_eq!(content(&call("GetTilePack", wuxia()).await), own);
}

#[tokio::test]
async fn a_pack_is_chosen_for_a_built_in_family_or_for_its_own() {
    let server = Server::start();
    let id = server.import(&pack("cave_ice")).await;
    let changed = server.try_import(pack("wuxia").to_string()).await;
    assert_eq!(changed.unwrap_err().code, "version-taken");
    let choose = async |family: &str, id: &str| {
        server.try_call("catalog/ChooseTilePack", json!({ "family": family, "packId": id })).await
    };
    assert!(choose("fantsy", &id).await.unwrap_err().message.contains("did you mean \"fantasy\""));
    assert_eq!(choose("fantasy", "sample-world").await.unwrap_err().code, "wrong-kind");
    assert_eq!(choose("cave_ice", &id).await.unwrap()["choice"]["packName"], "Reeds");
    assert_eq!(choose("cave_ice", "").await.unwrap()["choice"]["packId"], "");
}

#[test]
fn world_draw_makes_a_png_of_the_overworld_a_town_or_a_map() {
    let folder = Workshop::new();
    let world = sample("world");
    let land = &world["snapshot"]["compiled"];
    folder.write("w", &world).write("pack", pack("fantasy"));
    let draw = |options: &str| {
        let ran = folder.run(format!("world draw w --out o.png {options}").trim_end());
        assert_eq!(ran.exit, 0, "{}", ran.err);
        std::fs::read(folder.0.path().join("o.png")).unwrap()
    };
    let cells_wide = |png: &[u8]| json!(u32::from_be_bytes(png[16..20].try_into().unwrap()) / 32);

    let overworld = draw("");
    assert!(overworld.starts_with(b"\x89PNG"));
    assert_eq!(cells_wide(&overworld), land["width"]);
    assert!(draw("--tiles pack") != overworld);
    let start = land["startId"].as_str().unwrap();
    let town = draw(&format!("--place {start}"));
    let map = draw(&format!("--place {start} --look cave_ice"));
    assert!(town != overworld && town != map);
    assert_eq!(cells_wide(&map), 40);

    let refusal = |options: &str| {
        let ran = folder.run(&format!("world draw w --out no.png {options}"));
        assert!(ran.exit == 1 && !folder.0.path().join("no.png").exists());
        ran.err
    };
    assert!(refusal("--place p999").contains("there is no place \"p999\""));
    assert!(refusal("--place p0").contains("is not a settlement and has no map"));
    assert!(refusal("--tiles w").contains("w is a world, not a tile pack"));
}

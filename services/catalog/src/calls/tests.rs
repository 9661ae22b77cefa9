//! What only the database can show: which calls read it, and what they make of its faults.

use loremesh_proto::catalog::v1::*;
use loremesh_runtime::{Call, settings};
use loremesh_store::testing::Scratch;
use loremesh_store::{Db, sql};
use serde_json::json;

use crate::fetch::Fetcher;
use crate::{Catalog, SCHEMA};

/// Runs `test` on a library of the samples.
async fn with_library(test: impl AsyncFnOnce(&Catalog, &Db)) {
    let scratch = Scratch::sqlite();
    let db = Db::open(&scratch.location, &SCHEMA).await.unwrap();
    let catalog = Catalog::new(db.clone(), Fetcher::new(&settings::Fetch::default()).unwrap());
    let run = async {
        catalog.offer_samples().await.unwrap();
        test(&catalog, &db).await;
    };
    Call::for_tenant("ours").scope(run).await;
}

async fn import_pink_tiles(catalog: &Catalog) -> String {
    let pack = json!({
        "tilePackVersion": 1, "id": "pink", "name": "Pink", "family": "fantasy", "version": 1,
        "palette": ["#ff00ff"], "tiles": { "grass": [vec!["0".repeat(16); 16]] },
    });
    let file = ImportFileRequest { content: pack.to_string().into(), ..Default::default() };
    catalog.import_file(file).await.unwrap().id
}

#[tokio::test(flavor = "multi_thread")]
async fn a_hand_map_names_a_pack_by_its_own_id_and_a_failed_lookup_is_no_missing_pack() {
    with_library(async |catalog, db| {
        import_pink_tiles(catalog).await;
        let find = async |id: &str| {
            let request = FindTilesRequest { family: "fantasy".into(), pack_id: id.into() };
            catalog.find_tiles(request).await.map(|found| found.digest)
        };
        assert_ne!(find("pink").await.unwrap(), "");
        assert_eq!(find("green").await.unwrap(), "");

        let damage = sql("UPDATE documents SET card = $1 WHERE id = 'tiles/pink'").bytes(&[0xff]);
        assert_eq!(db.write(damage).await.unwrap(), 1);
        assert!(find("pink").await.is_err());
    })
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_world_is_drawn_once_for_each_choice_of_tiles() {
    with_library(async |catalog, db| {
        let draw = async || {
            catalog.draw_world(DrawWorldRequest { world_id: "sample-world".into() }).await.unwrap()
        };
        let built_in = draw().await;
        let pack_id = import_pink_tiles(catalog).await;
        let choice = ChooseTilePackRequest { family: "fantasy".into(), pack_id };
        catalog.choose_tile_pack(choice).await.unwrap();
        let pink = draw().await;
        assert!(pink != built_in);

        db.write(sql("DELETE FROM contents")).await.unwrap();
        assert!(draw().await == pink);
    })
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_ruleset_is_merged_once_for_its_guidance() {
    with_library(async |catalog, db| {
        let request = GetBriefPromptRequest {
            kit: Some(KitChoice { id: "high_fantasy".into(), ..Default::default() }),
            ruleset_id: "sample/lantern-road".into(),
            ..Default::default()
        };
        let first = catalog.get_brief_prompt(request.clone()).await.unwrap();
        db.write(sql("DELETE FROM contents")).await.unwrap();
        assert_eq!(catalog.get_brief_prompt(request).await.unwrap(), first);
    })
    .await;
}

//! Hand edits of the party, and upgrading a game's ruleset.

use serde_json::{Value, json};

use crate::support::{Client, Cluster, Game, Server, sample};

/// The sample, with a list of charms to pick from and a layer that hides the dear one.
fn ruleset() -> Value {
    let mut ruleset = sample("ruleset");
    let columns = [json!({ "id": "name", "label": "Name", "type": "text", "maxLength": 40 })];
    ruleset["sheet"]["lists"] =
        json!([{ "id": "charms", "label": "Charms", "maxItems": 2, "columns": columns }]);
    ruleset["sheet"]["advancement"] = json!({ "fields": ["level"] });
    let entries = [("glow", 1), ("storm", 5), ("mend", 1)].map(|(id, toll)| {
        json!({ "id": id, "label": id, "filters": { "toll": toll }, "rows": [{ "list": "charms", "values": { "name": id } }] })
    });
    let filters = [json!({ "id": "toll", "label": "Toll", "type": "number" })];
    let charms = json!({ "id": "charms", "label": "Charms", "feeds": ["charms"], "filters": filters, "entries": entries });
    ruleset["catalogs"].as_array_mut().unwrap().push(charms);
    ruleset["layers"][0] = json!({ "id": "meek", "label": "Meek", "catalogs": [{ "id": "charms", "hide": { "filter": "toll", "above": 2 } }] });
    ruleset
}

/// The next version, which renames an ability and has no layers.
fn next_version() -> Value {
    let mut ruleset: Value =
        serde_json::from_str(&ruleset().to_string().replace("\"brawn\"", "\"might\"")).unwrap();
    (ruleset["version"], ruleset["sheet"]["version"], ruleset["layers"]) =
        (json!(2), json!(2), json!([]));
    ruleset["sheet"]["migrations"] =
        json!([{ "from": 1, "steps": [{ "rename": "ability", "from": "brawn", "to": "might" }] }]);
    ruleset
}

async fn new_game(server: &Client) -> Game {
    let ruleset = server.import(&ruleset()).await;
    server
        .create(json!({ "rulesetId": ruleset, "layers": ["meek"], "party": [{ "name": "Ira" }] }))
        .await
}

async fn build(game: &Game, who: &str) -> Value {
    let exported = game.call("ExportSheet", json!({ "who": who })).await;
    serde_json::from_str::<Value>(exported["sheetJson"].as_str().unwrap()).unwrap()["build"].take()
}

fn patch(patch: Value) -> Value {
    json!({ "edit": { "buildPatchJson": patch.to_string() } })
}

#[tokio::test]
async fn edits_survive_every_way_back_and_take_no_play_along() {
    edits_survive(&Server::start()).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL at TEST_POSTGRES_URL and Redis at TEST_REDIS_URL"]
async fn edits_survive_on_six_processes() {
    let cluster = Cluster::start().await;
    edits_survive(&cluster).await;
}

async fn edits_survive(server: &Client) {
    let game = new_game(server).await;
    let first = game.play("Calm.").await["turn"]["id"].take();
    game.play("[sheet: op=advance field=level by=1]").await;
    game.call("EditMember", patch(json!({ "abilities": { "brawn": 3 } }))).await;
    for name in ["Bo", "Cass"] {
        game.call("AddMember", json!({ "member": { "name": name } })).await;
    }
    game.call("RemoveMember", json!({ "who": "cass" })).await;
    let holds = async |game: &Game, level: u32| {
        let build = build(game, "").await;
        assert_eq!(
            (&build["abilities"]["brawn"], &build["fields"]["level"]),
            (&json!(3), &json!(level))
        );
        assert_eq!(game.get().await["party"], json!(["Ira", "Bo"]));
    };
    holds(&game, 2).await;

    assert_eq!(
        game.regenerate("[sheet: who=Bo op=damage pool=hp amount=1]").await["turn"]["refusals"],
        json!([])
    );
    holds(&game, 1).await;
    game.call("SelectSwipe", json!({ "swipe": 0 })).await;
    holds(&game, 2).await;
    game.call("Rewind", json!({ "turn": 0 })).await;
    holds(&game, 1).await;

    let branched = game.call("BranchGame", json!({ "entryId": first })).await;
    let branch = Game { id: branched["game"]["id"].as_str().unwrap().into(), ..game.clone() };
    game.call("DeleteGame", json!({})).await;
    holds(&branch, 1).await;
    branch.regenerate("Again.").await;
    holds(&branch, 1).await;
}

#[tokio::test]
async fn entries_are_listed_and_picked_with_the_layers_applied() {
    let server = Server::start();
    let game = new_game(&server).await;
    let first =
        game.call("ListCatalogEntries", json!({ "catalog": "charms", "pageSize": 1 })).await;
    let last = game
        .call(
            "ListCatalogEntries",
            json!({ "catalog": "charms", "pageToken": first["nextPageToken"] }),
        )
        .await;
    assert_eq!(
        (&first["entries"][0]["ref"], &first["entries"][0]["filters"]),
        (&json!("charms/glow"), &json!({ "toll": 1 }))
    );
    assert_eq!(
        (&last["entries"][0]["ref"], &last["entries"][1]),
        (&json!("charms/mend"), &Value::Null)
    );

    game.call("EditMember", json!({ "edit": { "pick": ["charms/glow"] } })).await;
    let before = game.get().await;
    for (method, request, cause) in [
        ("EditMember", json!({ "edit": { "pick": ["charms/storm"] } }), "hides it"),
        (
            "EditMember",
            json!({ "edit": { "pick": ["charms/glwo"] } }),
            "did you mean \"charms/glow\"",
        ),
        (
            "EditMember",
            json!({ "edit": { "pick": ["charms/mend", "charms/mend"] } }),
            "2 rows at most",
        ),
        ("EditMember", json!({ "edit": { "who": "Bo" } }), "not in the party"),
        ("EditMember", json!({ "edit": { "sheetJson": "{\"build\": {}}" } }), "\"v\" is required"),
        ("EditMember", patch(json!({ "fields": { "level": [] } })), "build.fields.level"),
        ("AddMember", json!({ "member": { "name": "IRA" } }), "taken"),
        ("RemoveMember", json!({}), "player"),
    ] {
        let refusal = game.refused(method, request).await;
        assert!(refusal.http == 400 && refusal.message.contains(cause), "{refusal:?}");
    }
    assert_eq!(game.get().await, before);
    assert_eq!(
        build(&game, "Ira").await["lists"]["charms"],
        json!([{ "name": "glow", "_catalog": "charms/glow" }])
    );
}

#[tokio::test]
async fn a_sheet_goes_out_and_in_whole_and_a_wrong_type_is_kept_and_reported() {
    let server = Server::start();
    let (one, other) = (new_game(&server).await, new_game(&server).await);
    let edited = one
        .call("EditMember", patch(json!({ "fields": { "level": "high", "motto": "Onward" } })))
        .await;
    assert!(edited["member"]["notes"][0].as_str().unwrap().starts_with("build.fields.level: "));
    let exported = one.call("ExportSheet", json!({})).await;
    other.call("EditMember", json!({ "edit": { "sheetJson": exported["sheetJson"] } })).await;
    assert_eq!(other.call("ExportSheet", json!({})).await, exported);
    assert_eq!(build(&other, "").await["fields"]["level"], "high");
}

#[tokio::test]
async fn what_a_layer_removed_still_shows_and_every_misfit_is_noted() {
    let server = Server::start();
    let mut ruleset = ruleset();
    ruleset["gm"]["sheetSummary"] = json!({ "fields": ["calling"] });
    let lot = json!({ "id": "odd_lot", "label": "Odd lot", "entries": [{ "filter": { "rarity": "fine" } }] });
    ruleset["items"]["lootTables"].as_array_mut().unwrap().push(lot);
    let seller = &mut ruleset["items"]["market"]["sellers"][0];
    seller["stock"] = json!({ "table": "odd_lot" });
    ruleset["layers"][1]["items"] = json!({ "market": { "removeSellers": [seller["id"]] } });
    let game = server
        .create(json!({ "rulesetId": server.import(&ruleset).await, "layers": ["bedtime"] }))
        .await;

    let misfits = json!({ "fields": { "calling": "sellsword", "level": 99 }, "lists": { "charms": [{ "name": 3 }] }, "feilds": {} });
    let edited = game.call("EditMember", patch(misfits)).await;
    let notes = edited["member"]["notes"].as_array().unwrap().iter();
    let mut paths: Vec<_> =
        notes.map(|note| note.as_str().unwrap().split(':').next().unwrap()).collect();
    paths.sort_unstable();
    assert_eq!(
        paths,
        ["build.feilds", "build.fields.calling", "build.fields.level", "build.lists.charms.0.name"]
    );

    let prompt = game.call("BeginTurn", json!({})).await["prompt"].take();
    assert!(prompt["turn"].as_str().unwrap().contains("sellsword"), "{prompt}");
    assert!(
        !prompt["standing"].as_str().unwrap().contains("odd_lot"),
        "a removed seller's stock is no find"
    );
}

#[tokio::test]
async fn a_game_keeps_its_version_until_it_is_upgraded() {
    let server = Server::start();
    let game = new_game(&server).await;
    game.play("[sheet: op=damage pool=hp amount=2]").await;
    game.call("EditMember", patch(json!({ "abilities": { "brawn": 3 } }))).await;
    server.import(&next_version()).await;
    let before = game.get().await;

    let mut plan = game.call("UpgradeRuleset", json!({ "dryRun": true })).await;
    assert_eq!((&plan["rulesetVersion"], &plan["droppedLayers"]), (&json!(2), &json!(["meek"])));
    let modifier =
        |when: &str, id: &str| plan["members"][0][when]["sheet"]["abilityMods"][id].clone();
    assert_eq!(
        [modifier("before", "brawn"), modifier("before", "might"), modifier("after", "might")],
        [json!(3), Value::Null, json!(3)]
    );
    assert_eq!(game.get().await, before);

    let done = game.call("UpgradeRuleset", json!({})).await;
    plan["game"] = game.get().await;
    assert_eq!(done, plan);
    assert_eq!(
        (&done["game"]["setup"]["rulesetVersion"], &done["game"]["setup"]["layers"]),
        (&json!(2), &json!([]))
    );
    assert_eq!(game.call("GetParty", json!({})).await["members"][0], done["members"][0]["after"]);

    // The edit was written for the old layout, and meets a sheet from before it.
    game.call("Rewind", json!({ "turn": 0 })).await;
    let abilities = build(&game, "").await["abilities"].take();
    assert_eq!((&abilities["might"], &abilities["brawn"]), (&json!(3), &json!(3)));
    assert!(
        game.refused("UpgradeRuleset", json!({ "rulesetVersion": 1 }))
            .await
            .message
            .contains("cannot go back")
    );
}

//! A client's own shop and bag screens, and asking what layers change.

use serde_json::{Value, json};

use crate::support::{Game, SAMPLE_RULESET, Server, Workshop, sample};

/// The sample ruleset, with a coat that is worn and a lantern that has a shutter.
fn outfitted() -> Value {
    let mut ruleset = sample("ruleset");
    ruleset["items"]["slots"] = json!([{ "id": "body", "label": "Body", "count": 1 }]);
    let catalogs = ruleset["catalogs"].as_array_mut().unwrap();
    let goods = catalogs.iter_mut().find(|catalog| catalog["id"] == "goods").unwrap();
    goods["entries"][4]["item"]["toggle"] = json!({ "label": "Shutter", "budget": "act" });
    goods["entries"][5]["item"]["slots"] = json!({ "body": 1 });
    ruleset
}

/// Ira, with ten moons, and Oda, in a village.
async fn at_market(server: &Server, layers: &[&str]) -> Game {
    let party = json!([{ "name": "Ira", "bag": { "moons": 10 } }, { "name": "Oda" }]);
    let ruleset = server.import(&outfitted()).await;
    let game =
        server.create(json!({ "rulesetId": ruleset, "layers": layers, "party": party })).await;
    assert!(game.call("GetMarket", json!({})).await["market"].is_null());
    game.play("[place: name=\"Sedge\" size=\"village\"]").await;
    game
}

async fn stack(game: &Game, member: usize, label: &str) -> Value {
    let party = game.call("GetParty", json!({})).await;
    let mut stacks = party["members"][member]["bag"].as_array().unwrap().iter();
    stacks.find(|stack| stack["label"] == label).cloned().unwrap_or_default()
}

#[tokio::test]
async fn a_client_buys_what_the_market_shows_and_sells_it_at_the_bid() {
    let server = Server::start();
    let game = at_market(&server, &["hard_winter"]).await;
    let market = game.call("GetMarket", json!({})).await["market"].take();
    assert_eq!(market["sellers"].as_array().unwrap().len(), 1);
    let ware = &market["sellers"][0]["wares"][3];
    assert_eq!([&ware["label"], &ware["price"]["text"]], ["Wick Pole", "8 pennies"]);

    let order = json!({ "item": ware["ref"], "count": 2, "seller": "chandler" });
    let bought = game.call("BuyItem", order).await;
    assert_eq!(bought["change"]["price"], "16 pennies");
    assert_eq!(bought["game"]["turnCount"], 1);
    let market = game.call("GetMarket", json!({})).await;
    assert_eq!(market["market"]["bids"][0]["price"]["text"], "4 pennies");
    assert_eq!(game.call("SellItem", json!({ "item": "wick pole" })).await["change"]["held"], 1);
    let party = game.call("GetParty", json!({})).await;
    assert_eq!(party["members"][0]["bagTotals"]["purse"][0]["worth"], "88");
    let prompt = game.call("BeginTurn", json!({})).await["prompt"]["turn"].take();
    assert!(prompt.as_str().unwrap().contains("coins worth 88 pennies"), "{prompt}");
}

#[tokio::test]
async fn a_purchase_applies_once_and_goes_back_with_the_head() {
    let server = Server::start();
    let game = at_market(&server, &[]).await;
    let token = game.begin(json!({})).await;
    let order = json!({ "item": "Tinderbox", "requestId": "first" });
    assert_eq!(game.call("BuyItem", order.clone()).await, game.call("BuyItem", order).await);
    assert_eq!(stack(&game, 0, "Tinderbox").await["count"], 1);
    assert_eq!(game.commit(&token, "Too late.").await.unwrap_err().code, "game-changed");
    game.call("Rewind", json!({ "turn": 1 })).await;
    assert!(stack(&game, 0, "Tinderbox").await.is_null());
    assert_eq!(stack(&game, 0, "moons").await["count"], 10);
}

#[tokio::test]
async fn a_bag_shows_what_is_worn_and_switched_on() {
    let server = Server::start();
    let game = at_market(&server, &[]).await;
    for item in ["Felt Coat", "Storm Lantern"] {
        game.call("BuyItem", json!({ "item": item })).await;
    }
    game.call("MoveItem", json!({ "item": "Felt Coat", "action": "ITEM_ACTION_EQUIP" })).await;
    game.call("SwitchItem", json!({ "item": "Storm Lantern", "on": true })).await;
    let give = json!({ "item": "Storm Lantern", "action": "ITEM_ACTION_GIVE", "to": "Oda" });
    assert_eq!(game.call("MoveItem", give).await["change"]["to"], "Oda");
    let coat = stack(&game, 0, "Felt Coat").await;
    assert_eq!((&coat["worn"], &coat["worth"]["text"]), (&json!(true), &json!("2 moons")));
    assert_eq!(stack(&game, 1, "Storm Lantern").await["switchedOn"], true);
    game.call("MoveItem", json!({ "item": "Felt Coat", "action": "ITEM_ACTION_DROP" })).await;
    assert!(stack(&game, 0, "Felt Coat").await.is_null());
}

#[tokio::test]
async fn a_refused_call_names_its_reason_and_changes_nothing() {
    let server = Server::start();
    let game = at_market(&server, &[]).await;
    let before = game.get().await;
    let refusals = [
        ("BuyItem", json!({ "item": "Tinderbox", "who": "Oda" }), "item-refused", "cannot-afford"),
        ("BuyItem", json!({ "item": "Tinderbox", "count": 10_000 }), "item-refused", "too-many"),
        ("BuyItem", json!({ "item": "x".repeat(400) }), "limit", "item"),
        ("SellItem", json!({}), "invalid-argument", "item"),
        ("MoveItem", json!({ "item": "moons" }), "invalid-argument", "action"),
        (
            "MoveItem",
            json!({ "item": "moons", "action": "ITEM_ACTION_BIND" }),
            "item-refused",
            "not-bindable",
        ),
        ("SwitchItem", json!({ "item": "Storm Lantern" }), "item-refused", "none-held"),
        ("GetMarket", json!({ "who": "Zed" }), "invalid-argument", "no one member"),
    ];
    for (call, request, code, start) in refusals {
        let refusal = game.refused(call, request).await;
        assert!(refusal.code == code && refusal.message.starts_with(start), "{refusal:?}");
    }
    assert_eq!(game.get().await, before);
}

#[tokio::test]
async fn a_ruleset_lists_its_layers_and_says_what_a_choice_changes() {
    let server = Server::start();
    let mut ruleset = sample("ruleset");
    ruleset["layers"][0]["conflicts"] = json!(["bedtime"]);
    let id = server.import(&ruleset).await;
    let listed = server.call("rules/ListLayers", json!({ "rulesetId": id })).await;
    assert_eq!(listed["layers"][1]["conflicts"], json!(["hard_winter"]));
    let both = json!({ "rulesetId": id, "layers": ["bedtime", "hard_winter"] });
    let refusal = server.try_call("rules/DiffLayers", both).await.unwrap_err();
    assert_eq!(refusal.code, "ruleset_layer_conflict");
    assert_eq!(
        server.try_call("rules/ListLayers", json!({})).await.unwrap_err().code,
        "invalid-argument"
    );

    let layer =
        json!({ "id": "moonless", "label": "Moonless", "currencies": { "removeUnits": ["moon"] } });
    let file = json!({ "format": "loremesh-layer", "version": 1, "ruleset": "lantern-road", "layer": layer });
    let layers = [server.import(&file).await, "hard_winter".into()];
    let request = json!({ "rulesetId": SAMPLE_RULESET, "layers": layers });
    let diff = server.call("rules/DiffLayers", request).await["diff"].take();
    assert_eq!(diff["applied"], json!(["hard_winter", "moonless"]));
    assert_eq!(
        [&diff["removedSellers"][0]["id"], &diff["prices"][0]["after"]],
        ["tinker", "40 pennies"]
    );
}

#[test]
fn an_author_diffs_a_layer_and_turns_a_switch_in_a_playtest() {
    let switch = |item, expect| json!({ "switch": { "item": item, "on": true }, "expect": expect });
    let steps = json!([
        switch("Tinderbox", json!({ "error": "no-switch" })),
        switch("Storm Lantern", json!({})),
        { "reply": "It glows.", "expect": { "promptHas": ["Storm Lantern (on)"] } },
    ]);
    let party = json!([{ "name": "Ira", "bag": { "Storm Lantern": 1, "Tinderbox": 1 } }]);
    let test = json!({ "playtest": 1, "name": "Light", "ruleset": "rules.json", "party": party, "steps": steps });
    let shop = Workshop::new();
    shop.write("rules.json", outfitted()).write("light.json", test);
    let played = shop.run("playtest light.json");
    assert_eq!(played.exit, 0, "{played:?}");

    let diff = shop.run("rules diff rules.json --layer bedtime");
    let wanted = "Values removed:\n  calling: sellsword\nEntries hidden:\n  goods/short-sword (Short Sword)\n";
    assert!(diff.out.ends_with(wanted), "{diff:?}");
    assert_eq!(shop.run("rules diff rules.json --layer bedtim").exit, 1);
}

//! Buying and selling.

use serde_json::json;

use super::{Fair, layer};

#[test]
fn a_price_is_rounded_for_one_and_stated_in_the_coin_of_the_cost() {
    let odd = json!({"/items/market/prices/-": {"id": "odd", "label": "Odd", "times": 0.7},
        "/catalogs/1/entries/0/item/cost": {"amount": 45, "unit": "nib"}});
    let mut fair = Fair::under(odd, json!({"Ira": {"suns": 50}}));
    let prices = [
        ("Pin, count=3, level=low", "6 nibs"),
        ("Billhook, level=low", "2 tallies and 3 nibs"),
        ("Straw Hat, level=low", "9 nibs"),
        ("Cloak, level=Odd", "32 nibs"),
        ("lantern", "10 tallies"),
    ];
    for (order, price) in prices {
        fair.answers(&format!("buy, item={order}"), &format!("price=\"{price}\""));
    }
}

#[test]
fn a_purchase_is_answered_with_its_first_failure() {
    let only = json!({"value": {"abilityScore": "wits"}, "atLeast": 12, "label": "the wise"});
    let patches = json!({"/items/market/sellers/2/only": only, "/catalogs/1/entries/0/item/sold": {"place": "city"}});
    let mut fair = Fair::under(patches, json!({"Ira": {"tallies": 2}}));
    let orders = [
        ("Anvil, level=free", "unknown-level"),
        ("Anvil", "unknown-item"),
        ("Cog", "not-for-sale"),
        ("Fetter", "not-for-sale"),
        ("Cloak", "not-here"),
        ("Torch", "no-seller"),
        ("Pin, seller=forge", "no-seller"),
        ("Dusk Lantern", "not-to-you"),
        ("gear/tonic, count=3", "sold-out"),
        ("Billhook", "cannot-afford"),
    ];
    for (order, code) in orders {
        assert_eq!(fair.outcomes(&[&format!("buy, item={order}")]), code, "{order}");
    }
    fair.venue.market_size.clear();
    assert_eq!(fair.outcomes(&["buy, item=Pin"]), "no-place");
    assert_eq!(fair.market(), None);
}

#[test]
fn what_cannot_be_carried_is_not_paid_for_and_a_service_is_only_paid_for() {
    let mut fair = Fair::new(json!({"Ira": {"tallies": 1}, "Oda": {"suns": 1}}));
    assert_eq!(
        fair.outcomes(&["buy, item=Peat Brick, count=6, who=Ira", "buy, item=Ferry Ride"]),
        "too-heavy ok"
    );
    assert_eq!([fair.bag(0), fair.bag(1)], ["", "1 suns"]);
}

#[test]
fn a_buyer_whom_the_gm_names_draws_on_the_party_and_a_player_does_not() {
    let mut fair =
        Fair::new(json!({"Ira": {"tallies": 1}, "Oda": {"tallies": 1}, "Finn": {"tallies": 5}}));
    assert_eq!(fair.outcomes(&["buy, item=Billhook"]), "cannot-afford");
    assert_eq!(fair.player("buy, item=Billhook, who=Oda"), "cannot-afford");
    assert_eq!(fair.outcomes(&["buy, item=Billhook, who=Oda"]), "ok");
    assert_eq!([fair.bag(0), fair.bag(1), fair.bag(2)], ["", "1 Billhook", "4 tallies"]);
}

#[test]
fn limits_and_stock_run_out_and_come_back_on_a_new_day() {
    let plain = layer(json!({"items": {"market": {"unsold": [{"rarity": "rare"}]}}}));
    let mut fair = Fair::under(plain, json!({"Ira": {"suns": 50}}));
    for day in [1, 2] {
        fair.venue.market_day = day;
        fair.answers(
            "buy, item=Sabre",
            r#"seller="forge" price="3 suns" level="fair" stock="true""#,
        );
        let tags = ["buy, item=Sabre", "buy, item=gear/tonic, count=2", "buy, item=gear/tonic"];
        assert_eq!(fair.outcomes(&tags), "sold-out ok sold-out");
    }
}

#[test]
fn a_day_always_rolls_the_same_stock_and_other_days_roll_their_own() {
    let mut fair =
        Fair::under(json!({"/items/lootTables/0/entries/0/count": "1d9999"}), json!({"Ira": {}}));
    let mut sabres = |day| {
        fair.venue.market_day = day;
        fair.reply(&["loot: table=ghoul_drop"], &[]);
        fair.market().unwrap().sellers[1].stock[0].left
    };
    let (first, second) = (sabres(1), sabres(2));
    assert_ne!(first, second);
    assert_eq!(sabres(1), first);
}

#[test]
fn a_stored_game_finds_the_stock_and_the_limits_that_it_left() {
    let patches = json!({"/items/lootTables/0/entries/0/count": "1d9999",
        "/catalogs/1/entries/0/item/sold": {"limited": "1d99"}});
    let mut fair = Fair::under(patches, json!({"Ira": {}}));
    let days = [1, 2, 3].map(|day| {
        fair.venue.market_day = day;
        let sellers = fair.market().unwrap().sellers;
        let wares = sellers.iter().flat_map(|seller| seller.wares.iter().chain(&seller.stock));
        let left = wares.filter_map(|ware| Some(format!("{} {}", ware.left?, ware.label)));
        left.collect::<Vec<_>>().join("; ")
    });
    assert_eq!(
        days,
        [
            "20 Cloak; 2 Tonic, bitter; 4057 Sabre",
            "96 Cloak; 2 Tonic, bitter; 8104 Sabre",
            "75 Cloak; 2 Tonic, bitter; 2727 Sabre"
        ],
        "A market is rolled again on every read, and a game stores only what was bought. To roll \
         it otherwise, store in the state which way a game's markets are rolled."
    );
}

#[test]
fn with_no_sellers_anybody_deals_in_anything() {
    let mut fair = Fair::under(json!({"/items/market/sellers": null}), json!({"Ira": {"nibs": 6}}));
    assert_eq!(fair.outcomes(&["buy, item=Hemp Rope", "sell, item=Hemp Rope"]), "ok ok");
    assert_eq!(fair.bag(0), "3 nibs");
}

#[test]
fn sellers_pay_out_no_more_than_the_purse_in_a_day() {
    let mut fair = Fair::new(json!({"Ira": {"Sabre": 2, "Torch": 1, "Pin": 1}}));
    fair.venue.market_size = "village".into();
    fair.answers("sell, item=Sabre", r#"seller="forge" price="1 suns and 2 tallies and 6 nibs""#);
    let tags = [
        "sell, item=Sabre",
        "sell, item=Torch",
        "sell, item=Ferry Ride",
        "sell, item=Pin, count=2",
    ];
    assert_eq!(fair.outcomes(&tags), "purse-spent not-bought not-for-sale none-held");
    let market = fair.market().unwrap();
    assert_eq!(market.purse.unwrap().text, "2 tallies and 6 nibs");
    assert_eq!(market.bids.iter().map(|bid| &bid.label).collect::<Vec<_>>(), ["Pin"]);
    fair.venue.market_day += 1;
    assert_eq!(fair.outcomes(&["sell, item=Sabre"]), "ok");
}

#[test]
fn a_sale_is_refused_if_the_coins_cannot_be_carried() {
    let dear = json!({"/catalogs/1/entries/0/item/cost": {"amount": 1_000_000_000, "unit": "sun"},
        "/items/currencies/0/perWeight": 1});
    let mut fair = Fair::under(dear, json!({"Ira": {"Cloak": 9999, "Pin": 21}}));
    assert_eq!(
        fair.outcomes(&[
            "sell, item=Cloak, count=9999",
            "sell, item=Pin, count=21",
            "sell, item=Pin, count=20"
        ]),
        "too-heavy too-heavy ok"
    );
}

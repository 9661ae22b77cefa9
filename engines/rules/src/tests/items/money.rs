//! Paying, change and earning.

use serde_json::json;

use super::{Fair, layer};

#[test]
fn a_payment_hands_over_what_fits_and_then_breaks_the_smallest_coin_left() {
    let mut fair = Fair::new(json!({"Ira": {"suns": 1, "tallies": 1, "nibs": 3}}));
    fair.answers(
        "pay, amount=5 nibs",
        r#"now="10" note="Ira paid 1 tallies and 3 nibs, and got back 10 nibs""#,
    );
    assert_eq!(fair.bag(0), "10 nibs, 1 suns");
}

#[test]
fn change_comes_in_the_coins_that_prices_are_written_in() {
    let groat =
        json!({"/items/currencies/0/units/-": {"id": "groat", "label": "groats", "value": 30}});
    let mut fair = Fair::under(groat, json!({"Ira": {"suns": 1}}));
    fair.reply(&["pay, amount=1 nib"], &[]);
    assert_eq!(fair.bag(0), "11 nibs, 4 tallies");
}

#[test]
fn a_sum_is_read_in_the_forms_that_a_narrator_writes() {
    let mut fair = Fair::new(json!({"Ira": {}}));
    let sums = [
        "amount=1;000 nibs",
        "amount=2suns",
        "item=Tally, count=3",
        "amount=4, item=tallies",
        "amount=1 gold sun and 2 nibs",
    ];
    for sum in sums {
        fair.reply(&[&format!("earn, {sum}")], &[]);
    }
    assert_eq!(fair.bag(0), "1002 nibs, 3 suns, 7 tallies");
    let tags = [
        "pay, amount=2.5 suns",
        "pay, amount=-3 suns",
        "pay, amount=3 ducats",
        "pay, amount=3",
        "pay, amount=20 suns and 999 nibs",
    ];
    assert_eq!(
        fair.outcomes(&tags),
        "unknown-coin unknown-coin unknown-coin unreadable cannot-afford"
    );
    assert_eq!(fair.bag(0), "1002 nibs, 3 suns, 7 tallies");
}

#[test]
fn the_party_pools_in_order_and_families_never_exchange() {
    let salt = json!({"id": "salt", "label": "Salt", "units": [{"id": "pinch", "label": "pinches", "value": 1}]});
    let bags = json!({"Ira": {"nibs": 5, "pinches": 900}, "Oda": {"tallies": 1}});
    let mut fair = Fair::under(json!({"/items/currencies/-": salt}), bags);
    let tags =
        ["pay, amount=8 nibs", "pay, amount=18 nibs, who=party", "pay, amount=8 nibs, who=Party"];
    assert_eq!(fair.outcomes(&tags), "cannot-afford cannot-afford ok");
    assert_eq!([fair.bag(0), fair.bag(1)], ["900 pinches", "9 nibs"]);
}

#[test]
fn a_removed_coin_stays_in_the_bag_and_counts_for_nothing() {
    let sunless = layer(json!({"currencies": {"removeUnits": ["sun"]}}));
    let mut fair = Fair::under(sunless, json!({"Ira": {"suns": 2, "nibs": 1}}));
    let tags = ["earn, amount=1 sun", "add, item=suns", "pay, amount=2 nibs"];
    assert_eq!(fair.outcomes(&tags), "unknown-coin unknown-coin cannot-afford");
    assert_eq!(fair.table.members()[0].bag_totals.as_ref().unwrap().purse[0].worth, 1);
    let mut fair =
        Fair::under(layer(json!({"currencies": {"removeFamilies": ["coin"]}})), json!({"Ira": {}}));
    assert_eq!(
        fair.outcomes(&["pay, amount=1 nib", "buy, item=Pin"]),
        "no-currencies not-for-sale"
    );
}

#[test]
fn coins_have_weight_where_their_family_says_so() {
    let mut fair = Fair::under(json!({"/items/currencies/0/perWeight": 30}), json!({"Ira": {}}));
    assert_eq!(fair.outcomes(&["earn, amount=601 nibs"]), "ok too-heavy");
    assert_eq!(fair.bag(0), "600 nibs");
}

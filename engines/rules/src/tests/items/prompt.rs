//! What the GM is told about items.

use loremesh_proto::rules::v1::Phase;
use serde_json::json;

use super::{Fair, layer};
use crate::items::teaching;

/// The standing part and the turn's part.
fn prompt(fair: &mut Fair) -> [String; 2] {
    fair.apply(Phase::Opening, Vec::new(), &[]);
    let prompt = fair.latest.prompt.take().unwrap();
    [prompt.standing, prompt.turn]
        .map(|part| part.into_iter().map(|section| section.body + "\n").collect())
}

#[test]
fn only_the_tags_that_the_game_accepts_are_taught() {
    let tags = [
        r#""equip""#,
        r#""bind""#,
        r#""use""#,
        r#""switch""#,
        r#""pay""#,
        r#""buy""#,
        r#""sell""#,
        "[loot:",
    ];
    let taught = |text: &str| tags.map(|tag| text.contains(tag));
    assert_eq!(taught(&prompt(&mut Fair::new(json!({"Ira": {}})))[0]), [true; 8]);
    assert_eq!(taught(&teaching(None)), [false; 8]);
    let mut barter =
        Fair::under(layer(json!({"currencies": {"removeFamilies": ["coin"]}})), json!({"Ira": {}}));
    let [standing, turn] = prompt(&mut barter);
    assert_eq!(taught(&standing), [true, true, true, true, false, false, false, true]);
    assert!(!turn.contains("For sale"), "{turn}");
}

#[test]
fn a_bag_shows_what_is_in_use_and_what_its_coins_are_worth() {
    let mut fair = Fair::new(
        json!({"Ira": {"Circlet": 1, "Dusk Lantern": 1, "Peat Brick": 3, "gear/tonic": 7, "suns": 2}}),
    );
    fair.reply(&["equip, item=Circlet", "bind, item=Circlet"], &[]);
    let [_, turn] = prompt(&mut fair);
    let line = "Dusk Lantern (off), Peat Brick x3, Tonic, bitter x7, suns x2, Circlet (equipped, bound, Ward 2); \
                coins worth 120 nibs; load 12 of 10 lb, encumbered";
    assert!(turn.contains(line), "{turn}");
}

#[test]
fn the_market_names_a_bounded_number_of_wares_and_only_where_there_is_one() {
    let item = json!({"category": "cloth", "cost": {"amount": 1, "unit": "nib"}});
    let entries: Vec<_> = (0..500)
        .map(|n| json!({"id": format!("rag-{n}"), "label": format!("Rag {n}"), "item": item}))
        .collect();
    let rags = json!({"/catalogs/-": {"id": "rags", "label": "Rags", "holds": "items", "entries": entries}});
    let mut fair = Fair::under(rags, json!({"Ira": {}}));
    let [_, turn] = prompt(&mut fair);
    for said in
        ["Tonic, bitter (1 tallies, 2 left)", "and 494 more", "Today only: Sabre (3 suns, 1 left)"]
    {
        assert!(turn.contains(said), "{turn}");
    }
    fair.venue.market_size.clear();
    assert!(!prompt(&mut fair)[1].contains("Cloak"));
}

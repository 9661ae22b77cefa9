//! Rolling on a loot table.

use serde_json::json;

use super::{Fair, codes, layer};

#[test]
fn a_roll_takes_its_picks_then_each_line_its_match_and_its_count() {
    let mut fair = Fair::new(json!({"Ira": {}, "Oda": {}}));
    let found = fair.reply(&["loot: table=Ghoul Drop, who=Oda"], &[2, 10, 2, 4, 3]);
    assert_eq!(found[0].note, "Ghoul drop: found Sabre x1, Pin x3.");
    assert_eq!(codes(&fair.reply(&["loot: table=ghoul_drop"], &[2, 1, 2, 1, 4])), "ok");
    assert_eq!([fair.bag(0), fair.bag(1)], ["6 Pin", "3 Pin, 1 Sabre"]);
}

#[test]
fn a_withdrawn_prize_keeps_its_weight_and_drops_nothing() {
    let mut fair =
        Fair::under(layer(json!({"currencies": {"removeUnits": ["sun"]}})), json!({"Ira": {}}));
    let found = fair.reply(&["loot: table=ghoul_drop"], &[1, 12]);
    assert_eq!(found[0].text, r#"[loot: table="ghoul_drop" result="nothing"]"#);
}

#[test]
fn huge_dice_make_only_a_hundred_picks() {
    let mut fair =
        Fair::under(json!({"/items/lootTables/0/rolls": "999d9999"}), json!({"Ira": {}}));
    fair.reply(&["loot: table=forge_lot"], &[]);
    assert_eq!(fair.bag(0), "100 Sabre");
}

#[test]
fn a_loot_tag_is_refused_for_its_first_fault() {
    let mut fair = Fair::new(json!({"Ira": {}}));
    let tags = ["loot: who=Ira", "loot: table=hoard, who=Zed", "loot: table=hoard"];
    assert_eq!(fair.outcomes(&tags), "unreadable unknown-character unknown-loot-table");
}

//! Names, counts, weight and the guards on `add`.

use serde_json::json;

use super::{Fair, codes, layer};

#[test]
fn a_list_is_split_at_commas_except_inside_a_known_name_and_may_carry_its_counts() {
    let mut fair = Fair::new(json!({"Ira": {}}));
    fair.reply(&["add, item=Pin x3; tonic; bitter; 2 torches; gear/rope; Eel Trap"], &[]);
    assert_eq!(fair.bag(0), "1 Eel Trap, 1 Hemp Rope, 3 Pin, 1 Tonic, bitter, 2 Torch");
    fair.answers("add, item=Cog, qty=99999999999999999999999", r#"count="9999""#);
    fair.answers("add, item=Cloak, count=-4", r#"count="1""#);
}

#[test]
fn a_bent_name_finds_its_item_and_another_thing_stays_plain() {
    let mut fair = Fair::new(json!({"Ira": {}}));
    let names = [
        ("bitter tonic", "Tonic, bitter"),
        ("Cloaks", "Cloak"),
        ("a rusty old billhook", "Billhook"),
        ("Sabre (sheathed)", "Sabre"),
        ("Drawing of a Sabre", "Drawing of a Sabre"),
        ("Ilsa's Cloak", "Ilsa's Cloak"),
        ("Lantern", "Lantern"),
    ];
    for (written, meant) in names {
        fair.answers(&format!("add, item={written}"), &format!("item=\"{meant}\""));
    }
    fair.answers("remove, item=tonic", r#"item="Tonic, bitter" count="1" who="Ira" result="ok""#);
}

#[test]
fn a_hidden_item_is_not_found_by_name_but_one_that_is_held_can_still_leave() {
    let mut patches =
        layer(json!({"catalogs": [{"id": "gear", "hide": {"filter": "make", "equals": "far"}}]}));
    patches["/catalogs/1/filters"] = json!([{"id": "make", "label": "Make", "type": "text"}]);
    patches["/catalogs/1/entries/3/filters"] = json!({"make": "far"});
    patches["/items/native"] = false.into();
    let mut fair = Fair::under(patches, json!({"Ira": {"Sabre": 1}}));
    let tags = ["sell, item=Sabre", "equip, item=Sabre", "remove, item=Sabre", "add, item=Sabre"];
    assert_eq!(fair.outcomes(&tags), "unknown-item ok ok not-ruleset-item");
}

#[test]
fn a_ruleset_may_refuse_things_that_it_does_not_know_unless_they_are_held() {
    let mut fair = Fair::under(json!({"/items/native": false}), json!({"Ira": {"Kettle": 1}}));
    let tags = [
        "add, item=kettle",
        "add, item=Ladle",
        "add, item=Ladle, like=Pin",
        "add, item=Ferry Ride",
        "inspect, item=Kettle",
    ];
    assert_eq!(fair.outcomes(&tags), "ok not-ruleset-item unsupported service unsupported");
    let mut fair = Fair::under(json!({"/items/propose": false}), json!({"Ira": {}}));
    assert_eq!(
        fair.outcomes(&["add, item=Ladle, rarity=rare", "add, item=Pin, rarity=rare"]),
        "no-invention ok"
    );
}

#[test]
fn a_full_stack_opens_another_and_a_bag_has_only_so_many() {
    let mut fair = Fair::new(json!({"Ira": {}}));
    fair.answers("add, item=gear/tonic, count=7", r#"now="7""#);
    fair.reply(&["remove, item=gear/tonic, count=2"], &[]);
    assert_eq!(fair.bag(0), "3 Tonic, bitter, 2 Tonic, bitter");
    assert_eq!(
        fair.outcomes(&["add, item=gear/tonic, count=9999", "add, item=Pin"]),
        "ok too-heavy too-heavy"
    );
    assert_eq!(fair.table.members()[0].bag.len(), 500);
}

#[test]
fn an_add_goes_to_whoever_can_carry_it_and_is_split_if_nobody_can() {
    let mut fair = Fair::new(json!({"Ira": {"Peat Brick": 1}, "Oda": {}}));
    fair.answers("add, item=Peat Brick, count=2", r#"who="Oda""#);
    let answers = fair.reply(&["add, item=Peat Brick, count=9"], &[]);
    assert_eq!(codes(&answers), "ok ok too-heavy");
    assert!(answers[2].text.contains(r#"count="2""#));
    assert_eq!([fair.bag(0), fair.bag(1)], ["5 Peat Brick", "5 Peat Brick"]);
    let load = fair.table.members().remove(0).bag_totals.unwrap().load.unwrap();
    assert_eq!((load.weight, load.encumbered), (20.0, true));
    fair.answers("add, item=Pin", r#"who="Ira" result="ok""#);
}

#[test]
fn a_give_is_refused_whole_if_the_receiver_cannot_carry_it() {
    let mut fair = Fair::new(json!({"Ira": {"Peat Brick": 3}, "Oda": {"Peat Brick": 3}}));
    let tags = [
        "give, item=Peat Brick, count=3, to=Oda",
        "give, item=Peat Brick, to=Ira",
        "add, item=Peat Brick, count=2, to=Oda",
    ];
    assert_eq!(fair.outcomes(&tags), "too-heavy no-recipient ok");
    assert_eq!([fair.bag(0), fair.bag(1)], ["1 Peat Brick", "5 Peat Brick"]);
}

#[test]
fn a_remove_with_no_name_takes_from_every_bag_in_turn() {
    let mut fair = Fair::new(json!({"Ira": {"Pin": 1}, "Oda": {"Pin": 3}}));
    fair.answers("remove, item=Pin, count=3", r#"count="3" result="ok" now="1""#);
    assert_eq!(fair.outcomes(&["remove, item=Pin, who=Ira"]), "none-held");
}

#[test]
fn an_add_that_the_same_reply_takes_away_needs_a_source() {
    let mut fair = Fair::new(json!({"Ira": {}, "Oda": {"Cog": 1}}));
    assert_eq!(fair.outcomes(&["add, item=Pin", "give, item=pins, to=Oda"]), "no-source none-held");
    assert_eq!(
        fair.outcomes(&["add, item=Pin, source=Story", "remove, item=Pin"]),
        "no-source none-held"
    );
    assert_eq!(fair.outcomes(&["add, item=Pin, from=the mud", "remove, item=Pin"]), "ok ok");
    assert_eq!(fair.outcomes(&["add, item=Cog, who=Ira", "remove, item=Cog, who=Oda"]), "ok ok");
}

#[test]
fn a_failed_check_or_payment_stops_only_that_members_later_adds() {
    let mut fair = Fair::new(json!({"Ira": {}, "Oda": {}}));
    let tags = [
        "add, item=Pin",
        "skill_check: skill=Sneak, dc=10",
        "add, item=Pin",
        "add, item=Pin, who=Oda",
    ];
    assert_eq!(codes(&fair.reply(&tags, &[2])), "ok ok check-failed ok");
    let tags = [
        "buy, item=Cloak, who=Oda",
        "add, item=Cloak, who=Oda",
        "add, item=Cloak",
        "earn, amount=1 nib, who=Oda",
    ];
    assert_eq!(fair.outcomes(&tags), "cannot-afford unpaid ok ok");
}

#[test]
fn tags_past_the_fortieth_are_refused() {
    let mut fair = Fair::new(json!({"Ira": {}}));
    let mut tags = vec!["add, item=Pin"; 40];
    tags.push("loot: table=forge_lot");
    assert!(fair.outcomes(&tags).ends_with("ok too-many"));
    assert_eq!(fair.bag(0), "40 Pin");
}

//! Slots, binding, curses, switches and what items do to a sheet.

use serde_json::json;

use super::Fair;

#[test]
fn equipping_moves_as_many_as_the_slot_has_room_for() {
    let mut fair = Fair::new(json!({"Ira": {"Billhook": 3, "Sabre": 1}}));
    fair.answers("equip, item=Billhook, count=3", r#"count="2" who="Ira" result="ok" now="3""#);
    let tags = [
        "equip, item=Sabre",
        "remove, item=Billhook",
        "equip, item=Sabre",
        "unequip, item=Billhook",
        "equip, item=Sabre",
    ];
    assert_eq!(fair.outcomes(&tags), "no-slot ok no-slot ok ok");
    fair.answers("equip, item=Sabre", r#"count="0""#);
}

#[test]
fn an_item_that_binds_is_worn_only_when_equipped_and_bound_and_applies_once() {
    let mut fair = Fair::new(json!({"Ira": {"Circlet": 2, "Fetter": 1}}));
    let mods = |fair: &Fair| ["wits", "grace"].map(|id| fair.table.sheet(0).ability_mods[id]);
    assert_eq!(fair.outcomes(&["bind, item=Circlet", "equip, item=Circlet"]), "needs-worn ok");
    assert_eq!(mods(&fair), [0.0, 3.0]);
    assert_eq!(fair.outcomes(&["bind, item=Circlet", "bind, item=Fetter"]), "ok binding-full");
    assert_eq!(mods(&fair), [2.0, 0.0]);
    assert_eq!(fair.outcomes(&["unbind, item=Circlet", "bind, item=Fetter"]), "ok ok");
}

#[test]
fn what_is_given_arrives_neither_equipped_nor_bound() {
    let mut fair = Fair::new(json!({"Ira": {"Circlet": 1}, "Oda": {}}));
    assert_eq!(
        fair.outcomes(&["equip, item=Circlet", "bind, item=Circlet", "give, item=Circlet, to=Oda"]),
        "ok ok ok"
    );
    let stack = fair.table.members().remove(1).bag.remove(0);
    assert_eq!((stack.equipped, stack.bound, stack.worn), (Some(false), Some(false), false));
}

#[test]
fn only_the_gm_can_part_a_character_from_a_bound_curse() {
    let mut fair = Fair::new(json!({"Ira": {"Fetter": 1}, "Oda": {}}));
    fair.reply(&["equip, item=Fetter", "bind, item=Fetter"], &[]);
    for action in ["unbind", "unequip", "sell", "remove", "give, to=Oda"] {
        assert_eq!(fair.player(&format!("{action}, item=Fetter")), "cursed", "{action}");
    }
    assert_eq!(fair.outcomes(&["unbind, item=Fetter", "remove, item=Fetter"]), "cursed ok");
}

#[test]
fn a_shade_is_lit_only_while_its_switch_is_on_and_changes_hands_lit() {
    let mut fair = Fair::new(json!({"Ira": {"Dusk Lantern": 1, "Torch": 1}, "Oda": {}}));
    let mut after = |tag| (fair.outcomes(&[tag]), fair.latest.party.as_ref().unwrap().lit_shade);
    assert_eq!(after("switch, item=Torch, state=on"), ("no-switch".into(), false));
    assert_eq!(after("switch, item=Dusk Lantern, state=ON"), ("ok".into(), true));
    assert_eq!(after("give, item=Dusk Lantern, to=Oda"), ("ok".into(), true));
    assert_eq!(after("switch, item=Dusk Lantern, who=Oda, state=off"), ("ok".into(), false));
}

#[test]
fn using_spends_only_a_consumable() {
    let mut fair = Fair::new(json!({"Ira": {"gear/tonic": 2, "Cog": 1, "Pin": 1}}));
    assert_eq!(
        fair.outcomes(&["use, item=tonic", "use, item=Cog", "use, item=Pin"]),
        "ok ok cannot-use"
    );
    assert_eq!(fair.bag(0), "1 Cog, 1 Pin, 1 Tonic, bitter");
}

#[test]
fn a_derived_value_reads_the_stats_of_the_items_held() {
    let derived =
        |id, query| json!({"id": id, "label": id, "op": "sum", "of": [{"itemStat": query}]});
    let patches = json!({
        "/sheet/derived/-1": derived("ward", json!({"from": "worn", "pick": "max", "stat": "ward", "default": -1})),
        "/sheet/derived/-2": derived("hauled", json!({"from": "all", "pick": "sum", "stat": "weight"})),
    });
    let mut fair = Fair::under(patches, json!({"Ira": {"Circlet": 1, "Peat Brick": 2}}));
    let values = |fair: &Fair| ["ward", "hauled"].map(|id| fair.table.sheet(0).derived[id]);
    assert_eq!(values(&fair), [-1.0, 8.0]);
    fair.reply(&["equip, item=Circlet", "bind, item=Circlet"], &[]);
    assert_eq!(values(&fair), [2.0, 8.0]);
}

#[test]
fn a_wearer_who_falls_short_of_a_requirement_rolls_with_its_penalty() {
    let otherwise = json!({"modifiers": [{"to": "checks", "skills": ["climb"], "flat": -3}]});
    let requires =
        json!([{"value": {"abilityScore": "might"}, "atLeast": 12, "otherwise": otherwise}]);
    let mut fair = Fair::under(
        json!({"/catalogs/1/entries/2/item/requires": requires}),
        json!({"Ira": {"Billhook": 2}}),
    );
    let climb =
        |fair: &mut Fair| fair.reply(&["skill_check: skill=Climb, dc=10"], &[10]).remove(0).text;
    assert!(climb(&mut fair).contains(r#"total="10""#));
    fair.reply(&["equip, item=Billhook, count=2"], &[]);
    assert!(climb(&mut fair).contains(r#"total="7""#));
}

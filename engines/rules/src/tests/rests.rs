//! Rests, and days that pass.

use loremesh_proto::turn::v1::signal;
use serde_json::{Value, json};

use super::table::*;

#[test]
fn a_rest_raises_its_signal_and_cannot_be_repeated_in_the_next_reply() {
    let mut table = solo(
        FENLIGHT,
        json!({}),
        json!({}),
        json!({"pools": {"luck": {"value": 0}}, "conditions": ["dazed"]}),
    );
    let rest = "sheet: op=rest, rest=short";
    assert_eq!(table.outcomes(&[rest, rest], &[]), ["Short rest: Luck 1/3", "rested-already"]);
    assert!(
        matches!(&table.latest.signals[..], [only] if matches!(&only.kind, Some(signal::Kind::Rested(rested)) if rested.id == "short"))
    );
    assert!(table.sheet(0).conditions.is_empty());
    assert_eq!(table.outcomes(&[rest], &[]), ["rested-already"]);
    assert!(table.latest.signals.is_empty());
    assert_eq!(table.outcomes(&[rest], &[]), ["Short rest: Luck 2/3"]);
}

#[test]
fn a_rest_with_every_waits_its_hours() {
    let mut table = solo(FENLIGHT, json!({"/rests/1/every": 24}), json!({}), json!({}));
    let rest = ["sheet: op=rest, rest=long"];
    assert_eq!(table.outcomes(&rest, &[]), ["Long rest"]);
    table.play(&[], &[]);
    table.hours += 21;
    assert_eq!(table.outcomes(&rest, &[]), ["rested-already"]);
    assert_eq!(table.outcomes(&rest, &[]), ["Long rest"]);
}

fn with_dice() -> Value {
    let pool = |id: &str| json!({"id": id, "label": id, "group": "dice", "max": {"const": 3}});
    let dice = |id: &str, sides: i32| json!({"pool": id, "die": {"const": sides}, "add": {"const": 1}, "heals": "hp", "extra": {"die": {"abilityMod": "wits"}}});
    json!({"/sheet/live/pools/-": pool("large"), "/sheet/live/pools/-2": pool("small"), "/rests/0/dice": [dice("large", 10), dice("small", 4)],
        "/rests/1/restore/-": {"poolGroup": "dice", "by": {"fractionOfMax": 0.5, "round": "down"}, "shared": true}})
}

#[test]
fn dice_stop_at_full_health_and_the_same_healing_is_not_restored_again() {
    let live = json!({"pools": {"hp": {"value": 2}, "large": {"value": 1}}});
    let mut table = solo(FENLIGHT, with_dice(), json!({}), live);
    let tags = [
        "sheet: op=rest, rest=short, dice=5",
        "sheet: op=rest, rest=short, dice=1, pool=luck",
        "sheet: op=rest, rest=short, dice=2",
        "sheet: op=restore, amount=9",
    ];
    assert_eq!(
        table.outcomes(&tags, &[9, 2]),
        ["insufficient", "bad-pool", "2 spent (9, 2): 15/20; Short rest", "15/20"]
    );
    table.play(&[], &[]);
    assert_eq!(
        table.outcomes(&["sheet: op=rest, rest=short, dice=2"], &[4]),
        ["1 spent (4): 20/20; Short rest"]
    );
}

#[test]
fn the_best_extra_die_in_the_party_is_rolled_once_on_top() {
    let party = vec![
        member("Ira", json!({}), json!({"pools": {"hp": {"value": 2}}})),
        member("Bram", json!({"abilities": {"wits": 18}}), json!({})),
    ];
    let mut table = Table::new(book(&patched(FENLIGHT, with_dice()), &[]), party);
    assert_eq!(
        table.outcomes(&["sheet: op=rest, rest=short, dice=1"], &[5, 4]),
        ["1 spent (5) +4: 12/20; Short rest"]
    );
}

#[test]
fn a_shared_amount_is_dealt_out_in_order_and_such_a_pool_returns_only_with_its_rest() {
    let mut table = solo(
        FENLIGHT,
        with_dice(),
        json!({}),
        json!({"pools": {"large": {"value": 1}, "small": {"value": 0}}}),
    );
    let restore = "sheet: op=restore, pool=small, amount=1";
    assert_eq!(table.outcomes(&[restore], &[]), ["rest-only"]);
    assert_eq!(
        table.outcomes(&[restore, "sheet: op=rest, rest=long"], &[]),
        ["1/3", "Long rest: large 3/3, small 2/3"]
    );
}

#[test]
fn a_rest_lifts_sealed_points_but_not_lasting_ones() {
    let mut table = solo(
        FENLIGHT,
        json!({}),
        json!({}),
        json!({"pools": {"hp": {"value": 1, "sealed": 8, "lasting": 3}}}),
    );
    assert_eq!(
        table.outcomes(&["sheet: op=restore, amount=99", "sheet: op=rest, rest=long"], &[]),
        ["12/20", "Long rest: Health 17/20"]
    );
}

#[test]
fn a_spent_row_pool_refills_once_its_days_have_passed() {
    let patches = json!({"/sheet/lists/0/columns/-": {"id": "uses", "label": "Uses", "type": "number", "min": 0, "max": 9},
        "/sheet/lists/0/columns/-2": {"id": "back", "label": "Back", "type": "enum", "values": ["week"]},
        "/sheet/lists/0/pools": {"nameColumn": "name", "maxColumn": "uses", "rechargeColumn": "back", "rechargeDays": {"week": 7}}});
    let mut table = solo(
        FENLIGHT,
        patches,
        json!({"lists": {"knacks": [{"name": "Omen", "uses": 1, "back": "week"}]}}),
        json!({}),
    );
    assert_eq!(
        table.outcomes(&["sheet: op=use, name=omen", "sheet: op=pass, days=6"], &[]),
        ["Omen 0/1", "6 days pass"]
    );
    assert_eq!(table.sheet(0).pools["knacks:omen"].value, 0);
    assert_eq!(table.outcomes(&["sheet: op=pass, days=1"], &[]), ["1 day passes"]);
    assert_eq!(table.live(0), json!({}));
}

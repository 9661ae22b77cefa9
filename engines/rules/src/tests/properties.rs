//! What holds for any sheet, any tag and any file. The seeds are fixed.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::table::*;
use crate::{Choice, Rulebook, Ruleset, view_sheet};

pub(super) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn number() -> impl Strategy<Value = i64> {
    prop_oneof![4 => -3i64..25, 1 => select(vec![100_000, 999_999_999, -999_999_999, i32::MAX.into(), i32::MIN.into()])]
}

fn old_sheet() -> impl Strategy<Value = Value> {
    let value = prop_oneof![
        number().prop_map(Value::from),
        select(vec!["smith", "Scribe smith", "tinsmith", ""]).prop_map(Value::from)
    ];
    let fields = prop::collection::btree_map(
        select(vec!["rank", "trade", "rank_smith", "rank_misc", "pay", "wage"]),
        value,
        0..6,
    );
    (1..5u32, fields).prop_map(|(v, fields)| json!({"v": v, "build": {"fields": fields}}))
}

fn old_live() -> impl Strategy<Value = Value> {
    let points = (0..9).prop_map(|value| json!({"value": value}));
    prop::collection::btree_map(select(vec!["wind", "wind_d10", "wind_d8", "hp"]), points, 0..4)
        .prop_map(|pools| json!({"pools": pools}))
}

fn tag() -> impl Strategy<Value = String> {
    let forms = vec![
        "sheet: op=spend, pool=luck, amount=#",
        "sheet: op=spend, pool=will, amount=#",
        "sheet: op=damage, amount=#",
        "sheet: op=restore, amount=#",
        "sheet: op=temp, pool=hp, amount=#",
        "sheet: op=track, track=death_bad, by=#",
        "sheet: op=track, track=death_ok, to=#",
        "sheet: op=damage, track=hurt, kind=cut, amount=#, box=#",
        "sheet: op=rest, rest=short, dice=#",
        "sheet: op=rest, rest=night",
        "sheet: op=advance, field=level, by=#",
        "sheet: op=use, name=Brew",
        "skill_check: skill=Haul, dc=#, spend=will:#, threshold=#, bonus=#",
    ];
    (select(forms), number(), select(vec!["", ", who=party", ", who=Bram"]))
        .prop_map(|(form, number, who)| form.replace('#', &number.to_string()) + who)
}

/// The JSON pointer of every value in `value`.
fn pointers(value: &Value, path: &str, all: &mut Vec<String>) {
    match value {
        Value::Object(members) => {
            members.iter().for_each(|(key, member)| pointers(member, &format!("{path}/{key}"), all))
        }
        Value::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(nth, item)| pointers(item, &format!("{path}/{nth}"), all)),
        _ => {}
    }
    all.push(path.to_owned());
}

#[test]
fn migrating_twice_equals_migrating_once_and_loses_no_field() {
    let later = json!({"from": 2, "steps": [{"rename": "field", "from": "wage", "to": "coin"}]});
    let patches = json!({"/sheet/version": 3, "/sheet/migrations/0/steps/-": {"rename": "field", "from": "pay", "to": "wage"}, "/sheet/migrations/-": later});
    let book = book(&patched(GUILD, patches), &[]);
    let migrate = |sheet: &Value, live: &Value| {
        let view = view_sheet(&book, &source(sheet), Some(&source(live))).value.unwrap();
        [view.sheet_json, view.live_json].map(|json| serde_json::from_str::<Value>(&json).unwrap())
    };
    proptest!(seeded(256), |(sheet in old_sheet(), live in old_live())| {
        let once = migrate(&sheet, &live);
        prop_assert_eq!(&migrate(&once[0], &once[1]), &once);
        for (id, value) in sheet["build"]["fields"].as_object().unwrap() {
            prop_assert_eq!(&once[0]["build"]["fields"][id], value);
        }
    });
}

#[test]
fn a_refused_command_changes_nothing() {
    let dice = json!({"pool": "luck", "die": {"const": 6}, "heals": "hp"});
    let files = [
        patched(
            FENLIGHT,
            json!({"/rests/0/dice": dice, "/sheet/advancement": {"fields": ["level"]}}),
        ),
        patched(BARROW, json!({})),
    ];
    let cached = files.map(|file| book(&file, &[]).to_bytes());
    proptest!(seeded(64), |(which in 0..2usize, tags in prop::collection::vec(tag(), 1..16))| {
        let build = json!({"lists": {"knacks": [{"name": "Brew", "_catalog": "knacks/bog-brew"}]}});
        let party = vec![member("Ira", build, json!({})), member("Bram", json!({}), json!({"pools": {"hp": {"value": 0}}}))];
        let mut table = Table::new(Rulebook::from_bytes(&cached[which]).unwrap(), party);
        for tag in &tags {
            if table.play(&[tag], &[]).iter().all(|record| !record.refusal.is_empty()) {
                prop_assert_eq!(&table.latest.state, &table.opening.state, "{}", tag);
            }
        }
    });
}

#[test]
fn a_damaged_ruleset_is_refused_with_an_error_or_else_loads_and_plays() {
    let damage = prop_oneof![
        3 => number().prop_map(Value::from),
        1 => select(vec![json!(null), json!("hp"), json!([]), json!({}), json!(1e308), json!(true), json!({"livePool": "hp"})]),
    ];
    proptest!(seeded(384), |(base in select(vec![BARROW, BARROW, GUILD, FENLIGHT]), place: Index, damage in damage)| {
        let (mut file, mut all) = (patched(base, json!({})), Vec::new());
        pointers(&file, "", &mut all);
        *file.pointer_mut(&all[place.index(all.len())]).unwrap() = damage;
        let checked = check(&file);
        prop_assert_eq!(checked.value.is_some(), errors(&checked).is_empty());
        if let Some(accepted) = checked.value {
            let book = Rulebook::resolve(&Ruleset::load(&accepted.content).unwrap(), &Choice::default()).unwrap();
            let tags = ["skill_check: skill=Haul, dc=1, spend=will:1", "sheet: op=damage, amount=3", "sheet: op=rest, rest=long", "sheet: op=rest, rest=night"];
            prop_assert_eq!(Table::new(book, Vec::new()).play(&tags, &[]).len(), tags.len());
        }
    });
}

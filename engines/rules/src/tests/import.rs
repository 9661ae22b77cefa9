//! From a file to a rulebook, and on to a first turn.

use serde_json::{json, to_value};

use super::table::*;
use crate::{Choice, Rulebook, Ruleset, asset_paths, check_ruleset};

#[test]
fn sound_rulesets_have_no_errors() {
    for file in [FENLIGHT, BARROW, GUILD] {
        assert_eq!(errors(&check(&patched(file, json!({})))), [""; 0]);
    }
}

#[test]
fn an_asset_catalog_is_stored_with_its_ruleset_and_survives_the_cache() {
    let header =
        json!({"id": "wares", "label": "Wares", "holds": "items", "asset": "catalogs/wares.json"});
    let layers = json!([{"id": "poor", "label": "Poor", "currencies": {"removeUnits": ["sun"]}}]);
    let file = source(&patched(FENLIGHT, json!({"/catalogs/-": header, "/layers": layers})));
    assert_eq!(asset_paths(&file), ["catalogs/wares.json"]);
    let missing = check_ruleset(&file, &|_| None);
    assert!(
        missing.value.is_some()
            && missing.problems.iter().any(|problem| problem.code == "missing-asset")
    );

    let item = json!({"category": "tool", "cost": {"amount": 2, "unit": "sun"}});
    let asset = json!({"schemaVersion": 1, "catalog": "wares", "entries": [{"id": "punt", "label": "Punt", "item": item}]});
    let content =
        check_ruleset(&file, &|_| Some(asset.to_string().into_bytes())).value.unwrap().content;
    let choice = Choice { layers: vec!["poor".into()], ..Choice::default() };
    let book = Rulebook::resolve(&Ruleset::load(&content).unwrap(), &choice).unwrap();
    let report = to_value(book.report()).unwrap();
    assert_eq!(report["prices"]["wares/punt"], json!({"amount": 10, "unit": "tally"}));
    assert_eq!(to_value(Rulebook::from_bytes(&book.to_bytes()).unwrap().report()).unwrap(), report);
    assert!(Rulebook::from_bytes(b"{}").is_err());
}

#[test]
fn an_assets_faults_of_shape_and_of_sense_each_come_once_with_their_line() {
    let header =
        json!({"id": "wares", "label": "Wares", "holds": "items", "asset": "catalogs/wares.json"});
    let file = source(&patched(FENLIGHT, json!({"/catalogs/-": header})));
    for (category, expected) in [
        ("tool", &[("entries.0.label", 2)][..]),
        ("boat", &[("entries.0.label", 2), ("entries.1.item.category", 3)]),
    ] {
        let broken = json!({"id": "oar", "label": 7, "item": {"category": "tool"}});
        let punt = json!({"id": "punt", "label": "Punt", "item": {"category": category}});
        let head = r#""schemaVersion": 1, "catalog": "wares", "entries""#;
        let asset = format!("{{{head}: [\n{broken},\n{punt}]}}");
        let problems = check_ruleset(&file, &|_| Some(asset.clone().into_bytes())).problems;
        let in_asset = problems.iter().filter(|it| it.file == "catalogs/wares.json");
        assert_eq!(in_asset.map(|it| (it.path.as_str(), it.line)).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn checks_run_before_sheet_tags_and_answers_keep_the_order_of_the_reply() {
    let ira = member("Ira", json!({"abilities": {"might": 14}}), json!({}));
    let mut table = Table::new(book(&patched(FENLIGHT, json!({})), &[]), vec![ira]);
    let tags = [
        "inventory: item=torch",
        "sheet: op=damage, amount=3",
        "skill_check: skill=Climb, dc=12",
        "fight: round=next",
    ];
    let records = table.play(&tags, &[10]);
    assert_eq!(
        records[0].text,
        r#"[inventory: action="add" item="Torch" count="1" who="Ira" result="ok" now="1"]"#
    );
    assert!(records[1].text.ends_with(r#"result="ok" now="17/20"]"#));
    assert!(records[2].text.contains(r#"modifier="2" total="12" result="success""#));
    assert_eq!(records[3].refusal, "no-fight");
    assert_eq!(table.sheet(0).pools["hp"].value, 17);
}

#[test]
fn the_ruleset_in_the_manual_imports_without_a_word() {
    let page = include_str!("../../../../docs/rulesets.md");
    let example = page.split("```json").nth(1).unwrap().split("```").next().unwrap();
    assert_eq!(check(&patched(example, json!({}))).problems, []);
}

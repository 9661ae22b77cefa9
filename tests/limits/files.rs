//! The limits on a file as a whole.

use loremesh_catalog::{Against, inspect};
use loremesh_packages_engine::{Document, write_package};
use serde_json::{Map, Value, json};

use super::{KIB, MIB, errors, fenlight, filled};
use crate::support::sample;

#[track_caller]
fn is_the_limit(limit: usize, named: &str, file: impl Fn(usize) -> String) {
    assert_eq!(errors(file(limit), Against::default()), [], "{named}");
    let past = errors(file(limit + 1), Against::default());
    assert!(past.iter().any(|problem| problem.message.contains(named)), "{named}: {past:?}");
}

fn spaced(file: &Value, bytes: usize) -> String {
    let file = file.to_string();
    " ".repeat(bytes - file.len()) + &file
}

fn package(about: Map<String, Value>, translations: usize) -> String {
    let mut documents =
        vec![Document { name: "ruleset.json".into(), bytes: fenlight().to_string().into() }];
    documents.extend((0..translations).map(|number| {
        let code = format!("de-{number:03}");
        let file = json!({ "_meta": { "locale": code }, "ruleset": { "Luck": "Glück" } });
        Document { name: format!("locales/{code}.json"), bytes: file.to_string().into() }
    }));
    String::from_utf8(write_package(about, documents)).unwrap()
}

#[test]
fn each_kind_of_file_has_its_size() {
    is_the_limit(512 * KIB, "512 KiB", |bytes| filled(fenlight(), "unread", bytes));
    is_the_limit(512 * KIB, "512 KiB", |bytes| filled(sample("overlay"), "unread", bytes));
    is_the_limit(8_000_000, "8000000", |bytes| spaced(&sample("world"), bytes));
    let index =
        json!({ "schemaVersion": 1, "generatedAt": "2026-01-01T00:00:00Z", "packages": [] });
    is_the_limit(2 * MIB, "2 MiB", |bytes| spaced(&index, bytes));
    is_the_limit(8 * MIB, "8 MiB", |bytes| {
        let meta = filled(json!({ "locale": "de" }), "note", bytes - r#"{"_meta":}"#.len());
        format!(r#"{{"_meta":{meta}}}"#)
    });
    is_the_limit(16 * MIB, "16 MiB", |bytes| spaced(&json!({ "storyVersion": 1 }), bytes));
}

#[test]
fn a_catalog_file_may_be_two_mib() {
    let mut ruleset = fenlight();
    let wares = ruleset["catalogs"][1].as_object_mut().unwrap();
    let entries = wares.remove("entries");
    wares.insert("asset".into(), "catalogs/gear.json".into());
    let catalog = json!({ "schemaVersion": 1, "catalog": "gear", "entries": entries });
    let errors_at = |bytes| {
        let beside = |_: &str| Some(filled(catalog.clone(), "unread", bytes).into_bytes());
        errors(ruleset.to_string(), Against { beside: &beside, ..Against::default() })
    };
    assert_eq!(errors_at(2 * MIB), []);
    assert!(errors_at(2 * MIB + 1)[0].message.contains("2048 KiB"));
}

#[test]
fn a_package_holds_53_documents_and_a_manifest_of_64_kib() {
    is_the_limit(53, "53", |documents| package(Map::new(), documents - 1));
    is_the_limit(64 * KIB, "64 KiB", |bytes| {
        let mut package: Value = serde_json::from_str(&package(Map::new(), 0)).unwrap();
        let manifest = &mut package["manifest"];
        manifest["engine"]["min"] = "".into();
        manifest["engine"]["min"] = "1".repeat(bytes - manifest.to_string().len()).into();
        package.to_string()
    });
    for (key, limit) in [("id", 80), ("name", 120), ("description", 2000)] {
        let about = |length| Map::from_iter([(key.to_owned(), "a".repeat(length).into())]);
        is_the_limit(limit, &limit.to_string(), |length| package(about(length), 0));
    }
}

#[test]
fn a_file_may_nest_64_deep() {
    is_the_limit(64, "64", |depth| {
        let mut ruleset = fenlight();
        ruleset["unread"] = (1..depth).fold(json!([]), |inner, _| json!([inner]));
        ruleset.to_string()
    });
}

#[test]
fn the_first_200_problems_are_reported() {
    for (faulty, reported) in [(199, 199), (200, 200), (201, 200)] {
        let flag =
            |number| json!({ "id": format!("Flag {number}"), "kind": "bool", "initial": true });
        let story = json!({ "storyVersion": 1, "flags": (0..faulty).map(flag).collect::<Value>() });
        let problems = inspect(story.to_string().as_bytes(), Against::default()).checked.problems;
        assert_eq!(problems.len(), reported);
        assert_eq!(problems.last().unwrap().path, format!("flags.{}.id", reported - 1));
    }
}

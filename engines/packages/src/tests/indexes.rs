use loremesh_diagnostics::Source;

use super::*;
use crate::{Index, check_index, check_package, check_translation, publish, write_index};

const OFFICIAL: &str = "https://raw.githubusercontent.com/Pasta-Devs/Marinara-Agents";

fn translated() -> Vec<u8> {
    bytes(&package(&[("ruleset.json", ruleset()), ("locales/de.json", german())]))
}

fn index_at(base_url: &str) -> Value {
    let entry = publish(&translated(), base_url).value.unwrap().entry;
    serde_json::from_slice(&write_index(&[entry], prost_types::Timestamp::default())).unwrap()
}

fn index() -> Value {
    index_at("https://example.org/rules/")
}

fn read(index: &Value) -> Checked<Index> {
    check_index(&Source::parse(&bytes(index)).unwrap())
}

#[test]
fn publishing_moves_translations_into_packs_and_lists_the_files_truthfully() {
    let files = publish(&translated(), "https://example.org/rules").value.unwrap().files;
    let checked = read(&index());
    assert_eq!(checked.problems, []);
    let entry = &checked.value.unwrap().entries[0];
    assert_eq!(entry.obstacle(), None);

    let artifact = check_package(&files[0].bytes).value.unwrap();
    assert!(artifact.translations.is_empty() && artifact.manifest == entry.manifest);
    assert_eq!(entry.artifact.sha256, crate::manifest::sha256(&files[0].bytes));
    let (_, pack) = entry.pack_for(&language("de-AT")).unwrap();
    assert_eq!(pack.file.url, "https://example.org/rules/heath-3.0.0.de.json");
    assert_eq!(check_translation(&files[1].bytes, &files[1].name).value.unwrap().pairs, 1);
}

#[test]
fn a_cards_name_and_description_fall_back_to_english_apart_and_a_bad_one_is_ignored() {
    let index = patched(index(), "/packages/0/manifest/description", json!("Moors."));
    for bad in [json!(7), json!(null), json!("x".repeat(2001))] {
        let index = read(&patched(index.clone(), "/packages/0/locales/de/description", bad));
        let entry = &index.value.unwrap().entries[0];
        assert_eq!(entry.card(&language("de-AT")), ("Heide", "Moors."));
        assert_eq!(entry.card(&language("fr")), ("Heath", "Moors."));
    }
}

#[test]
fn an_entry_with_a_fault_is_dropped_alone_and_named() {
    let good = index()["packages"][0].clone();
    for (pointer, value) in [
        ("/stars", json!(5)),
        ("/category", json!("games")),
        ("/artifact/bytes", json!(0)),
        ("/manifest/capabilityApi/minor", json!(810)),
        ("/locales/en", good["locales"]["de"].clone()),
        ("/locales/de/bytes", json!(9 << 20)),
        ("/locales/de/sha256", json!("AB")),
        ("/locales/de/url", json!("http://example.org/heath-3.0.0.de.json")),
        ("/locales/de/url", json!("https://example.org/?/heath-3.0.0.de.json")),
    ] {
        let agent = json!({ "manifest": { "kind": ["agent"] } });
        let entries = json!([patched(good.clone(), pointer, value), agent, good]);
        let checked = read(&patched(index(), "/packages", entries));
        assert_eq!(checked.value.unwrap().entries.len(), 1, "{pointer}");
        assert_eq!(checked.problems.len(), 1);
        assert!(checked.problems[0].message.starts_with("heath is left out: "));
    }
}

#[test]
fn an_index_needs_its_version_its_time_and_its_list() {
    for (key, value) in [
        ("schemaVersion", json!(2)),
        ("generatedAt", json!("2026-11-02T09:00:00+02:00")),
        ("generatedAt", json!("2026-13-02T09:00:00Z")),
        ("packages", json!({})),
    ] {
        let checked = read(&patched(index(), &format!("/{key}"), value));
        assert_eq!(errors(&checked), [format!("invalid at {key}")]);
    }
}

#[test]
fn an_entry_shows_what_stands_in_the_way_of_installing_it() {
    let mut bare = index();
    bare["packages"][0].as_object_mut().unwrap().remove("locales");
    let whole: Value = serde_json::from_slice(&translated()).unwrap();
    for (pointer, value, cause) in [
        ("/artifact/url", json!("https://example.org/heath.zip"), ".ruleset.json"),
        ("/artifact/bytes", json!(101 << 20), "100 MiB"),
        ("/manifest/capabilityApi/minor", json!(373), "1.374"),
        ("/manifest/capabilityApi/major", json!(2), "2.811"),
        ("/manifest", whole["manifest"].clone(), "language packs"),
    ] {
        let index = read(&patched(bare.clone(), &format!("/packages/0{pointer}"), value));
        assert!(index.value.unwrap().entries[0].obstacle().unwrap().contains(cause), "{cause}");
    }
}

#[test]
fn a_file_too_large_to_fetch_is_warned_of() {
    let sized = |bytes: u64| read(&patched(index(), "/packages/0/artifact/bytes", json!(bytes)));
    assert_eq!(sized(100 << 20).problems, []);
    assert_eq!(sized((100 << 20) + 1).problems[0].path, "packages.0.artifact.bytes");
}

#[test]
fn publishing_names_a_translation_that_it_leaves_out() {
    let blank = |code| json!({ "_meta": { "locale": code }, "ruleset": { "Wit": "" } });
    let files = [
        ("ruleset.json", ruleset()),
        ("locales/de.json", german()),
        ("locales/en.json", blank("en")),
        ("locales/fr.json", blank("fr")),
    ];
    let published = publish(&bytes(&package(&files)), "https://example.org").value.unwrap();
    assert_eq!(published.blank, ["locales/fr.json"]);
}

#[test]
fn the_official_index_may_list_only_its_own_files_and_serves_them_from_its_branch() {
    let url = format!("{OFFICIAL}/staging/catalog/v3/catalog.json");
    let own = read(&index_at(&format!("{OFFICIAL}/main/artifacts"))).value.unwrap();
    assert_eq!(
        own.served_from(&url).unwrap().entries[0].artifact.url,
        format!("{OFFICIAL}/staging/artifacts/heath-3.0.0.ruleset.json")
    );
    let foreign = read(&index()).value.unwrap();
    assert!(foreign.clone().served_from(&url).is_err());
    assert!(foreign.served_from("https://example.com/catalog.json").is_ok());
}

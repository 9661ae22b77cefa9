use std::collections::BTreeMap;

use base64::prelude::*;

use super::*;
use crate::{CheckedPackage, Level, check_package, features, is_package, stored_documents};

fn whole() -> Value {
    package(&[
        ("ruleset.json", with_catalog(ruleset())),
        ("catalogs/charms.json", charms()),
        ("locales/de.json", german()),
        ("locales/en.json", json!({ "_meta": { "locale": "en" } })),
    ])
}

fn faults(package: &Value) -> Vec<String> {
    errors(&check_package(&bytes(package)))
}

#[test]
fn a_written_package_is_read_back_and_an_empty_translation_does_not_count() {
    let checked = check_package(&bytes(&whole()));
    assert_eq!(checked.problems, []);
    let CheckedPackage { manifest, ruleset, translations } = checked.value.unwrap();
    assert_eq!(manifest.file_name(), "heath-3.0.0.ruleset.json");
    assert_eq!(manifest.capability_api, Level::TRANSLATIONS);
    assert_eq!(translations.into_keys().collect::<Vec<_>>(), [language("de")]);

    let again = write_package(manifest.to_json(), stored_documents(&ruleset.content).unwrap());
    assert_eq!(check_package(&again).value.unwrap().ruleset.content, ruleset.content);
}

#[test]
fn a_package_reads_the_same_however_it_was_saved() {
    let text = format!("{:#}", whole());
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let escaped = text.replace('/', "\\/").replace('=', "\\u003d").replace('\n', "\r\n");
    let expected = check_package(text.as_bytes()).value.unwrap().ruleset.content;
    for saved in [utf16, escaped.into_bytes(), format!("\u{feff}{text}").into_bytes()] {
        assert!(is_package(&saved));
        assert_eq!(check_package(&saved).value.unwrap().ruleset.content, expected);
    }
}

#[test]
fn only_the_top_level_format_makes_a_package_and_one_cut_off_says_so() {
    assert!(!is_package(br#"{"kit": {"format": "marinara-ruleset"}}"#));
    let cut = &bytes(&whole())[..1500];
    assert!(is_package(cut));
    assert!(check_package(cut).problems[0].message.contains("cut off"));
}

#[test]
fn each_fault_of_the_envelope_is_reported_at_its_place() {
    let too_large = json!("A".repeat(700_000));
    for (pointer, value, expected) in [
        ("/version", json!(2), "invalid at version"),
        ("/$comment", json!("hello"), "unknown-key at $comment"),
        ("/files/..~1x.json", json!("e30="), "wrong-name at files.../x.json"),
        ("/files/ruleset.json", json!({}), "wrong-type at files.ruleset.json"),
        ("/files/ruleset.json", too_large, "limit at files.ruleset.json"),
        ("/files/ruleset.json", json!("e30"), "encoding at files.ruleset.json"),
        ("/files/ruleset.json", json!("e31="), "encoding at files.ruleset.json"),
        ("/files/ruleset.json", json!("/w=="), "encoding at files.ruleset.json"),
        ("/files/locales~1fr.json", json!("e30="), "unlisted-document at files.locales/fr.json"),
        ("/manifest/files/1/bytes", json!(3), "checksum at manifest.files.1.bytes"),
        ("/manifest/files/1/sha256", json!("a".repeat(64)), "checksum at manifest.files.1.sha256"),
        ("/manifest/permissions", json!(["network"]), "invalid at manifest.permissions"),
        ("/manifest/localizations", json!({}), "unknown-key at manifest.localizations"),
        ("/manifest/capabilityApi/minor", json!(810), "level-too-low at manifest.capabilityApi"),
        ("/manifest/capabilityApi/major", json!(2), "unsupported at manifest.capabilityApi.major"),
    ] {
        assert_eq!(faults(&patched(whole(), pointer, value)), [expected]);
    }
}

#[test]
fn a_problem_after_the_documents_has_its_column_in_the_real_file() {
    let text = patched(whole(), "/signed", json!("nobody")).to_string();
    let problem = &check_package(text.as_bytes()).problems[0];
    assert_eq!(problem.column as usize, text.find("\"nobody\"").unwrap() + 1);
}

#[test]
fn an_authors_own_schema_is_left_out_of_a_package_and_refused_in_one() {
    let own = patched(ruleset(), "/$schema", json!("schema.json"));
    let mut package = package(&[("ruleset.json", own.clone())]);
    assert_eq!(faults(&package), [""; 0]);

    let listing = &mut package["manifest"]["files"][0];
    listing["sha256"] = crate::manifest::sha256(own.to_string().as_bytes()).into();
    listing["bytes"] = own.to_string().len().into();
    package["files"]["ruleset.json"] = BASE64_STANDARD.encode(own.to_string()).into();
    assert_eq!(faults(&package), ["invalid at files.ruleset.json.$schema"]);
}

#[test]
fn a_fault_in_a_document_is_reported_under_its_name() {
    let rules = |pointer, value| [("ruleset.json", patched(ruleset(), pointer, value))];
    for (documents, expected) in [
        (
            &rules("/sheet/$comment", json!(1))[..],
            "wrong-type at files.ruleset.json.sheet.$comment",
        ),
        (
            &[("ruleset.json", with_catalog(ruleset()))],
            "missing-document at files.catalogs/charms.json",
        ),
        (
            &[("ruleset.json", ruleset()), ("catalogs/charms.json", charms())],
            "stray-document at files.catalogs/charms.json",
        ),
        (
            &[("ruleset.json", ruleset()), ("locales/fr.json", german())],
            "wrong-name at files.locales/fr.json._meta.locale",
        ),
    ] {
        assert_eq!(faults(&package(documents)), [expected]);
    }
}

#[test]
fn a_package_is_written_at_the_lowest_level_that_it_is_accepted_at() {
    let layered = patched(ruleset(), "/layers", json!([{ "id": "grim", "label": "Grim" }]));
    let package = package(&[("ruleset.json", layered)]);
    assert_eq!(package["manifest"]["capabilityApi"]["minor"], 25);
    assert_eq!(faults(&package), [""; 0]);
    let lower = patched(package, "/manifest/capabilityApi/minor", json!(24));
    assert_eq!(faults(&lower), ["level-too-low at manifest.capabilityApi"]);
}

#[test]
fn a_feature_counts_in_the_ruleset_in_an_inline_entry_and_in_a_catalog_file() {
    let minor = |file, bytes, is_ruleset| features::newest(&file, bytes, is_ruleset).0.minor;
    let shade = json!([{ "item": { "worn": { "light": { "shade": true } } } }]);
    assert_eq!(minor(json!({ "layers": [] }), 9, true), 20);
    assert_eq!(minor(json!({ "resolution": { "kind": "dice-pool" } }), 9, true), 24);
    assert_eq!(minor(json!({ "items": { "market": { "buyBack": 0.5 } } }), 9, true), 69);
    assert_eq!(minor(json!({ "catalogs": [{ "entries": shade }] }), 9, true), 319);
    assert_eq!(minor(json!({ "entries": shade }), 300_000, false), 319);
    assert_eq!(minor(json!({}), 300_000, true), 340);
}

#[test]
fn a_pack_beats_the_packages_own_translation_if_it_is_named_for_the_package() {
    let with = |names: &[&str]| {
        let pack = bytes(&patched(german(), "/ruleset/Climb", json!("Klettern")));
        let packs: BTreeMap<_, _> = names.iter().map(|it| (it.to_string(), pack.clone())).collect();
        CheckedPackage::with_packs(check_package(&bytes(&whole())), &packs)
    };
    assert_eq!(
        with(&["heath-3.0.0.de.json"]).value.unwrap().translations[&language("de")].pairs,
        2
    );
    assert_eq!(errors(&with(&["heath-2.0.0.de.json"])), ["wrong-name at "]);
    assert_eq!(errors(&with(&["a", "b", "c", "d", "e"])), ["limit at "]);
}

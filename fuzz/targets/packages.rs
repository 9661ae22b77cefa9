//! Packages, translations and indexes. What is accepted can be published, and read back.

#![no_main]

use loremesh_diagnostics::Source;
use loremesh_fuzz::{checked, sample};
use loremesh_packages_engine::{self as packages, Document, Glossary, Translation};
use serde_json::{Map, Value, json};

const SITE: &str = "https://example.org/rules";

fn samples() -> Vec<Value> {
    let mut ruleset = sample!("engines/packages/src/tests/heath.json");
    ruleset["catalogs"] = json!([
        { "id": "charms", "label": "Charms", "feeds": ["charms"], "asset": "catalogs/charms.json" }
    ]);
    let row = json!({ "list": "charms", "values": { "name": "Mist Call", "die": "1d6" } });
    let entry = json!({ "id": "mist", "label": "Mist (Wit), Wit 2: Mist", "rows": [row] });
    let folder = json!({
        "ruleset.json": ruleset,
        "catalogs/charms.json": { "schemaVersion": 1, "catalog": "charms", "entries": [entry] },
        "locales/de.json": {
            "_meta": { "locale": "de", "direction": "ltr" },
            "package": { "name": "Heide" },
            "ruleset": { "Wit": "Witz", "Mist": "Nebel" },
        },
    });
    let package = pack(folder.as_object().unwrap());
    let entry = packages::publish(package.to_string().as_bytes(), SITE).value.unwrap().entry;
    let index = packages::write_index(&[entry], Default::default());
    let index: Value = serde_json::from_slice(&index).unwrap();
    vec![json!({ "folder": folder }), json!({ "package": package }), json!({ "index": index })]
}

/// A package's checksums would stop any change to its documents, so those are changed unpacked.
fn pack(folder: &Map<String, Value>) -> Value {
    let document = |(name, file): (&String, &Value)| Document {
        name: name.clone(),
        bytes: file.to_string().into_bytes(),
    };
    let package = packages::write_package(Map::new(), folder.iter().map(document).collect());
    serde_json::from_slice(&package).unwrap()
}

fn read(case: &Value) -> Option<()> {
    if let Some(index) = case.get("index") {
        return checked(index, packages::check_index).map(drop);
    }
    let file = case["folder"].as_object().map_or_else(|| case["package"].clone(), pack);
    let bytes = file.to_string().into_bytes();
    let package = checked(&file, |_| packages::check_package(&bytes))?;
    let strings = packages::display_strings(&package.ruleset.content).unwrap();
    for translation in package.translations.values() {
        let glossary = Glossary(vec![Translation::load(&translation.content).unwrap().into()]);
        strings.iter().for_each(|english| drop(glossary.translate(english)));
    }
    let entry = packages::publish(&bytes, SITE).value?.entry;
    let index = Source::parse(&packages::write_index(&[entry], Default::default())).unwrap();
    packages::check_index(&index).value.expect("our own index is accepted");
    Some(())
}

loremesh_fuzz::fuzz_cases!(samples, read);

//! Writing an index, and the files that it lists.

use std::collections::BTreeMap;

use loremesh_diagnostics::Checked;
use serde_json::json;

use super::{Download, Entry, Pack};
use crate::manifest::sha256;
use crate::package::{self, Role};
use crate::{Document, Language, Level, Translation, check_package, write_package};

/// A package as an index offers it.
#[derive(Debug)]
pub struct Publication {
    pub entry: Entry,
    /// The package without its translations, and then each of them as a language pack.
    pub files: Vec<Document>,
    /// The names of the translations that are left out for translating nothing.
    pub blank: Vec<String>,
}

/// Splits a package file into what an index lists, to be served from the folder at `base_url`.
pub fn publish(package: &[u8], base_url: &str) -> Checked<Publication> {
    let Checked { value, problems } = check_package(package);
    let Some(mut whole) = value else { return Checked { value: None, problems } };
    whole.translations.retain(|language, _| *language != Language::english());
    let least = if whole.translations.is_empty() { Level::INDEXED } else { Level::TRANSLATIONS };
    whole.manifest.capability_api = whole.manifest.capability_api.max(least);

    let documents = package::open(package, |_, documents, _| Some(documents)).value;
    let mut documents = documents.unwrap_or_default();
    let languages = whole.translations.keys().cloned().chain([Language::english()]);
    let offered: Vec<_> = languages.map(|it| Document::translation(&it, Vec::new()).name).collect();
    let translations = documents.extract_if(.., |it| Role::of(&it.name) == Some(Role::Translation));
    let blank = translations.map(|it| it.name).filter(|name| !offered.contains(name)).collect();
    let artifact = write_package(whole.manifest.to_json(), documents);

    let mut publication =
        package::open(&artifact, |manifest, _, _| Some(manifest)).map(|manifest| {
            let mut files = Vec::new();
            let mut list = |name: String, bytes: Vec<u8>| {
                let url = format!("{}/{name}", base_url.trim_end_matches('/'));
                let download = Download { url, sha256: sha256(&bytes), bytes: bytes.len() as u64 };
                files.push(Document { name, bytes });
                download
            };
            let artifact = list(manifest.file_name(), artifact.clone());
            let mut locales = BTreeMap::new();
            for (language, pack) in whole.translations {
                let mut card =
                    Translation::load(&pack.content).map(|it| it.package).unwrap_or_default();
                let file = list(manifest.pack_name(&language), pack.content);
                let pack = Pack::new(file, card.remove("name"), card.remove("description"));
                locales.insert(language, pack);
            }
            let entry =
                Entry { manifest, icon_url: None, documentation_url: None, artifact, locales };
            Publication { entry, files, blank }
        });
    if publication.value.is_some() {
        publication.problems = problems;
    }
    publication
}

/// An index of these entries.
pub fn write_index(entries: &[Entry], generated_at: prost_types::Timestamp) -> Vec<u8> {
    let generated_at = prost_types::Timestamp { nanos: 0, ..generated_at }.to_string();
    let index = json!({ "schemaVersion": 1, "generatedAt": generated_at, "packages": entries });
    format!("{index:#}\n").into_bytes()
}

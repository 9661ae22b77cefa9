//! The package file: a manifest, and a ruleset's documents in base64.

mod contents;
mod documents;
mod envelope;
mod remarks;
mod write;

use std::collections::BTreeMap;

use loremesh_diagnostics::{Checked, MAX_PROBLEMS, Problem, Report, Severity};
use loremesh_rules_engine::CheckedRuleset;

pub use self::documents::Document;
pub(crate) use self::documents::Role;
use self::envelope::Envelope;
pub(crate) use self::envelope::Keys as PackageFile;
pub use self::envelope::is_package;
pub use self::write::{stored_documents, write_package};
use crate::{CheckedTranslation, Language, Manifest, check_translation};

/// How many language packs may be handed in with a package file.
const MOST_PACKS: usize = 4;

/// A package that passed its checks.
#[derive(Debug)]
pub struct CheckedPackage {
    pub manifest: Manifest,
    pub ruleset: CheckedRuleset,
    /// Only those that translate something.
    pub translations: BTreeMap<Language, CheckedTranslation>,
}

/// Checks a package file and everything in it.
pub fn check_package(bytes: &[u8]) -> Checked<CheckedPackage> {
    open(bytes, contents::check)
}

/// Checks the envelope and the manifest, and hands the documents to `then`.
pub(crate) fn open<T>(
    bytes: &[u8],
    then: impl FnOnce(Manifest, Vec<Document>, &Report) -> Option<T>,
) -> Checked<T> {
    let text = match loremesh_diagnostics::decode(bytes) {
        Ok(text) => text,
        Err(problem) => return Checked::refused(problem),
    };
    Envelope::check(&text, |envelope, report| {
        let root = report.root();
        let documents = documents::decode(&envelope.files, &root.key("files"));
        let manifest = Manifest::read(envelope.manifest, &root.key("manifest"))?;
        manifest.capability_api.check_support(&root.key("manifest").key("capabilityApi"));
        let documents = documents?;
        documents::check_listed(&documents, &manifest, &root);
        if report.has_errors() { None } else { then(manifest, documents, report) }
    })
}

impl CheckedPackage {
    /// Adds language packs, by file name, to what was checked. Each beats the package's own
    /// translation in its language.
    pub fn with_packs(checked: Checked<Self>, packs: &BTreeMap<String, Vec<u8>>) -> Checked<Self> {
        let Checked { value: Some(mut package), problems: notes } = checked else { return checked };
        let mut problems = Vec::new();
        let refusal = |code: &str, file: &str, message| Problem {
            severity: Severity::Error.into(),
            code: code.to_owned(),
            file: loremesh_text::cut(file, 240).to_owned(),
            message,
            ..Problem::default()
        };
        if packs.len() > MOST_PACKS {
            let message = format!("{MOST_PACKS} language packs at most may come with a package");
            return Checked::refused(refusal("limit", "", message));
        }
        for (name, bytes) in packs {
            let pack = check_translation(bytes, name);
            let file = loremesh_text::cut(name, 240);
            problems
                .extend(pack.problems.into_iter().map(|it| Problem { file: file.into(), ..it }));
            let Some(pack) = pack.value else { continue };
            let expected = package.manifest.pack_name(&pack.language);
            if *name != expected {
                let message = format!("this package's pack in that language is called {expected}");
                problems.push(refusal("wrong-name", name, message));
            } else if pack.pairs > 0 {
                package.translations.insert(pack.language.clone(), pack);
            }
        }
        let is_error = |problem: &Problem| problem.severity() == Severity::Error;
        let value = Some(package).filter(|_| !problems.iter().any(is_error));
        problems.extend(notes);
        problems.sort_by_key(|problem| !is_error(problem));
        problems.truncate(MAX_PROBLEMS);
        Checked { value, problems }
    }
}

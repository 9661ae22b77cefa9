//! Checks what a package's documents say, once the package is known to hold them intact.

use std::collections::BTreeMap;

use loremesh_diagnostics::{Checked, Problem, Report, Severity, Source};
use loremesh_rules_engine::{CheckedRuleset, asset_paths, check_ruleset};

use super::documents::{RULESET, Role};
use super::{CheckedPackage, Document, remarks};
use crate::{Manifest, check_translation, features};

pub(super) fn check(
    manifest: Manifest,
    documents: Vec<Document>,
    report: &Report,
) -> Option<CheckedPackage> {
    let (locales, rules): (Vec<_>, Vec<_>) =
        documents.into_iter().partition(|it| Role::of(&it.name) == Some(Role::Translation));
    let ruleset = check_rules(&rules, report);
    if ruleset.is_some() {
        let needs = rules.iter().filter_map(|Document { name, bytes }| {
            let source = Source::verbatim(bytes).ok()?;
            let mut checked = source.check(|report| {
                remarks::check(source.value(), &report.root());
                Some(())
            });
            // Its warnings were given when the rules were checked.
            checked.problems.retain(|problem| problem.severity() == Severity::Error);
            adopt(report, name, checked);
            Some(features::newest(source.value(), bytes.len(), name == RULESET))
        });
        let (level, feature) = needs.max()?;
        let at = report.root().key("manifest").key("capabilityApi");
        manifest.capability_api.check_reaches(level, feature, &at);
    }
    drop(rules);

    let translations = locales.into_iter().filter_map(|Document { name, bytes }| {
        let translation = adopt(report, &name, check_translation(&bytes, &name))?;
        (translation.pairs > 0).then(|| (translation.language.clone(), translation))
    });
    let translations: BTreeMap<_, _> = translations.collect();
    Some(CheckedPackage { manifest, ruleset: ruleset?, translations })
}

fn check_rules(documents: &[Document], report: &Report) -> Option<CheckedRuleset> {
    let files = report.root().key("files");
    let find = |name: &str| documents.iter().find(|it| it.name == name).map(|it| &it.bytes);
    let Some(bytes) = find(RULESET) else {
        files.key(RULESET).error("missing-document", "a package must hold ruleset.json");
        return None;
    };
    let parsed = Source::parse(bytes).map_or_else(Checked::refused, Checked::accepted);
    let source = adopt(report, RULESET, parsed)?;

    let named = asset_paths(&source);
    for name in named.iter().filter(|name| find(name).is_none()) {
        let message = format!("the ruleset names {name}, and the package does not hold it");
        files.key(name).error("missing-document", message);
    }
    for stray in documents.iter().filter(|it| it.name != RULESET && !named.contains(&it.name)) {
        let message = "no catalog of the ruleset names this file as its \"asset\"";
        files.key(&stray.name).error("stray-document", message);
    }
    let mut checked = check_ruleset(&source, &|name| find(name).cloned());
    checked.problems.retain(|problem| problem.code != "missing-asset" || !report.has_errors());
    adopt(report, RULESET, checked)
}

/// Reports a document's problems under its name. Their lines are those of the document.
fn adopt<T>(report: &Report, name: &str, checked: Checked<T>) -> Option<T> {
    for problem in checked.problems {
        let name = if problem.file.is_empty() { name.to_owned() } else { problem.file.clone() };
        let dot = if problem.path.is_empty() { "" } else { "." };
        let path = format!("files.{name}{dot}{}", problem.path);
        report.adopt(&name, vec![Problem { path, ..problem }]);
    }
    checked.value
}

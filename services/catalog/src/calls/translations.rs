//! Which of an imported file's translations the library keeps.

use std::collections::BTreeMap;

use loremesh_diagnostics::{Code, Problem, Severity};
use loremesh_packages_engine::{CheckedTranslation, Language, Manifest};
use loremesh_proto::catalog::v1::ImportFileResponse;
use loremesh_runtime::{Error, Result, off_thread};

use super::languages::optional_language;
use crate::store::{NewTranslation, Readers, Replacement};
use crate::{Catalog, Kind};

/// What a package holds besides its ruleset.
pub(super) struct Wrapping {
    pub manifest: Manifest,
    pub translations: BTreeMap<Language, CheckedTranslation>,
}

impl Catalog {
    /// The library's languages, with the one that an import names in the main one's place.
    pub(super) async fn readers_of_import(&self, language: &str) -> Result<Readers> {
        let (named, readers) = (optional_language(language)?, self.store.readers().await?);
        Ok(Readers { main: named.unwrap_or(readers.main), others: readers.others })
    }

    /// Keeps the best translation for each reader. A file with none for anybody leaves the stored
    /// ones alone; otherwise only those stay that serve a reader whom the file does not.
    pub(super) async fn keep_wrapping(
        &self,
        Wrapping { manifest, mut translations }: Wrapping,
        readers: &Readers,
        imported: &mut ImportFileResponse,
        dry_run: bool,
    ) -> Result<()> {
        let (mut chosen, mut keep) = (Vec::new(), Vec::new());
        for reader in readers.all() {
            match reader.choose(|code| translations.contains_key(code)) {
                Some(code) => chosen.push(code),
                None => keep.extend(reader.candidates()),
            }
        }
        imported.offered_languages = translations.keys().map(Language::to_string).collect();
        translations.retain(|code, _| chosen.contains(code));
        imported.kept_languages = translations.keys().map(Language::to_string).collect();
        let Some(ruleset) = imported.document.as_ref().filter(|_| !dry_run) else { return Ok(()) };

        let new = off_thread(|| translations.into_values().map(imported_translation).collect());
        let replacement =
            Some(Replacement { new: new.await?, keep }).filter(|it| !it.new.is_empty());
        let manifest = serde_json::to_string(&manifest).map_err(Error::internal)?;
        self.store.put_beside(ruleset, Some(&manifest), replacement.as_ref()).await
    }

    /// Adds a translation that comes alone to the newest version of an imported ruleset.
    pub(super) async fn import_translation(
        &self,
        translation: CheckedTranslation,
        ruleset_id: &str,
        dry_run: bool,
    ) -> Result<ImportFileResponse> {
        let Some(ruleset) = self.find_optional(ruleset_id, Kind::Ruleset).await? else {
            let message = "a translation needs the id of the ruleset that it translates";
            return Err(Error::new(Code::InvalidArgument, message));
        };
        let ruleset = ruleset.card;
        if !ruleset.package_id.is_empty() {
            let message = format!("{} takes its translations from its index", ruleset.id);
            return Err(Error::new(Code::InvalidArgument, message));
        }
        let mut imported = ImportFileResponse { id: ruleset.id.clone(), ..Default::default() };
        if translation.pairs == 0 {
            imported.notes.push(Problem {
                severity: Severity::Warning.into(),
                code: "empty".into(),
                message: "the file translates nothing, and is not kept".into(),
                ..Problem::default()
            });
        } else {
            imported.offered_languages = vec![translation.language.to_string()];
            imported.kept_languages = imported.offered_languages.clone();
            let new = off_thread(|| imported_translation(translation)).await?;
            let held = self.store.translations(&ruleset).await?;
            imported.unchanged = held.iter().any(|held| held.digest == new.held.digest);
            let keep = held.into_iter().map(|held| held.language).collect();
            if !dry_run {
                let replacement = Replacement { new: vec![new], keep };
                self.store.put_beside(&ruleset, None, Some(&replacement)).await?;
            }
        }
        Ok(ImportFileResponse { document: Some(ruleset), ..imported })
    }
}

fn imported_translation(checked: CheckedTranslation) -> NewTranslation {
    NewTranslation::new(checked, "")
}

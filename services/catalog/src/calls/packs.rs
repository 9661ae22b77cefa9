//! Keeps each installed package's language packs in step with the library's languages.

use std::collections::BTreeMap;

use futures_util::future::join_all;
use futures_util::{StreamExt, TryStreamExt, stream};
use loremesh_diagnostics::{Code, Fault};
use loremesh_packages_engine::{Download, Entry, Language, check_translation};
use loremesh_proto::catalog::v1::{PackOutcome, PackReport};
use loremesh_runtime::{Result, off_thread};
use tokio::time::{Instant, timeout_at};

use super::indexes::Indexes;
use crate::Catalog;
use crate::fetch::DOWNLOAD_TIME;
use crate::store::{Installed, NewTranslation, Readers, Replacement};

const PACKAGES_AT_ONCE: usize = 4;

impl Catalog {
    /// Fetches the packs that are lacking and deletes those that nobody reads. A pack that cannot
    /// be had is reported, and is no error. `indexes` holds those that were just read.
    pub(super) async fn update_packs(
        &self,
        installs: &[Installed],
        readers: &Readers,
        mut indexes: Indexes,
    ) -> Result<Vec<PackReport>> {
        // One deadline for all, so that slow packs cannot run the whole call out of time.
        let deadline = Instant::now() + DOWNLOAD_TIME;
        if readers.all().any(|reader| !reader.candidates().is_empty()) {
            let is_lacking = |url: &str| {
                !indexes.contains_key(url) && installs.iter().any(|it| it.record.index_url == url)
            };
            let more = self.read_indexes(is_lacking).await?;
            indexes.extend(more);
        }
        let updates =
            installs.iter().map(|it| self.update_packs_of(it, readers, &indexes, deadline));
        let updates = stream::iter(updates.collect::<Vec<_>>()).buffered(PACKAGES_AT_ONCE);
        updates.try_concat().await
    }

    async fn update_packs_of(
        &self,
        installed: &Installed,
        readers: &Readers,
        indexes: &Indexes,
        deadline: Instant,
    ) -> Result<Vec<PackReport>> {
        let entry = entry_of(installed, indexes);
        let held = self.store.translations(&installed.ruleset).await?;
        let held = |code: &Language| held.iter().find(|held| held.language == *code);

        let listed = readers.all().filter_map(|reader| entry.as_ref().ok()?.pack_for(reader));
        let mut lacking: BTreeMap<_, _> = listed.collect();
        lacking.retain(|code, pack| held(code).is_none_or(|it| it.pack_sha256 != pack.file.sha256));
        let downloads = lacking.iter().map(|(code, pack)| {
            self.download_pack(&pack.file, installed.manifest.pack_name(code), deadline)
        });
        let downloads = join_all(downloads.collect::<Vec<_>>()).await;
        let fetched: BTreeMap<_, _> = lacking.into_keys().zip(downloads).collect();

        let (mut reports, mut keep) = (Vec::new(), Vec::new());
        for reader in readers.all() {
            let (pack, mut reason) = match &entry {
                Ok(entry) => (entry.pack_for(reader).map(|(code, _)| code.clone()), String::new()),
                Err(_) if reader.candidates().is_empty() => (None, String::new()),
                Err(reason) => (reader.choose(|code| held(code).is_some()), reason.clone()),
            };
            let outcome = match pack.as_ref().map(|code| fetched.get(code)) {
                None => PackOutcome::None,
                Some(None) => PackOutcome::Kept,
                Some(Some(Ok(_))) => PackOutcome::Stored,
                Some(Some(Err(error))) => {
                    reason = error.to_string();
                    PackOutcome::Failed
                }
            };
            reports.push(PackReport {
                package_id: installed.manifest.id.clone(),
                language: reader.to_string(),
                pack_language: pack.as_ref().map(Language::to_string).unwrap_or_default(),
                outcome: outcome.into(),
                reason,
            });
            keep.extend(pack);
        }
        let new = fetched.into_values().flatten().collect();
        if !self.store.put_packs(installed, readers, &Replacement { new, keep }).await? {
            for report in &mut reports {
                report.set_outcome(PackOutcome::Failed);
                report.reason = "a later change of language or version took over".into();
            }
        }
        Ok(reports)
    }

    async fn download_pack(
        &self,
        file: &Download,
        name: String,
        deadline: Instant,
    ) -> Result<NewTranslation> {
        let late = |_| Fault::new(Code::FetchFailed, format!("{name} did not arrive in time"));
        let bytes = timeout_at(deadline, self.fetcher.download(file)).await.map_err(late)??;
        let sha256 = file.sha256.clone();
        off_thread(move || {
            let (pack, _) = check_translation(&bytes, &name).accept(Code::BadDownload, &name)?;
            Ok(NewTranslation::new(pack, &sha256))
        })
        .await?
    }
}

/// The index's entry for the installed version, or why there is none.
fn entry_of<'i>(installed: &Installed, indexes: &'i Indexes) -> Result<&'i Entry, String> {
    let Installed { record, manifest, .. } = installed;
    let read = indexes.get(&record.index_url).ok_or("its index has been removed")?;
    let (index, _) = read.as_ref().map_err(ToString::to_string)?;
    let entry = index.versions(&manifest.id).find(|it| it.manifest.version == manifest.version);
    entry.ok_or_else(|| format!("its index no longer lists {}", manifest.version))
}

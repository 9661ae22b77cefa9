//! What is installed: listing it, its updates, rolling back and uninstalling.

use std::collections::BTreeSet;

use loremesh_diagnostics::{Code, did_you_mean, load};
use loremesh_packages_engine::{Manifest, Version};
use loremesh_proto::catalog::v1::*;
use loremesh_runtime::{Error, Result};

use super::indexes::{listing, notes};
use super::install::{ATTEMPTS, overtaken};
use crate::Catalog;
use crate::store::Installed;

impl Catalog {
    pub(crate) async fn list_installed(
        &self,
        request: ListInstalledRequest,
    ) -> Result<ListInstalledResponse> {
        let (installs, reader) = (self.store.installs().await?, self.reader("").await?);
        let is_used = |url: &str| installs.iter().any(|it| it.record.index_url == url);
        let indexes = self.read_indexes(|url| request.check_updates && is_used(url)).await?;
        let mut packages = Vec::new();
        for installed in &installs {
            let Installed { record, manifest, declined, .. } = installed;
            let index = indexes.get(&record.index_url).and_then(|read| read.as_ref().ok());
            let versions = index.into_iter().flat_map(|(index, _)| index.versions(&manifest.id));
            let update = versions
                .filter(|entry| entry.manifest.version.is_newer_than(&manifest.version))
                .filter(|entry| entry.obstacle().is_none())
                .max_by_key(|entry| entry.manifest.version.rank())
                .filter(|entry| entry.manifest.version.as_str() != declined)
                .map(|entry| Listing {
                    installed_version: manifest.version.to_string(),
                    ..listing(&record.index_url, entry, &reader)
                });
            packages.push(InstalledPackage { update, ..self.describe_install(installed).await? });
        }
        let used: BTreeSet<_> = installs.iter().map(|it| &it.record.index_url).collect();
        let removed =
            used.into_iter().filter(|url| request.check_updates && !indexes.contains_key(*url));
        let mut notes = notes(&indexes);
        notes.extend(removed.map(|url| IndexNote {
            index_url: url.clone(),
            message: "this index was removed; add it again to hear of updates".into(),
            unread: true,
        }));
        Ok(ListInstalledResponse { packages, notes })
    }

    pub(crate) async fn decline_update(
        &self,
        request: DeclineUpdateRequest,
    ) -> Result<DeclineUpdateResponse> {
        let invalid = |fault: String| Error::new(Code::InvalidArgument, fault);
        let version: Version = request.version.parse().map_err(invalid)?;
        let installed = self.installed(&request.id).await?;
        self.store.decline(&installed.manifest.id, version.as_str()).await?;
        Ok(DeclineUpdateResponse {})
    }

    pub(crate) async fn roll_back_package(
        &self,
        RollBackPackageRequest { id }: RollBackPackageRequest,
    ) -> Result<RollBackPackageResponse> {
        let installed = self.installed(&id).await?;
        let Some(previous) = installed.record.previous.clone() else {
            let message = format!("{id} has no earlier version to return to");
            return Err(Error::new(Code::NoRollback, message));
        };
        self.refuse_taken_id(&previous, &id).await?;
        let index_url = installed.record.index_url.clone();
        let after = Install { index_url, current: Some(previous), previous: None };
        if !self.store.install(Some(&installed), &after, None).await? {
            return Err(overtaken(&id));
        }
        let package = self.describe_install(&self.installed(&id).await?).await?;
        Ok(RollBackPackageResponse { package: Some(package) })
    }

    pub(crate) async fn uninstall_package(
        &self,
        UninstallPackageRequest { id }: UninstallPackageRequest,
    ) -> Result<UninstallPackageResponse> {
        for _ in 0..ATTEMPTS {
            if self.store.uninstall(&self.installed(&id).await?).await? {
                return Ok(UninstallPackageResponse {});
            }
        }
        Err(overtaken(&id))
    }

    pub(super) async fn installed(&self, id: &str) -> Result<Installed> {
        let id = loremesh_text::cut(id, 100);
        if let Some(installed) = self.store.installed(id).await? {
            return Ok(installed);
        }
        let hint = did_you_mean(id, self.store.installs().await?.iter().map(|it| &it.manifest.id));
        Err(Error::new(Code::UnknownPackage, format!("{id:?} is not installed{hint}")))
    }

    pub(super) async fn describe_install(&self, installed: &Installed) -> Result<InstalledPackage> {
        let Installed { record, manifest, ruleset, .. } = installed;
        let previous =
            record.previous.as_ref().map(|it| load::<Manifest>(it.manifest_json.as_bytes()));
        let previous_version = previous.transpose()?.map(|it| it.version.to_string());
        let glossary = self.glossary(ruleset, &self.reader("").await?).await?;
        let name = glossary.0.iter().find_map(|translation| translation.package.get("name"));
        let held = self.store.translations(ruleset).await?;
        Ok(InstalledPackage {
            id: manifest.id.clone(),
            version: manifest.version.to_string(),
            name: name.unwrap_or(&manifest.name).clone(),
            index_url: record.index_url.clone(),
            ruleset_id: ruleset.id.clone(),
            ruleset_version: ruleset.version,
            languages: held.iter().map(|held| held.language.to_string()).collect(),
            previous_version: previous_version.unwrap_or_default(),
            update: None,
        })
    }
}

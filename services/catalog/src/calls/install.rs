//! Installing a package from an index. An update is an install like any other.

use loremesh_diagnostics::{Code, Problem, did_you_mean};
use loremesh_packages_engine::{Entry, check_package};
use loremesh_proto::catalog::v1::*;
use loremesh_runtime::{Error, Result, digest, off_thread};

use super::indexes::{Indexes, unknown_index};
use super::languages::optional_language;
use crate::store::Installed;
use crate::{Catalog, Kind};

/// How often a change of an install is tried while others keep getting in first.
pub(super) const ATTEMPTS: usize = 4;

impl Catalog {
    pub(crate) async fn install_package(
        &self,
        request: InstallPackageRequest,
    ) -> Result<InstallPackageResponse> {
        if request.version.is_empty() || request.sha256.is_empty() {
            let message = "give the version and the sha256 that SearchPackages lists";
            return Err(Error::new(Code::InvalidArgument, message));
        }
        let language = optional_language(&request.language)?;
        let before = self.store.installed(&request.id).await?;
        // An installed package stays with its index, so that another cannot slip in an update.
        let only = match (request.index_url.as_str(), &before) {
            ("", Some(before)) => before.record.index_url.as_str(),
            (named, _) => named,
        };
        let indexes = self.read_indexes(|url| only.is_empty() || url == only).await?;
        if indexes.is_empty() && !only.is_empty() {
            return Err(unknown_index(only));
        }
        let (index_url, entry) = choose(&indexes, &request)?;
        refuse_downgrade(before.as_ref(), entry)?;

        let place = self.downloads.acquire().await.map_err(Error::internal)?;
        let (file, listed) = (self.fetcher.download(&entry.artifact).await?, entry.clone());
        let (release, content, notes) = off_thread(move || open(&file, &listed)).await??;
        let installed = self.put_in_place(before, index_url, entry, release, content).await?;
        drop(place);

        let installs = match &language {
            Some(language) => {
                self.store.set_readers(Some(language), None).await?;
                self.store.installs().await?
            }
            None => vec![installed],
        };
        let packs = self.update_packs(&installs, &self.store.readers().await?, indexes).await?;
        let package = self.describe_install(&self.installed(&request.id).await?).await?;
        Ok(InstallPackageResponse { package: Some(package), packs, notes })
    }

    async fn put_in_place(
        &self,
        mut before: Option<Installed>,
        index_url: &str,
        entry: &Entry,
        release: Release,
        content: Vec<u8>,
    ) -> Result<Installed> {
        let id = &entry.manifest.id;
        for _ in 0..ATTEMPTS {
            refuse_downgrade(before.as_ref(), entry)?;
            self.refuse_taken_id(&release, id).await?;
            let replaced =
                before.as_ref().filter(|it| it.manifest.version != entry.manifest.version);
            let after = Install {
                index_url: index_url.to_owned(),
                current: Some(release.clone()),
                previous: replaced.and_then(|replaced| replaced.record.current.clone()),
            };
            self.store.install(before.as_ref(), &after, Some(&content)).await?;
            // It is done if this call put it there, or if another replica just did.
            match self.store.installed(id).await? {
                Some(now) if now.record.current == after.current => return Ok(now),
                now => before = now,
            }
        }
        Err(overtaken(id))
    }

    /// Refuses a release whose ruleset has the id of something else in the library.
    pub(super) async fn refuse_taken_id(&self, release: &Release, package_id: &str) -> Result<()> {
        let ruleset_id = release.card.as_ref().map_or("", |card| &card.id);
        match self.store.find(ruleset_id, 0).await?.map(|it| it.card) {
            Some(Document { package_id: owner, kind, .. }) if owner != package_id => {
                let owner = if owner.is_empty() { format!("a {kind}") } else { owner };
                Err(not_installable(package_id, format!("its ruleset's id is taken by {owner}")))
            }
            _ => Ok(()),
        }
    }
}

/// The entry that the user saw, and its index.
fn choose<'i>(
    indexes: &'i Indexes,
    wanted: &InstallPackageRequest,
) -> Result<(&'i str, &'i Entry)> {
    let id = loremesh_text::cut(&wanted.id, 100);
    let read = indexes.iter().filter_map(|(url, it)| Some((url.as_str(), &it.as_ref().ok()?.0)));
    let entries = read.flat_map(|(url, index)| index.entries.iter().map(move |it| (url, it)));
    let listed: Vec<_> = entries.clone().filter(|(_, entry)| entry.manifest.id == id).collect();
    let seen = listed.iter().find(|(_, entry)| {
        entry.manifest.version.as_str() == wanted.version && entry.artifact.sha256 == wanted.sha256
    });
    match (seen, listed.first(), indexes.values().find_map(|it| it.as_ref().err())) {
        (Some(&(url, entry)), ..) => match entry.obstacle() {
            Some(obstacle) => Err(not_installable(id, obstacle)),
            None => Ok((url, entry)),
        },
        (None, Some((_, Entry { manifest, artifact, .. })), _) => {
            let (version, sha256) = (&manifest.version, &artifact.sha256);
            let message = format!("the index now lists {id} {version}, with sha256 {sha256}");
            Err(Error::new(Code::ListingChanged, message))
        }
        (None, None, Some(unread)) => Err(unread.clone()),
        (None, None, None) => {
            let hint = did_you_mean(id, entries.map(|(_, entry)| &entry.manifest.id));
            Err(Error::new(Code::UnknownPackage, format!("no index lists {id:?}{hint}")))
        }
    }
}

fn refuse_downgrade(installed: Option<&Installed>, entry: &Entry) -> Result<()> {
    match installed.map(|installed| &installed.manifest.version) {
        Some(version) if version.is_newer_than(&entry.manifest.version) => {
            Err(not_installable(&entry.manifest.id, format!("the newer {version} is installed")))
        }
        _ => Ok(()),
    }
}

/// A downloaded package as a release, with its ruleset's content and its notes.
fn open(file: &[u8], entry: &Entry) -> Result<(Release, Vec<u8>, Vec<Problem>)> {
    let name = entry.manifest.file_name();
    let (package, notes) = check_package(file).accept(Code::BadDownload, &name)?;
    if package.manifest != entry.manifest {
        let message = format!("the manifest of {name} is not the one that the index lists");
        return Err(Error::new(Code::BadDownload, message));
    }
    let ruleset = package.ruleset;
    let card = Document {
        layers: ruleset.layers,
        id: ruleset.id,
        kind: Kind::Ruleset.to_string(),
        name: ruleset.name,
        version: ruleset.version,
        package_id: package.manifest.id.clone(),
        ..Document::default()
    };
    let manifest_json = serde_json::to_string(&package.manifest).map_err(Error::internal)?;
    let release = Release { manifest_json, card: Some(card), digest: digest(&ruleset.content) };
    Ok((release, ruleset.content, notes))
}

fn not_installable(id: &str, obstacle: String) -> Error {
    Error::new(Code::NotInstallable, format!("{id} cannot be installed: {obstacle}"))
}

pub(super) fn overtaken(id: &str) -> Error {
    Error::new(Code::ListingChanged, format!("another call changed {id} first"))
}

//! Adding, removing and searching indexes.

use std::collections::{BTreeMap, BTreeSet};

use futures_util::future::join_all;
use loremesh_diagnostics::{Checked, Code, Fault, Problem, Source, describe};
use loremesh_packages_engine::{Entry, Index, Language, check_index};
use loremesh_proto::catalog::v1::*;
use loremesh_runtime::{Error, Page, Result, off_thread};
use loremesh_text::fold;

use crate::Catalog;

const MOST_INDEXES: usize = 16;
const LONGEST_URL: usize = 2000;
const LONGEST_QUERY: usize = 200;

/// Indexes by their addresses, each with its warnings or with why it could not be read.
pub(super) type Indexes = BTreeMap<String, Result<(Index, Vec<Problem>)>>;

impl Catalog {
    pub(crate) async fn add_index(&self, request: AddIndexRequest) -> Result<AddIndexResponse> {
        let (url, added) = (request.url.trim().to_owned(), self.store.indexes().await?);
        if url.len() > LONGEST_URL {
            let message = format!("an address may be {LONGEST_URL} bytes at most");
            return Err(Error::new(Code::Limit, message));
        }
        if added.len() >= MOST_INDEXES && !added.contains(&url) {
            let message = format!("a library has {MOST_INDEXES} indexes at most");
            return Err(Error::new(Code::Limit, message));
        }
        let (index, warnings) = self.read_index(&url).await?;
        self.store.add_index(&url).await?;
        let package_count = newest(&index).len().try_into().unwrap_or(u32::MAX);
        Ok(AddIndexResponse { package_count, notes: notes(&[(url, Ok((index, warnings)))].into()) })
    }

    pub(crate) async fn list_indexes(&self, _: ListIndexesRequest) -> Result<ListIndexesResponse> {
        Ok(ListIndexesResponse { urls: self.store.indexes().await? })
    }

    pub(crate) async fn remove_index(
        &self,
        request: RemoveIndexRequest,
    ) -> Result<RemoveIndexResponse> {
        let removed = self.store.remove_index(request.url.trim()).await?;
        if removed { Ok(RemoveIndexResponse {}) } else { Err(unknown_index(&request.url)) }
    }

    pub(crate) async fn search_packages(
        &self,
        request: SearchPackagesRequest,
    ) -> Result<SearchPackagesResponse> {
        let reader = self.reader(&request.language).await?;
        let page = Page::new(request.page_size, &request.page_token)?;
        let query = fold(loremesh_text::cut(&request.query, LONGEST_QUERY));
        let indexes = self.read_indexes(|_| true).await?;
        let installs = self.store.installs().await?;

        let mut packages = Vec::new();
        for (url, (index, _)) in
            indexes.iter().filter_map(|(url, it)| Some((url, it.as_ref().ok()?)))
        {
            for entry in newest(index) {
                let (mut found, english) = (listing(url, entry, &reader), &entry.manifest);
                let texts = [&found.id, &found.name, &found.description, &english.name];
                let texts = texts.map(|text| fold(text)).join("\n");
                if query.split_whitespace().all(|word| texts.contains(word)) {
                    let installed = installs.iter().find(|it| it.manifest.id == found.id);
                    found
                        .installed_version
                        .extend(installed.map(|it| it.manifest.version.as_str()));
                    packages.push(found);
                }
            }
        }
        let key = |it: &Listing| format!("{}\n{}\n{}", fold(&it.name), it.id, it.index_url);
        packages.retain(|found| key(found) > page.after);
        packages.sort_by_cached_key(key);
        let next_page_token = page.end(&mut packages, key);
        Ok(SearchPackagesResponse { packages, notes: notes(&indexes), next_page_token })
    }

    /// Fetches those of the added indexes that are `wanted`, all at once. They are never cached.
    pub(super) async fn read_indexes(&self, wanted: impl Fn(&str) -> bool) -> Result<Indexes> {
        let mut urls = self.store.indexes().await?;
        urls.retain(|url| wanted(url));
        let read = join_all(urls.iter().map(|url| self.read_index(url))).await;
        Ok(urls.into_iter().zip(read).collect())
    }

    async fn read_index(&self, url: &str) -> Result<(Index, Vec<Problem>)> {
        let (bytes, url) = (self.fetcher.index(url).await?, url.to_owned());
        off_thread(move || {
            let what = format!("the index at {url}");
            let checked =
                Source::parse(&bytes).map_or_else(Checked::refused, |it| check_index(&it));
            let (index, warnings) = checked.accept(Code::BadDownload, &what)?;
            let refused =
                |cause| Fault::new(Code::BadDownload, format!("{what} was refused: {cause}"));
            Ok((index.served_from(&url).map_err(refused)?, warnings))
        })
        .await?
    }
}

fn newest(index: &Index) -> Vec<&Entry> {
    let ids: BTreeSet<_> = index.entries.iter().map(|entry| &entry.manifest.id).collect();
    ids.into_iter().filter_map(|id| index.newest(id)).collect()
}

pub(super) fn listing(index_url: &str, entry: &Entry, reader: &Language) -> Listing {
    let (name, description) = entry.card(reader);
    Listing {
        id: entry.manifest.id.clone(),
        version: entry.manifest.version.to_string(),
        name: name.to_owned(),
        description: description.to_owned(),
        index_url: index_url.to_owned(),
        sha256: entry.artifact.sha256.clone(),
        size_bytes: entry.artifact.bytes,
        languages: entry.locales.keys().map(Language::to_string).collect(),
        icon_url: entry.icon_url.clone().unwrap_or_default(),
        documentation_url: entry.documentation_url.clone().unwrap_or_default(),
        installed_version: String::new(),
        obstacle: entry.obstacle().unwrap_or_default(),
    }
}

pub(super) fn notes(indexes: &Indexes) -> Vec<IndexNote> {
    let notes = indexes.iter().flat_map(|(url, read)| {
        let messages = match read {
            Ok((_, warnings)) => warnings.iter().map(describe).collect(),
            Err(error) => vec![error.to_string()],
        };
        messages.into_iter().map(|message| IndexNote {
            index_url: url.clone(),
            message,
            unread: read.is_err(),
        })
    });
    notes.collect()
}

pub(super) fn unknown_index(url: &str) -> Error {
    let url = loremesh_text::cut(url, 300);
    Error::new(Code::UnknownIndex, format!("{url:?} is not among the library's indexes"))
}

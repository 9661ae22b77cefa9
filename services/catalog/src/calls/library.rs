//! Finding and listing documents, and reading their content.

use std::sync::Arc;

use futures_util::stream::{self, BoxStream, StreamExt};
use loremesh_diagnostics::{Code, did_you_mean};
use loremesh_proto::catalog::v1::*;
use loremesh_proto::world::v1::Gazetteer;
use loremesh_runtime::limits::PAGE_ROWS;
use loremesh_runtime::{Error, Page, Result, off_thread};
use loremesh_world_engine::World;
use tonic::Status;

use crate::store::Stored;
use crate::{Catalog, Kind};

pub(super) const CHUNK_BYTES: usize = 1 << 20;
const LONGEST_ID: usize = 200;

impl Catalog {
    pub(crate) async fn list_documents(
        &self,
        request: ListDocumentsRequest,
    ) -> Result<ListDocumentsResponse> {
        let kinds = Kind::LISTED.map(Kind::as_str);
        if !request.kind.is_empty() && !kinds.contains(&request.kind.as_str()) {
            return Err(Error::new(
                Code::InvalidArgument,
                format!("kind must be one of {}", kinds.join(", ")),
            ));
        }
        let page = Page::new(request.page_size, &request.page_token)?;
        let after = match page.after.split_once(' ') {
            Some((id, version)) => (id, version.parse().map_err(|_| Page::unknown_token())?),
            None if page.after.is_empty() => ("", 0),
            None => return Err(Page::unknown_token()),
        };
        let mut documents = self.store.list(&request.kind, after, page.rows_to_read()).await?;
        let next_page_token =
            page.end(&mut documents, |last| format!("{} {}", last.id, last.version));
        let reader = self.reader(&request.language).await?;
        for document in &mut documents {
            self.translate_card(document, &reader).await?;
        }
        Ok(ListDocumentsResponse { documents, next_page_token })
    }

    pub(crate) async fn get_document(
        &self,
        request: GetDocumentRequest,
    ) -> Result<GetDocumentResponse> {
        let mut card = self.find_any(&request.id, request.version).await?.card;
        self.translate_card(&mut card, &self.reader(&request.language).await?).await?;
        let held = self.store.translations(&card).await?;
        Ok(GetDocumentResponse {
            languages: held.iter().map(|held| held.language.to_string()).collect(),
            manifest_json: self.store.manifest(&card).await?.unwrap_or_default(),
            document: Some(card),
        })
    }

    pub(crate) async fn remove_document(
        &self,
        request: RemoveDocumentRequest,
    ) -> Result<RemoveDocumentResponse> {
        let Document { id, package_id, .. } =
            self.find_any(&request.id, request.version).await?.card;
        if package_id.is_empty() {
            self.store.remove(&id, request.version).await?;
        } else {
            self.uninstall_package(UninstallPackageRequest { id: package_id }).await?;
        }
        Ok(RemoveDocumentResponse { id })
    }

    /// The document of this kind with this id.
    pub(super) async fn find(&self, id: &str, version: u32, kind: Kind) -> Result<Stored> {
        let stored = self.look_up(id, version, Some(kind)).await?;
        if stored.card.kind != kind.as_str() {
            let message = format!("{id:?} is a {}, not a {kind}", stored.card.kind);
            return Err(Error::new(Code::WrongKind, message));
        }
        Ok(stored)
    }

    /// The document with this id, of whatever kind.
    pub(super) async fn find_any(&self, id: &str, version: u32) -> Result<Stored> {
        self.look_up(id, version, None).await
    }

    /// An imported ruleset also answers to its bare id, unless an installed one has that id.
    async fn look_up(&self, id: &str, version: u32, kind: Option<Kind>) -> Result<Stored> {
        let id = loremesh_text::cut(id, LONGEST_ID);
        let mut found = self.store.find(id, version).await?;
        if found.is_none() && (version == 0 || self.store.find(id, 0).await?.is_none()) {
            found = self.store.find(&format!("local/{id}"), version).await?;
        }
        let message = match found {
            Some(stored) => return Ok(stored),
            None if version > 0 => format!("there is no version {version} of {id:?}"),
            None => {
                let listed = kind.map_or("", Kind::as_str);
                let known = self.store.list(listed, ("", 0), PAGE_ROWS as usize).await?;
                let hint = did_you_mean(id, known.iter().map(|document| &document.id));
                format!("there is no {} {id:?}{hint}", kind.map_or("document", Kind::as_str))
            }
        };
        Err(Error::new(Code::UnknownDocument, message))
    }

    /// As [`find`](Self::find), for an id that a request may leave empty.
    pub(super) async fn find_optional(&self, id: &str, kind: Kind) -> Result<Option<Stored>> {
        if id.is_empty() { Ok(None) } else { self.find(id, 0, kind).await.map(Some) }
    }

    /// What a story may name in the world with this digest; nothing, if the digest is empty.
    pub(super) async fn gazetteer(&self, digest: &str) -> Result<Arc<Gazetteer>> {
        if digest.is_empty() {
            return Ok(Arc::default());
        }
        let load = async {
            let content = self.store.content(digest).await?;
            off_thread(move || Ok((World::load(&content)?.gazetteer(), content.len()))).await?
        };
        self.gazetteers.get(digest.to_owned(), load).await
    }

    pub(crate) async fn stream_content(
        &self,
        digest: &str,
    ) -> Result<BoxStream<'static, Result<ReadContentResponse, Status>>> {
        let content = self.store.content(digest).await?;
        let chunks: Vec<_> = content
            .chunks(CHUNK_BYTES)
            .map(|chunk| Ok(ReadContentResponse { chunk: chunk.into() }))
            .collect();
        Ok(stream::iter(chunks).boxed())
    }
}

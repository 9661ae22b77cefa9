//! Finding and listing documents, and reading their content.

use std::sync::Arc;

use futures_util::stream::{self, BoxStream, StreamExt};
use loremesh_diagnostics::{Code, did_you_mean};
use loremesh_proto::catalog::v1::{
    ListDocumentsRequest, ListDocumentsResponse, ReadContentResponse,
};
use loremesh_proto::world::v1::Gazetteer;
use loremesh_runtime::limits::PAGE_ROWS;
use loremesh_runtime::{Error, Page, Result, off_thread};
use loremesh_world_engine::World;
use tonic::Status;

use crate::store::Stored;
use crate::{Catalog, Kind};

const CHUNK_BYTES: usize = 1 << 20;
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
        Ok(ListDocumentsResponse { documents, next_page_token })
    }

    /// The document of this kind with this id. An imported ruleset also answers to its bare id.
    pub(super) async fn find(&self, id: &str, version: u32, kind: Kind) -> Result<Stored> {
        let id = loremesh_text::cut(id, LONGEST_ID);
        let mut found = self.store.find(id, version).await?;
        if found.is_none() && kind == Kind::Ruleset {
            found = self.store.find(&format!("local/{id}"), version).await?;
        }
        match found {
            Some(stored) if stored.card.kind == kind.as_str() => Ok(stored),
            Some(other) => Err(Error::new(
                Code::WrongKind,
                format!("{id:?} is a {}, not a {kind}", other.card.kind),
            )),
            None if version > 0 => Err(Error::new(
                Code::UnknownDocument,
                format!("there is no version {version} of {id:?}"),
            )),
            None => {
                let known = self.store.list(kind.as_str(), ("", 0), PAGE_ROWS as usize).await?;
                let hint = did_you_mean(id, known.iter().map(|document| &document.id));
                Err(Error::new(Code::UnknownDocument, format!("there is no {kind} {id:?}{hint}")))
            }
        }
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

//! A document as a file that can be imported again.

use futures_util::stream::{self, BoxStream, StreamExt};
use loremesh_diagnostics::{Code, Source, load};
use loremesh_packages_engine::{Document as File, stored_documents, write_package};
use loremesh_proto::catalog::v1::*;
use loremesh_rules_engine::asset_paths;
use loremesh_runtime::limits::MESSAGE_BYTES;
use loremesh_runtime::{Error, Result, off_thread};
use serde_json::{Map, Value};
use tonic::Status;

use super::library::CHUNK_BYTES;
use crate::store::Stored;
use crate::{Catalog, Kind};

impl Catalog {
    pub(crate) async fn export_document(
        &self,
        request: ExportDocumentRequest,
    ) -> Result<ExportDocumentResponse> {
        let File { name, bytes } = self.export(&request.id, request.version).await?;
        if bytes.len() + name.len() >= MESSAGE_BYTES {
            let limit = MESSAGE_BYTES >> 20;
            let message = format!("{name} is over {limit} MiB; DownloadDocument streams it");
            return Err(Error::new(Code::TooLarge, message));
        }
        Ok(ExportDocumentResponse { name, content: bytes })
    }

    pub(crate) async fn stream_export(
        &self,
        request: DownloadDocumentRequest,
    ) -> Result<BoxStream<'static, Result<DownloadDocumentResponse, Status>>> {
        let File { name, bytes } = self.export(&request.id, request.version).await?;
        let part =
            |chunk: &[u8]| DownloadDocumentResponse { name: name.clone(), chunk: chunk.into() };
        let parts: Vec<_> = bytes.chunks(CHUNK_BYTES).map(part).map(Ok).collect();
        Ok(stream::iter(parts).boxed())
    }

    async fn export(&self, id: &str, version: u32) -> Result<File> {
        let Stored { card, digest, story_digest } = self.find_any(id, version).await?;
        if card.kind == Kind::MapPack.as_str() {
            let message = "a map pack is a folder, not a file; export its worlds one by one";
            return Err(Error::new(Code::Unsupported, message));
        }
        let content = self.store.content(&digest).await?;
        if card.kind == Kind::Ruleset.as_str() {
            return self.export_ruleset(card, content).await;
        }
        if card.kind == Kind::TilePack.as_str() {
            let own_id = card.id.rsplit('/').next().unwrap_or_default();
            return Ok(File { name: format!("{own_id}.tilepack.json"), bytes: content });
        }
        let story = match story_digest.as_str() {
            "" => None,
            digest => Some(self.store.content(digest).await?),
        };
        off_thread(move || {
            let mut file: Map<String, Value> = load(&content)?;
            if let Some(story) = story {
                file.insert("story".into(), load(&story)?);
            }
            let name = format!("{}.{}.json", card.id.replace('/', "-"), card.kind);
            Ok(File { name, bytes: Value::from(file).to_string().into_bytes() })
        })
        .await?
    }

    /// A package, unless the ruleset came alone and is still one file.
    async fn export_ruleset(&self, card: Document, content: Vec<u8>) -> Result<File> {
        let manifest = self.store.manifest(&card).await?;
        let mut translations = Vec::new();
        for held in self.store.translations(&card).await? {
            let content = self.store.translation(&card, &held).await?;
            translations.extend(content.map(|it| File::translation(&held.language, it)));
        }
        off_thread(move || {
            let mut files = stored_documents(&content)?;
            files.append(&mut translations);
            let own_id = card.id.rsplit('/').next().unwrap_or_default();
            if let ([bare], None) = (files.as_slice(), &manifest) {
                return Ok(File { name: format!("{own_id}.json"), bytes: bare.bytes.clone() });
            }
            refuse_if_incomplete(&card, &files)?;
            let about: Map<_, _> = load(manifest.as_deref().unwrap_or("{}").as_bytes())?;
            let text = |key| about.get(key).and_then(Value::as_str);
            let name = match (text("id"), text("version")) {
                (Some(id), Some(version)) => format!("{id}-{version}.ruleset.json"),
                _ => format!("{own_id}.ruleset.json"),
            };
            Ok(File { name, bytes: write_package(about, files) })
        })
        .await?
    }
}

/// A bare ruleset is accepted without some of its catalog files, and a package is not.
fn refuse_if_incomplete(card: &Document, files: &[File]) -> Result<()> {
    let ruleset = files.first().and_then(|ruleset| Source::parse(&ruleset.bytes).ok());
    let mut named = ruleset.iter().flat_map(asset_paths);
    match named.find(|path| files.iter().all(|file| file.name != *path)) {
        Some(path) => {
            let message = format!("{} was imported without {path}, which a package needs", card.id);
            Err(Error::new(Code::InvalidFile, message))
        }
        None => Ok(()),
    }
}

//! All of a game's documents at once, for its export and its import.

mod check;

use std::collections::{BTreeMap, BTreeSet};

use futures_util::stream::{self, BoxStream, StreamExt, TryStreamExt};
use loremesh_diagnostics::Code;
use loremesh_proto::catalog::v1::*;
use loremesh_runtime::limits::BUNDLE_BYTES;
use loremesh_runtime::{Error, Result, answer_stream, digest, next_part, off_thread};
use tonic::{Status, Streaming};

use self::check::{Bundle, CheckedBundle};
use super::Shelf;
use super::import::new_document;
use super::library::CHUNK_BYTES;
use crate::store::{NewDocument, Replacement, Store};
use crate::{Authored, Catalog, Kind};

/// A document to export, which is read only when its turn comes.
enum Wanted {
    Content(String),
    Translation(Box<Document>, crate::store::Held),
}

impl Catalog {
    pub(crate) async fn stream_bundle(
        &self,
        request: ExportBundleRequest,
    ) -> Result<BoxStream<'static, Result<ExportBundleResponse, Status>>> {
        let pins = request.pins.unwrap_or_default();
        let media: Media = self.message(&pins.media_digest).await?;
        let files = media.files().map(|file| &file.digest);
        let digests: BTreeSet<_> = pins.digests().chain(files).cloned().collect();
        let mut wanted: Vec<_> = digests.into_iter().map(Wanted::Content).collect();
        if let Some(ruleset) = self.store.find(&pins.ruleset_id, pins.ruleset_version).await? {
            let held = self.store.translations(&ruleset.card).await?.into_iter();
            wanted.extend(held.map(|held| Wanted::Translation(ruleset.card.clone().into(), held)));
        }
        let store = self.store.clone();
        let documents = stream::iter(wanted).then(move |wanted| pieces(store.clone(), wanted));
        let pieces =
            documents.map_ok(|pieces| stream::iter(pieces).map(Ok::<_, Error>)).try_flatten();
        Ok(answer_stream(pieces.map_ok(|piece| ExportBundleResponse { piece: Some(piece) })))
    }

    /// Checks each document as its own import would, and stores all of them or none.
    pub(crate) async fn receive_bundle(
        &self,
        parts: Streaming<ImportBundleRequest>,
    ) -> Result<ImportBundleResponse> {
        let (pins, bundle) = receive(parts).await?;
        let CheckedBundle { mut pins, mut batch, ruleset, translations } =
            off_thread(move || bundle.check(pins)).await??;
        if let Some(ruleset) = ruleset {
            let unlisted = pins.ruleset_id.starts_with("unlisted-");
            let shelves = [Shelf::Local, Shelf::Unlisted].into_iter().skip(unlisted.into());
            let offer =
                |shelf| new_document(Kind::Ruleset, Authored::Ruleset(ruleset.clone()), "", shelf);
            if let Some(new) = self.place_ruleset(&mut pins, shelves.map(offer)).await? {
                let translations = Replacement { new: translations, keep: Vec::new() };
                batch.translations = Some((new.card.clone(), translations));
                batch.documents.push(new);
            }
        }
        if !self.store.insert_all(&batch).await? {
            let message = "the game's ruleset was imported at the same moment; try again";
            return Err(Error::new(Code::Stale, message));
        }
        Ok(ImportBundleResponse { pins: Some(pins) })
    }

    /// A game reads its translations and finds its upgrades by its ruleset's id. That stays if the
    /// library has the same ruleset under it, and is otherwise the first of `offers` that does not
    /// clash. Returns the offer, if it has yet to be stored.
    async fn place_ruleset(
        &self,
        pins: &mut Pins,
        offers: impl Iterator<Item = Result<NewDocument>>,
    ) -> Result<Option<NewDocument>> {
        let own = pins.ruleset.clone().unwrap_or_default().digest;
        let known = self.store.find(&pins.ruleset_id, pins.ruleset_version).await?;
        if known.is_some_and(|known| known.digest == own) {
            return Ok(None);
        }
        for offer in offers {
            let new = offer?;
            (pins.ruleset_id, pins.ruleset_version) = (new.card.id.clone(), new.card.version);
            match self.store.find(&new.card.id, new.card.version).await? {
                None => return Ok(Some(new)),
                Some(stored) if stored.digest == own => break,
                Some(_) => {}
            }
        }
        Ok(None)
    }
}

async fn pieces(store: Store, wanted: Wanted) -> Result<Vec<BundlePiece>> {
    let (content, digest, language) = match wanted {
        Wanted::Content(digest) => (store.content(&digest).await?, digest, String::new()),
        // One that has just been replaced is left out.
        Wanted::Translation(ruleset, held) => {
            let content = store.translation(&ruleset, &held).await?.unwrap_or_default();
            (content, held.digest, held.language.to_string())
        }
    };
    let piece = |chunk: &[u8]| BundlePiece {
        digest: digest.clone(),
        language: language.clone(),
        chunk: chunk.into(),
    };
    Ok(content.chunks(CHUNK_BYTES).map(piece).collect())
}

async fn receive(mut parts: Streaming<ImportBundleRequest>) -> Result<(Pins, Bundle)> {
    let cut_short = || Error::new(Code::MalformedRequest, "the documents were cut short");
    let first = next_part(&mut parts).await?.ok_or_else(cut_short)?;
    let (mut documents, mut bytes) = (BTreeMap::<_, Vec<u8>>::new(), 0);
    for _ in 0..first.piece_count {
        let piece =
            next_part(&mut parts).await?.and_then(|part| part.piece).ok_or_else(cut_short)?;
        bytes += piece.weight();
        if bytes > BUNDLE_BYTES {
            return Err(loremesh_runtime::limits::bundle_too_large().into());
        }
        documents.entry((piece.language, piece.digest)).or_default().extend(piece.chunk);
    }
    let sort = move || {
        let mut bundle = Bundle::default();
        for ((language, name), content) in documents {
            if digest(&content) != name {
                return Err(check::damaged("a document does not match its digest"));
            } else if language.is_empty() {
                bundle.contents.insert(name, content);
            } else {
                bundle.translations.push(content);
            }
        }
        Ok(bundle)
    };
    Ok((first.pins.unwrap_or_default(), off_thread(sort).await??))
}

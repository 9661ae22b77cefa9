//! Importing a map pack as one, and reading it.

use loremesh_diagnostics::Code;
use loremesh_proto::catalog::v1::*;
use loremesh_runtime::{Error, Result, digest, off_thread};
use prost::Message;

use super::Shelf;
use super::import::{named_after, new_document, version_taken};
use crate::store::{Batch, NewDocument, Stored};
use crate::{Authored, Catalog, CheckedMapPack, Kind};

impl Catalog {
    pub(crate) async fn get_map_pack(
        &self,
        request: GetMapPackRequest,
    ) -> Result<GetMapPackResponse> {
        let (pack, media) = self.map_pack_with_media(&request.id, request.version).await?;
        Ok(GetMapPackResponse { pack: pack.shown.map(|it| MapPack { media: Some(media), ..it }) })
    }

    pub(crate) async fn get_map_pack_file(
        &self,
        request: GetMapPackFileRequest,
    ) -> Result<GetMapPackFileResponse> {
        let (_, media) = self.map_pack_with_media(&request.id, request.version).await?;
        let Some(MediaFile { digest, media_type, .. }) = media.file(&request.digest).cloned()
        else {
            let message = "the map pack has no image or sound with that digest";
            return Err(Error::new(Code::UnknownDocument, message));
        };
        Ok(GetMapPackFileResponse { media_type, content: self.store.content(&digest).await? })
    }

    /// Stores a pack, its ruleset and its worlds in one transaction. Importing it again brings
    /// back any of them that was removed, and changes nothing else.
    pub(crate) async fn import_map_pack(
        &self,
        pack: CheckedMapPack,
        shelf: Shelf,
        dry_run: bool,
    ) -> Result<ImportFileResponse> {
        let (card, mut batch) = off_thread(move || unpack(pack, shelf)).await??;
        // A round that stores nothing has lost a document to another import, and the next drops it.
        loop {
            batch.documents = self.not_yet_stored(batch.documents).await?;
            let unchanged = batch.documents.is_empty();
            if unchanged || dry_run || self.store.insert_all(&batch).await? {
                let (id, document) = (card.id.clone(), Some(card));
                return Ok(ImportFileResponse { id, document, unchanged, ..Default::default() });
            }
        }
    }

    /// The pack that a world came in, or an empty one.
    pub(super) async fn map_pack_of(&self, world: &Document) -> Result<StoredMapPack> {
        if world.map_pack_id.is_empty() {
            return Ok(StoredMapPack::default());
        }
        let pack = self.find(&world.map_pack_id, world.version, Kind::MapPack).await?;
        self.message(&pack.digest).await
    }

    /// Stored content that is a protobuf message; for the empty digest, the empty message.
    pub(super) async fn message<M: Message + Default>(&self, digest: &str) -> Result<M> {
        M::decode(self.content_if_any(digest).await?.as_slice()).map_err(Error::internal)
    }

    async fn map_pack_with_media(&self, id: &str, version: u32) -> Result<(StoredMapPack, Media)> {
        let found = self.find(id, version, Kind::MapPack).await?;
        let pack: StoredMapPack = self.message(&found.digest).await?;
        let media = self.message(&pack.media_digest).await?;
        Ok((pack, media))
    }

    /// Refuses a pack or a ruleset whose version is stored with other content. A stored world may
    /// have been edited since, and stays as it is.
    async fn not_yet_stored(&self, documents: Vec<NewDocument>) -> Result<Vec<NewDocument>> {
        let mut missing = Vec::new();
        for new in documents {
            match self.store.find(&new.card.id, new.card.version).await? {
                None => missing.push(new),
                Some(Stored { card, .. }) if card.kind == Kind::World.as_str() => {}
                Some(stored) if stored.digest == digest(&new.content) => {}
                Some(stored) if stored.card.kind == Kind::Ruleset.as_str() => {
                    if self.complete(&stored, new.content, true).await? {
                        return Err(version_taken(&stored.card));
                    }
                }
                Some(stored) => return Err(version_taken(&stored.card)),
            }
        }
        Ok(missing)
    }
}

/// The pack's own card, and all that the library keeps of it.
fn unpack(pack: CheckedMapPack, shelf: Shelf) -> Result<(Document, Batch)> {
    let mut batch = Batch { contents: pack.files, ..Batch::default() };
    let media = (pack.media != Media::default()).then(|| pack.media.encode_to_vec());
    let mut shown = MapPack {
        version: pack.version,
        name: pack.name,
        description: pack.description,
        capability_api: pack.level.to_string(),
        world_ids: pack.worlds.iter().map(|world| world.id.clone()).collect(),
        ..MapPack::default()
    };
    if let Some(ruleset) = pack.ruleset {
        let new = new_document(Kind::Ruleset, Authored::Ruleset(ruleset), "", shelf)?;
        (shown.ruleset_id, shown.ruleset_version) = (new.card.id.clone(), new.card.version);
        batch.documents.push(new);
    }
    let parts = pack.worlds.iter().flat_map(|it| [Some(&it.world.content), it.story.as_ref()]);
    let parts = parts.chain(batch.documents.iter().map(|ruleset| Some(&ruleset.content)));
    let mut stored = StoredMapPack {
        part_digests: parts.map(|part| part.map(|it| digest(it)).unwrap_or_default()).collect(),
        shown: Some(shown.clone()),
        people_digest: batch.add(pack.people),
        overlay_digest: batch.add(pack.overlay),
        media_digest: batch.add(media),
        intro: pack.intro,
    };
    (shown.id, shown.version) = match shelf {
        Shelf::Local => (format!("packs/{}", pack.id), pack.version),
        _ => (named_after(&stored.encode_to_vec(), Kind::MapPack, shelf), 0),
    };

    let card = Document {
        id: shown.id.clone(),
        kind: Kind::MapPack.to_string(),
        name: shown.name.clone(),
        version: shown.version,
        sample: shelf == Shelf::Samples,
        ..Document::default()
    };
    for (place, (entry, id)) in pack.worlds.into_iter().zip(&mut shown.world_ids).enumerate() {
        let world = Authored::World { world: entry.world, story: entry.story };
        let mut new = new_document(Kind::World, world, "", shelf)?;
        // The sample's first world is the one that a newcomer asks for, by a short id.
        if shelf != Shelf::Samples || place > 0 {
            new.card.id = format!("{}/{}", card.id, entry.id);
        }
        (new.card.version, new.card.map_pack_id) = (card.version, card.id.clone());
        id.clone_from(&new.card.id);
        batch.documents.push(new);
    }
    stored.shown = Some(shown);
    let (listed, content) = (shelf != Shelf::Unlisted, stored.encode_to_vec());
    batch.documents.insert(0, NewDocument { card: card.clone(), listed, content, story: None });
    Ok((card, batch))
}

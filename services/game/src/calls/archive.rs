//! Exporting a whole game, and importing one.

use futures_util::stream::{self, BoxStream, StreamExt, TryStreamExt};
use loremesh_proto::catalog::v1::{BundlePiece, ExportBundleRequest, ImportBundleRequest, Pins};
use loremesh_proto::game::v1::*;
use loremesh_proto::rules::v1::DescribeRequest;
use loremesh_runtime::limits::{BUNDLE_BYTES, bundle_too_large};
use loremesh_runtime::{Error, Result, answer_stream, next_part};
use prost::Message;
use tonic::{Status, Streaming};

use super::check_name;
use crate::Games;
use crate::archive::{self, Reader, Record, Tree, damaged};
use crate::store::{GameKey, GameRow, Import, Once};

type Upload = Reader<BoxStream<'static, Result<Vec<u8>>>>;

impl Games {
    pub(crate) async fn stream_export(
        &self,
        request: ExportGameRequest,
    ) -> Result<BoxStream<'static, Result<ExportGameResponse, Status>>> {
        let game = self.store.head(&GameKey::named(&request.game_id)?).await?.game;
        let (mut catalog, pins) = (self.catalog.clone(), Some(pins_of(&game)));
        let bundle = async move {
            let pieces = catalog.export_bundle(ExportBundleRequest { pins }).await?;
            Ok::<_, Status>(pieces.into_inner())
        };
        let documents = stream::once(bundle).try_flatten().map_err(Error::from);
        let documents = documents.map_ok(|part| Record::Document(part.piece.unwrap_or_default()));
        let file = archive::write(self.store.export(game).chain(documents).boxed());
        Ok(answer_stream(file.map_ok(|chunk| ExportGameResponse { chunk })))
    }

    pub(crate) async fn receive_import(
        &self,
        mut parts: Streaming<ImportGameRequest>,
    ) -> Result<ImportGameResponse> {
        let mut request = next_part(&mut parts).await?.unwrap_or_default();
        check_name("name", &request.name)?;
        let first = stream::iter([Ok(std::mem::take(&mut request.chunk))]);
        let rest = stream::try_unfold(parts, |mut parts| async move {
            Result::Ok(next_part(&mut parts).await?.map(|part| (part.chunk, parts)))
        });
        let mut upload = Reader::open(first.chain(rest).fuse().boxed()).await?;
        let Some(Record::Game(archived)) = upload.next().await? else {
            return Err(damaged("its first record is no game"));
        };
        let tree = Tree::of(&archived)?;

        // The first record names the game and its revision, which is as good as the whole file.
        request.chunk = archived.encode_to_vec();
        let once = Once::new(&GameKey::none()?, "import", &request.request_id, &request)?;
        let ArchivedGame { id, name, revision, head, setup, world_digest, story_digest } = archived;
        let game = GameRow {
            key: if request.new_id { GameKey::fresh()? } else { GameKey::named(&id)? },
            name: if request.name.is_empty() { name } else { request.name },
            revision,
            head,
            setup: setup.unwrap_or_default(),
            world_digest,
            story_digest,
        };
        let attempt = async {
            let mut import = self.store.begin_import(&game.key).await?;
            let outcome = self.take_game(&mut import, upload, tree, game, &once).await;
            import.close().await;
            outcome
        };
        self.store.once(&once, attempt).await
    }

    /// The documents wait in memory, so that the catalog hears nothing of a damaged file.
    async fn take_game(
        &self,
        import: &mut Import,
        mut upload: Upload,
        mut tree: Tree,
        mut game: GameRow,
        once: &Once,
    ) -> Result<ImportGameResponse> {
        let (mut documents, mut document_bytes) = (Vec::new(), 0);
        while let Some(record) = upload.next().await? {
            tree.add(&record)?;
            if let Record::Document(piece) = record {
                document_bytes += piece.weight();
                documents.push(piece);
            } else {
                import.add(record).await?;
            }
            if document_bytes > BUNDLE_BYTES {
                return Err(bundle_too_large().into());
            }
        }
        let head = import.entry(&tree.finish()?).await?;
        let pins = self.store_documents(pins_of(&game), documents).await?;
        repin(&mut game, pins);

        // Only the evaluators can tell whether they can read the states.
        let (ruleset, state) = (game.setup.ruleset.clone(), head.states.rules.clone());
        let party = DescribeRequest { ruleset, state, ..DescribeRequest::default() };
        self.evaluators.rules().describe(party).await?;
        let response =
            ImportGameResponse { game: Some(self.evaluators.describe(&game, &head).await?) };
        import.finish(&game, once, &response).await?;
        Ok(response)
    }

    async fn store_documents(&self, pins: Pins, documents: Vec<BundlePiece>) -> Result<Pins> {
        let piece_count = documents.len() as u64;
        let mut parts = vec![ImportBundleRequest { pins: Some(pins), piece_count, piece: None }];
        parts.extend(documents.into_iter().map(|piece| ImportBundleRequest {
            piece: Some(piece),
            ..ImportBundleRequest::default()
        }));
        let stored = self.catalog.clone().import_bundle(stream::iter(parts)).await?;
        Ok(stored.into_inner().pins.unwrap_or_default())
    }
}

fn pins_of(game: &GameRow) -> Pins {
    let setup = game.setup.clone();
    let shown = setup.shown.unwrap_or_default();
    Pins {
        ruleset: setup.ruleset,
        ruleset_id: shown.ruleset_id,
        ruleset_version: shown.ruleset_version,
        world_digest: game.world_digest.clone(),
        story_digest: game.story_digest.clone(),
        people_digest: setup.people_digest,
        overlay_digest: setup.overlay_digest,
        media_digest: setup.media_digest,
    }
}

fn repin(game: &mut GameRow, pins: Pins) {
    let setup = &mut game.setup;
    let shown = setup.shown.get_or_insert_default();
    (shown.ruleset_id, shown.ruleset_version) = (pins.ruleset_id, pins.ruleset_version);
    (setup.ruleset, setup.media_digest) = (pins.ruleset, pins.media_digest);
    (setup.people_digest, setup.overlay_digest) = (pins.people_digest, pins.overlay_digest);
    (game.world_digest, game.story_digest) = (pins.world_digest, pins.story_digest);
}

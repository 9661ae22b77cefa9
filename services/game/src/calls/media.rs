//! A game's images and music.

use std::sync::Arc;

use loremesh_diagnostics::Code;
use loremesh_proto::catalog::v1::{Media, MediaFile};
use loremesh_proto::game::v1::*;
use loremesh_runtime::{Error, Result};
use prost::Message;

use crate::Games;
use crate::store::GameKey;

impl Games {
    pub(crate) async fn get_media(&self, request: GetMediaRequest) -> Result<GetMediaResponse> {
        let media = self.media_of(&request.game_id).await?;
        Ok(GetMediaResponse { media: Some(Arc::unwrap_or_clone(media)) })
    }

    /// A story has a digest too, so only one that the game's media list is read.
    pub(crate) async fn get_media_file(
        &self,
        request: GetMediaFileRequest,
    ) -> Result<GetMediaFileResponse> {
        let media = self.media_of(&request.game_id).await?;
        let Some(MediaFile { digest, media_type, .. }) = media.file(&request.digest).cloned()
        else {
            let message = "the game has no image or sound with that digest";
            return Err(Error::new(Code::UnknownDocument, message));
        };
        Ok(GetMediaFileResponse { media_type, content: self.contents.read(&digest).await? })
    }

    async fn media_of(&self, game_id: &str) -> Result<Arc<Media>> {
        let digest = self.store.head(&GameKey::named(game_id)?).await?.game.setup.media_digest;
        if digest.is_empty() {
            return Ok(Arc::default());
        }
        let load = async {
            let content = self.contents.read(&digest).await?;
            Ok((Media::decode(&*content).map_err(Error::internal)?, content.len()))
        };
        self.media.get(digest.clone(), load).await
    }
}

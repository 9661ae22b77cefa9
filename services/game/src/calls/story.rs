//! A game's story script. It lives on the game's row, so no head move takes an edit back.

use loremesh_proto::catalog::v1::EditStoryRequest;
use loremesh_proto::game::v1::{
    GetStoryRequest, GetStoryResponse, SaveStoryRequest, SaveStoryResponse,
};
use loremesh_runtime::{Error, Result};

use crate::Games;
use crate::moves::Moved;
use crate::store::{GameKey, GameRow, Once, Position};

impl Games {
    pub(crate) async fn get_story(&self, request: GetStoryRequest) -> Result<GetStoryResponse> {
        let game = self.store.head(&GameKey::named(&request.game_id)?).await?.game;
        let content = match game.story_digest.as_str() {
            "" => Vec::new(),
            digest => self.contents.read(digest).await?,
        };
        Ok(GetStoryResponse { story_json: String::from_utf8(content).map_err(Error::internal)? })
    }

    pub(crate) async fn save_story(&self, request: SaveStoryRequest) -> Result<SaveStoryResponse> {
        let key = GameKey::named(&request.game_id)?;
        let once = Once::new(&key, "save story", &request.request_id, &request)?;
        let attempt = async {
            let Position { game, entry, .. } = self.store.head(&key).await?;
            let edit = EditStoryRequest {
                world_digest: game.world_digest.clone(),
                story_digest: game.story_digest.clone(),
                story_json: request.story_json,
                expected_json: request.expected_json,
                dry_run: request.dry_run,
            };
            let edited = self.catalog.clone().edit_story(edit).await?.into_inner();
            if request.dry_run {
                return Ok(SaveStoryResponse { game: None, problems: edited.problems });
            }
            let game = GameRow { story_digest: edited.story_digest, ..game.next() };
            let respond = |game| SaveStoryResponse { game, problems: edited.problems };
            self.store_move(Moved::in_place(game, entry), &once, respond).await
        };
        self.store.once(&once, attempt).await
    }
}

//! Hand edits of a game's world. It lives on the game's row, so no head move takes an edit back.

use loremesh_diagnostics::Code;
use loremesh_proto::catalog::v1::EditWorldRequest;
use loremesh_proto::game::v1::{SaveWorldEditsRequest, SaveWorldEditsResponse};
use loremesh_runtime::{Error, Result};

use crate::Games;
use crate::moves::Moved;
use crate::store::{GameKey, GameRow, Once, Position};

impl Games {
    pub(crate) async fn save_world_edits(
        &self,
        request: SaveWorldEditsRequest,
    ) -> Result<SaveWorldEditsResponse> {
        let key = GameKey::named(&request.game_id)?;
        let once = Once::new(&key, "save world edits", &request.request_id, &request)?;
        let attempt = async {
            let Position { game, entry, .. } = self.store.head(&key).await?;
            if game.world_digest.is_empty() {
                return Err(Error::new(Code::NoMap, "this game has no world to edit"));
            }
            let edit = EditWorldRequest {
                world_digest: game.world_digest.clone(),
                story_digest: game.story_digest.clone(),
                edits_json: request.edits_json,
                replace: request.replace,
                dry_run: request.dry_run,
            };
            let edited = self.catalog.clone().edit_world(edit).await?.into_inner();
            if request.dry_run {
                return Ok(SaveWorldEditsResponse { game: None, problems: edited.problems });
            }
            let game = GameRow { world_digest: edited.world_digest, ..game.next() };
            let respond = |game| SaveWorldEditsResponse { game, problems: edited.problems };
            self.store_move(Moved::in_place(game, entry), &once, respond).await
        };
        self.store.once(&once, attempt).await
    }
}

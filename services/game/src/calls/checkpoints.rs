//! Named places to come back to.

use loremesh_diagnostics::Code;
use loremesh_proto::game::v1::*;
use loremesh_runtime::{Error, Page, Result};

use super::check_name;
use crate::Games;
use crate::store::{GameKey, Once};

impl Games {
    pub(crate) async fn save_checkpoint(
        &self,
        request: SaveCheckpointRequest,
    ) -> Result<SaveCheckpointResponse> {
        let (key, name) = (GameKey::named(&request.game_id)?, checked(&request.name)?);
        let once = Once::new(&key, "save checkpoint", &request.request_id, &request)?;
        let attempt = async {
            let head = self.store.head(&key).await?.entry;
            let checkpoint = Checkpoint {
                name: name.into(),
                entry_id: head.id,
                turn_count: head.lineage.turn_count,
            };
            let response = SaveCheckpointResponse { checkpoint: Some(checkpoint.clone()) };
            self.store.save_checkpoint(&key, &checkpoint, &once, &response).await?;
            Ok(response)
        };
        self.store.once(&once, attempt).await
    }

    pub(crate) async fn list_checkpoints(
        &self,
        request: ListCheckpointsRequest,
    ) -> Result<ListCheckpointsResponse> {
        let game = self.store.head(&GameKey::named(&request.game_id)?).await?.game;
        let page = Page::new(request.page_size, &request.page_token)?;
        let mut checkpoints =
            self.store.checkpoints(&game.key, &page.after, page.rows_to_read()).await?;
        let next_page_token = page.end(&mut checkpoints, |checkpoint| checkpoint.name.clone());
        Ok(ListCheckpointsResponse { checkpoints, next_page_token })
    }

    pub(crate) async fn restore_checkpoint(
        &self,
        request: RestoreCheckpointRequest,
    ) -> Result<RestoreCheckpointResponse> {
        let (key, name) = (GameKey::named(&request.game_id)?, checked(&request.name)?);
        let once = Once::new(&key, "restore checkpoint", &request.request_id, &request)?;
        let attempt = async {
            let game = self.store.head(&key).await?.game;
            let target = self.store.checkpoint(&key, name).await?;
            self.move_head(game, target, &once, |game| RestoreCheckpointResponse { game }).await
        };
        self.store.once(&once, attempt).await
    }

    pub(crate) async fn delete_checkpoint(
        &self,
        request: DeleteCheckpointRequest,
    ) -> Result<DeleteCheckpointResponse> {
        let (key, name) = (GameKey::named(&request.game_id)?, checked(&request.name)?);
        let once = Once::new(&key, "delete checkpoint", &request.request_id, &request)?;
        let attempt = async {
            let (game, response) = (self.store.head(&key).await?.game, DeleteCheckpointResponse {});
            self.store.delete_checkpoint(&game.key, name, &once, &response).await?;
            Ok(response)
        };
        self.store.once(&once, attempt).await
    }
}

fn checked(name: &str) -> Result<&str> {
    check_name("name", name)?;
    Some(name.trim())
        .filter(|name| !name.is_empty())
        .ok_or_else(|| Error::new(Code::InvalidArgument, "name is required"))
}

//! Moving the head. Nothing is undone: the entry already holds how everything stood.

use loremesh_diagnostics::Code;
use loremesh_proto::game::v1::*;
use loremesh_runtime::{Error, Result};
use prost::Message;

use super::no_turn;
use crate::Games;
use crate::store::{GameKey, GameRow, Once, Position, ROOT_ENTRY};

impl Games {
    pub(crate) async fn select_swipe(
        &self,
        request: SelectSwipeRequest,
    ) -> Result<SelectSwipeResponse> {
        let key = GameKey::named(&request.game_id)?;
        let once = Once::new(&key, "select", &request.request_id, &request)?;
        let attempt = async {
            let Position { game, entry, .. } = self.store.head(&key).await?;
            let target = match entry.lineage.latest_turn {
                0 => return Err(no_turn()),
                latest => self.store.swipe(&key, latest, request.swipe).await?,
            };
            self.move_head(game, target, &once, |game| SelectSwipeResponse { game }).await
        };
        self.store.once(&once, attempt).await
    }

    pub(crate) async fn rewind(&self, request: RewindRequest) -> Result<RewindResponse> {
        let key = GameKey::named(&request.game_id)?;
        let once = Once::new(&key, "rewind", &request.request_id, &request)?;
        let attempt = async {
            let Position { game, entry, .. } = self.store.head(&key).await?;
            let Lineage { turn_count, latest_turn, .. } = entry.lineage;
            let target = match turn_count.checked_sub(request.turn) {
                _ if request.turn == 0 => ROOT_ENTRY,
                Some(steps) => self.store.turn_before(&key, latest_turn, steps).await?,
                None => {
                    let message = format!(
                        "there is no turn {}: the game is at turn {turn_count}",
                        request.turn
                    );
                    return Err(Error::new(Code::UnknownEntry, message));
                }
            };
            self.move_head(game, target, &once, |game| RewindResponse { game }).await
        };
        self.store.once(&once, attempt).await
    }

    /// Points `game`, as it was read, at the entry `target`.
    pub(super) async fn move_head<R: Message>(
        &self,
        game: GameRow,
        target: u64,
        once: &Once,
        respond: impl FnOnce(Option<Game>) -> R,
    ) -> Result<R> {
        let position = self.store.position(&game.key, target).await?;
        self.store_move(self.go_to(Position { game, ..position }).await?, once, respond).await
    }
}

//! A game's turns, page by page.

use loremesh_proto::game::v1::{ListTurnsRequest, ListTurnsResponse};
use loremesh_runtime::{Page, Result};

use crate::Games;
use crate::store::GameKey;
use crate::turn::told_turn;

impl Games {
    pub(crate) async fn list_turns(&self, request: ListTurnsRequest) -> Result<ListTurnsResponse> {
        let key = GameKey::named(&request.game_id)?;
        let page = Page::new(request.page_size, &request.page_token)?;
        let newest = match page.after.as_str() {
            "" => self.store.head(&key).await?.entry.lineage.latest_turn,
            last_told => {
                let last_told = last_told.parse().map_err(|_| Page::unknown_token())?;
                self.store.position(&key, last_told).await?.entry.lineage.previous_turn
            }
        };
        let mut turns: Vec<_> = self
            .store
            .turns(&key, newest, page.rows_to_read())
            .await?
            .into_iter()
            .map(told_turn)
            .collect();
        page.end(&mut turns, |turn| turn.id.to_string());
        // The store may have stopped early for size, so only turn 1 marks the last page.
        let more = turns.last().filter(|oldest| oldest.number > 1);
        let next_page_token =
            more.map(|oldest| Page::token(&oldest.id.to_string())).unwrap_or_default();
        Ok(ListTurnsResponse { turns, next_page_token })
    }
}

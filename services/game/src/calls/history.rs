//! A game's turns, page by page.

use loremesh_proto::game::v1::{ListTurnsRequest, ListTurnsResponse, Setup};
use loremesh_proto::shown::Shown;
use loremesh_runtime::{Page, Result};

use crate::Games;
use crate::store::{GameKey, Position};
use crate::turn::told_turn;

impl Games {
    pub(crate) async fn list_turns(&self, request: ListTurnsRequest) -> Result<ListTurnsResponse> {
        let key = GameKey::named(&request.game_id)?;
        let page = Page::new(request.page_size, &request.page_token)?;
        let Position { game, entry, .. } = match page.after.as_str() {
            "" => self.store.head(&key).await?,
            last_told => {
                let last_told = last_told.parse().map_err(|_| Page::unknown_token())?;
                self.store.position(&key, last_told).await?
            }
        };
        let newest = if page.after.is_empty() {
            entry.lineage.latest_turn
        } else {
            entry.lineage.previous_turn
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
        self.show_in(&mut turns, game.setup.shown.as_ref(), &request.language).await?;
        Ok(ListTurnsResponse { turns, next_page_token })
    }

    /// Translates the ruleset's labels in turns. With none, and no language to check, it costs no call.
    pub(crate) async fn show_in(
        &self,
        turns: &mut impl Shown,
        setup: Option<&Setup>,
        language: &str,
    ) -> Result<()> {
        let mut labels = Vec::new();
        turns.gather(&mut labels);
        if let Some(setup) = setup.filter(|_| !labels.is_empty() || !language.is_empty()) {
            let ruleset = (setup.ruleset_id.as_str(), setup.ruleset_version);
            self.translator.translate(turns, ruleset, language).await?;
        }
        Ok(())
    }
}

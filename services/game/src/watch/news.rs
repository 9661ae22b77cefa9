//! What a reader at one revision needs in order to be at a later one.

use std::collections::HashMap;

use loremesh_proto::game::v1::GameChange;
use loremesh_runtime::{Page, Result};
use prost::Message;
use tokio::sync::Mutex;

use crate::Games;
use crate::store::GameKey;
use crate::turn::told_turn;

const MOST_TURNS: u32 = 50;
/// Watchers name the languages, so a change in any further one is translated for each reader.
const LANGUAGES_KEPT: usize = 8;

pub(super) struct News {
    pub from: u64,
    pub to: u64,
    /// The size of the change, encoded.
    pub bytes: usize,
    change: GameChange,
    by_language: Mutex<HashMap<String, GameChange>>,
}

impl News {
    pub fn new(from: u64, to: u64, change: GameChange) -> Self {
        Self { from, to, bytes: change.encoded_len(), change, by_language: Mutex::default() }
    }

    /// The change in `language`. It is translated once, however many read it so.
    pub async fn shown_in(&self, games: &Games, language: &str) -> Result<GameChange> {
        let mut by_language = self.by_language.lock().await;
        if let Some(shown) = by_language.get(language) {
            return Ok(shown.clone());
        }
        let mut shown = self.change.clone();
        let setup = shown.game.as_ref().and_then(|game| game.setup.as_ref());
        games.show_in(&mut shown.turns, setup, language).await?;
        if by_language.len() < LANGUAGES_KEPT {
            by_language.insert(language.to_owned(), shown.clone());
        }
        Ok(shown)
    }
}

impl Games {
    /// From the revision `from` to the revision `to`, or to the present.
    pub(super) async fn news(&self, key: &GameKey, from: u64, to: Option<u64>) -> Result<News> {
        let (mut now, then) =
            tokio::try_join!(self.store.head(key), self.store.head_at(key, from))?;
        if let Some(to) = to.filter(|to| *to < now.game.revision)
            && let Some(head) = self.store.head_at(key, to).await?
        {
            now = self.store.position(key, head.id).await?;
            (now.game.revision, now.game.head) = (to, head.id);
        }
        let lineage = now.entry.lineage;
        let kept_turns = match then.map_or(0, |head| head.latest_turn) {
            0 => 0,
            held if held == lineage.latest_turn => lineage.turn_count,
            held => self.store.shared_turns(key, held, lineage.latest_turn).await?,
        };
        let rows = match lineage.turn_count.saturating_sub(kept_turns).min(MOST_TURNS) {
            0 => Vec::new(),
            lacking => self.store.turns(key, lineage.latest_turn, lacking as usize).await?,
        };
        // A turn is told in three forms, so what is a page in the store may be several here.
        let mut turns: Vec<_> = rows.into_iter().map(told_turn).collect();
        Page::new(MOST_TURNS, "")?.end(&mut turns, |turn| turn.id.to_string());
        turns.reverse();
        let game = Some(self.evaluators.describe(&now.game, &now.entry).await?);
        Ok(News::new(from, now.game.revision, GameChange { game, kept_turns, turns }))
    }
}

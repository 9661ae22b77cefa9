//! One game's changes, loaded once for all its watchers on this replica.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use loremesh_proto::game::v1::Table;
use loremesh_runtime::{Call, Error, Result, tenant};
use tokio::sync::watch;

use super::news::News;
use crate::store::{GameKey, Pulse};
use crate::{Games, detached};

/// A watcher that is further behind than this catches up in one change, and so does a feed.
const NEWS_KEPT: usize = 32;
/// Fewer are kept if they are large, but always the newest.
const NEWS_BYTES: usize = 256 << 10;

/// The feeds that have a watcher.
#[derive(Default)]
pub(crate) struct Feeds(Mutex<HashMap<GameKey, watch::Sender<State>>>);

#[derive(Default, Clone)]
pub(super) struct State {
    pub revision: u64,
    /// Oldest first.
    news: VecDeque<Arc<News>>,
    pub table: Option<Arc<Table>>,
    /// Why there will be no more.
    pub end: Option<Error>,
}

impl State {
    pub fn has_started(&self) -> bool {
        self.table.is_some() || self.end.is_some()
    }

    pub fn news_after(&self, revision: u64) -> Option<Arc<News>> {
        self.news.iter().find(|news| news.from == revision).cloned()
    }

    fn remember(&mut self, news: Arc<News>) {
        self.news.push_back(news);
        let mut bytes = 0;
        let fitting = self.news.iter().rev().take(NEWS_KEPT).take_while(|news| {
            bytes += news.bytes;
            bytes <= NEWS_BYTES
        });
        let forgotten = self.news.len() - fitting.count().max(1);
        self.news.drain(..forgotten);
    }
}

impl Feeds {
    /// The game's feed, which starts with its first watcher and ends after its last.
    pub(super) fn join(&self, games: &Arc<Games>, key: &GameKey) -> watch::Receiver<State> {
        let mut feeds = self.lock();
        let feed = feeds.entry(key.clone()).or_insert_with(|| {
            let feed = watch::Sender::default();
            // It outlives the watcher who starts it, so it takes nothing of theirs but the tenant.
            let call = Call::for_tenant(&tenant().unwrap_or_default());
            tokio::spawn(call.scope(run(games.clone(), key.clone(), feed.clone())));
            feed
        });
        feed.subscribe()
    }

    /// Forgets a feed that has no watcher left, or has failed, and says whether it did.
    fn end(&self, key: &GameKey, feed: &watch::Sender<State>) -> bool {
        let mut feeds = self.lock();
        (feed.is_closed() || feed.borrow().end.is_some()) && feeds.remove(key).is_some()
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<GameKey, watch::Sender<State>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

async fn run(games: Arc<Games>, key: GameKey, feed: watch::Sender<State>) {
    let mut notices = games.store.subscribe(&key);
    let mut last = None;
    while !games.feeds.end(&key, &feed) {
        match Box::pin(detached::in_time(refresh(&games, &key, &feed, last.take()))).await {
            Ok(pulse) => last = Some(pulse),
            Err(error) => {
                feed.send_modify(|state| state.end = Some(error));
                continue;
            }
        }
        tokio::select! {
            () = notices.next() => {}
            () = feed.closed() => {}
        }
    }
}

/// Publishes all that has happened since `last`.
async fn refresh(
    games: &Games,
    key: &GameKey,
    feed: &watch::Sender<State>,
    last: Option<Pulse>,
) -> Result<Pulse> {
    let pulse = games.store.pulse(key).await?;
    if last.as_ref() == Some(&pulse) {
        return Ok(pulse);
    }
    let mut revision = last.as_ref().map_or(pulse.revision, |last| last.revision);
    while revision < pulse.revision {
        let next = (revision + 1).max(pulse.revision.saturating_sub(NEWS_KEPT as u64));
        let news = Arc::new(games.news(key, revision, Some(next)).await?);
        revision = news.to;
        feed.send_modify(|state| {
            state.revision = revision;
            state.remember(news);
        });
    }
    let messages = if pulse.waiting == 0 { Vec::new() } else { games.store.gathered(key).await? };
    let table = Table { messages, turn_in_progress: pulse.holder.is_some() };
    feed.send_modify(|state| (state.revision, state.table) = (revision, Some(table.into())));
    Ok(Pulse { revision, ..pulse })
}

#[cfg(test)]
mod tests {
    use loremesh_proto::game::v1::{GameChange, Turn};

    use super::*;

    #[test]
    fn a_feed_keeps_its_newest_changes_within_a_count_and_a_size() {
        for (reply_bytes, kept) in [(10, 32), (100 << 10, 2), (1 << 20, 1)] {
            let mut state = State::default();
            for from in 0..40 {
                let turns = vec![Turn { reply: "a".repeat(reply_bytes), ..Turn::default() }];
                let change = GameChange { turns, ..GameChange::default() };
                state.remember(News::new(from, from + 1, change).into());
            }
            assert!(state.news.len() == kept && state.news_after(39).is_some());
        }
    }
}

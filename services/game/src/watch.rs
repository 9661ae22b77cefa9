//! WatchGame: each change to a game, for any number of readers.
//!
//! A replica has one feed for each game that is watched on it. The feed loads each change once,
//! and each watcher's task passes it on at its own reader's pace.

mod feed;
mod news;

use std::sync::Arc;

use futures_util::StreamExt;
use futures_util::stream::{self, BoxStream};
use loremesh_diagnostics::Code;
use loremesh_proto::game::v1::watch_game_response::Event;
use loremesh_proto::game::v1::{Heartbeat, WatchGameRequest, WatchGameResponse};
use loremesh_runtime::limits::STALL_TIME;
use loremesh_runtime::{Error, Result, shutdown};
use tokio::sync::mpsc;
use tokio::time::timeout;
use tonic::Status;

pub(crate) use self::feed::Feeds;
use crate::Games;
use crate::calls::check_name;
use crate::detached::{self, HEARTBEAT};
use crate::store::GameKey;

/// The way to one reader. Events are boxed, as a channel sets room aside for many.
struct Reader(mpsc::Sender<Box<Event>>);

impl Reader {
    async fn send(&self, event: Event) -> Result<()> {
        self.0.send_timeout(Box::new(event), STALL_TIME).await.map_err(|_| {
            let seconds = STALL_TIME.as_secs();
            Error::new(Code::ReaderStalled, format!("the stream was not read for {seconds} s"))
        })
    }
}

impl Games {
    pub(crate) fn stream_changes(
        &self,
        request: WatchGameRequest,
    ) -> Result<BoxStream<'static, Result<WatchGameResponse, Status>>> {
        let (games, key) = (self.shared()?, GameKey::named(&request.game_id)?);
        check_name("language", &request.language)?;
        Ok(stream_of(|reader| async move {
            tokio::select! {
                ended = games.watch(&key, &request, &reader) => ended,
                () = reader.0.closed() => Ok(()),
                () = shutdown::stopping() => {
                    Err(Error::new(Code::Unavailable, "the server is stopping; watch again"))
                }
            }
        }))
    }

    async fn watch(
        self: &Arc<Self>,
        key: &GameKey,
        request: &WatchGameRequest,
        reader: &Reader,
    ) -> Result<()> {
        let WatchGameRequest { after_revision, language, .. } = request;
        let mut feed = self.feeds.join(self, key);
        // The feed starts first, so that it has every change after the one loaded here.
        feed.wait_for(feed::State::has_started).await.map_err(Error::internal)?;
        let (mut revision, mut told_table) = (*after_revision, None);
        let mut is_behind = true;
        loop {
            let state = feed.borrow_and_update().clone();
            if let Some(end) = state.end {
                return Err(end);
            }
            if is_behind || state.revision > revision {
                let loaded = state.news_after(revision).filter(|_| !is_behind);
                drop(state);
                // Boxed, so that an idle watcher does not carry the room that loading takes.
                let (reached, change) = Box::pin(detached::in_time(async {
                    let news = match loaded {
                        Some(news) => news,
                        None => self.news(key, revision, None).await?.into(),
                    };
                    Ok((news.to, news.shown_in(self, language).await?))
                }))
                .await?;
                (revision, is_behind) = (reached, false);
                Box::pin(reader.send(Event::Change(change))).await?;
            } else if state.table != told_table {
                told_table = state.table;
                let table = told_table.as_deref().cloned().unwrap_or_default();
                Box::pin(reader.send(Event::Table(table))).await?;
            } else {
                drop(state);
                feed.changed().await.map_err(Error::internal)?;
            }
        }
    }
}

/// All that `work` sends its reader, with heartbeats between, and then its error.
fn stream_of<Work: Future<Output = Result<()>> + Send + 'static>(
    work: impl FnOnce(Reader) -> Work,
) -> BoxStream<'static, Result<WatchGameResponse, Status>> {
    let (sender, events) = mpsc::channel(1);
    let work = detached::spawn(work(Reader(sender)));
    let events = stream::unfold(events, async |mut events| {
        let event = match timeout(HEARTBEAT, events.recv()).await {
            Ok(event) => *event?,
            Err(_) => Event::Heartbeat(Heartbeat {}),
        };
        Some((Ok(WatchGameResponse { event: Some(event) }), events))
    });
    let end = stream::once(work).filter_map(async |ended| {
        ended.unwrap_or_else(|panic| Err(Error::internal(panic))).err().map(|end| Err(end.into()))
    });
    events.chain(end).boxed()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use loremesh_proto::game::v1::Table;
    use tokio::time::{Instant, sleep};

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_reader_may_rest_for_less_than_thirty_seconds() {
        for (rest, is_dropped) in [(29, false), (31, true)] {
            let stream = stream_of(|reader| async move {
                reader.send(Event::Table(Table::default())).await?;
                reader.send(Event::Table(Table::default())).await
            });
            sleep(Duration::from_secs(rest)).await;
            let mut read: Vec<_> = stream.collect().await;
            let end = read.pop().unwrap().err().and_then(|end| Error::from(end).code());
            assert_eq!((read.len(), end), (1, is_dropped.then_some(Code::ReaderStalled)));
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_quiet_stream_has_a_heartbeat() {
        let mut stream = stream_of(|reader| async move {
            reader.0.closed().await;
            Ok(())
        });
        let started = Instant::now();
        let event = stream.next().await.unwrap().unwrap().event;
        assert_eq!((event, started.elapsed()), (Some(Event::Heartbeat(Heartbeat {})), HEARTBEAT));
    }
}

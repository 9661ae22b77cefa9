//! Tells every replica that something has changed: by `NOTIFY` on PostgreSQL, and in process.
//!
//! A notice is only a hint to look, and may be lost, so a subscriber also wakes by the clock.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use sqlx::PgPool;
use sqlx::postgres::{PgListener, PgPoolOptions};
use tokio::sync::{mpsc, watch};

use crate::Db;
use crate::db::Backend;

const CHANNEL: &str = "loremesh";
/// The longest that a lost notice goes unnoticed.
const POLL_INTERVAL: Duration = Duration::from_secs(2);
const MOST_IN_BATCH: usize = 256;
const MOST_QUEUED: usize = 16 * MOST_IN_BATCH;

/// Clones share their subscribers.
#[derive(Clone)]
pub struct Notices {
    topics: Topics,
    /// To the other replicas.
    outbox: Option<mpsc::Sender<String>>,
}

#[derive(Clone, Default)]
struct Topics(Arc<Mutex<HashMap<String, watch::Sender<()>>>>);

/// The notices on one topic. Several that come together count as one.
pub struct Subscription {
    topics: Topics,
    topic: String,
    notices: watch::Receiver<()>,
}

impl Notices {
    /// On PostgreSQL this keeps one more connection, until the last clone is dropped.
    pub fn start(db: &Db) -> Self {
        let topics = Topics::default();
        let Backend::Postgres(pool) = db.0.clone() else { return Self { topics, outbox: None } };
        let (outbox, queued) = mpsc::channel(MOST_QUEUED);
        let woken = topics.clone();
        tokio::spawn(async move {
            tokio::select! {
                () = notify(&pool, queued) => {}
                () = listen_for_ever(&pool, &woken) => {}
            }
        });
        Self { topics, outbox: Some(outbox) }
    }

    /// Call this after the change is committed.
    pub fn send(&self, topic: String) {
        self.topics.wake(&topic);
        if let Some(outbox) = &self.outbox {
            // While the database is too slow to take them, notices are lost and not heaped up.
            let _ = outbox.try_send(topic);
        }
    }

    pub fn subscribe(&self, topic: String) -> Subscription {
        let notices = self.topics.lock().entry(topic.clone()).or_default().subscribe();
        Subscription { topics: self.topics.clone(), topic, notices }
    }
}

impl Subscription {
    /// Resolves when it is time to look again: on a notice, or else after a short while.
    pub async fn next(&mut self) {
        let _ = tokio::time::timeout(POLL_INTERVAL, self.notices.changed()).await;
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let mut topics = self.topics.lock();
        // The receiver must go under the lock, or two that leave together would each count the other.
        self.notices = watch::channel(()).1;
        if topics.get(&self.topic).is_some_and(watch::Sender::is_closed) {
            topics.remove(&self.topic);
        }
    }
}

impl Topics {
    fn lock(&self) -> MutexGuard<'_, HashMap<String, watch::Sender<()>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wake(&self, topic: &str) {
        if let Some(subscribers) = self.lock().get(topic) {
            subscribers.send_replace(());
        }
    }
}

/// Sends notices apart from the changes: PostgreSQL commits those that notify one at a time.
async fn notify(pool: &PgPool, mut queued: mpsc::Receiver<String>) {
    let mut topics = Vec::new();
    while queued.recv_many(&mut topics, MOST_IN_BATCH).await > 0 {
        let notify = sqlx::query("SELECT pg_notify($1, topic) FROM unnest($2::text[]) AS topic");
        if let Err(error) = notify.bind(CHANNEL).bind(&topics).execute(pool).await {
            tracing::debug!(%error, "other replicas were not told of a change");
        }
        topics.clear();
    }
}

async fn listen_for_ever(pool: &PgPool, topics: &Topics) {
    // A pool of its own, since the connection is never given back.
    let options = pool.connect_options().as_ref().clone();
    let pool = PgPoolOptions::new().max_connections(1).connect_lazy_with(options);
    let mut has_warned = false;
    loop {
        let Err(error) = listen(&pool, topics).await;
        if !std::mem::replace(&mut has_warned, true) {
            tracing::warn!(%error, "polling for changes until LISTEN works again");
        }
        tokio::time::sleep(POLL_INTERVAL).await;
    }
}

async fn listen(pool: &PgPool, topics: &Topics) -> sqlx::Result<std::convert::Infallible> {
    let mut listener = PgListener::connect_with(pool).await?;
    listener.listen(CHANNEL).await?;
    loop {
        topics.wake(listener.recv().await?.payload());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Schema;
    use crate::testing::Scratch;

    const SCHEMA: Schema = Schema { service: "notices", migrations: &[] };

    #[tokio::test]
    async fn a_notice_wakes_its_own_topic_and_the_clock_wakes_any() {
        let scratch = Scratch::sqlite();
        let notices = Notices::start(&Db::open(&scratch.location, &SCHEMA).await.unwrap());
        let (ours, mut other) = (notices.subscribe("a".into()), notices.subscribe("b".into()));
        notices.send("a".into());
        assert!(ours.notices.has_changed().unwrap() && !other.notices.has_changed().unwrap());

        tokio::time::pause();
        other.next().await;
        drop((ours, other));
        assert!(notices.topics.lock().is_empty());
    }

    #[tokio::test]
    #[ignore = "needs PostgreSQL at TEST_POSTGRES_URL"]
    async fn a_notice_reaches_another_replica() {
        let db = Db::open(&Scratch::postgres().await.location, &SCHEMA).await.unwrap();
        let (one, other) = (Notices::start(&db), Notices::start(&db));
        let mut subscription = other.subscribe("a".into());
        // Those sent before the other has begun to listen are lost.
        for _ in 0..300 {
            one.send("a".into());
            let notice = subscription.notices.changed();
            if tokio::time::timeout(Duration::from_millis(100), notice).await.is_ok() {
                return;
            }
        }
        panic!("no notice came");
    }
}

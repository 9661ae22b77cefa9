//! Games in SQL. Every statement names its tenant, except the sweep of what has expired.

mod checkpoints;
mod drafts;
mod entries;
mod games;
mod history;
mod idle;
mod party_edits;
mod receipts;
mod revisions;
mod said;

use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use loremesh_diagnostics::Code;
use loremesh_runtime::{Error, Result, tenant};
use loremesh_store::{Db, Notices, Schema, Statement, sql};

pub(crate) use self::drafts::NewDraft;
pub(crate) use self::entries::{Entry, Position, ROOT_ENTRY};
pub(crate) use self::games::{Change, GameRow, NewEntry};
pub(crate) use self::history::TurnRow;
pub(crate) use self::receipts::Once;
pub(crate) use self::revisions::Pulse;

pub(crate) const SCHEMA: Schema = Schema {
    service: "game",
    migrations: &[
        include_str!("../migrations/0001_games.sql"),
        include_str!("../migrations/0004_table.sql"),
    ],
};

const SWEEP_INTERVAL: Duration = Duration::from_secs(600);
/// An expired draft is kept for a while, so that a late commit hears why it failed.
const EXPIRED_DRAFT_KEPT: Duration = Duration::from_secs(3600);

#[derive(Clone)]
pub(crate) struct Store {
    db: Db,
    notices: Notices,
}

/// A game's id within its tenant.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct GameKey {
    tenant: Arc<str>,
    pub id: String,
}

impl GameKey {
    /// The game that a request names.
    pub fn named(id: &str) -> Result<Self> {
        if id.is_empty() {
            return Err(Error::new(Code::InvalidArgument, "game_id is required"));
        }
        Ok(Self { tenant: tenant()?, id: loremesh_text::cut(id, 64).to_owned() })
    }

    /// A new id. Ids sort by when they were made.
    pub fn fresh() -> Result<Self> {
        Ok(Self { tenant: tenant()?, id: uuid::Uuid::now_v7().simple().to_string() })
    }

    /// Stands for the tenant itself, in a call that names no game.
    pub fn none() -> Result<Self> {
        Ok(Self { tenant: tenant()?, id: String::new() })
    }

    /// A statement whose `$1` and `$2` are the tenant and the game.
    fn sql(&self, text: &'static str) -> Statement<'_> {
        sql(text).text(&self.tenant).text(&self.id)
    }

    /// What notices of this game's changes are sent under.
    fn topic(&self) -> String {
        format!("{} {}", self.id, self.tenant)
    }

    fn unknown(&self) -> Error {
        Error::new(Code::UnknownGame, format!("there is no game {:?}", self.id))
    }
}

impl Store {
    pub fn new(db: Db) -> Self {
        Self { notices: Notices::start(&db), db }
    }

    pub async fn sweep_for_ever(self) {
        loop {
            tokio::time::sleep(SWEEP_INTERVAL).await;
            if let Err(error) = self.sweep(now()).await {
                tracing::warn!(%error, "expired drafts and receipts were not swept");
            }
        }
    }

    async fn sweep(&self, now: Duration) -> Result<()> {
        let long_expired = now.saturating_sub(EXPIRED_DRAFT_KEPT);
        self.db
            .write(sql("DELETE FROM drafts WHERE expires_at < $1").int(long_expired.as_millis()))
            .await?;
        self.db
            .write(sql("DELETE FROM receipts WHERE expires_at < $1").int(now.as_millis()))
            .await?;
        Ok(())
    }
}

/// The time since 1970.
pub(crate) fn now() -> Duration {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
}

#[cfg(test)]
mod tests;

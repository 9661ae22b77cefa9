//! Games in SQL. Every statement names its tenant, except the sweep of what has expired.

mod checkpoints;
mod drafts;
mod entries;
mod export;
mod games;
mod history;
mod idle;
mod import;
mod party_edits;
mod receipts;
mod revisions;
mod said;
mod states;
mod sweep;
mod writes;

use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use loremesh_diagnostics::Code;
use loremesh_runtime::{Error, Result, tenant};
use loremesh_store::{Db, Notices, Schema, Statement, sql};

pub(crate) use self::drafts::NewDraft;
pub(crate) use self::entries::{Entry, Position, ROOT_ENTRY};
pub(crate) use self::games::{Change, GameRow, NewEntry};
pub(crate) use self::history::TurnRow;
pub(crate) use self::import::Import;
pub(crate) use self::receipts::Once;
pub(crate) use self::revisions::Pulse;
pub(crate) use self::states::{Bases, state_hash};
use self::writes::{Refusal, Writes};

/// The game service's tables.
pub const SCHEMA: Schema =
    Schema { service: "game", migrations: &[include_str!("../migrations/0001_games.sql")] };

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
    fn sql(&self, text: &'static str) -> Statement {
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
}

/// The time since 1970.
pub(crate) fn now() -> Duration {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
}

#[cfg(test)]
mod tests;

//! Committing a game's rows, and saying why they were refused.

use loremesh_diagnostics::Code;
use loremesh_runtime::{Error, Result};
use loremesh_store::Transaction;
use prost::Message;

use super::{GameKey, Once, Store};

pub(super) type Writes = Transaction<Refusal>;

/// What it means that a required statement has changed no row.
pub(super) enum Refusal {
    /// The game is gone, or held by an exclusive draft, or no longer at this revision.
    NotFree(Option<u64>),
    Known(fn() -> Error),
    Worded(Error),
}

impl Store {
    /// Commits rows of the game `key`.
    pub(super) async fn write(&self, key: &GameKey, writes: Writes) -> Result<()> {
        match self.db.commit(writes).await? {
            Ok(_) => Ok(()),
            Err(Refusal::NotFree(revision)) => Err(self.why_refused(key, revision).await),
            Err(Refusal::Known(error)) => Err(error()),
            Err(Refusal::Worded(error)) => Err(error),
        }
    }

    /// Commits rows with a call's receipts, and fails if one of those is already stored.
    pub(super) async fn write_once(
        &self,
        key: &GameKey,
        mut writes: Writes,
        once: &Once,
        response: &impl Message,
    ) -> Result<()> {
        once.leave_receipts(&mut writes, response);
        self.write(key, writes).await
    }

    /// The same, for a change that the game's watchers are woken for.
    pub(super) async fn publish(
        &self,
        key: &GameKey,
        writes: Writes,
        once: &Once,
        response: &impl Message,
    ) -> Result<()> {
        self.write_once(key, writes, once, response).await?;
        self.notices.send(key.topic());
        Ok(())
    }

    /// Why a write that wanted the game free, and perhaps at `revision`, changed no row.
    pub async fn why_refused(&self, key: &GameKey, revision: Option<u64>) -> Error {
        let read = key.sql("SELECT revision FROM games WHERE tenant = $1 AND id = $2 AND head > 0");
        let found = async {
            Result::Ok(
                self.db.row(read).await?.ok_or_else(|| key.unknown())?.int::<u64>("revision")?,
            )
        };
        match found.await {
            Err(error) => error,
            Ok(found) if revision.is_some_and(|wanted| wanted != found) => changed(),
            Ok(_) => {
                Error::new(Code::TurnInProgress, "an exclusive turn is being played in this game")
            }
        }
    }
}

pub(super) fn changed() -> Error {
    Error::new(
        Code::GameChanged,
        "the game has changed since this call read it, so nothing was done",
    )
}

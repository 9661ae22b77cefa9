//! Turns that have begun. A draft is stored so that any replica can commit it.

use std::time::Duration;

use loremesh_diagnostics::Code;
use loremesh_proto::game::v1::Draft;
use loremesh_runtime::{Error, Result};
use loremesh_store::{Statement, Transaction};
use prost::Message;

use super::states::{Bases, bases_of_e};
use super::writes::changed;
use super::{GameKey, GameRow, Once, Refusal, Store, Writes, now};

pub(crate) struct NewDraft<'a> {
    pub token: &'a str,
    pub draft: &'a Draft,
    pub expires_at: Duration,
    pub exclusive: bool,
}

impl Store {
    /// Stores a draft, unless an exclusive one holds the game.
    pub async fn save_draft(
        &self,
        key: &GameKey,
        new: NewDraft<'_>,
        once: &Once,
        response: &impl Message,
    ) -> Result<()> {
        let (now, expires_at) = (now().as_millis(), new.expires_at.as_millis());
        let insert = key.sql(
            "INSERT INTO drafts (tenant, game, token, expires_at, content, parent)
             SELECT tenant, id, $3, $4, $5, $7 FROM games
             WHERE tenant = $1 AND id = $2 AND (held_until <= $6 OR held_by = $3)",
        );
        let insert = insert.text(new.token).int(expires_at).message(new.draft).int(now);
        let insert = insert.int(new.draft.lineage.unwrap_or_default().parent);
        let mut writes = Writes::default();
        if new.exclusive {
            let hold = key.sql(
                "UPDATE games SET held_by = $3, held_until = $4
                 WHERE tenant = $1 AND id = $2 AND revision = $5 AND held_until <= $6",
            );
            let hold = hold.text(new.token).int(expires_at).int(new.draft.revision).int(now);
            writes.require(hold, Refusal::NotFree(Some(new.draft.revision)));
        }
        writes.require(insert, Refusal::NotFree(None));
        // Watchers see only a draft that holds the game.
        if new.exclusive {
            self.publish(key, writes, once, response).await
        } else {
            self.write_once(key, writes, once, response).await
        }
    }

    /// A draft that can still be committed, its game, and the bases of the entry that it follows.
    pub async fn draft(&self, key: &GameKey, token: &str) -> Result<(GameRow, Draft, Bases)> {
        let read = key.sql(concat!(
            "SELECT g.name, g.revision, g.head, g.setup, g.world_digest, g.story_digest, d.expires_at, d.content,
             ", bases_of_e!(), "
             FROM games g LEFT JOIN drafts d ON d.tenant = $1 AND d.game = $2 AND d.token = $3
             LEFT JOIN entries e ON e.tenant = $1 AND e.game = $2 AND e.id = d.parent
             WHERE g.tenant = $1 AND g.id = $2",
        ));
        let row = self.db.look_up(read.text(token)).await?.pop().ok_or_else(|| key.unknown())?;
        let (game, draft) = (GameRow::read(key, &row)?, row.message::<Draft>("content")?);
        match row.int::<u128>("expires_at")? {
            0 => Err(unknown_token()),
            _ if draft.revision != game.revision => Err(changed()),
            expires_at if expires_at <= now().as_millis() => Err(Error::new(
                Code::TurnExpired,
                "the turn's draft has expired; begin the turn again",
            )),
            _ => Ok((game, draft, Bases::read(&row)?)),
        }
    }

    /// Makes an exclusive draft last until `expires_at`, and says whether it still held the game.
    pub async fn renew_draft(
        &self,
        key: &GameKey,
        token: &str,
        expires_at: Duration,
    ) -> Result<bool> {
        let mut transaction = Transaction::default();
        for renew in [
            "UPDATE games SET held_until = $4 WHERE tenant = $1 AND id = $2 AND held_by = $3",
            "UPDATE drafts SET expires_at = $4 WHERE tenant = $1 AND game = $2 AND token = $3",
        ] {
            transaction.require(key.sql(renew).text(token).int(expires_at.as_millis()), ());
        }
        Ok(self.db.commit(transaction).await?.is_ok())
    }

    /// Drops a draft, frees the game if the draft held it, and says whether there was one.
    pub async fn cancel_draft(&self, key: &GameKey, token: &str) -> Result<bool> {
        let release = key.sql(
            "UPDATE games SET held_until = CASE WHEN held_by = $3 THEN 0 ELSE held_until END
             WHERE tenant = $1 AND id = $2",
        );
        let mut transaction = Transaction::default();
        transaction.require(release.text(token), Err(key.unknown()));
        transaction.require(delete(key, token), Ok(false));
        if let Err(answer) = self.db.commit(transaction).await? {
            return answer;
        }
        self.notices.send(key.topic());
        Ok(true)
    }
}

/// Deletes a draft that is being committed. It may have been cancelled since it was read.
pub(super) fn use_up(writes: &mut Writes, key: &GameKey, token: &str) {
    writes.require(delete(key, token), Refusal::Known(unknown_token));
}

fn delete(key: &GameKey, token: &str) -> Statement {
    key.sql("DELETE FROM drafts WHERE tenant = $1 AND game = $2 AND token = $3").text(token)
}

fn unknown_token() -> Error {
    Error::new(
        Code::UnknownToken,
        "the game has no turn with this token; it may have been cancelled",
    )
}

//! Turns that have begun. A draft is stored so that any replica can commit it.

use std::time::Duration;

use loremesh_diagnostics::Code;
use loremesh_proto::game::v1::Draft;
use loremesh_runtime::{Error, Result};
use loremesh_store::Transaction;
use prost::Message;

use super::games::changed;
use super::{GameKey, GameRow, Once, Store, now};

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
            "INSERT INTO drafts (tenant, game, token, expires_at, content)
             SELECT tenant, id, $3, $4, $5 FROM games
             WHERE tenant = $1 AND id = $2 AND (held_until <= $6 OR held_by = $3)",
        );
        let insert = insert.text(new.token).int(expires_at).message(new.draft).int(now);
        // The usual draft is one statement, which needs no transaction round it.
        if !new.exclusive && once.is_idle() {
            return match self.db.write(insert).await? {
                0 => Err(self.why_refused(key, None).await),
                _ => Ok(()),
            };
        }

        let hold = key.sql(
            "UPDATE games SET held_by = $3, held_until = $4
             WHERE tenant = $1 AND id = $2 AND revision = $5 AND held_until <= $6",
        );
        let hold = hold.text(new.token).int(expires_at).int(new.draft.revision).int(now);
        let mut transaction = self.db.begin().await?;
        if (new.exclusive && transaction.write(hold).await? == 0)
            || transaction.write(insert).await? == 0
        {
            drop(transaction);
            return Err(self.why_refused(key, Some(new.draft.revision)).await);
        }
        self.commit(transaction, key, once, response).await
    }

    /// A draft that can still be committed, and its game.
    pub async fn draft(&self, key: &GameKey, token: &str) -> Result<(GameRow, Draft)> {
        let read = key.sql(
            "SELECT g.name, g.revision, g.head, g.setup, g.world_digest, g.story_digest, d.expires_at, d.content
             FROM games g LEFT JOIN drafts d ON d.tenant = $1 AND d.game = $2 AND d.token = $3
             WHERE g.tenant = $1 AND g.id = $2",
        );
        let row = self.db.row(read.text(token)).await?.ok_or_else(|| key.unknown())?;
        let (game, draft) = (GameRow::read(key, &row)?, row.message::<Draft>("content")?);
        match row.int::<u128>("expires_at")? {
            0 => Err(unknown_token()),
            _ if draft.revision != game.revision => Err(changed()),
            expires_at if expires_at <= now().as_millis() => Err(Error::new(
                Code::TurnExpired,
                "the turn's draft has expired; begin the turn again",
            )),
            _ => Ok((game, draft)),
        }
    }

    /// Makes an exclusive draft last until `expires_at`, and says whether it still held the game.
    pub async fn renew_draft(
        &self,
        key: &GameKey,
        token: &str,
        expires_at: Duration,
    ) -> Result<bool> {
        let mut transaction = self.db.begin().await?;
        for renew in [
            "UPDATE games SET held_until = $4 WHERE tenant = $1 AND id = $2 AND held_by = $3",
            "UPDATE drafts SET expires_at = $4 WHERE tenant = $1 AND game = $2 AND token = $3",
        ] {
            if transaction.write(key.sql(renew).text(token).int(expires_at.as_millis())).await? == 0
            {
                return Ok(false);
            }
        }
        transaction.commit().await?;
        Ok(true)
    }

    /// Drops a draft, frees the game if the draft held it, and says whether there was one.
    pub async fn cancel_draft(&self, key: &GameKey, token: &str) -> Result<bool> {
        let release = key.sql(
            "UPDATE games SET held_until = CASE WHEN held_by = $3 THEN 0 ELSE held_until END
             WHERE tenant = $1 AND id = $2",
        );
        let mut transaction = self.db.begin().await?;
        if transaction.write(release.text(token)).await? == 0 {
            return Err(key.unknown());
        }
        let was_there = delete(&mut transaction, key, token).await?;
        transaction.commit().await?;
        self.notices.send(key.topic());
        Ok(was_there)
    }
}

/// Deletes a draft that is being committed. It may have been cancelled since it was read.
pub(super) async fn use_up(
    transaction: &mut Transaction,
    key: &GameKey,
    token: &str,
) -> Result<()> {
    if delete(transaction, key, token).await? { Ok(()) } else { Err(unknown_token()) }
}

async fn delete(transaction: &mut Transaction, key: &GameKey, token: &str) -> Result<bool> {
    let delete = key.sql("DELETE FROM drafts WHERE tenant = $1 AND game = $2 AND token = $3");
    Ok(transaction.write(delete.text(token)).await? > 0)
}

fn unknown_token() -> Error {
    Error::new(
        Code::UnknownToken,
        "the game has no turn with this token; it may have been cancelled",
    )
}

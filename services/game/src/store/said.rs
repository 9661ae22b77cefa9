//! Messages that gather for the next turn.
//!
//! They are numbered under the game's row, so none appears before an earlier one. A draft notes
//! the last that it took, and its commit deletes those in the transaction that stores the turn.

use loremesh_diagnostics::Code;
use loremesh_proto::game::v1::{GatheredMessage, SayResponse};
use loremesh_runtime::{Error, Result};
use prost::Message;

use super::writes::changed;
use super::{Change, GameKey, Once, Refusal, Store, Writes};

const MOST_WAITING: u64 = 32;

impl Store {
    /// Numbers a message and stores it. The game's revision stays, so no draft is spoiled.
    pub async fn say(
        &self,
        key: &GameKey,
        mut message: GatheredMessage,
        once: &Once,
    ) -> Result<SayResponse> {
        // Of those who speak at once, one gets the number and the others try the next.
        loop {
            let read = key.sql(
                "SELECT said_count, (SELECT count(*) FROM said WHERE tenant = $1 AND game = $2) AS waiting
                 FROM games WHERE tenant = $1 AND id = $2",
            );
            let row = self.db.row(read).await?.ok_or_else(|| key.unknown())?;
            if row.int::<u64>("waiting")? >= MOST_WAITING {
                let full = format!("{MOST_WAITING} messages wait, which is the limit; play a turn");
                return Err(Error::new(Code::Limit, full));
            }
            message.number = row.int::<u64>("said_count")? + 1;
            let count = key.sql(
                "UPDATE games SET said_count = $3 WHERE tenant = $1 AND id = $2 AND said_count = $3 - 1",
            );
            let insert =
                key.sql("INSERT INTO said (tenant, game, number, content) VALUES ($1, $2, $3, $4)");
            let mut writes = Writes::default();
            writes.require(count.int(message.number), Refusal::Known(changed));
            writes.write(insert.int(message.number).message(&message));
            let response = SayResponse { message: Some(message.clone()) };
            match self.publish(key, writes, once, &response).await {
                Err(error) if error.code() == Some(Code::GameChanged) => {}
                outcome => return outcome.map(|()| response),
            }
        }
    }

    /// The messages that wait, oldest first. To draft a turn, read them after the game: one that
    /// a turn has just used is then either gone, or in a draft too old to commit.
    pub async fn gathered(&self, key: &GameKey) -> Result<Vec<GatheredMessage>> {
        let read =
            key.sql("SELECT content FROM said WHERE tenant = $1 AND game = $2 ORDER BY number");
        let rows = self.db.look_up(read).await?;
        Ok(rows.iter().map(|row| row.message("content")).collect::<Result<_, _>>()?)
    }

    /// Applies a turn that took the gathered messages up to the number `said_through`.
    pub async fn apply_turn(
        &self,
        change: Change<'_>,
        said_through: u64,
        once: &Once,
        response: &impl Message,
    ) -> Result<()> {
        let key = &change.game.key;
        let mut writes = change.writes();
        if said_through > 0 {
            let delete =
                key.sql("DELETE FROM said WHERE tenant = $1 AND game = $2 AND number <= $3");
            writes.write(delete.int(said_through));
        }
        self.publish(key, writes, once, response).await
    }
}

//! What watchers need: word of each change, and where the head stood at any revision.

use loremesh_runtime::Result;
use loremesh_store::{Row, Subscription};

use super::{GameKey, GameRow, Store, Writes, now};

/// The least that tells whether anything about a game has changed.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub(crate) struct Pulse {
    pub revision: u64,
    /// The token of the exclusive draft that holds the game.
    pub holder: Option<String>,
    pub said_count: u64,
    /// How many messages wait for the next turn.
    pub waiting: u64,
}

/// The head at some revision.
#[derive(Clone, Copy)]
pub(crate) struct PastHead {
    pub id: u64,
    pub latest_turn: u64,
}

impl Store {
    /// Wakes whenever the game's [`Pulse`] may have changed, on any replica.
    pub fn subscribe(&self, key: &GameKey) -> Subscription {
        self.notices.subscribe(key.topic())
    }

    pub async fn pulse(&self, key: &GameKey) -> Result<Pulse> {
        let read = key.sql(
            "SELECT revision, held_by, held_until, said_count,
                    (SELECT count(*) FROM said WHERE tenant = $1 AND game = $2) AS waiting
             FROM games WHERE tenant = $1 AND id = $2",
        );
        let row = self.db.row(read).await?.ok_or_else(|| key.unknown())?;
        let is_held = row.int::<u128>("held_until")? > now().as_millis();
        Ok(Pulse {
            revision: row.int("revision")?,
            holder: is_held.then_some(row.text("held_by")?),
            said_count: row.int("said_count")?,
            waiting: row.int("waiting")?,
        })
    }

    /// `None` for a revision that this copy of the game has not been through.
    pub async fn head_at(&self, key: &GameKey, revision: u64) -> Result<Option<PastHead>> {
        let read = key.sql(
            "SELECT id, latest_turn FROM entries
             WHERE tenant = $1 AND game = $2 AND id = COALESCE(
                 (SELECT head FROM head_moves WHERE tenant = $1 AND game = $2 AND revision = $3),
                 (SELECT head FROM games WHERE tenant = $1 AND id = $2 AND revision = $3),
                 $3)",
        );
        let head =
            |row: Row| Ok(PastHead { id: row.int("id")?, latest_turn: row.int("latest_turn")? });
        self.db.row(read.int(revision)).await?.map(head).transpose()
    }

    /// How many turns the lines that lead to the turns `one` and `other` have in common.
    pub async fn shared_turns(&self, key: &GameKey, one: u64, other: u64) -> Result<u32> {
        // Ids fall along a line, so stepping the greater one back makes the two meet.
        let read = key.sql(
            "WITH RECURSIVE pair (a, b) AS (
                 SELECT CAST($3 AS BIGINT), CAST($4 AS BIGINT)
                 UNION ALL
                 SELECT (SELECT previous_turn FROM entries e WHERE tenant = $1 AND game = $2
                         AND e.id = CASE WHEN a > b THEN a ELSE b END),
                        CASE WHEN a > b THEN b ELSE a END
                 FROM pair WHERE a <> b AND a > 0 AND b > 0
             )
             SELECT turn_count FROM entries
             WHERE tenant = $1 AND game = $2 AND id = (SELECT a FROM pair WHERE a = b)",
        );
        let row = self.db.row(read.int(one).int(other)).await?;
        Ok(row.map_or(Ok(0), |row| row.int("turn_count"))?)
    }
}

/// Notes where the head is at a revision that makes no entry.
pub(super) fn note_head(writes: &mut Writes, game: &GameRow) {
    if game.head != game.revision {
        let insert = game
            .key
            .sql("INSERT INTO head_moves (tenant, game, revision, head) VALUES ($1, $2, $3, $4)");
        writes.write(insert.int(game.revision).int(game.head));
    }
}

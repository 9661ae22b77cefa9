//! Reading a game's turns.

use loremesh_diagnostics::Code;
use loremesh_proto::game::v1::StoredTurn;
use loremesh_runtime::limits::PAGE_BYTES;
use loremesh_runtime::{Error, Result};
use loremesh_store::Row;

use super::{GameKey, Store};

pub(crate) struct TurnRow {
    pub id: u64,
    pub number: u32,
    pub swipe: u32,
    pub swipe_count: u32,
    pub turn: StoredTurn,
}

impl Store {
    /// The parent and the text of the turn `id`.
    pub async fn turn(&self, key: &GameKey, id: u64) -> Result<(u64, StoredTurn)> {
        let read =
            key.sql("SELECT parent, turn FROM entries WHERE tenant = $1 AND game = $2 AND id = $3");
        let row = self.db.look_up(read.int(id)).await?.pop().ok_or_else(|| key.unknown())?;
        Ok((row.int("parent")?, row.message("turn")?))
    }

    /// The turn `newest` and those before it, up to `limit` of them and about a page in size.
    pub async fn turns(&self, key: &GameKey, newest: u64, limit: usize) -> Result<Vec<TurnRow>> {
        let read = key.sql(
            "WITH RECURSIVE line (id, place, bytes) AS (
                 SELECT CAST($3 AS BIGINT), 1, CAST(0 AS BIGINT)
                 UNION ALL
                 SELECT (SELECT previous_turn FROM entries e WHERE tenant = $1 AND game = $2 AND e.id = line.id),
                        place + 1,
                        bytes + (SELECT length(turn) FROM entries e WHERE tenant = $1 AND game = $2 AND e.id = line.id)
                 FROM line WHERE line.id > 0 AND place < $4 AND bytes < $5
             )
             SELECT id, turn_count, turn,
                    (SELECT count(*) FROM entries s WHERE tenant = $1 AND game = $2
                     AND s.parent = e.parent AND s.latest_turn = s.id AND s.id < e.id) AS swipe,
                    (SELECT count(*) FROM entries s WHERE tenant = $1 AND game = $2
                     AND s.parent = e.parent AND s.latest_turn = s.id) AS swipe_count
             FROM entries e
             WHERE tenant = $1 AND game = $2 AND id IN (SELECT id FROM line) AND latest_turn = id
             ORDER BY id DESC",
        );
        let turn = |row: &Row| {
            Ok(TurnRow {
                id: row.int("id")?,
                number: row.int("turn_count")?,
                swipe: row.int("swipe")?,
                swipe_count: row.int("swipe_count")?,
                turn: row.message("turn")?,
            })
        };
        self.db.rows(read.int(newest).int(limit).int(PAGE_BYTES)).await?.iter().map(turn).collect()
    }

    /// The id of the turn that stands `steps` turns before the turn `from`.
    pub async fn turn_before(&self, key: &GameKey, from: u64, steps: u32) -> Result<u64> {
        let read = key.sql(
            "WITH RECURSIVE line (id, steps) AS (
                 SELECT CAST($3 AS BIGINT), 0
                 UNION ALL
                 SELECT (SELECT previous_turn FROM entries e WHERE tenant = $1 AND game = $2 AND e.id = line.id),
                        steps + 1
                 FROM line WHERE steps < $4
             )
             SELECT id FROM line WHERE steps = $4 AND id > 0",
        );
        Ok(self.db.row(read.int(from).int(steps)).await?.ok_or_else(|| key.unknown())?.int("id")?)
    }

    /// The id of one telling of the turn `turn`, counted from 0.
    pub async fn swipe(&self, key: &GameKey, turn: u64, swipe: u32) -> Result<u64> {
        let read = key.sql(
            "SELECT id FROM entries
             WHERE tenant = $1 AND game = $2 AND latest_turn = id
               AND parent = (SELECT parent FROM entries WHERE tenant = $1 AND game = $2 AND id = $3)",
        );
        let rows = self.db.rows(read.int(turn)).await?;
        let mut ids = rows.iter().map(|row| row.int("id")).collect::<Result<Vec<u64>, _>>()?;
        ids.sort_unstable();
        ids.get(swipe as usize).copied().ok_or_else(|| {
            let last = ids.len().saturating_sub(1);
            Error::new(
                Code::UnknownEntry,
                format!("there is no swipe {swipe}: the latest turn has 0 to {last}"),
            )
        })
    }
}

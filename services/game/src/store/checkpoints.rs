//! Names for entries. Naming one changes no game, so it raises no revision.

use loremesh_diagnostics::Code;
use loremesh_proto::game::v1::Checkpoint;
use loremesh_runtime::{Error, Result};
use loremesh_store::{Row, Statement};
use prost::Message;

use super::{GameKey, Once, Refusal, Store, Writes};

impl Store {
    pub async fn save_checkpoint(
        &self,
        key: &GameKey,
        checkpoint: &Checkpoint,
        once: &Once,
        response: &impl Message,
    ) -> Result<()> {
        let mut writes = Writes::default();
        writes.write(save(key, checkpoint));
        self.write_once(key, writes, once, response).await
    }

    /// The id of the entry called `name`.
    pub async fn checkpoint(&self, key: &GameKey, name: &str) -> Result<u64> {
        let read =
            key.sql("SELECT entry FROM checkpoints WHERE tenant = $1 AND game = $2 AND name = $3");
        Ok(self.db.row(read.text(name)).await?.ok_or_else(|| unknown(name))?.int("entry")?)
    }

    /// Up to `limit` checkpoints whose names sort after `after`.
    pub async fn checkpoints(
        &self,
        key: &GameKey,
        after: &str,
        limit: usize,
    ) -> Result<Vec<Checkpoint>> {
        let read = key.sql(
            "SELECT name, entry,
                    (SELECT turn_count FROM entries WHERE tenant = $1 AND game = $2 AND id = c.entry) AS turn_count
             FROM checkpoints c WHERE tenant = $1 AND game = $2 AND name > $3 ORDER BY name LIMIT $4",
        );
        let checkpoint = |row: &Row| {
            Ok(Checkpoint {
                name: row.text("name")?,
                entry_id: row.int("entry")?,
                turn_count: row.int("turn_count")?,
            })
        };
        self.db.rows(read.text(after).int(limit)).await?.iter().map(checkpoint).collect()
    }

    pub async fn delete_checkpoint(
        &self,
        key: &GameKey,
        name: &str,
        once: &Once,
        response: &impl Message,
    ) -> Result<()> {
        let delete =
            key.sql("DELETE FROM checkpoints WHERE tenant = $1 AND game = $2 AND name = $3");
        let mut writes = Writes::default();
        writes.require(delete.text(name), Refusal::Worded(unknown(name)));
        self.write_once(key, writes, once, response).await
    }
}

pub(super) fn save(key: &GameKey, checkpoint: &Checkpoint) -> Statement {
    let save = key.sql(
        "INSERT INTO checkpoints (tenant, game, name, entry) VALUES ($1, $2, $3, $4)
         ON CONFLICT (tenant, game, name) DO UPDATE SET entry = excluded.entry",
    );
    save.text(&checkpoint.name).int(checkpoint.entry_id)
}

fn unknown(name: &str) -> Error {
    Error::new(Code::UnknownCheckpoint, format!("the game has no checkpoint {name:?}"))
}

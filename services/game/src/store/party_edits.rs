//! A game's list of hand edits to its party, which only grows.

use loremesh_runtime::Result;
use loremesh_store::Statement;
use prost::Message;

use super::{Change, GameKey, GameRow, Once, Store, Writes};

impl Store {
    /// Applies a change whose game counts `edit` as its last.
    pub async fn apply_edit(
        &self,
        change: Change<'_>,
        edit: &[u8],
        once: &Once,
        response: &impl Message,
    ) -> Result<()> {
        let game = change.game;
        let mut writes = change.writes();
        writes.write(insert(&game.key, game.setup.party_edits, edit));
        self.publish(&game.key, writes, once, response).await
    }

    /// The edits that `game` counts, after its first `absorbed`.
    pub async fn party_edits(&self, game: &GameRow, absorbed: u32) -> Result<Vec<Vec<u8>>> {
        let read = game.key.sql(
            "SELECT content FROM party_edits
             WHERE tenant = $1 AND game = $2 AND number > $3 AND number <= $4 ORDER BY number",
        );
        let rows = self.db.rows(read.int(absorbed).int(game.setup.party_edits)).await?;
        Ok(rows.iter().map(|row| row.bytes("content")).collect::<Result<_, _>>()?)
    }
}

pub(super) fn insert(key: &GameKey, number: u32, edit: &[u8]) -> Statement {
    let insert =
        key.sql("INSERT INTO party_edits (tenant, game, number, content) VALUES ($1, $2, $3, $4)");
    insert.int(number).bytes(edit)
}

/// Copies the edits that `branch` counts from `source`.
pub(super) fn copy(writes: &mut Writes, source: &GameKey, branch: &GameRow) {
    let copy = source.sql(
        "INSERT INTO party_edits (tenant, game, number, content)
         SELECT tenant, $3, number, content FROM party_edits WHERE tenant = $1 AND game = $2 AND number <= $4",
    );
    writes.write(copy.text(&branch.key.id).int(branch.setup.party_edits));
}

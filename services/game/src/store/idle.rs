//! How long a game has been waiting for its players.

use std::time::Duration;

use loremesh_proto::game::v1::Draft;
use loremesh_runtime::Result;
use prost::Message;

use super::{GameKey, Once, Store, Writes, now};

impl Store {
    /// The time since the game last changed; none while a turn that could be committed is begun.
    pub async fn idle_for(&self, key: &GameKey) -> Result<Duration> {
        let now = now();
        // Of the drafts that an earlier change has left behind, only a few are worth reading.
        let read = key.sql(
            "SELECT g.revision, g.updated_at, d.content
             FROM games g LEFT JOIN drafts d ON d.tenant = $1 AND d.game = $2 AND d.expires_at > $3
             WHERE g.tenant = $1 AND g.id = $2 ORDER BY d.expires_at DESC LIMIT 64",
        );
        let rows = self.db.rows(read.int(now.as_millis())).await?;
        let game = rows.first().ok_or_else(|| key.unknown())?;
        for row in &rows {
            if row.message::<Draft>("content")?.revision == game.int::<u64>("revision")? {
                return Ok(Duration::ZERO);
            }
        }
        Ok(now.saturating_sub(Duration::from_millis(game.int("updated_at")?)))
    }

    /// Keeps the receipt of a call that changed nothing, so that its retry changes nothing either.
    pub async fn acknowledge(&self, once: &Once, response: &impl Message) -> Result<()> {
        if once.is_idle() {
            return Ok(());
        }
        self.write_once(once.key(), Writes::default(), once, response).await
    }
}

//! Deleting what has expired. Every replica sweeps, and none needs to know of the others: a row
//! that two of them pick is deleted by the first.

use std::time::Duration;

use loremesh_runtime::Result;
use loremesh_store::sql;

use super::{Store, now};

const INTERVAL: Duration = Duration::from_secs(600);
/// An expired draft is kept for a while, so that a late commit hears why it failed.
const EXPIRED_DRAFT_KEPT: Duration = Duration::from_secs(3600);
/// Few enough that a turn never waits long behind one statement.
pub(super) const ROWS_AT_ONCE: u64 = 500;

const DRAFTS: &str = "DELETE FROM drafts WHERE (tenant, game, token) IN
    (SELECT tenant, game, token FROM drafts WHERE expires_at < $1 LIMIT $2) AND expires_at < $1";
const RECEIPTS: &str = "DELETE FROM receipts WHERE (tenant, game, id) IN
    (SELECT tenant, game, id FROM receipts WHERE expires_at < $1 LIMIT $2) AND expires_at < $1";
const UNFINISHED_IMPORTS: &str = "DELETE FROM games WHERE (tenant, id) IN
    (SELECT tenant, id FROM games WHERE head = 0 AND held_until < $1 LIMIT $2)
    AND head = 0 AND held_until < $1";

impl Store {
    pub async fn sweep_for_ever(self) {
        // Replicas that start together sweep apart, and one that lives a minute still sweeps.
        let first_wait = uuid::Uuid::new_v4().as_u64_pair().1 % 60_000;
        tokio::time::sleep(Duration::from_millis(first_wait)).await;
        loop {
            if let Err(error) = self.sweep(now()).await {
                tracing::warn!(%error, "expired drafts and receipts were not swept");
            }
            tokio::time::sleep(INTERVAL).await;
        }
    }

    pub(super) async fn sweep(&self, now: Duration) -> Result<()> {
        let long_expired = now.saturating_sub(EXPIRED_DRAFT_KEPT);
        for (delete, before) in [(DRAFTS, long_expired), (RECEIPTS, now), (UNFINISHED_IMPORTS, now)]
        {
            let delete = || sql(delete).int(before.as_millis()).int(ROWS_AT_ONCE);
            while self.db.write(delete()).await? >= ROWS_AT_ONCE {}
        }
        Ok(())
    }
}

//! Keys in SQL. A key is what names the tenant, so these statements may span all of them.

use std::time::{SystemTime, UNIX_EPOCH};

use loremesh_proto::access::v1::Role;
use loremesh_proto::catalog::v1::Key;
use loremesh_runtime::{Page, Result};
use loremesh_store::{Row, sql};
use prost_types::Timestamp;

use super::Store;

/// Which keys to list. An empty text stands for any.
pub(crate) struct KeyFilter<'a> {
    pub tenant: &'a str,
    pub game_id: &'a str,
    pub highest_role: Role,
}

impl Store {
    /// Stores `key` under a new id, unless its digest is stored already.
    pub async fn insert_key(&self, key: Key, digest: &str) -> Result<Key> {
        let (id, now) = (uuid::Uuid::now_v7().simple().to_string(), now());
        let insert = sql(
            "INSERT INTO api_keys (id, tenant, digest, role, name, game, member, created_at, revoked_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, 0) ON CONFLICT DO NOTHING",
        );
        let insert = insert.text(&id).text(&key.tenant).text(digest).int(key.role).text(&key.name);
        self.db.write(insert.text(&key.game_id).text(&key.member).int(now)).await?;
        Ok(Key { id, create_time: time(now), ..key })
    }

    pub async fn working_key(&self, digest: &str) -> Result<Option<Key>> {
        let find = sql("SELECT * FROM api_keys WHERE digest = $1 AND revoked_at = 0").text(digest);
        self.db.row(find).await?.as_ref().map(read).transpose()
    }

    pub async fn has_any_key(&self) -> Result<bool> {
        Ok(self.db.row(sql("SELECT id FROM api_keys LIMIT 1")).await?.is_some())
    }

    pub async fn key(&self, id: &str) -> Result<Option<Key>> {
        let find = sql("SELECT * FROM api_keys WHERE id = $1").text(id);
        self.db.row(find).await?.as_ref().map(read).transpose()
    }

    pub async fn keys(&self, filter: KeyFilter<'_>, page: &Page) -> Result<Vec<Key>> {
        let list = sql("SELECT * FROM api_keys
             WHERE ($1 = '' OR tenant = $1) AND ($2 = '' OR game = $2) AND role <= $3 AND id > $4
             ORDER BY id LIMIT $5");
        let list = list.text(filter.tenant).text(filter.game_id).int(filter.highest_role as i32);
        let rows = self.db.rows(list.text(&page.after).int(page.rows_to_read())).await?;
        rows.iter().map(read).collect()
    }

    pub async fn revoke_key(&self, id: &str) -> Result<()> {
        let revoke = sql("UPDATE api_keys SET revoked_at = $2 WHERE id = $1 AND revoked_at = 0");
        self.db.write(revoke.text(id).int(now())).await?;
        Ok(())
    }
}

fn read(row: &Row) -> Result<Key> {
    Ok(Key {
        id: row.text("id")?,
        tenant: row.text("tenant")?,
        role: row.int("role")?,
        name: row.text("name")?,
        game_id: row.text("game")?,
        member: row.text("member")?,
        create_time: time(row.int("created_at")?),
        revoke_time: time(row.int("revoked_at")?),
    })
}

/// Never 0, which stands for no time.
fn now() -> i64 {
    let seconds = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
    seconds.cast_signed().max(1)
}

fn time(seconds: i64) -> Option<Timestamp> {
    (seconds != 0).then_some(Timestamp { seconds, nanos: 0 })
}

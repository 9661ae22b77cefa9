//! The tile pack that a tenant has chosen for each family.

use std::collections::BTreeMap;

use loremesh_runtime::{Result, tenant};
use loremesh_store::{Transaction, sql};

use super::{Store, Stored};

impl Store {
    /// The newest version of each chosen pack, by family.
    pub async fn tile_choices(&self) -> Result<BTreeMap<String, Stored>> {
        let tenant = tenant()?;
        let list = sql("SELECT family, card, digest, story_digest FROM tile_choices
             JOIN documents ON documents.tenant = tile_choices.tenant AND id = pack_id
             WHERE tile_choices.tenant = $1 ORDER BY version");
        let mut chosen = BTreeMap::new();
        for row in self.db.rows(list.text(&tenant)).await? {
            chosen.insert(row.text("family")?, Stored::read(&row)?);
        }
        Ok(chosen)
    }

    /// `None` goes back to the built-in pack.
    pub async fn choose_tiles(&self, family: &str, pack_id: Option<&str>) -> Result<()> {
        let tenant = tenant()?;
        let statement = match pack_id {
            Some(pack_id) => {
                sql("INSERT INTO tile_choices (tenant, family, pack_id) VALUES ($1, $2, $3)
                     ON CONFLICT (tenant, family) DO UPDATE SET pack_id = $3")
                .text(&tenant)
                .text(family)
                .text(pack_id)
            }
            None => sql("DELETE FROM tile_choices WHERE tenant = $1 AND family = $2")
                .text(&tenant)
                .text(family),
        };
        self.db.write(statement).await?;
        Ok(())
    }
}

/// Forgets the choices of a pack that has no version left, so that importing it again is no choice.
pub(super) fn forget_if_gone(transaction: &mut Transaction, pack_id: &str) -> Result<()> {
    let tenant = tenant()?;
    let forget = sql("DELETE FROM tile_choices WHERE tenant = $1 AND pack_id = $2
         AND NOT EXISTS (SELECT 1 FROM documents WHERE tenant = $1 AND id = $2)");
    transaction.write(forget.text(&tenant).text(pack_id));
    Ok(())
}

#[cfg(test)]
mod tests {
    use loremesh_proto::catalog::v1::Document;
    use loremesh_runtime::Call;
    use loremesh_store::{Db, Location, on_both_databases};

    use crate::store::{NewDocument, SCHEMA, Store};

    on_both_databases!(a_choice_is_one_tenants_and_lasts_while_its_pack_has_a_version);

    async fn a_choice_is_one_tenants_and_lasts_while_its_pack_has_a_version(location: &Location) {
        let store = Store::new(Db::open(location, &SCHEMA).await.unwrap());
        let import = async |version| {
            let card = Document { id: "tiles/a".into(), version, ..Document::default() };
            let new = NewDocument { card, listed: true, content: b"{}".into(), story: None };
            assert!(store.insert(&new).await.unwrap());
        };
        let chosen = async || Some(store.tile_choices().await.unwrap().get("wuxia")?.card.version);
        let ours = async {
            import(10).await;
            import(2).await;
            store.choose_tiles("wuxia", Some("tiles/b")).await.unwrap();
            store.choose_tiles("wuxia", Some("tiles/a")).await.unwrap();
            assert_eq!(chosen().await, Some(10));
            let theirs = async {
                import(10).await;
                assert_eq!(chosen().await, None);
            };
            Call::for_tenant("theirs").scope(theirs).await;

            store.remove("tiles/a", 10).await.unwrap();
            assert_eq!(chosen().await, Some(2));
            store.remove("tiles/a", 2).await.unwrap();
            import(2).await;
            assert_eq!(chosen().await, None);
        };
        Call::for_tenant("ours").scope(ours).await;
    }
}

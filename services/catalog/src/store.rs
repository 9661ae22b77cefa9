//! The library in SQL. Every statement names its tenant.

mod batch;
mod installs;
mod keys;
mod tile_choices;
mod translations;

use loremesh_diagnostics::Code;
use loremesh_proto::catalog::v1::Document;
use loremesh_runtime::{Error, Result, digest, off_thread, tenant};
use loremesh_store::{Db, Row, Schema, Statement, Transaction, sql};

pub(crate) use self::batch::Batch;
pub(crate) use self::installs::Installed;
pub(crate) use self::keys::KeyFilter;
pub(crate) use self::translations::{Held, NewTranslation, Readers, Replacement};

/// The catalog's tables.
pub const SCHEMA: Schema =
    Schema { service: "catalog", migrations: &[include_str!("../migrations/0001_catalog.sql")] };

#[derive(Clone)]
pub(crate) struct Store {
    db: Db,
}

/// A document's row.
pub(crate) struct Stored {
    pub card: Document,
    pub digest: String,
    pub story_digest: String,
}

pub(crate) struct NewDocument {
    pub card: Document,
    pub listed: bool,
    pub content: Vec<u8>,
    pub story: Option<Vec<u8>>,
}

impl Stored {
    fn read(row: &Row) -> Result<Self> {
        let story_digest = row.text("story_digest")?;
        let card = Document { has_story: !story_digest.is_empty(), ..row.message("card")? };
        Ok(Self { card, digest: row.text("digest")?, story_digest })
    }
}

impl Store {
    pub fn new(db: Db) -> Self {
        Self { db }
    }

    /// False if something that `transaction` requires was not so, and nothing was written.
    async fn commit(&self, transaction: Transaction) -> Result<bool> {
        Ok(self.db.commit(transaction).await?.is_ok())
    }

    /// Stores a document with its content. If its id and version are taken, stores nothing and
    /// returns false.
    pub async fn insert(&self, new: &NewDocument) -> Result<bool> {
        let mut transaction = Transaction::default();
        insert_document(&mut transaction, new)?;
        self.commit(transaction).await
    }

    /// The document with this id and version. Version 0 finds the newest.
    pub async fn find(&self, id: &str, version: u32) -> Result<Option<Stored>> {
        let tenant = tenant()?;
        let find = sql("SELECT card, digest, story_digest FROM documents
             WHERE tenant = $1 AND id = $2 AND $3 IN (0, version) ORDER BY version DESC LIMIT 1");
        self.db
            .row(find.text(&tenant).text(id).int(version))
            .await?
            .as_ref()
            .map(Stored::read)
            .transpose()
    }

    /// Up to `limit` listed documents after this id and version. An empty `kind` is any.
    pub async fn list(
        &self,
        kind: &str,
        (id, version): (&str, u32),
        limit: usize,
    ) -> Result<Vec<Document>> {
        let tenant = tenant()?;
        let list = sql("SELECT card, digest, story_digest FROM documents
             WHERE tenant = $1 AND listed = 1 AND $2 IN ('', kind) AND (id, version) > ($3, $4)
             ORDER BY id, version LIMIT $5");
        let rows =
            self.db.rows(list.text(&tenant).text(kind).text(id).int(version).int(limit)).await?;
        rows.iter().map(|row| Ok(Stored::read(row)?.card)).collect()
    }

    /// Takes a document out of the library; with version 0, all its versions. Its content stays,
    /// for the games that use it.
    pub async fn remove(&self, id: &str, version: u32) -> Result<()> {
        let mut transaction = Transaction::default();
        delete_document(&mut transaction, id, version)?;
        self.commit(transaction).await.map(drop)
    }

    pub async fn is_sampled(&self) -> Result<bool> {
        let tenant = tenant()?;
        let find = sql("SELECT tenant FROM sampled WHERE tenant = $1").text(&tenant);
        Ok(self.db.row(find).await?.is_some())
    }

    pub async fn mark_sampled(&self) -> Result<()> {
        let tenant = tenant()?;
        let mark = sql("INSERT INTO sampled (tenant) VALUES ($1) ON CONFLICT DO NOTHING");
        self.db.write(mark.text(&tenant)).await?;
        Ok(())
    }

    /// Gives a world another story, if neither it nor its story has changed since it was read.
    pub async fn swap_story(&self, world: &Stored, story_digest: &str) -> Result<bool> {
        let tenant = tenant()?;
        let swap = sql("UPDATE documents SET story_digest = $4
             WHERE tenant = $1 AND id = $2 AND version = $6 AND story_digest = $3 AND digest = $5");
        let swap =
            swap.text(&tenant).text(&world.card.id).text(&world.story_digest).text(story_digest);
        Ok(self.db.write(swap.text(&world.digest).int(world.card.version)).await? > 0)
    }

    /// Gives a document other content, if neither it nor its story has changed since it was read.
    pub async fn swap_content(&self, read: &Stored, digest: &str) -> Result<bool> {
        let tenant = tenant()?;
        let swap = sql("UPDATE documents SET digest = $5
             WHERE tenant = $1 AND id = $2 AND version = $6 AND digest = $3 AND story_digest = $4");
        let swap =
            swap.text(&tenant).text(&read.card.id).text(&read.digest).text(&read.story_digest);
        Ok(self.db.write(swap.text(digest).int(read.card.version)).await? > 0)
    }

    /// Stores content that is no document of its own, and returns its digest.
    pub async fn put_content(&self, content: &[u8]) -> Result<String> {
        let (tenant, digest) = (tenant()?, digest(content));
        self.db.write(insert_content(&tenant, &digest, content)).await?;
        Ok(digest)
    }

    pub async fn content(&self, digest: &str) -> Result<Vec<u8>> {
        let tenant = tenant()?;
        let read = sql("SELECT content FROM contents WHERE tenant = $1 AND digest = $2");
        match self.db.row(read.text(&tenant).text(digest)).await? {
            Some(row) => intact(row.bytes("content")?, digest).await,
            None => Err(Error::new(
                Code::UnknownDocument,
                format!("the catalog has no content {digest:?}"),
            )),
        }
    }
}

/// Requires that the id and the version are free.
fn insert_document(transaction: &mut Transaction, new: &NewDocument) -> Result<()> {
    let (tenant, card) = (tenant()?, &new.card);
    let contents = [Some(new.content.as_slice()), new.story.as_deref()];
    let digests = contents.map(|content| content.map(digest).unwrap_or_default());
    let insert = sql("INSERT INTO documents
             (tenant, id, version, kind, listed, card, map_pack_id, digest, story_digest)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT DO NOTHING");
    let insert = insert.text(&tenant).text(&card.id).int(card.version).text(&card.kind);
    let insert = insert.int(new.listed).message(card).text(&card.map_pack_id);
    transaction.require(digests.iter().fold(insert, |insert, it| insert.text(it)), ());
    for (digest, content) in digests.iter().zip(contents) {
        if let Some(content) = content {
            transaction.write(insert_content(&tenant, digest, content));
        }
    }
    Ok(())
}

/// A map pack takes its worlds along.
fn delete_document(transaction: &mut Transaction, id: &str, version: u32) -> Result<()> {
    let tenant = tenant()?;
    for delete in [
        "DELETE FROM documents WHERE tenant = $1 AND $2 IN (id, map_pack_id) AND $3 IN (0, version)",
        "DELETE FROM manifests WHERE tenant = $1 AND id = $2 AND $3 IN (0, version)",
        "DELETE FROM translations WHERE tenant = $1 AND id = $2 AND $3 IN (0, version)",
    ] {
        transaction.write(sql(delete).text(&tenant).text(id).int(version));
    }
    tile_choices::forget_if_gone(transaction, id)
}

/// Stored content, if it still has the digest that it was stored under.
async fn intact(content: Vec<u8>, expected: &str) -> Result<Vec<u8>> {
    match off_thread(move || (digest(&content), content)).await? {
        (found, content) if found == expected => Ok(content),
        _ => Err(Error::new(Code::DamagedData, format!("content {expected} is damaged"))),
    }
}

fn insert_content(tenant: &str, digest: &str, content: &[u8]) -> Statement {
    let insert = sql(
        "INSERT INTO contents (tenant, digest, content) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
    );
    insert.text(tenant).text(digest).bytes(content)
}

#[cfg(test)]
mod tests {
    use loremesh_runtime::Call;
    use loremesh_store::{Location, on_both_databases};

    use super::*;

    on_both_databases!(
        versions_coexist_and_none_is_replaced,
        a_story_is_swapped_only_from_the_one_read
    );

    fn document(id: &str, version: u32, content: &str) -> NewDocument {
        let card =
            Document { id: id.into(), version, kind: "ruleset".into(), ..Document::default() };
        NewDocument { card, listed: true, content: content.into(), story: None }
    }

    async fn versions_coexist_and_none_is_replaced(location: &Location) {
        let store = Store::new(Db::open(location, &SCHEMA).await.unwrap());
        let ours = async {
            for new in [document("a", 10, "ten"), document("a", 2, "two"), document("b", 1, "ten")]
            {
                assert!(store.insert(&new).await.unwrap());
            }
            assert!(
                store
                    .insert(&NewDocument { listed: false, ..document("c", 1, "c") })
                    .await
                    .unwrap()
            );
            assert!(!store.insert(&document("a", 2, "other")).await.unwrap());
            assert!(store.content(&digest(b"other")).await.is_err());

            assert_eq!(store.find("a", 0).await.unwrap().unwrap().card.version, 10);
            assert_eq!(
                store.content(&store.find("a", 2).await.unwrap().unwrap().digest).await.unwrap(),
                b"two"
            );
            let after = store.list("", ("a", 2), 9).await.unwrap();
            assert_eq!(
                after.iter().map(|card| (&*card.id, card.version)).collect::<Vec<_>>(),
                [("a", 10), ("b", 1)]
            );
            assert_eq!(store.list("world", ("", 0), 9).await.unwrap(), []);
        };
        let theirs = async {
            assert!(store.find("a", 0).await.unwrap().is_none());
            assert!(store.content(&digest(b"two")).await.is_err());
            assert_eq!(store.list("", ("", 0), 9).await.unwrap(), []);
        };
        Call::for_tenant("ours").scope(ours).await;
        Call::for_tenant("theirs").scope(theirs).await;
    }

    async fn a_story_is_swapped_only_from_the_one_read(location: &Location) {
        let store = Store::new(Db::open(location, &SCHEMA).await.unwrap());
        let edits = async {
            store
                .insert(&NewDocument { story: Some(b"tale".into()), ..document("w", 0, "land") })
                .await
                .unwrap();
            let read = store.find("w", 0).await.unwrap().unwrap();
            assert_eq!(store.content(&read.story_digest).await.unwrap(), b"tale");
            assert!(store.swap_story(&read, "").await.unwrap());
            assert!(!store.swap_story(&read, "late").await.unwrap());
            assert!(!store.find("w", 0).await.unwrap().unwrap().card.has_story);
        };
        Call::for_tenant("ours").scope(edits).await;
    }
}

//! Indexes and installed packages. Every change of an install is a compare-and-swap of its row.

use loremesh_diagnostics::load;
use loremesh_packages_engine::Manifest;
use loremesh_proto::catalog::v1::{Document, Install, Release};
use loremesh_runtime::{Error, Result, tenant};
use loremesh_store::{Row, Transaction, sql};

use super::translations::{Readers, Replacement, put_manifest};
use super::{Store, delete_document, insert_content};

/// An installed package, as it was read.
pub(crate) struct Installed {
    pub record: Install,
    /// Of the current version.
    pub manifest: Manifest,
    pub ruleset: Document,
    /// The version that is not offered as an update; empty for none.
    pub declined: String,
    record_bytes: Vec<u8>,
}

impl Installed {
    fn read(row: &Row) -> Result<Self> {
        let record: Install = row.message("record")?;
        let (current, ruleset) = current(&record)?;
        Ok(Self {
            manifest: load(current.manifest_json.as_bytes())?,
            ruleset: ruleset.clone(),
            declined: row.text("declined")?,
            record_bytes: row.bytes("record")?,
            record,
        })
    }

    /// Changes nothing, but requires that its row is still as it was read, and locks it.
    fn hold(&self, transaction: &mut Transaction) -> Result<()> {
        let tenant = tenant()?;
        let hold = sql("UPDATE installs SET declined = declined
             WHERE tenant = $1 AND package_id = $2 AND record = $3");
        let hold = hold.text(&tenant).text(&self.manifest.id).bytes(&self.record_bytes);
        transaction.require(hold, ());
        Ok(())
    }
}

fn current(record: &Install) -> Result<(&Release, &Document)> {
    let current = record.current.as_ref().and_then(|it| Some((it, it.card.as_ref()?)));
    current.ok_or_else(|| Error::internal("an install has no current version"))
}

impl Store {
    pub async fn indexes(&self) -> Result<Vec<String>> {
        let tenant = tenant()?;
        let list = sql("SELECT url FROM package_indexes WHERE tenant = $1 ORDER BY url");
        self.db.rows(list.text(&tenant)).await?.iter().map(|row| Ok(row.text("url")?)).collect()
    }

    pub async fn add_index(&self, url: &str) -> Result<()> {
        let tenant = tenant()?;
        let add =
            sql("INSERT INTO package_indexes (tenant, url) VALUES ($1, $2) ON CONFLICT DO NOTHING");
        self.db.write(add.text(&tenant).text(url)).await?;
        Ok(())
    }

    pub async fn remove_index(&self, url: &str) -> Result<bool> {
        let tenant = tenant()?;
        let remove = sql("DELETE FROM package_indexes WHERE tenant = $1 AND url = $2");
        Ok(self.db.write(remove.text(&tenant).text(url)).await? > 0)
    }

    /// Every installed package, by id.
    pub async fn installs(&self) -> Result<Vec<Installed>> {
        let tenant = tenant()?;
        let list =
            sql("SELECT record, declined FROM installs WHERE tenant = $1 ORDER BY package_id");
        self.db.rows(list.text(&tenant)).await?.iter().map(Installed::read).collect()
    }

    pub async fn installed(&self, package_id: &str) -> Result<Option<Installed>> {
        let tenant = tenant()?;
        let find =
            sql("SELECT record, declined FROM installs WHERE tenant = $1 AND package_id = $2");
        let row = self.db.row(find.text(&tenant).text(package_id)).await?;
        row.as_ref().map(Installed::read).transpose()
    }

    /// Puts `after` in the place of `before`, with its ruleset, and drops the packs of any other
    /// version. `content` is that ruleset's, if it is new. False if another change came first.
    pub async fn install(
        &self,
        before: Option<&Installed>,
        after: &Install,
        content: Option<&[u8]>,
    ) -> Result<bool> {
        let (tenant, (release, ruleset)) = (tenant()?, current(after)?);
        let mut transaction = Transaction::default();
        if let Some(before) = before {
            before.hold(&mut transaction)?;
        }
        let claim = match before {
            Some(_) => sql("UPDATE installs SET ruleset_id = $3, record = $4
                 WHERE tenant = $1 AND package_id = $2"),
            None => sql("INSERT INTO installs (tenant, package_id, ruleset_id, record, declined)
                 VALUES ($1, $2, $3, $4, '') ON CONFLICT DO NOTHING"),
        };
        let claim = claim.text(&tenant).text(&ruleset.package_id).text(&ruleset.id).message(after);
        transaction.require(claim, ());
        if before.is_none_or(|before| before.record.current != after.current) {
            if let Some(before) = before {
                delete_document(&mut transaction, &before.ruleset.id, 0)?;
            }
            let insert = sql("INSERT INTO documents
                 (tenant, id, version, kind, listed, card, digest, story_digest)
                 VALUES ($1, $2, $3, $4, 1, $5, $6, '')");
            let insert = insert.text(&tenant).text(&ruleset.id).int(ruleset.version);
            let insert = insert.text(&ruleset.kind).message(ruleset).text(&release.digest);
            transaction.write(insert);
            transaction.write(put_manifest(&tenant, ruleset, &release.manifest_json));
        }
        if let Some(content) = content {
            transaction.write(insert_content(&tenant, &release.digest, content));
        }
        self.commit(transaction).await
    }

    /// False if another change came first.
    pub async fn uninstall(&self, installed: &Installed) -> Result<bool> {
        let tenant = tenant()?;
        let mut transaction = Transaction::default();
        installed.hold(&mut transaction)?;
        let delete = sql("DELETE FROM installs WHERE tenant = $1 AND package_id = $2");
        transaction.write(delete.text(&tenant).text(&installed.manifest.id));
        delete_document(&mut transaction, &installed.ruleset.id, 0)?;
        self.commit(transaction).await
    }

    pub async fn decline(&self, package_id: &str, version: &str) -> Result<()> {
        let tenant = tenant()?;
        let decline =
            sql("UPDATE installs SET declined = $3 WHERE tenant = $1 AND package_id = $2");
        self.db.write(decline.text(&tenant).text(package_id).text(version)).await?;
        Ok(())
    }

    /// Replaces a package's packs. False if the languages or the install have changed since they
    /// were read: whoever changed them sees to the packs.
    pub async fn put_packs(
        &self,
        installed: &Installed,
        readers: &Readers,
        packs: &Replacement,
    ) -> Result<bool> {
        let mut transaction = Transaction::default();
        readers.hold(&mut transaction)?;
        installed.hold(&mut transaction)?;
        packs.write(&installed.ruleset, &mut transaction)?;
        self.commit(transaction).await
    }
}

#[cfg(test)]
mod tests {
    use loremesh_packages_engine::{
        Document as File, check_package, check_translation, write_package,
    };
    use loremesh_runtime::{Call, digest};
    use loremesh_store::{Db, Location, on_both_databases};

    use super::*;
    use crate::store::{NewTranslation, SCHEMA};

    on_both_databases!(
        of_two_installs_at_once_one_wins_whole,
        packs_are_stored_only_for_the_languages_and_the_version_that_were_read
    );

    fn record(version: u32) -> Install {
        let bytes = include_bytes!("../../samples/ruleset.json").into();
        let file =
            write_package(Default::default(), vec![File { name: "ruleset.json".into(), bytes }]);
        let manifest = check_package(&file).value.unwrap().manifest;
        let (id, package_id) = ("road".to_owned(), manifest.id.clone());
        let current = Release {
            manifest_json: serde_json::to_string(&manifest).unwrap(),
            card: Some(Document { id, version, package_id, ..Document::default() }),
            digest: digest(b"rules"),
        };
        Install { current: Some(current), ..Install::default() }
    }

    fn pack(code: &str, keep: &[&str]) -> Replacement {
        let file = format!(r#"{{"_meta": {{"locale": "{code}"}}}}"#);
        let new = NewTranslation::new(check_translation(file.as_bytes(), "").value.unwrap(), "");
        Replacement { new: vec![new], keep: keep.iter().map(|it| it.parse().unwrap()).collect() }
    }

    async fn of_two_installs_at_once_one_wins_whole(location: &Location) {
        let store = Store::new(Db::open(location, &SCHEMA).await.unwrap());
        let ours = async {
            for rivals in [[record(1), record(2)], [record(3), record(4)]] {
                let before = store.installs().await.unwrap().pop();
                let install = |after| store.install(before.as_ref(), after, Some(b"rules"));
                let (one, other) = tokio::join!(install(&rivals[0]), install(&rivals[1]));
                assert_ne!(one.unwrap(), other.unwrap());
                let installed = store.installs().await.unwrap().remove(0);
                assert_eq!(store.list("", ("", 0), 9).await.unwrap(), [installed.ruleset]);
            }
        };
        Call::for_tenant("ours").scope(ours).await;
        assert!(Call::for_tenant("theirs").scope(store.installs()).await.unwrap().is_empty());
    }

    async fn packs_are_stored_only_for_the_languages_and_the_version_that_were_read(
        location: &Location,
    ) {
        let store = Store::new(Db::open(location, &SCHEMA).await.unwrap());
        let changes = async {
            store.install(None, &record(1), Some(b"rules")).await.unwrap();
            let first = store.installs().await.unwrap().remove(0);
            let held = async || -> Vec<_> {
                let held = store.translations(&first.ruleset).await.unwrap();
                held.iter().map(|it| it.language.to_string()).collect()
            };
            let english = store.readers().await.unwrap();
            assert!(store.put_packs(&first, &english, &pack("pt", &[])).await.unwrap());

            store.set_readers(None, Some(&["fr".parse().unwrap()])).await.unwrap();
            store.set_readers(Some(&"de".parse().unwrap()), None).await.unwrap();
            let readers = store.readers().await.unwrap();
            assert_eq!(readers.all().map(|it| it.as_str()).collect::<Vec<_>>(), ["de", "fr"]);
            assert!(!store.put_packs(&first, &english, &pack("ru", &[])).await.unwrap());
            assert!(store.put_packs(&first, &readers, &pack("fr", &["pt-BR"])).await.unwrap());
            assert!(store.put_packs(&first, &readers, &pack("de", &["fr", "de"])).await.unwrap());
            assert_eq!(held().await, ["de", "fr"]);

            assert!(store.install(Some(&first), &record(2), None).await.unwrap());
            assert!(!store.put_packs(&first, &readers, &pack("de", &[])).await.unwrap());
            assert!(!store.uninstall(&first).await.unwrap() && held().await.is_empty());
        };
        Call::for_tenant("ours").scope(changes).await;
    }
}

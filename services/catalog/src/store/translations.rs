//! The library's languages, and what is kept beside a ruleset's version: translations and a manifest.

use loremesh_packages_engine::{CheckedTranslation, Language};
use loremesh_proto::catalog::v1::Document;
use loremesh_runtime::{Error, Result, digest, tenant};
use loremesh_store::{Statement, Transaction, sql};

use super::Store;

/// The languages that a tenant keeps translations in.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Readers {
    pub main: Language,
    pub others: Vec<Language>,
}

impl Readers {
    /// Each once, the main one first.
    pub fn all(&self) -> impl Iterator<Item = &Language> {
        [&self.main].into_iter().chain(self.others.iter().filter(|other| **other != self.main))
    }

    /// Changes nothing, but requires that they are still the tenant's, and locks their row.
    pub(super) fn hold(&self, transaction: &mut Transaction) -> Result<()> {
        let (tenant, others) = (tenant()?, spaced(&self.others));
        let hold = sql("INSERT INTO languages (tenant, main, others) VALUES ($1, $2, $3)
             ON CONFLICT (tenant) DO UPDATE SET main = $2
             WHERE languages.main = $2 AND languages.others = $3");
        transaction.require(hold.text(&tenant).text(self.main.as_str()).text(&others), ());
        Ok(())
    }
}

/// A stored translation, without its content.
pub(crate) struct Held {
    pub language: Language,
    pub digest: String,
    /// The SHA-256 of the pack as it was downloaded; empty for an import.
    pub pack_sha256: String,
}

pub(crate) struct NewTranslation {
    pub held: Held,
    content: Vec<u8>,
}

impl NewTranslation {
    pub fn new(checked: CheckedTranslation, pack_sha256: &str) -> Self {
        let CheckedTranslation { language, content, .. } = checked;
        let held = Held { language, digest: digest(&content), pack_sha256: pack_sha256.into() };
        Self { held, content }
    }
}

/// What a ruleset version's translations become: the new ones, and any stored in `keep`.
#[derive(Default)]
pub(crate) struct Replacement {
    pub new: Vec<NewTranslation>,
    pub keep: Vec<Language>,
}

impl Replacement {
    pub(super) fn write(&self, ruleset: &Document, to: &mut Transaction) -> Result<()> {
        let (tenant, keep) = (tenant()?, spaced(&self.keep));
        let delete = "DELETE FROM translations WHERE tenant = $1 AND id = $2 AND version = $3
             AND replace($4, ' ' || language || ' ', '') = $4";
        to.write(about(delete, &tenant, ruleset).text(&keep));
        for NewTranslation { held, content } in &self.new {
            let put = "INSERT INTO translations
                 (tenant, id, version, language, digest, pack_sha256, content)
                 VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (tenant, id, version, language)
                 DO UPDATE SET digest = $5, pack_sha256 = $6, content = excluded.content";
            let put = about(put, &tenant, ruleset).text(held.language.as_str()).text(&held.digest);
            to.write(put.text(&held.pack_sha256).bytes(content));
        }
        Ok(())
    }
}

impl Store {
    pub async fn readers(&self) -> Result<Readers> {
        let tenant = tenant()?;
        let read = sql("SELECT main, others FROM languages WHERE tenant = $1").text(&tenant);
        let Some(row) = self.db.row(read).await? else {
            return Ok(Readers { main: Language::english(), others: Vec::new() });
        };
        let others = row.text("others")?.split_whitespace().map(language).collect::<Result<_>>()?;
        Ok(Readers { main: language(&row.text("main")?)?, others })
    }

    /// Changes whichever of the two is given.
    pub async fn set_readers(
        &self,
        main: Option<&Language>,
        others: Option<&[Language]>,
    ) -> Result<()> {
        let (tenant, listed) = (tenant()?, spaced(others.unwrap_or_default()));
        let set = sql("INSERT INTO languages (tenant, main, others) VALUES ($1, $2, $3)
             ON CONFLICT (tenant) DO UPDATE SET
             main = CASE WHEN $4 = 1 THEN $2 ELSE languages.main END,
             others = CASE WHEN $5 = 1 THEN $3 ELSE languages.others END");
        let set = set.text(&tenant).text(main.map_or("en", Language::as_str)).text(&listed);
        self.db.write(set.int(main.is_some()).int(others.is_some())).await?;
        Ok(())
    }

    /// The translations of a ruleset's version, by language.
    pub async fn translations(&self, ruleset: &Document) -> Result<Vec<Held>> {
        let tenant = tenant()?;
        let list = "SELECT language, digest, pack_sha256 FROM translations
             WHERE tenant = $1 AND id = $2 AND version = $3 ORDER BY language";
        let rows = self.db.rows(about(list, &tenant, ruleset)).await?;
        let held = rows.iter().map(|row| {
            let (digest, pack_sha256) = (row.text("digest")?, row.text("pack_sha256")?);
            Ok(Held { language: language(&row.text("language")?)?, digest, pack_sha256 })
        });
        held.collect()
    }

    /// A translation's content, unless it has been replaced meanwhile.
    pub async fn translation(&self, ruleset: &Document, held: &Held) -> Result<Option<Vec<u8>>> {
        let tenant = tenant()?;
        let read = "SELECT content FROM translations
             WHERE tenant = $1 AND id = $2 AND version = $3 AND digest = $4";
        match self.db.row(about(read, &tenant, ruleset).text(&held.digest)).await? {
            Some(row) => super::intact(row.bytes("content")?, &held.digest).await.map(Some),
            None => Ok(None),
        }
    }

    /// The manifest of the package that a ruleset came in, as JSON.
    pub async fn manifest(&self, ruleset: &Document) -> Result<Option<String>> {
        let tenant = tenant()?;
        let read = "SELECT manifest FROM manifests WHERE tenant = $1 AND id = $2 AND version = $3";
        let row = self.db.row(about(read, &tenant, ruleset)).await?;
        Ok(row.map(|row| row.text("manifest")).transpose()?)
    }

    /// Keeps what came with an imported ruleset, unless that has been removed meanwhile.
    pub async fn put_beside(
        &self,
        ruleset: &Document,
        manifest: Option<&str>,
        translations: Option<&Replacement>,
    ) -> Result<()> {
        let tenant = tenant()?;
        let hold =
            "UPDATE documents SET listed = listed WHERE tenant = $1 AND id = $2 AND version = $3";
        let mut transaction = Transaction::default();
        transaction.require(about(hold, &tenant, ruleset), ());
        if let Some(manifest) = manifest {
            transaction.write(put_manifest(&tenant, ruleset, manifest));
        }
        if let Some(translations) = translations {
            translations.write(ruleset, &mut transaction)?;
        }
        self.commit(transaction).await.map(drop)
    }
}

pub(super) fn put_manifest(tenant: &str, ruleset: &Document, manifest: &str) -> Statement {
    let put = "INSERT INTO manifests (tenant, id, version, manifest) VALUES ($1, $2, $3, $4)
         ON CONFLICT (tenant, id, version) DO UPDATE SET manifest = $4";
    about(put, tenant, ruleset).text(manifest)
}

/// A statement whose first three arguments name a ruleset's version.
fn about(text: &'static str, tenant: &str, ruleset: &Document) -> Statement {
    sql(text).text(tenant).text(&ruleset.id).int(ruleset.version)
}

/// Each code between spaces, so that SQL can look for one.
fn spaced(languages: &[Language]) -> String {
    languages.iter().map(|language| format!(" {language} ")).collect()
}

fn language(code: &str) -> Result<Language> {
    code.parse().map_err(Error::internal)
}

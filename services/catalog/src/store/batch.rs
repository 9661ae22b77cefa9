//! Storing many things at once.

use std::collections::BTreeMap;

use loremesh_proto::catalog::v1::Document;
use loremesh_runtime::{Result, digest, tenant};
use loremesh_store::Transaction;

use super::{NewDocument, Replacement, Store, insert_content, insert_document};

/// What is stored together or not at all.
#[derive(Default)]
pub(crate) struct Batch {
    pub documents: Vec<NewDocument>,
    /// Content that is no document of its own, by digest.
    pub contents: BTreeMap<String, Vec<u8>>,
    /// For a ruleset among the documents.
    pub translations: Option<(Document, Replacement)>,
}

impl Batch {
    /// Adds content, and returns its digest; for none, the empty one.
    pub fn add(&mut self, content: Option<Vec<u8>>) -> String {
        let Some(content) = content else { return String::new() };
        let digest = digest(&content);
        self.contents.insert(digest.clone(), content);
        digest
    }
}

impl Store {
    /// If one document's id and version are taken, stores nothing and returns false.
    pub async fn insert_all(&self, batch: &Batch) -> Result<bool> {
        let tenant = tenant()?;
        let mut transaction = Transaction::default();
        for new in &batch.documents {
            insert_document(&mut transaction, new)?;
        }
        for (digest, content) in &batch.contents {
            transaction.write(insert_content(&tenant, digest, content));
        }
        if let Some((ruleset, translations)) = &batch.translations {
            translations.write(ruleset, &mut transaction)?;
        }
        self.commit(transaction).await
    }
}

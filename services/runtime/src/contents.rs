//! Reading stored documents from the catalog.

use loremesh_diagnostics::Code;
use loremesh_proto::catalog::v1::ReadContentRequest;
use loremesh_proto::catalog::v1::content_service_client::ContentServiceClient;
use sha2::{Digest, Sha256};

use crate::{Error, Peer, Result};

/// The name of a document with this content: its SHA-256 in hex.
pub fn digest(content: &[u8]) -> String {
    hex::encode(Sha256::digest(content))
}

/// The catalog's documents, by digest.
#[derive(Clone)]
pub struct Contents(ContentServiceClient<Peer>);

impl Contents {
    /// Reads from this catalog.
    pub fn new(catalog: Peer) -> Self {
        Self(ContentServiceClient::new(catalog))
    }

    /// A whole document, checked against its digest.
    pub async fn read(&self, wanted: &str) -> Result<Vec<u8>> {
        // A peer repeats only a stream that has not begun, and a replica may die halfway through.
        match self.read_once(wanted).await {
            Err(error) if error.code() == Some(Code::Unavailable) => self.read_once(wanted).await,
            read => read,
        }
    }

    async fn read_once(&self, wanted: &str) -> Result<Vec<u8>> {
        let request = ReadContentRequest { digest: wanted.to_owned() };
        let mut chunks = self.0.clone().read_content(request).await?.into_inner();
        let (mut content, mut hash) = (Vec::new(), Sha256::new());
        while let Some(message) = chunks.message().await? {
            hash.update(&message.chunk);
            content.extend(message.chunk);
        }
        if hex::encode(hash.finalize()) != wanted {
            return Err(Error::new(
                Code::DamagedData,
                format!("document {wanted} does not match its digest"),
            ));
        }
        Ok(content)
    }
}

//! People files and overlays, parsed once for each digest.

use std::sync::Arc;

use loremesh_diagnostics::Fault;
use loremesh_rules_engine::{Overlay, People};
use loremesh_runtime::{Cache, Contents, Result, off_thread};

/// The stored documents of one kind.
pub struct Parsed<T> {
    contents: Contents,
    cache: Cache<String, T>,
    load: fn(&[u8]) -> Result<T, Fault>,
}

/// What games have from their map packs.
pub struct Packs {
    pub people: Parsed<People>,
    pub overlays: Parsed<Overlay>,
}

impl Packs {
    pub fn new(contents: Contents) -> Self {
        Self {
            people: Parsed {
                contents: contents.clone(),
                cache: Cache::default(),
                load: People::load,
            },
            overlays: Parsed { contents, cache: Cache::default(), load: Overlay::load },
        }
    }
}

impl<T: Send + Sync + 'static> Parsed<T> {
    /// `None` for an empty digest.
    pub async fn get(&self, digest: &str) -> Result<Option<Arc<T>>> {
        if digest.is_empty() {
            return Ok(None);
        }
        let parse = async {
            let (content, load) = (self.contents.read(digest).await?, self.load);
            off_thread(move || Ok((load(&content)?, content.len()))).await?
        };
        self.cache.get(digest.to_owned(), parse).await.map(Some)
    }
}

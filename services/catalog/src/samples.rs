//! The sample campaign, a map pack that a new library starts with.

use include_dir::{Dir, include_dir};
use loremesh_diagnostics::Code;
use loremesh_runtime::{Error, Result, off_thread};

use crate::calls::Shelf;
use crate::{Against, Authored, Catalog, MAP_PACK_FILE, inspect};

static SAMPLES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/samples");

/// A file of the sample campaign.
pub fn sample_file(path: &str) -> Option<&'static [u8]> {
    Some(SAMPLES.get_file(path)?.contents())
}

impl Catalog {
    /// Stores the sample campaign, once.
    pub(crate) async fn offer_samples(&self) -> Result<()> {
        if self.store.is_sampled().await? {
            return Ok(());
        }
        let checked = off_thread(|| {
            let beside = |path: &str| sample_file(path).map(<[u8]>::to_vec);
            let manifest = beside(MAP_PACK_FILE).unwrap_or_default();
            inspect(&manifest, Against { beside: &beside, ..Against::default() }).checked
        });
        let (Authored::MapPack(pack), _) =
            checked.await?.accept(Code::InvalidFile, "the sample")?
        else {
            return Err(Error::internal("the sample is not a map pack"));
        };
        self.import_map_pack(*pack, Shelf::Samples, false).await?;
        self.store.mark_sampled().await
    }
}

//! A picture of a world in the library, and the tiles that a game's maps are drawn with.

use std::collections::BTreeMap;

use loremesh_cartography::{family, family_id, written};
use loremesh_proto::catalog::v1::*;
use loremesh_proto::world::v1::Drawing;
use loremesh_runtime::{Result, off_thread};
use loremesh_tiles::{Pack, Style};
use loremesh_world_engine::World;

use super::tile_packs::tile_pack_id;
use crate::{Catalog, Kind};

/// All that a world's picture depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct DrawingOrder {
    title: String,
    world_digest: String,
    /// The digest of every family's chosen pack: only the loaded world says which is its own.
    packs: BTreeMap<String, String>,
}

impl Catalog {
    pub(crate) async fn draw_world(&self, request: DrawWorldRequest) -> Result<DrawWorldResponse> {
        let world = self.find(&request.world_id, 0, Kind::World).await?;
        let chosen = self.store.tile_choices().await?.into_iter();
        let packs = chosen.map(|(family, pack)| (family, pack.digest)).collect();
        let order = DrawingOrder { title: world.card.name, world_digest: world.digest, packs };
        let drawing = self.drawings.get(order.clone(), self.draw(order)).await?;
        Ok(DrawWorldResponse { drawing: Some(Drawing::clone(&drawing)) })
    }

    async fn draw(&self, order: DrawingOrder) -> Result<(Drawing, usize)> {
        let content = self.store.content(&order.world_digest).await?;
        let world = off_thread(move || World::load(&content)).await??;
        let family_id = family_id(&world.snapshot().kit).unwrap_or_default().to_owned();
        let file = match order.packs.get(&family_id) {
            Some(digest) => Some(self.store.content(digest).await?),
            None => None,
        };
        let png = off_thread(move || {
            let (pack, snapshot) =
                (file.map(|file| Pack::load(&file)).transpose()?, world.snapshot());
            let style = Style { family: family(&snapshot.kit), pack: pack.as_ref() };
            written::overworld(&order.title, snapshot)?.draw(style).png()
        })
        .await??;
        let size = png.len();
        Ok((Drawing { png, family: family_id, ..Drawing::default() }, size))
    }

    pub(crate) async fn find_tiles(&self, request: FindTilesRequest) -> Result<FindTilesResponse> {
        let named = match request.pack_id.as_str() {
            "" => None,
            own_id => self.store.find(&tile_pack_id(own_id), 0).await?,
        };
        // A hand map may name a pack that this library lacks, and is then drawn as the others are.
        let pack = match named {
            None => self.store.tile_choices().await?.remove(&request.family),
            named => named,
        };
        Ok(FindTilesResponse { digest: pack.map(|pack| pack.digest).unwrap_or_default() })
    }
}

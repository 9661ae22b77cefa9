//! A picture of a world in the library, and the tiles that a game's maps are drawn with.

use loremesh_cartography::{family, family_id, written};
use loremesh_proto::catalog::v1::*;
use loremesh_proto::world::v1::Drawing;
use loremesh_runtime::{Result, off_thread};
use loremesh_tiles::{Pack, Style};
use loremesh_world_engine::World;

use crate::{Catalog, Kind};

impl Catalog {
    pub(crate) async fn draw_world(&self, request: DrawWorldRequest) -> Result<DrawWorldResponse> {
        let stored = self.find(&request.world_id, 0, Kind::World).await?;
        let content = self.store.content(&stored.digest).await?;
        let world = off_thread(move || World::load(&content)).await??;
        let family_id = family_id(&world.snapshot().kit).unwrap_or_default().to_owned();
        let file = match self.store.tile_choices().await?.get(&family_id) {
            Some(pack) => Some(self.store.content(&pack.digest).await?),
            None => None,
        };
        let png = off_thread(move || {
            let (pack, snapshot) =
                (file.map(|file| Pack::load(&file)).transpose()?, world.snapshot());
            let style = Style { family: family(&snapshot.kit), pack: pack.as_ref() };
            written::overworld(&stored.card.name, snapshot)?.draw(style).png()
        })
        .await??;
        let drawing = Drawing { png, family: family_id, ..Drawing::default() };
        Ok(DrawWorldResponse { drawing: Some(drawing) })
    }

    pub(crate) async fn find_tiles(&self, request: FindTilesRequest) -> Result<FindTilesResponse> {
        // A hand map may name a pack that this library lacks, and is then drawn as the others are.
        let pack = match self.find_optional(&request.pack_id, Kind::TilePack).await {
            Ok(Some(named)) => Some(named),
            _ => self.store.tile_choices().await?.remove(&request.family),
        };
        Ok(FindTilesResponse { digest: pack.map(|pack| pack.digest).unwrap_or_default() })
    }
}

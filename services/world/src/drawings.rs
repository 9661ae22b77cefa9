//! Maps as pictures, drawn once for each thing that they can show.

use loremesh_cartography::{Scene, family, family_id};
use loremesh_proto::catalog::v1::FindTilesRequest;
use loremesh_proto::catalog::v1::content_service_client::ContentServiceClient;
use loremesh_proto::world::v1::{Drawing, ShowResponse};
use loremesh_runtime::{Cache, Contents, Peer, Result, off_thread};
use loremesh_tiles::{Pack, Style};
use loremesh_world_engine::World;

pub(crate) struct Drawings {
    catalog: ContentServiceClient<Peer>,
    contents: Contents,
    drawn: Cache<Order, Drawing>,
}

/// All that a drawing depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Order {
    scene: Scene,
    family: String,
    pack_digest: String,
    season: String,
}

impl Drawings {
    pub fn new(catalog: Peer) -> Self {
        let contents = Contents::new(catalog.clone());
        Self { catalog: ContentServiceClient::new(catalog), contents, drawn: Cache::default() }
    }

    pub async fn draw(&self, world: &World, shown: &ShowResponse) -> Result<Drawing> {
        let kit = &world.snapshot().kit;
        let wanted = FindTilesRequest {
            family: family_id(kit).unwrap_or_default().to_owned(),
            pack_id: shown.map.as_ref().map(|map| map.pack.clone()).unwrap_or_default(),
        };
        let order = Order {
            scene: Scene::of(world.snapshot(), shown)?,
            family: wanted.family.clone(),
            pack_digest: self.catalog.clone().find_tiles(wanted).await?.into_inner().digest,
            season: shown.season.clone(),
        };
        let (key, family) = (order.clone(), family(kit));
        let draw = async {
            let file = match order.pack_digest.as_str() {
                "" => None,
                digest => Some(self.contents.read(digest).await?),
            };
            off_thread(move || {
                let pack = file.map(|file| Pack::load(&file)).transpose()?;
                let pack = pack.map(|pack| pack.in_season(&order.season));
                let drawing = order.scene.draw(Style { family, pack: pack.as_ref() })?;
                let size = drawing.png.len();
                Ok((Drawing { family: order.family, ..drawing }, size))
            })
            .await?
        };
        Ok(Drawing::clone(&*self.drawn.get(key, draw).await?))
    }
}

//! All six services in this process, called through their gateway.

use std::cell::Cell;

use anyhow::{Context, Result};
use loremesh_gateway::Reach;
use loremesh_proto::catalog::v1::ImportFileRequest;
use loremesh_proto::catalog::v1::catalog_service_client::CatalogServiceClient;
use loremesh_proto::game::v1::game_service_client::GameServiceClient;
use loremesh_proto::game::v1::{BeginTurnRequest, CommitTurnRequest, CreateGameRequest, Turn};
use loremesh_runtime::Peer;
use loremesh_runtime::settings::Settings;
use loremesh_store::Location;
use tempfile::TempDir;

pub const RULESET: &str = "sample/lantern-road";
pub const WORLD: &str = "sample-world";

pub struct Mesh {
    gateway: Peer,
    serial: Cell<u32>,
    _data: TempDir,
}

impl Mesh {
    pub async fn start() -> Result<Self> {
        let data = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
        let (location, settings) = (Location::Folder(data.path().into()), Settings::default());
        let catalog = Peer::local(loremesh_catalog::start(&location, &settings.fetch).await?);
        let peers = loremesh_game::Peers {
            rules: Peer::local(loremesh_rules::start(catalog.clone(), None)),
            story: Peer::local(loremesh_story::start(catalog.clone())),
            world: Peer::local(loremesh_world::start(catalog.clone())),
            catalog,
        };
        let game = loremesh_game::start(&location, peers.clone(), &settings.narrator).await?;
        let loremesh_game::Peers { catalog, rules, story, world } = peers;
        let peers =
            loremesh_gateway::Peers { catalog, rules, story, world, game: Peer::local(game) };
        let gateway = Peer::local(loremesh_gateway::start(peers, Reach::Process, &settings).await?);
        Ok(Self { gateway, serial: Cell::new(0), _data: data })
    }

    pub fn games(&self) -> GameServiceClient<Peer> {
        GameServiceClient::new(self.gateway.clone())
    }

    pub fn catalog(&self) -> CatalogServiceClient<Peer> {
        CatalogServiceClient::new(self.gateway.clone())
    }

    /// A name that no earlier document has had, so that no cache knows the one that holds it.
    pub fn new_name(&self) -> String {
        format!("grown-{}", self.serial.replace(self.serial.get() + 1))
    }

    /// Returns the document's id.
    pub async fn import(&self, content: Vec<u8>) -> Result<String> {
        let import = ImportFileRequest { content, ..Default::default() };
        Ok(self.catalog().import_file(import).await?.into_inner().id)
    }

    /// Returns the game's id.
    pub async fn create(&self, request: CreateGameRequest) -> Result<String> {
        let request = CreateGameRequest { seed: Some(1), ..request };
        Ok(self.games().create_game(request).await?.into_inner().game.context("no game")?.id)
    }

    pub async fn play(&self, game_id: &str, message: &str, reply: &str) -> Result<Turn> {
        let (game_id, message, reply) = (game_id.to_owned(), message.into(), reply.into());
        let begin = BeginTurnRequest { game_id: game_id.clone(), message, ..Default::default() };
        let turn_token = self.games().begin_turn(begin).await?.into_inner().turn_token;
        let commit = CommitTurnRequest { game_id, turn_token, reply, ..Default::default() };
        self.games().commit_turn(commit).await?.into_inner().turn.context("no turn")
    }
}

/// The sample's ruleset and world.
pub fn sample_setup() -> CreateGameRequest {
    CreateGameRequest { ruleset_id: RULESET.into(), world_id: WORLD.into(), ..Default::default() }
}

/// About this many bytes of narration, with names that a story looks for.
pub fn narration(bytes: usize) -> String {
    const SENTENCE: &str = "Odile Marchpane lifts the lamp, and the road to Pennyford shines. ";
    SENTENCE.repeat(bytes / SENTENCE.len())
}

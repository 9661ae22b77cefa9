//! The world service: the world engine, with worlds cached by digest.

mod drawings;

use std::sync::Arc;

use loremesh_proto::world::v1::world_evaluator_service_server::{
    WorldEvaluatorService, WorldEvaluatorServiceServer,
};
use loremesh_proto::world::v1::*;
use loremesh_runtime::{
    Cache, Contents, Exposure, Peer, Readiness, Result, limits, node, off_thread, serve_calls,
};
use loremesh_world_engine::{self as engine, Setting, StoryOutline, World};
use tonic::service::Routes;

use crate::drawings::Drawings;

struct Worlds {
    contents: Contents,
    drawings: Drawings,
    cache: Cache<String, World>,
    stories: Cache<String, StoryOutline>,
}

/// A game's documents, held for the length of a call.
struct Documents {
    world: Option<Arc<World>>,
    story: Option<Arc<StoryOutline>>,
}

impl Documents {
    fn setting(&self) -> Setting<'_> {
        Setting { world: self.world.as_deref(), story: self.story.as_deref() }
    }
}

/// Makes the service.
pub fn start(catalog: Peer) -> axum::Router {
    let worlds = Worlds {
        drawings: Drawings::new(catalog.clone()),
        contents: Contents::new(catalog),
        cache: Cache::default(),
        stories: Cache::default(),
    };
    let routes = Routes::new(
        WorldEvaluatorServiceServer::new(worlds).max_decoding_message_size(limits::MESSAGE_BYTES),
    );
    node("world", Exposure::Internal, routes.into_axum_router(), Readiness::always())
}

serve_calls! {
    WorldEvaluatorService, Worlds,
    start(StartRequest) -> StartResponse;
    apply(ApplyRequest) -> ApplyResponse;
    advance(AdvanceRequest) -> AdvanceResponse;
    set_clock(SetClockRequest) -> SetClockResponse;
    act(ActRequest) -> ActResponse;
    show(ShowRequest) -> ShowResponse;
    board(BoardRequest) -> BoardResponse;
    draw(DrawRequest) -> DrawResponse;
    describe(DescribeRequest) -> DescribeResponse;
}

impl Worlds {
    async fn world(&self, digest: &str) -> Result<Option<Arc<World>>> {
        if digest.is_empty() {
            return Ok(None);
        }
        let load = async {
            let content = self.contents.read(digest).await?;
            let size = content.len();
            Ok((off_thread(move || World::load(&content)).await??, size))
        };
        self.cache.get(digest.to_owned(), load).await.map(Some)
    }

    async fn documents(&self, world_digest: &str, story_digest: &str) -> Result<Documents> {
        let world = self.world(world_digest).await?;
        if story_digest.is_empty() {
            return Ok(Documents { world, story: None });
        }
        let load = async {
            let content = self.contents.read(story_digest).await?;
            let size = content.len();
            Ok((off_thread(move || StoryOutline::load(&content)).await??, size))
        };
        Ok(Documents { world, story: Some(self.stories.get(story_digest.to_owned(), load).await?) })
    }

    async fn start(&self, request: StartRequest) -> Result<StartResponse> {
        let documents = self.documents(&request.world_digest, &request.story_digest).await?;
        Ok(engine::start(documents.setting(), request)?)
    }

    async fn apply(&self, request: ApplyRequest) -> Result<ApplyResponse> {
        let documents = self.documents(&request.world_digest, &request.story_digest).await?;
        Ok(engine::apply(documents.setting(), request)?)
    }

    async fn advance(&self, request: AdvanceRequest) -> Result<AdvanceResponse> {
        let documents = self.documents(&request.world_digest, &request.story_digest).await?;
        Ok(engine::advance(documents.setting(), request)?)
    }

    async fn set_clock(&self, request: SetClockRequest) -> Result<SetClockResponse> {
        let documents = self.documents(&request.world_digest, &request.story_digest).await?;
        Ok(engine::set_clock(documents.setting(), request)?)
    }

    async fn act(&self, request: ActRequest) -> Result<ActResponse> {
        let documents = self.documents(&request.world_digest, &request.story_digest).await?;
        Ok(engine::act(documents.setting(), request)?)
    }

    async fn show(&self, request: ShowRequest) -> Result<ShowResponse> {
        let documents = self.documents(&request.world_digest, &request.story_digest).await?;
        Ok(off_thread(move || engine::show(documents.setting(), request)).await??)
    }

    async fn board(&self, request: BoardRequest) -> Result<BoardResponse> {
        let documents = self.documents(&request.world_digest, &request.story_digest).await?;
        Ok(engine::board(documents.setting(), request)?)
    }

    async fn draw(&self, request: DrawRequest) -> Result<DrawResponse> {
        let map = request.map.unwrap_or_default();
        let world = self.world(&map.world_digest).await?;
        let shown = self.show(map).await?;
        let drawing = match world {
            Some(world) => Some(self.drawings.draw(&world, &shown).await?),
            None => None,
        };
        Ok(DrawResponse { drawing })
    }

    async fn describe(&self, request: DescribeRequest) -> Result<DescribeResponse> {
        let documents = self.documents(&request.world_digest, &request.story_digest).await?;
        Ok(engine::describe(documents.setting(), request)?)
    }
}

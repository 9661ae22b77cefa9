//! The story service: the story engine, with compiled scripts cached by digest.

use std::sync::Arc;

use loremesh_proto::story::v1::story_evaluator_service_server::{
    StoryEvaluatorService, StoryEvaluatorServiceServer,
};
use loremesh_proto::story::v1::*;
use loremesh_runtime::{
    Cache, Contents, Exposure, Peer, Readiness, Result, limits, node, off_thread, serve_calls,
};
use loremesh_story_engine::{self as engine, Script};
use loremesh_world_engine::World;
use tonic::service::Routes;

struct Stories {
    contents: Contents,
    cache: Cache<StoryPin, Script>,
}

/// Makes the service.
pub fn start(catalog: Peer) -> axum::Router {
    let stories = Stories { contents: Contents::new(catalog), cache: Cache::default() };
    let routes = Routes::new(
        StoryEvaluatorServiceServer::new(stories).max_decoding_message_size(limits::MESSAGE_BYTES),
    );
    node("story", Exposure::Internal, routes.into_axum_router(), Readiness::always())
}

serve_calls! {
    StoryEvaluatorService, Stories,
    open(OpenRequest) -> OpenResponse;
    mark(MarkRequest) -> MarkResponse;
    describe(DescribeRequest) -> DescribeResponse;
}

impl Stories {
    async fn script(&self, pin: Option<&StoryPin>) -> Result<Option<Arc<Script>>> {
        match pin.filter(|pin| !pin.story_digest.is_empty()) {
            Some(pin) => self.cache.get(pin.clone(), self.compile(pin)).await.map(Some),
            None => Ok(None),
        }
    }

    async fn compile(&self, pin: &StoryPin) -> Result<(Script, usize)> {
        let story = self.contents.read(&pin.story_digest).await?;
        let world = match pin.world_digest.as_str() {
            "" => None,
            digest => Some(self.contents.read(digest).await?),
        };
        off_thread(move || {
            let gazetteer =
                world.as_deref().map(World::load).transpose()?.map(|world| world.gazetteer());
            let size = story.len() + world.map_or(0, |world| world.len());
            Ok((Script::compile(&story, &gazetteer.unwrap_or_default())?, size))
        })
        .await?
    }

    async fn open(&self, request: OpenRequest) -> Result<OpenResponse> {
        Ok(engine::open(self.script(request.story.as_ref()).await?.as_deref(), request)?)
    }

    async fn mark(&self, request: MarkRequest) -> Result<MarkResponse> {
        Ok(engine::mark(self.script(request.story.as_ref()).await?.as_deref(), request)?)
    }

    async fn describe(&self, request: DescribeRequest) -> Result<DescribeResponse> {
        Ok(engine::describe(self.script(request.story.as_ref()).await?.as_deref(), request)?)
    }
}

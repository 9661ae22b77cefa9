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
    start(StartRequest) -> StartResponse;
    open(OpenRequest) -> OpenResponse;
    explain(ExplainRequest) -> ExplainResponse;
    mark(MarkRequest) -> MarkResponse;
    preview(PreviewRequest) -> PreviewResponse;
    next_session(NextSessionRequest) -> NextSessionResponse;
    describe(DescribeRequest) -> DescribeResponse;
}

impl Stories {
    async fn script(&self, pin: &Option<StoryPin>) -> Result<Arc<Script>> {
        // All games that have neither file share one blank script, which needs no world.
        let pin =
            pin.clone().filter(|it| !it.story_digest.is_empty() || !it.people_digest.is_empty());
        let pin = StoryPin { has_overlay: false, ..pin.unwrap_or_default() };
        self.cache.get(pin.clone(), self.compile(&pin)).await
    }

    async fn read(&self, digest: &str) -> Result<Option<Vec<u8>>> {
        if digest.is_empty() { Ok(None) } else { self.contents.read(digest).await.map(Some) }
    }

    async fn compile(&self, pin: &StoryPin) -> Result<(Script, usize)> {
        let story = self.read(&pin.story_digest).await?;
        let people = self.read(&pin.people_digest).await?;
        let world = self.read(&pin.world_digest).await?;
        off_thread(move || {
            let gazetteer =
                world.as_deref().map(World::load).transpose()?.map(|world| world.gazetteer());
            let gazetteer = gazetteer.unwrap_or_default();
            let script = Script::compile(story.as_deref(), people.as_deref(), &gazetteer)?;
            Ok((script, [story, people, world].iter().flatten().map(|file| file.len()).sum()))
        })
        .await?
    }

    async fn start(&self, request: StartRequest) -> Result<StartResponse> {
        Ok(engine::start(&*self.script(&request.story).await?, request)?)
    }

    async fn open(&self, request: OpenRequest) -> Result<OpenResponse> {
        Ok(engine::open(&*self.script(&request.story).await?, request)?)
    }

    async fn explain(&self, request: ExplainRequest) -> Result<ExplainResponse> {
        let pin = request.open.as_ref().and_then(|open| open.story.clone());
        Ok(engine::explain(&*self.script(&pin).await?, request)?)
    }

    async fn mark(&self, request: MarkRequest) -> Result<MarkResponse> {
        Ok(engine::mark(&*self.script(&request.story).await?, request)?)
    }

    async fn preview(&self, request: PreviewRequest) -> Result<PreviewResponse> {
        Ok(engine::preview(&*self.script(&request.story).await?, request)?)
    }

    async fn next_session(&self, request: NextSessionRequest) -> Result<NextSessionResponse> {
        Ok(engine::next_session(request)?)
    }

    async fn describe(&self, request: DescribeRequest) -> Result<DescribeResponse> {
        Ok(engine::describe(&*self.script(&request.story).await?, request)?)
    }
}

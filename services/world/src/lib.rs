//! The world service: the world engine, with worlds cached by digest.

use std::sync::Arc;

use loremesh_proto::world::v1::world_evaluator_service_server::{
    WorldEvaluatorService, WorldEvaluatorServiceServer,
};
use loremesh_proto::world::v1::*;
use loremesh_runtime::{
    Cache, Contents, Exposure, Peer, Readiness, Result, limits, node, off_thread, serve_calls,
};
use loremesh_world_engine::{self as engine, World};
use tonic::service::Routes;

struct Worlds {
    contents: Contents,
    cache: Cache<String, World>,
}

/// Makes the service.
pub fn start(catalog: Peer) -> axum::Router {
    let worlds = Worlds { contents: Contents::new(catalog), cache: Cache::default() };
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

    async fn start(&self, request: StartRequest) -> Result<StartResponse> {
        Ok(engine::start(self.world(&request.world_digest).await?.as_deref(), request)?)
    }

    async fn apply(&self, request: ApplyRequest) -> Result<ApplyResponse> {
        Ok(engine::apply(self.world(&request.world_digest).await?.as_deref(), request)?)
    }

    async fn advance(&self, request: AdvanceRequest) -> Result<AdvanceResponse> {
        Ok(engine::advance(self.world(&request.world_digest).await?.as_deref(), request)?)
    }

    async fn set_clock(&self, request: SetClockRequest) -> Result<SetClockResponse> {
        Ok(engine::set_clock(self.world(&request.world_digest).await?.as_deref(), request)?)
    }

    async fn describe(&self, request: DescribeRequest) -> Result<DescribeResponse> {
        Ok(engine::describe(self.world(&request.world_digest).await?.as_deref(), request)?)
    }
}

//! The gateway: the one open port. It checks keys, routes, translates gRPC-Web and JSON, and serves
//! the web table. No game logic.

mod api;
mod guard;
mod json;
mod relay;
mod story_routes;
mod streams;
mod view;
mod web;

use std::sync::Arc;

use anyhow::bail;
use axum::Router;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::middleware::from_fn_with_state;
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use http::header::CONTENT_TYPE;
use loremesh_diagnostics::Code;
use loremesh_runtime::settings::Settings;
use loremesh_runtime::{Error, Exposure, Peer, Protocol, Readiness, Result, bounded, node};
use tonic_web::GrpcWebLayer;
use tower::{Layer, ServiceExt};

use crate::api::Upstream;
pub use crate::guard::Reach;
use crate::guard::{Guard, Pass};
use crate::relay::Relay;

/// The services behind the gateway.
pub struct Peers {
    pub catalog: Peer,
    pub rules: Peer,
    pub story: Peer,
    pub world: Peer,
    pub game: Peer,
}

impl Peers {
    fn by_name(&self) -> [(&'static str, &Peer); 5] {
        let Self { catalog, rules, story, world, game } = self;
        [("catalog", catalog), ("rules", rules), ("story", story), ("world", world), ("game", game)]
    }
}

/// Makes the gateway.
pub async fn start(peers: Peers, reach: Reach, settings: &Settings) -> anyhow::Result<Router> {
    let guard = Arc::new(Guard::new(peers.catalog.clone(), reach, settings));
    if reach == Reach::Network && guard.keyring.is_surely_keyless().await {
        bail!(
            "a server that listens beyond loopback needs a key, and there is none: run `loremesh \
             keys create --tenant default --role admin`, or give the catalog LOREMESH_KEYS__ADMIN"
        );
    }

    let upstreams = api::upstreams(&peers)?;
    let mut readiness = Readiness::always();
    let mut routes =
        api::reflection(&upstreams).merge(story_routes::routes(&peers)).merge(web::routes());
    for upstream in upstreams {
        let path = format!("/{}/{{method}}", upstream.service.full_name());
        readiness = readiness.serving(upstream.service.full_name());
        routes = routes.route(&path, any(serve).with_state(Arc::new(upstream)));
    }
    for (name, peer) in peers.by_name() {
        readiness = readiness.with_peer(name, peer.clone());
    }

    let cors = from_fn_with_state(guard.pages.clone(), guard::allow_origins);
    let guarded = from_fn_with_state(guard, guard::check).layer(bounded(routes));
    let node =
        node("gateway", Exposure::Public, Router::new().fallback_service(guarded), readiness);
    let health = any(check_health).with_state(api::health(node.clone())?);
    let routes = Router::new().route("/grpc.health.v1.Health/Check", health).fallback_service(node);
    Ok(Router::new().fallback_service(cors.layer(any(translate_grpc_web).with_state::<()>(routes))))
}

async fn serve(State(upstream): State<Arc<Upstream>>, request: Request) -> Response {
    let protocol = Protocol::of(request.headers());
    forward(&upstream, protocol, request).await.unwrap_or_else(|error| protocol.refuse(error))
}

async fn forward(
    upstream: &Upstream,
    protocol: Protocol,
    mut request: Request,
) -> Result<Response> {
    let method = upstream.method(request.uri().path())?;
    let pass = std::mem::take(request.extensions_mut()).remove::<Pass>();
    let pass = pass.ok_or_else(|| Error::internal("a call got past the guard"))?;
    let player = Some(pass.caller.clone()).filter(|caller| caller.is_player());
    let relay = Relay { peer: upstream.peer.clone(), method, player };

    let (sends_stream, gets_stream) =
        (relay.method.is_client_streaming(), relay.method.is_server_streaming());
    let unserved = |message| Err(Error::new(Code::UnknownCall, message));
    match (protocol, sends_stream, gets_stream) {
        (Protocol::Grpc, true, _) | (Protocol::Grpc, _, false) if relay.player.is_none() => {
            Ok(pass_unread(relay.peer, request).await)
        }
        (Protocol::Grpc, false, _) => Ok(relay.serve_grpc(request, pass).await),
        (_, true, _) => unserved("a call that takes a stream is served only as gRPC"),
        (Protocol::Json, _, false) => json::unary(relay, request).await,
        (Protocol::JsonStream, _, true) => json::stream(relay, request, pass).await,
        (Protocol::Json, _, true) => unserved(
            "this call answers with a stream: send one envelope as `application/connect+json`",
        ),
        (Protocol::JsonStream, _, false) => {
            unserved("this call answers with one message: send plain `application/json`")
        }
    }
}

async fn check_health(State(health): State<Relay>, request: Request) -> Response {
    match Protocol::of(request.headers()) {
        Protocol::Grpc => pass_unread(health.peer, request).await,
        _ => json::unary(health, request).await.into_response(),
    }
}

async fn pass_unread(peer: Peer, request: Request) -> Response {
    let Ok(response) = peer.oneshot(request.map(tonic::body::Body::new)).await;
    response.map(Body::new)
}

/// Turns gRPC-Web into gRPC outside the layers, so that their refusals reach a browser too.
/// tonic's own layer would refuse every other HTTP/1.1 request.
async fn translate_grpc_web(State(node): State<Router>, request: Request) -> Response {
    let content_type = request.headers().get(CONTENT_TYPE);
    let Ok(response) =
        if content_type.is_some_and(|it| it.as_bytes().starts_with(b"application/grpc-web")) {
            GrpcWebLayer::new().layer(node).oneshot(request).await.map(IntoResponse::into_response)
        } else {
            node.oneshot(request).await
        };
    response
}

//! The gateway: the one open port. It routes, and translates gRPC-Web and JSON. No game logic.

mod api;
mod json;
mod story_routes;

use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use http::header::CONTENT_TYPE;
use loremesh_runtime::{Exposure, Peer, Protocol, Readiness, node};
use tonic_web::GrpcWebLayer;
use tower::{Layer, ServiceExt};

use crate::api::Upstream;

const FRONT_PAGE: &str = "\
This is a Loremesh server. It speaks gRPC (with reflection), gRPC-Web and JSON on this port.

See what there is to play:

  curl --json '{}' ADDRESS/loremesh.catalog.v1.CatalogService/ListDocuments
";

/// The services behind the gateway.
pub struct Peers {
    pub catalog: Peer,
    pub rules: Peer,
    pub story: Peer,
    pub world: Peer,
    pub game: Peer,
}

/// Makes the gateway.
pub fn start(peers: Peers) -> anyhow::Result<Router> {
    let upstreams = api::upstreams(&peers)?;
    let mut readiness = Readiness::always();
    let mut routes = api::reflection(&upstreams)?
        .merge(story_routes::routes(&peers))
        .route("/", get(FRONT_PAGE));
    for upstream in upstreams {
        let path = format!("/{}/{{method}}", upstream.service.full_name());
        readiness = readiness.serving(upstream.service.full_name());
        routes = routes.route(&path, any(forward).with_state(Arc::new(upstream)));
    }
    let Peers { catalog, rules, story, world, game } = peers;
    for (name, peer) in
        [("catalog", catalog), ("rules", rules), ("story", story), ("world", world), ("game", game)]
    {
        readiness = readiness.with_peer(name, peer);
    }
    let node = node("gateway", Exposure::Public, routes, readiness);
    let health = any(forward).with_state(Arc::new(api::health(node.clone())?));
    Ok(with_grpc_web(
        Router::new().route("/grpc.health.v1.Health/Check", health).fallback_service(node),
    ))
}

async fn forward(State(upstream): State<Arc<Upstream>>, request: Request) -> Response {
    let protocol = Protocol::of(request.headers());
    match (upstream.method(request.uri().path()), protocol) {
        (Err(error), _) => protocol.refuse(error),
        (Ok(method), Protocol::Json) => {
            json::call(upstream.peer.clone(), method, request).await.into_response()
        }
        (Ok(_), Protocol::Grpc) => {
            let Ok(response) =
                upstream.peer.clone().oneshot(request.map(tonic::body::Body::new)).await;
            response.map(Body::new)
        }
    }
}

/// Turns gRPC-Web into gRPC outside the layers, so that their refusals reach a browser too.
/// tonic's own layer would refuse every other HTTP/1.1 request.
fn with_grpc_web(node: Router) -> Router {
    Router::new().fallback(|request: Request| async move {
        let content_type = request.headers().get(CONTENT_TYPE);
        let Ok(response) = if content_type
            .is_some_and(|it| it.as_bytes().starts_with(b"application/grpc-web"))
        {
            GrpcWebLayer::new().layer(node).oneshot(request).await.map(IntoResponse::into_response)
        } else {
            node.oneshot(request).await
        };
        response
    })
}

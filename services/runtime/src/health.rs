//! `/healthz`, `/readyz` and gRPC's health service.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::routing::get;
use futures_util::future::{BoxFuture, join_all};
use futures_util::stream::{self, BoxStream, StreamExt};
use http::StatusCode;
use loremesh_store::Db;
use tonic::service::Routes;
use tonic::{Request, Response, Status};
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;
use tonic_health::pb::health_server::{Health, HealthServer};
use tonic_health::pb::{HealthCheckRequest, HealthCheckResponse};

use crate::{Peer, shutdown};

/// The name to check for whether a process runs at all, ready or not.
pub const LIVENESS: &str = "liveness";
/// Under the second that a Kubernetes probe waits.
const PROBE_TIME: Duration = Duration::from_millis(800);
const WATCH_INTERVAL: Duration = Duration::from_secs(1);

type Probe = Arc<dyn Fn() -> BoxFuture<'static, bool> + Send + Sync>;

/// What a service needs before it can serve. Each is tried afresh for every check.
#[derive(Clone, Default)]
pub struct Readiness {
    needs: Vec<(&'static str, Probe)>,
    services: Vec<String>,
}

impl Readiness {
    /// Ready as soon as it listens.
    pub fn always() -> Self {
        Self::default()
    }

    /// Also needs its database.
    #[must_use]
    pub fn with_database(self, db: Db) -> Self {
        self.needing("the database", move || {
            let db = db.clone();
            Box::pin(async move { db.is_up().await })
        })
    }

    /// Also needs another service to be ready.
    #[must_use]
    pub fn with_peer(self, name: &'static str, peer: Peer) -> Self {
        self.needing(name, move || Box::pin(peer.clone().into_readiness()))
    }

    /// Also answers health checks that name this gRPC service.
    #[must_use]
    pub fn serving(mut self, service: &str) -> Self {
        self.services.push(service.to_owned());
        self
    }

    fn needing(
        mut self,
        name: &'static str,
        probe: impl Fn() -> BoxFuture<'static, bool> + Send + Sync + 'static,
    ) -> Self {
        self.needs.push((name, Arc::new(probe)));
        self
    }

    async fn missing(&self) -> Vec<&'static str> {
        // A slow probe runs on apart. Cancelled, it would drop the connection that it is opening,
        // and so would every later one.
        let in_time = |probe: &Probe| tokio::time::timeout(PROBE_TIME, tokio::spawn(probe()));
        let probes = self.needs.iter().map(|(_, probe)| in_time(probe));
        let outcomes = self.needs.iter().zip(join_all(probes.collect::<Vec<_>>()).await);
        outcomes
            .filter(|(_, is_up)| !matches!(is_up, Ok(Ok(true))))
            .map(|((name, _), _)| *name)
            .collect()
    }

    async fn status(&self, service: &str) -> ServingStatus {
        if service == LIVENESS {
            ServingStatus::Serving
        } else if !service.is_empty() && !self.services.iter().any(|served| served == service) {
            ServingStatus::ServiceUnknown
        } else if !shutdown::has_begun() && self.missing().await.is_empty() {
            ServingStatus::Serving
        } else {
            ServingStatus::NotServing
        }
    }
}

/// Asks a server about one of its services, or with an empty name whether it is ready.
pub async fn is_serving(server: Peer, service: &str) -> crate::Result<bool> {
    let request = HealthCheckRequest { service: service.to_owned() };
    let answer = HealthClient::new(server).check(request).await?;
    Ok(answer.get_ref().status() == ServingStatus::Serving)
}

/// Whether `path` is a probe's, which carries no credentials.
pub(crate) fn is_probe(path: &str) -> bool {
    matches!(
        path,
        "/healthz" | "/readyz" | "/grpc.health.v1.Health/Check" | "/grpc.health.v1.Health/Watch"
    )
}

pub(crate) fn routes(readiness: Readiness) -> Router {
    let grpc = Routes::new(HealthServer::new(readiness.clone())).into_axum_router();
    grpc.route("/healthz", get(async || "ok\n")).route(
        "/readyz",
        get(move || async move {
            if shutdown::has_begun() {
                return (StatusCode::SERVICE_UNAVAILABLE, "shutting down\n".to_owned());
            }
            match readiness.missing().await.as_slice() {
                [] => (StatusCode::OK, "ready\n".to_owned()),
                missing => (
                    StatusCode::SERVICE_UNAVAILABLE,
                    format!("waiting for {}\n", missing.join(", ")),
                ),
            }
        }),
    )
}

#[tonic::async_trait]
impl Health for Readiness {
    type WatchStream = BoxStream<'static, Result<HealthCheckResponse, Status>>;

    async fn check(
        &self,
        request: Request<HealthCheckRequest>,
    ) -> Result<Response<HealthCheckResponse>, Status> {
        match self.status(&request.get_ref().service).await {
            ServingStatus::ServiceUnknown => {
                Err(Status::not_found("this port serves no such service"))
            }
            status => Ok(Response::new(HealthCheckResponse { status: status.into() })),
        }
    }

    async fn watch(
        &self,
        request: Request<HealthCheckRequest>,
    ) -> Result<Response<Self::WatchStream>, Status> {
        let watched = (self.clone(), request.into_inner().service, None);
        let changes = stream::unfold(watched, |(readiness, service, told)| async move {
            loop {
                let status = readiness.status(&service).await;
                if Some(status) != told {
                    let change = HealthCheckResponse { status: status.into() };
                    return Some((Ok(change), (readiness, service, Some(status))));
                }
                tokio::time::sleep(WATCH_INTERVAL).await;
            }
        });
        Ok(Response::new(changes.take_until(shutdown::stopping()).boxed()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_connection_that_is_slower_than_a_probe_is_made_all_the_same() {
        let connection = Arc::new(tokio::sync::OnceCell::new());
        let readiness = Readiness::always().needing("the database", move || {
            let connection = connection.clone();
            Box::pin(async move {
                connection.get_or_init(|| tokio::time::sleep(PROBE_TIME * 3 / 2)).await;
                true
            })
        });
        assert_eq!(readiness.missing().await, ["the database"]);
        assert!(readiness.missing().await.is_empty());
    }
}

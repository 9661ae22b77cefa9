//! The public part of the API, read from the protos.

use std::sync::{Arc, LazyLock};

use anyhow::Context;
use axum::Router;
use axum::extract::Request;
use axum::response::IntoResponse;
use axum::routing::any;
use loremesh_diagnostics::{Code, did_you_mean};
use loremesh_proto::DESCRIPTORS;
use loremesh_runtime::{Error, Peer, Protocol, Result, api};
use prost_reflect::{DescriptorPool, MethodDescriptor, ServiceDescriptor};
use tonic::service::Routes;
use tonic_health::pb as health;
use tower::ServiceExt;

use crate::Peers;
use crate::relay::Relay;

/// A public service, and who serves it.
pub(crate) struct Upstream {
    pub service: ServiceDescriptor,
    pub peer: Peer,
}

impl Upstream {
    /// The call at `path`.
    pub fn method(&self, path: &str) -> Result<MethodDescriptor> {
        api::find(path).map(|rpc| rpc.method.clone()).ok_or_else(|| {
            let name = path.rsplit('/').next().unwrap_or_default();
            let hint =
                did_you_mean(name, self.service.methods().map(|method| method.name().to_owned()));
            Error::new(
                Code::UnknownCall,
                format!("{} has no call {name:?}{hint}", self.service.name()),
            )
        })
    }
}

/// Each service that is not marked as internal, served by the peer that its package is named after.
pub(crate) fn upstreams(peers: &Peers) -> anyhow::Result<Vec<Upstream>> {
    let public = api::all().filter(|rpc| !rpc.is_internal);
    let mut services: Vec<_> = public.map(|rpc| rpc.method.parent_service().clone()).collect();
    services.dedup();
    let upstream = |service: ServiceDescriptor| {
        let owner = service.package_name().split('.').nth(1);
        let found = peers.by_name().into_iter().find(|(name, _)| Some(*name) == owner);
        let (_, peer) = found.with_context(|| format!("nobody serves {}", service.full_name()))?;
        Ok(Upstream { service, peer: peer.clone() })
    };
    services.into_iter().map(upstream).collect()
}

/// The health check, which `node` serves itself.
pub(crate) fn health(node: Router) -> anyhow::Result<Relay> {
    let service = DescriptorPool::decode(health::FILE_DESCRIPTOR_SET)?.services().next();
    let method = service.and_then(|service| service.methods().find(|it| it.name() == "Check"));
    Ok(Relay { peer: Peer::local(node), method: method.context("the health check")?, player: None })
}

/// Server reflection, in both versions that clients speak, listing only the public services. It
/// takes megabytes and few servers are ever asked, so it is made for the first who does.
pub(crate) fn reflection(upstreams: &[Upstream]) -> Router {
    let names: Vec<_> = upstreams.iter().map(|it| it.service.full_name().to_owned()).collect();
    let routes = Arc::new(LazyLock::new(move || reflect(&names).map_err(Error::internal)));
    let serve = any(async move |request: Request| match &**routes {
        Ok(routes) => routes.clone().oneshot(request).await.into_response(),
        Err(error) => Protocol::of(request.headers()).refuse(error.clone()),
    });
    Router::new()
        .route("/grpc.reflection.v1.ServerReflection/ServerReflectionInfo", serve.clone())
        .route("/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo", serve)
}

fn reflect(services: &[String]) -> Result<Router, tonic_reflection::server::Error> {
    let builder = || {
        let builder = tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(DESCRIPTORS)
            .register_encoded_file_descriptor_set(health::FILE_DESCRIPTOR_SET)
            .register_encoded_file_descriptor_set(tonic_types::pb::FILE_DESCRIPTOR_SET)
            .with_service_name(health::health_server::SERVICE_NAME);
        services.iter().fold(builder, |builder, name| builder.with_service_name(name))
    };
    Ok(Routes::new(builder().build_v1()?)
        .add_service(builder().build_v1alpha()?)
        .into_axum_router())
}

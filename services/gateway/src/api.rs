//! The public part of the API, read from the protos. Any service not named here is internal.

use anyhow::Context;
use axum::Router;
use loremesh_diagnostics::{Code, did_you_mean};
use loremesh_proto::DESCRIPTORS;
use loremesh_proto::catalog::v1::catalog_service_server as catalog;
use loremesh_proto::catalog::v1::package_service_server as packages;
use loremesh_proto::game::v1::game_service_server as game;
use loremesh_proto::rules::v1::rules_service_server as rules;
use loremesh_runtime::{Error, Peer, Result};
use prost_reflect::{DescriptorPool, MethodDescriptor, ServiceDescriptor};
use tonic::service::Routes;
use tonic_health::pb as health;

use crate::Peers;

/// A public service, and who serves it.
pub(crate) struct Upstream {
    pub service: ServiceDescriptor,
    pub peer: Peer,
}

impl Upstream {
    /// The call at `path`.
    pub fn method(&self, path: &str) -> Result<MethodDescriptor> {
        let name = path.rsplit('/').next().unwrap_or_default();
        self.service.methods().find(|method| method.name() == name).ok_or_else(|| {
            let hint =
                did_you_mean(name, self.service.methods().map(|method| method.name().to_owned()));
            Error::new(
                Code::UnknownCall,
                format!("{} has no call {name:?}{hint}", self.service.name()),
            )
        })
    }
}

pub(crate) fn upstreams(peers: &Peers) -> anyhow::Result<Vec<Upstream>> {
    let pool = DescriptorPool::decode(DESCRIPTORS)?;
    let upstream = |(name, peer): (&str, &Peer)| {
        Ok(Upstream {
            service: pool.get_service_by_name(name).context(name.to_owned())?,
            peer: peer.clone(),
        })
    };
    [
        (catalog::SERVICE_NAME, &peers.catalog),
        (packages::SERVICE_NAME, &peers.catalog),
        (rules::SERVICE_NAME, &peers.rules),
        (game::SERVICE_NAME, &peers.game),
    ]
    .into_iter()
    .map(upstream)
    .collect()
}

/// The health service, which `node` serves itself.
pub(crate) fn health(node: Router) -> anyhow::Result<Upstream> {
    let service = DescriptorPool::decode(health::FILE_DESCRIPTOR_SET)?.services().next();
    Ok(Upstream { service: service.context("the health service")?, peer: Peer::local(node) })
}

/// Server reflection, in both versions that clients speak, listing only the public services.
pub(crate) fn reflection(upstreams: &[Upstream]) -> anyhow::Result<Router> {
    let builder = || {
        let builder = tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(DESCRIPTORS)
            .register_encoded_file_descriptor_set(health::FILE_DESCRIPTOR_SET)
            .register_encoded_file_descriptor_set(tonic_types::pb::FILE_DESCRIPTOR_SET)
            .with_service_name(health::health_server::SERVICE_NAME);
        upstreams.iter().fold(builder, |builder, upstream| {
            builder.with_service_name(upstream.service.full_name())
        })
    };
    Ok(Routes::new(builder().build_v1()?)
        .add_service(builder().build_v1alpha()?)
        .into_axum_router())
}

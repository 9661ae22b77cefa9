//! `loremesh serve`

use std::net::SocketAddr;

use anyhow::{Context, Result};
use loremesh_gateway::Reach;
use loremesh_runtime::settings::Settings;
use loremesh_runtime::telemetry::Telemetry;
use loremesh_runtime::{Exposure, Port};
use loremesh_store::{FolderLock, Location};
use tokio::net::TcpListener;

use super::Storage;
use crate::Outcome;
use crate::mesh::{self, Service};

#[derive(clap::Args)]
pub struct Arguments {
    /// Run only this service [default: all six]
    service: Option<Service>,
    /// The address to listen on [default: 127.0.0.1:7420, or the service's own port]
    #[arg(long, value_name = "ADDR", value_parser = loremesh_runtime::settings::socket_address)]
    listen: Option<SocketAddr>,
    #[command(flatten)]
    storage: Storage,
}

pub async fn run(arguments: Arguments) -> Result<Outcome> {
    let mut settings = arguments.storage.settings()?;
    let name = arguments.service.map_or("loremesh", Service::name);
    let _telemetry = Telemetry::start(name, &settings).await?;
    loremesh_runtime::budget_caches(&settings.limits);

    let _lock = lock_folder(arguments.service, &settings)?;

    let front = arguments.service.unwrap_or(Service::Gateway);
    let address = arguments.listen.or(settings.listen).unwrap_or(front.default_address());
    settings.listen = Some(address);
    let exposure = if front == Service::Gateway { Exposure::Public } else { Exposure::Internal };
    let port = Port::new(front.name(), exposure, &settings)?;
    let listener =
        TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))?;

    let reach = if address.ip().is_loopback() { Reach::Loopback } else { Reach::Network };
    let node = match arguments.service {
        Some(service) => mesh::one(service, reach, &settings).await?,
        None => {
            let node = mesh::whole_within(reach, &settings).await?;
            tracing::info!("keeping data in {}", mesh::location(&settings));
            node
        }
    };
    let url = format!("{}://{}", port.scheme(), listener.local_addr()?);
    let served = port.serve(listener, node)?;
    super::print(format!("{name} is listening on {url}"))?;
    served.await;
    Ok(Outcome::Fine)
}

/// Keeps other servers out of the data folder, if this one has data there.
fn lock_folder(service: Option<Service>, settings: &Settings) -> Result<Option<FolderLock>> {
    let location = mesh::location(settings);
    let Location::Folder(folder) = &location else { return Ok(None) };
    let lock = match service {
        None => FolderLock::exclusive(folder),
        Some(Service::Catalog | Service::Game) if settings.data.is_some() => {
            FolderLock::shared(folder)
        }
        Some(_) => return Ok(None),
    };
    lock.map(Some).with_context(|| format!("cannot keep data in {location}"))
}

//! `loremesh serve`

use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::{Context, Result};
use loremesh_runtime::settings::Settings;
use loremesh_runtime::telemetry::Telemetry;
use tokio::net::TcpListener;

use crate::Outcome;
use crate::mesh::{self, Service};

#[derive(clap::Args)]
pub struct Arguments {
    /// Run only this service [default: all six]
    service: Option<Service>,
    /// The address to listen on [default: 127.0.0.1:7420, or the service's own port]
    #[arg(long, value_name = "ADDR", value_parser = loremesh_runtime::settings::socket_address)]
    listen: Option<SocketAddr>,
    /// The folder for SQLite's files [default: loremesh-data]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// A TOML file of settings, which LOREMESH_* variables overrule
    #[arg(long, value_name = "FILE", env = "LOREMESH_CONFIG")]
    config: Option<PathBuf>,
}

pub async fn run(arguments: Arguments) -> Result<Outcome> {
    let environment = std::env::vars_os()
        .filter_map(|(k, v)| Some((k.into_string().ok()?, v.into_string().ok()?)));
    let mut settings = Settings::load(arguments.config.as_deref(), environment)?;
    settings.data = arguments.data.or(settings.data);
    let name = arguments.service.map_or("loremesh", Service::name);
    let _telemetry =
        Telemetry::start(name, &settings).context("wrong setting: telemetry.otlp_endpoint")?;

    let default_address = arguments.service.unwrap_or(Service::Gateway).default_address();
    let address = arguments.listen.or(settings.listen).unwrap_or(default_address);
    let listener =
        TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))?;
    let node = match arguments.service {
        Some(service) => mesh::one(service, &settings).await?,
        None => mesh::whole(&settings).await?,
    };
    if arguments.service.is_none() {
        tracing::info!("keeping data in {}", mesh::location(&settings));
    }
    if !address.ip().is_loopback() {
        tracing::warn!(
            "anyone who can reach {address} can read and change every game: there are no keys"
        );
    }
    super::print(format!("{name} is listening on http://{}", listener.local_addr()?))?;
    loremesh_runtime::listen(listener, node).await?;
    Ok(Outcome::Fine)
}

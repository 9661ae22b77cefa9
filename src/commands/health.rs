//! `loremesh health`

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use loremesh_runtime::settings::{HttpUrl, socket_address};
use loremesh_runtime::{LIVENESS, Peer, is_serving};

use crate::Outcome;
use crate::mesh::Service;

const PATIENCE: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
pub struct Arguments {
    /// The server or service to ask [default: the one at --listen, else http://127.0.0.1:7420]
    #[arg(value_parser = |url: &str| HttpUrl::try_from(url.to_owned()))]
    url: Option<HttpUrl>,
    /// The address that the server on this machine was told to listen on
    #[arg(long, value_name = "ADDR", env = "LOREMESH_LISTEN", value_parser = socket_address)]
    listen: Option<SocketAddr>,
    /// Ask only whether it runs, ready or not
    #[arg(long)]
    live: bool,
}

pub async fn run(arguments: Arguments) -> Result<Outcome> {
    let mut address = arguments.listen.unwrap_or(Service::Gateway.default_address());
    if address.ip().is_unspecified() {
        let is_v4 = address.is_ipv4();
        address.set_ip(if is_v4 { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
    }
    let url = arguments.url.map_or_else(|| format!("http://{address}").parse(), |url| Ok(url.0))?;
    let (service, word) = if arguments.live { (LIVENESS, "live") } else { ("", "ready") };
    let answer =
        tokio::time::timeout(PATIENCE, is_serving(Peer::remote("Loremesh", &url)?, service));
    if !answer.await.with_context(|| format!("{url} did not answer"))?? {
        bail!("{url} is not {word}; its /readyz says why");
    }
    super::print(word)?;
    Ok(Outcome::Fine)
}

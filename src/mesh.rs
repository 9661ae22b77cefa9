//! Puts the services together: all in this process, or one that calls the others by gRPC.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use axum::Router;
use clap::ValueEnum;
use loremesh_gateway::Reach;
use loremesh_rules::SharedCache;
use loremesh_runtime::settings::{HttpUrls, Settings};
use loremesh_runtime::{Credentials, Peer};
use loremesh_store::Location;

const DEFAULT_DATA: &str = "loremesh-data";
const DEFAULT_CONNECTIONS: u32 = 10;
const DEFAULT_REDIS_TIMEOUT_MS: u32 = 250;

/// One of the six, numbered by its default port.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Service {
    Gateway = 7420,
    Catalog,
    Rules,
    Story,
    World,
    Game,
}

impl Service {
    pub fn name(self) -> &'static str {
        match self {
            Self::Gateway => "gateway",
            Self::Catalog => "catalog",
            Self::Rules => "rules",
            Self::Story => "story",
            Self::World => "world",
            Self::Game => "game",
        }
    }

    pub fn default_address(self) -> SocketAddr {
        (Ipv4Addr::LOCALHOST, self as u16).into()
    }

    fn peer(self, HttpUrls(urls): &HttpUrls, settings: &Settings) -> Result<Peer> {
        let urls = match urls.as_slice() {
            [] => vec![format!("http://{}", self.default_address()).parse()?],
            given => given.to_vec(),
        };
        let uses_tls = urls.iter().any(|url| url.scheme_str() == Some("https"));
        Ok(Peer::replicas(self.name(), urls, Credentials::new(&settings.mesh, uses_tls)?))
    }
}

/// All six services, for a command of this process. It needs no key, and is then an admin.
pub async fn whole(settings: &Settings) -> Result<Router> {
    whole_within(Reach::Process, settings).await
}

/// All six services, behind their gateway.
pub async fn whole_within(reach: Reach, settings: &Settings) -> Result<Router> {
    let (peers, game) = behind_the_gateway(settings).await?;
    start_gateway(peers, game, reach, settings).await
}

/// The other five, in this process. The game service is the last.
pub async fn behind_the_gateway(settings: &Settings) -> Result<(loremesh_game::Peers, Peer)> {
    let location = location(settings);
    // A new catalog would have neither the games' documents nor the keys that guard them.
    if let Location::Folder(folder) = &location
        && loremesh_game::SCHEMA.file_in(folder).exists()
        && !loremesh_catalog::SCHEMA.file_in(folder).exists()
    {
        bail!("{location} has games, but catalog.db is missing. Restore the folder from a backup");
    }
    let catalog = Peer::local(start_catalog(settings).await?);
    let rules = Peer::local(loremesh_rules::start(catalog.clone(), shared_cache(settings)?));
    let story = Peer::local(loremesh_story::start(catalog.clone()));
    let world = Peer::local(loremesh_world::start(catalog.clone()));
    let peers = loremesh_game::Peers { catalog, rules, story, world };
    let game =
        Peer::local(loremesh_game::start(&location, peers.clone(), &settings.narrator).await?);
    Ok((peers, game))
}

/// One service, which finds the others at the addresses in `settings`.
pub async fn one(service: Service, reach: Reach, settings: &Settings) -> Result<Router> {
    let urls = &settings.peers;
    let peers = loremesh_game::Peers {
        catalog: Service::Catalog.peer(&urls.catalog, settings)?,
        rules: Service::Rules.peer(&urls.rules, settings)?,
        story: Service::Story.peer(&urls.story, settings)?,
        world: Service::World.peer(&urls.world, settings)?,
    };
    // Replicas that each fell back on a folder of their own would split the games between them.
    let is_stateful = matches!(service, Service::Catalog | Service::Game);
    if is_stateful && settings.database.url.is_none() && settings.data.is_none() {
        bail!(
            "{} needs a database: set LOREMESH_DATABASE__URL, or give --data for SQLite",
            service.name()
        );
    }
    match service {
        Service::Gateway => {
            start_gateway(peers, Service::Game.peer(&urls.game, settings)?, reach, settings).await
        }
        Service::Catalog => start_catalog(settings).await,
        Service::Rules => Ok(loremesh_rules::start(peers.catalog, shared_cache(settings)?)),
        Service::Story => Ok(loremesh_story::start(peers.catalog)),
        Service::World => Ok(loremesh_world::start(peers.catalog)),
        Service::Game => loremesh_game::start(&location(settings), peers, &settings.narrator).await,
    }
}

pub fn location(settings: &Settings) -> Location {
    match &settings.database.url {
        Some(url) => {
            let max_connections =
                settings.database.max_connections.map_or(DEFAULT_CONNECTIONS, Into::into);
            let migrate = settings.database.migrate.unwrap_or(true);
            Location::Postgres { url: url.0.clone(), max_connections, migrate }
        }
        None => Location::Folder(settings.data.clone().unwrap_or_else(|| DEFAULT_DATA.into())),
    }
}

fn shared_cache(settings: &Settings) -> Result<Option<SharedCache>> {
    let timeout_ms = settings.redis.timeout_ms.map_or(DEFAULT_REDIS_TIMEOUT_MS, Into::into);
    let url = settings.redis.url.as_ref();
    let cache = url.map(|url| SharedCache::new(&url.0, Duration::from_millis(timeout_ms.into())));
    cache.transpose().context("wrong setting: redis.url")
}

async fn start_catalog(settings: &Settings) -> Result<Router> {
    let (location, admin_key) = (location(settings), settings.keys.admin()?);
    let catalog = loremesh_catalog::start(&location, &settings.fetch).await?;
    if let Some(key) = admin_key {
        loremesh_catalog::adopt_admin_key(&location, &key).await?;
    }
    if let Some(file) = &settings.keys.admin_file {
        tracing::info!(
            "the first admin's key is in {}: `loremesh keys first` prints it",
            file.display()
        );
    }
    Ok(catalog)
}

async fn start_gateway(
    peers: loremesh_game::Peers,
    game: Peer,
    reach: Reach,
    settings: &Settings,
) -> Result<Router> {
    let loremesh_game::Peers { catalog, rules, story, world } = peers;
    let peers = loremesh_gateway::Peers { catalog, rules, story, world, game };
    loremesh_gateway::start(peers, reach, settings).await
}

//! Settings, from a TOML file and then from the environment. `docs/settings.md` lists them.

mod access;
mod addresses;
mod file;
mod mesh;
mod narrator;
mod secret;
mod telemetry;

use std::net::SocketAddr;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use config::{Config, ConfigError, Environment, File, FileFormat};
use serde::Deserialize;

pub use self::access::{Gateway, Keys, Limits};
use self::addresses::some_socket_address;
pub use self::addresses::{Hosts, HttpUrl, HttpUrls, PostgresUrl, RedisUrl, socket_address};
pub use self::file::read_text;
pub use self::mesh::{Mesh, MeshTls, Peers, Shutdown};
pub use self::narrator::Narrator;
pub use self::secret::{Secret, random_secret};
pub use self::telemetry::{Export, Log, LogFormat, LogLevel};

const PREFIX: &str = "LOREMESH";
/// Variables with the prefix that belong to the command line.
const NOT_SETTINGS: [&str; 2] = ["LOREMESH_CONFIG", "LOREMESH_KEY"];

/// Everything that an operator can set.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    #[serde(deserialize_with = "some_socket_address")]
    pub listen: Option<SocketAddr>,
    pub data: Option<PathBuf>,
    pub database: Database,
    pub redis: Redis,
    pub peers: Peers,
    pub mesh: Mesh,
    pub gateway: Gateway,
    pub keys: Keys,
    pub limits: Limits,
    pub shutdown: Shutdown,
    pub fetch: Fetch,
    pub narrator: Narrator,
    pub log: Log,
    pub telemetry: Export,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Database {
    pub url: Option<PostgresUrl>,
    pub max_connections: Option<NonZeroU32>,
    pub migrate: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Redis {
    pub url: Option<RedisUrl>,
    pub timeout_ms: Option<NonZeroU32>,
}

/// What the catalog may fetch indexes and packages from, besides the public internet.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Fetch {
    pub trusted_hosts: Hosts,
    pub ca_file: Option<PathBuf>,
}

/// A setting that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("wrong setting: {0}")]
pub struct WrongSetting(String);

impl WrongSetting {
    pub(crate) fn new(key: &str, cause: impl std::fmt::Display) -> Self {
        Self(format!("{key}: {cause}"))
    }
}

impl Settings {
    /// Reads `file`, if there is one, and then the `LOREMESH_` variables among `environment`.
    pub fn load(
        file: Option<&Path>,
        environment: impl IntoIterator<Item = (String, String)>,
    ) -> Result<Self, WrongSetting> {
        let is_setting = |(name, value): &(String, String)| {
            name.starts_with(&format!("{PREFIX}_"))
                && !NOT_SETTINGS.contains(&name.as_str())
                && !value.is_empty()
                && !is_service_link(name, value)
        };
        let variables: config::Map<_, _> = environment.into_iter().filter(is_setting).collect();
        let from = |variables| {
            Environment::with_prefix(PREFIX)
                .prefix_separator("_")
                .separator("__")
                .source(Some(variables))
        };
        // Each is tried alone first, so that the message can name it as the operator typed it.
        for (name, value) in &variables {
            let alone = Config::builder().add_source(from([(name.clone(), value.clone())].into()));
            read(alone).map_err(|error| WrongSetting(format!("{name}: {error}")))?;
        }
        let name = file.map_or("the environment".into(), Path::to_string_lossy);
        let text = file.map(file::read_toml).transpose();
        let text = text.map_err(|cause| WrongSetting::new(&name, cause))?.unwrap_or_default();
        let file = File::from_str(&text, FileFormat::Toml);
        read(Config::builder().add_source(file).add_source(from(variables)))
            .map_err(|error| WrongSetting::new(&name, error))
    }
}

/// Kubernetes sets such variables in every pod, for each Service whose name starts as ours do.
fn is_service_link(name: &str, value: &str) -> bool {
    value.starts_with("tcp://")
        || ["_SERVICE_HOST", "_SERVICE_PORT", "_TCP_"].iter().any(|part| name.contains(part))
}

fn read(
    builder: config::ConfigBuilder<config::builder::DefaultState>,
) -> Result<Settings, ConfigError> {
    builder.build()?.try_deserialize()
}

#[cfg(test)]
mod tests;

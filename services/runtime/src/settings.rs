//! Settings, from a TOML file and then from the environment. `docs/settings.md` lists them.

mod narrator;

use std::net::{SocketAddr, ToSocketAddrs};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use config::{Config, ConfigError, Environment, File, FileFormat};
use serde::{Deserialize, Deserializer, de};
use tracing::level_filters::LevelFilter;

pub use self::narrator::Narrator;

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

/// Host names or addresses: a list in the file, or parted by commas in a variable.
#[derive(Default, Deserialize)]
#[serde(try_from = "ListOrText")]
pub struct Hosts(pub Vec<String>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a list of hosts")]
enum ListOrText {
    List(Vec<String>),
    Text(String),
}

impl TryFrom<ListOrText> for Hosts {
    type Error = &'static str;

    fn try_from(given: ListOrText) -> Result<Self, Self::Error> {
        let hosts = match given {
            ListOrText::List(hosts) => hosts,
            ListOrText::Text(text) => text.split(',').map(|host| host.trim().to_owned()).collect(),
        };
        let is_host = |host: &String| {
            host.trim_matches(['[', ']']).parse::<std::net::IpAddr>().is_ok()
                || !host.is_empty() && !host.contains([':', '/', '*', '@', ' '])
        };
        let fits = hosts.iter().all(is_host);
        fits.then_some(Self(hosts)).ok_or("expected bare hosts, with no scheme, port or wildcard")
    }
}

/// Where a service that runs alone finds the others.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Peers {
    pub catalog: Option<HttpUrl>,
    pub rules: Option<HttpUrl>,
    pub story: Option<HttpUrl>,
    pub world: Option<HttpUrl>,
    pub game: Option<HttpUrl>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Log {
    pub level: LogLevel,
    pub format: LogFormat,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Export {
    pub otlp_endpoint: Option<HttpUrl>,
}

#[derive(Debug, Default, Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub enum LogLevel {
    Error,
    Warn,
    #[default]
    Info,
    Debug,
}

impl TryFrom<String> for LogLevel {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        one_of(
            &word,
            &[
                ("error", Self::Error),
                ("warn", Self::Warn),
                ("info", Self::Info),
                ("debug", Self::Debug),
            ],
        )
    }
}

impl TryFrom<String> for LogFormat {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        one_of(&word, &[("text", Self::Text), ("json", Self::Json)])
    }
}

fn one_of<T: Copy>(word: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
    found.map(|(_, choice)| *choice).ok_or_else(|| {
        format!(
            "expected one of {}",
            choices.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
        )
    })
}

impl From<LogLevel> for LevelFilter {
    fn from(level: LogLevel) -> Self {
        match level {
            LogLevel::Error => Self::ERROR,
            LogLevel::Warn => Self::WARN,
            LogLevel::Info => Self::INFO,
            LogLevel::Debug => Self::DEBUG,
        }
    }
}

#[derive(Debug, Default, Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub enum LogFormat {
    #[default]
    Text,
    Json,
}

/// May hold a password, so no message quotes it.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct PostgresUrl(pub String);

impl TryFrom<String> for PostgresUrl {
    type Error = String;

    fn try_from(url: String) -> Result<Self, String> {
        with_scheme(url, ["postgres://", "postgresql://"]).map(Self)
    }
}

/// May hold a password, so no message quotes it.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct RedisUrl(pub String);

impl TryFrom<String> for RedisUrl {
    type Error = String;

    fn try_from(url: String) -> Result<Self, String> {
        with_scheme(url, ["redis://", "rediss://"]).map(Self)
    }
}

/// The address of a gRPC server.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct HttpUrl(pub http::Uri);

impl TryFrom<String> for HttpUrl {
    type Error = String;

    fn try_from(url: String) -> Result<Self, String> {
        let url = with_scheme(url, ["http://", "https://"])?;
        url.parse().map(Self).map_err(|error| format!("not a URL ({error})"))
    }
}

/// An address to listen on, such as `0.0.0.0:7420` or `localhost:7420`.
pub fn socket_address(text: &str) -> Result<SocketAddr, String> {
    let found =
        text.to_socket_addrs().ok().and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| "expected an address and a port, such as 127.0.0.1:7420".to_owned())
}

fn some_socket_address<'de, D: Deserializer<'de>>(
    setting: D,
) -> Result<Option<SocketAddr>, D::Error> {
    socket_address(&String::deserialize(setting)?).map(Some).map_err(de::Error::custom)
}

fn with_scheme(url: String, [plain, other]: [&str; 2]) -> Result<String, String> {
    let fits = url.starts_with(plain) || url.starts_with(other);
    fits.then_some(url).ok_or_else(|| format!("expected a URL that starts with {plain} or {other}"))
}

/// A setting that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("wrong setting: {0}")]
pub struct WrongSetting(String);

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
        let files: Vec<_> =
            file.iter().map(|path| File::from(*path).format(FileFormat::Toml)).collect();
        read(Config::builder().add_source(files).add_source(from(variables)))
            .map_err(|error| WrongSetting(error.to_string()))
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
mod tests {
    use super::*;

    fn load(toml: &str, variables: &[(&str, &str)]) -> Result<Settings, String> {
        let file = tempfile::NamedTempFile::with_suffix(".toml").unwrap();
        std::fs::write(&file, toml).unwrap();
        let variables = variables.iter().map(|(name, value)| (name.to_string(), value.to_string()));
        Settings::load(Some(file.path()), variables).map_err(|error| error.to_string())
    }

    #[test]
    fn the_environment_beats_the_file() {
        let toml = "\u{feff}listen = '127.0.0.1:1'\r\n[database]\r\nmax_connections = 3\r\n";
        let variables = [
            ("LOREMESH_DATABASE__MAX_CONNECTIONS", "7"),
            ("LOREMESH_KEY", "k"),
            ("HOME", "/"),
            ("LOREMESH_PORT", "tcp://10.0.0.1:7420"),
            ("LOREMESH_GAME_SERVICE_HOST", "10.0.0.1"),
            ("LOREMESH_LOG__LEVEL", "INFO"),
        ];
        let settings = load(toml, &variables).unwrap();
        assert_eq!(settings.listen.unwrap().port(), 1);
        assert_eq!(settings.database.max_connections.unwrap().get(), 7);
    }

    #[test]
    fn a_wrong_variable_is_named_and_its_password_is_not() {
        for variable in [
            ("LOREMESH_DATABASE_URL", "postgres://me:secret@db"),
            ("LOREMESH_DATABASE__URL", "mysql://me:secret@db"),
            ("LOREMESH_REDIS__TIMEOUT_MS", "0"),
            ("LOREMESH_LOG__FORMAT", "xml"),
            ("LOREMESH_FETCH__TRUSTED_HOSTS", "a.example, https://b.example"),
        ] {
            let message = load("", &[variable]).err().unwrap();
            assert!(message.contains(variable.0) && !message.contains("secret"), "{message}");
        }
    }

    #[test]
    fn a_wrong_key_or_value_in_the_file_is_named() {
        for (toml, named) in [
            ("[redis]\nulr = 'x'", "ulr"),
            ("listen = 'here'", "listen"),
            ("[peers]\ngame = 'g:1'", "peers.game"),
        ] {
            let message = load(toml, &[]).err().unwrap();
            assert!(message.contains(named), "{message}");
        }
    }
}

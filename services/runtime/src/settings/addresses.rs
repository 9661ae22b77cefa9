//! Hosts, URLs and socket addresses, checked as they are read.

use std::net::{SocketAddr, ToSocketAddrs};

use serde::{Deserialize, Deserializer, de};

/// Host names or addresses: a list in the file, or parted by commas in a variable.
#[derive(Default, Deserialize)]
#[serde(try_from = "ListOrText")]
pub struct Hosts(pub Vec<String>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a list")]
enum ListOrText {
    List(Vec<String>),
    Text(String),
}

impl ListOrText {
    fn items(self) -> Vec<String> {
        match self {
            Self::List(items) => items,
            Self::Text(text) => text.split(',').map(|item| item.trim().to_owned()).collect(),
        }
    }
}

impl TryFrom<ListOrText> for Hosts {
    type Error = &'static str;

    fn try_from(given: ListOrText) -> Result<Self, Self::Error> {
        let hosts = given.items();
        let is_host = |host: &String| {
            host.trim_matches(['[', ']']).parse::<std::net::IpAddr>().is_ok()
                || !host.is_empty() && !host.contains([':', '/', '*', '@', ' '])
        };
        let fits = hosts.iter().all(is_host);
        fits.then_some(Self(hosts)).ok_or("expected bare hosts, with no scheme, port or wildcard")
    }
}

/// One URL or several, given as [`Hosts`] are.
#[derive(Default, Deserialize)]
#[serde(try_from = "ListOrText")]
pub struct HttpUrls(pub Vec<http::Uri>);

impl TryFrom<ListOrText> for HttpUrls {
    type Error = String;

    fn try_from(given: ListOrText) -> Result<Self, String> {
        let urls = given.items().into_iter().map(|url| Ok(HttpUrl::try_from(url)?.0));
        urls.collect::<Result<_, _>>().map(Self)
    }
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

pub(super) fn some_socket_address<'de, D: Deserializer<'de>>(
    setting: D,
) -> Result<Option<SocketAddr>, D::Error> {
    socket_address(&String::deserialize(setting)?).map(Some).map_err(de::Error::custom)
}

pub(super) fn with_scheme(url: String, [plain, other]: [&str; 2]) -> Result<String, String> {
    let fits = url.starts_with(plain) || url.starts_with(other);
    fits.then_some(url).ok_or_else(|| format!("expected a URL that starts with {plain} or {other}"))
}

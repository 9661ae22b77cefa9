//! Keeps an index from steering the server into its own network.
//!
//! The guard is also the client's resolver, so the addresses that it passes are the very ones
//! connected to, and a name cannot change its answer between the check and the connection.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use reqwest::Url;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};

/// Each network that is not the public internet, with its prefix length.
const NOT_PUBLIC_V4: [([u8; 4], u32); 14] = [
    ([0, 0, 0, 0], 8),
    ([10, 0, 0, 0], 8),
    ([100, 64, 0, 0], 10),
    ([127, 0, 0, 0], 8),
    ([169, 254, 0, 0], 16),
    ([172, 16, 0, 0], 12),
    ([192, 0, 0, 0], 24),
    ([192, 0, 2, 0], 24),
    ([192, 88, 99, 0], 24),
    ([192, 168, 0, 0], 16),
    ([198, 18, 0, 0], 15),
    ([198, 51, 100, 0], 24),
    ([203, 0, 113, 0], 24),
    ([224, 0, 0, 0], 3),
];

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub(super) struct Refusal(pub String);

#[derive(Clone)]
pub(super) struct Guard {
    trusted_hosts: Arc<[String]>,
}

impl Guard {
    pub fn trusting(hosts: &[String]) -> Self {
        Self { trusted_hosts: hosts.iter().map(|host| bare(host).to_ascii_lowercase()).collect() }
    }

    /// Judges all that a URL shows. A name's addresses are judged when it is resolved.
    pub fn judge(&self, url: &Url) -> Result<(), Refusal> {
        if url.scheme() != "https" {
            return Err(Refusal(format!("only https is fetched, not {}", url.scheme())));
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err(Refusal("an address may hold no user name or password".into()));
        }
        let host = bare(url.host_str().unwrap_or_default());
        match host.parse() {
            Ok(address) => self.admit(host, vec![address]).map(drop),
            Err(_) => Ok(()),
        }
    }

    /// Those of a host's addresses that may be connected to.
    fn admit(&self, host: &str, mut addresses: Vec<IpAddr>) -> Result<Vec<IpAddr>, Refusal> {
        if !self.trusted_hosts.iter().any(|trusted| trusted == host) {
            addresses.retain(|address| is_public(*address));
        }
        if addresses.is_empty() {
            let remedy = "the operator can list it in fetch.trusted_hosts";
            return Err(Refusal(format!("{host} is not at a public address; {remedy}")));
        }
        Ok(addresses)
    }
}

impl Resolve for Guard {
    fn resolve(&self, name: Name) -> Resolving {
        let guard = self.clone();
        Box::pin(async move {
            let found = tokio::net::lookup_host((name.as_str(), 0)).await?;
            let admitted = guard.admit(name.as_str(), found.map(|it| it.ip()).collect())?;
            Ok(Box::new(admitted.into_iter().map(|address| SocketAddr::new(address, 0))) as Addrs)
        })
    }
}

/// A host without the brackets of an IPv6 address.
fn bare(host: &str) -> &str {
    host.trim_matches(['[', ']'])
}

fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    NOT_PUBLIC_V4.iter().all(|(network, prefix)| {
        (address.to_bits() ^ u32::from_be_bytes(*network)).leading_zeros() < *prefix
    })
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    match address.segments() {
        // NAT64 reaches the IPv4 address at its end.
        [0x64, 0xff9b, 0, 0, 0, 0, high, low] => {
            is_public_v4((u32::from(high) << 16 | u32::from(low)).into())
        }
        // Teredo and other protocols, documentation, and 6to4.
        [0x2001, ..0x200 | 0xdb8, ..] | [0x3fff, ..0x1000, ..] | [0x2002, ..] => false,
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn addresses(texts: &str) -> Vec<IpAddr> {
        texts.split_whitespace().map(|text| text.parse().unwrap()).collect()
    }

    #[test]
    fn only_the_public_internet_is_public_however_an_address_is_wrapped() {
        let inside = "0.0.0.0 10.1.2.3 100.127.255.255 127.0.0.2 169.254.1.1 172.31.0.1 192.168.0.1
            198.19.0.1 224.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1 ::ffff:10.0.0.1 64:ff9b::a00:1
            64:ff9b:1::1 2001::1 2001:db8::1 2002:a00:1:: fc00::1 fe80::1 ff02::1";
        for address in addresses(inside) {
            assert!(!is_public(address), "{address}");
        }
        let outside = "9.255.255.255 11.0.0.0 100.128.0.0 172.15.0.1 172.32.0.1 223.255.255.255
            ::ffff:11.0.0.1 64:ff9b::b00:1 2001:200::1 2a00::1";
        for address in addresses(outside) {
            assert!(is_public(address), "{address}");
        }
    }

    #[test]
    fn a_url_must_be_https_with_no_password_and_no_private_address_in_any_spelling() {
        let guard = Guard::trusting(&["[FD00::7]".into()]);
        let passes = |url: &str| guard.judge(&url.parse().unwrap()).is_ok();
        for url in ["https://example.org/a", "https://11.0.0.1:8443/", "https://[fd00::7]/"] {
            assert!(passes(url), "{url}");
        }
        for url in [
            "http://example.org/",
            "file:///catalog.json",
            "https://me:secret@example.org/",
            "https://2130706433/",
            "https://0x7f.1/",
            "https://[::ffff:127.0.0.1]/",
            "https://[fd00::8]/",
        ] {
            assert!(!passes(url), "{url}");
        }
    }

    #[test]
    fn a_name_keeps_only_its_public_addresses_unless_it_is_trusted() {
        let guard = Guard::trusting(&["Rules.Example".into()]);
        let mixed = addresses("10.0.0.1 11.0.0.1");
        assert_eq!(guard.admit("other.example", mixed.clone()), Ok(addresses("11.0.0.1")));
        assert_eq!(guard.admit("rules.example", mixed.clone()), Ok(mixed));
        assert!(guard.admit("sub.rules.example", addresses("10.0.0.1")).is_err());
    }
}

//! Who may call, and how much.

use std::num::NonZeroU32;
use std::path::PathBuf;

use serde::Deserialize;

use super::{Hosts, HttpUrls, Secret, WrongSetting, secret};

const CALLS_PER_SECOND: u32 = 2000;
const PLAYER_CALLS_PER_SECOND: u32 = 100;
const BURST_SECONDS: u32 = 5;
const CACHE_MIB: NonZeroU32 = NonZeroU32::new(256).unwrap();

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Gateway {
    pub allowed_hosts: Hosts,
    pub allowed_origins: HttpUrls,
    pub tls: GatewayTls,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GatewayTls {
    pub cert_file: Option<PathBuf>,
    pub key_file: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Keys {
    admin: Option<Secret<24>>,
    pub admin_file: Option<PathBuf>,
}

impl Keys {
    /// The first admin's key, if one is set. A file that is missing is made.
    pub fn admin(&self) -> Result<Option<String>, WrongSetting> {
        secret::given_or_filed("keys.admin", self.admin.as_ref(), self.admin_file.as_deref())
    }
}

#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    calls_per_second: Option<u32>,
    player_calls_per_second: Option<u32>,
    burst: Option<NonZeroU32>,
    pub calls_at_once: NonZeroU32,
    pub streams: u32,
    pub streams_per_key: u32,
    pub cache_mib: NonZeroU32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            calls_per_second: None,
            player_calls_per_second: None,
            burst: None,
            calls_at_once: NonZeroU32::MIN.saturating_add(1023),
            streams: 4096,
            streams_per_key: 1024,
            cache_mib: CACHE_MIB,
        }
    }
}

impl Limits {
    /// How many calls a key may make each second, and how many at a stroke. None for no limit.
    pub fn rate(&self, is_player: bool) -> Option<(NonZeroU32, u32)> {
        let rate = if is_player {
            let set = self.player_calls_per_second.or(self.calls_per_second);
            set.unwrap_or(PLAYER_CALLS_PER_SECOND)
        } else {
            self.calls_per_second.unwrap_or(CALLS_PER_SECOND)
        };
        let burst = self.burst.map_or(rate.saturating_mul(BURST_SECONDS), Into::into);
        Some((NonZeroU32::new(rate)?, burst))
    }
}

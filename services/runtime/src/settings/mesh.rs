//! How services that run apart find and trust each other, and how each one stops.

use std::path::PathBuf;

use serde::Deserialize;

use super::{HttpUrls, Secret, WrongSetting, secret};

/// Where a service that runs alone finds the others.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Peers {
    pub catalog: HttpUrls,
    pub rules: HttpUrls,
    pub story: HttpUrls,
    pub world: HttpUrls,
    pub game: HttpUrls,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mesh {
    secret: Option<Secret<16>>,
    secret_file: Option<PathBuf>,
    pub tls: MeshTls,
}

impl Mesh {
    /// What the services know each other by, if it is set. A file that is missing is made.
    pub fn secret(&self) -> Result<Option<String>, WrongSetting> {
        secret::given_or_filed("mesh.secret", self.secret.as_ref(), self.secret_file.as_deref())
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MeshTls {
    pub cert_file: Option<PathBuf>,
    pub key_file: Option<PathBuf>,
    pub ca_file: Option<PathBuf>,
    pub mutual: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Shutdown {
    pub drain_ms: u32,
    pub deadline_ms: u32,
}

impl Default for Shutdown {
    fn default() -> Self {
        Self { drain_ms: 0, deadline_ms: 10_000 }
    }
}

//! The flags of a command that opens the database itself.

use std::path::{Path, PathBuf};

use anyhow::Result;
use loremesh_runtime::settings::Settings;

#[derive(clap::Args)]
pub struct Storage {
    /// The folder for SQLite's files [default: loremesh-data]
    #[arg(long, global = true, value_name = "DIR")]
    pub data: Option<PathBuf>,
    /// A TOML file of settings, which LOREMESH_* variables overrule
    #[arg(long, global = true, value_name = "FILE", env = "LOREMESH_CONFIG")]
    config: Option<PathBuf>,
}

impl Storage {
    /// The settings of the file, then the environment, then these flags.
    pub fn settings(&self) -> Result<Settings> {
        let mut settings = load_settings(self.config.as_deref())?;
        settings.data = self.data.clone().or(settings.data);
        Ok(settings)
    }
}

/// The settings of `config`, and then those of the environment.
pub fn load_settings(config: Option<&Path>) -> Result<Settings> {
    let environment = std::env::vars_os()
        .filter_map(|(k, v)| Some((k.into_string().ok()?, v.into_string().ok()?)));
    Ok(Settings::load(config, environment)?)
}

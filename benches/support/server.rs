//! A server in a process of its own.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};
use loremesh_runtime::Peer;
use tempfile::TempDir;
use tonic::transport::{Channel, Endpoint};

/// On a free port and an empty folder. It is killed when it is dropped.
pub struct Server {
    process: Child,
    pub url: String,
    data: TempDir,
}

impl Server {
    /// `loremesh serve`, with these environment variables.
    pub fn start(settings: &[(&str, &str)]) -> Result<Self> {
        Self::serve(None, settings.iter().copied())
    }

    /// The same, or only one service.
    pub fn serve<'a>(
        service: Option<&str>,
        settings: impl Iterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self> {
        let mut serve = Command::new(env!("CARGO_BIN_EXE_loremesh"));
        serve.arg("serve").args(service).args(["--listen", "127.0.0.1:0"]);
        Self::spawn(serve.env("LOREMESH_LOG__LEVEL", "warn").envs(settings))
    }

    /// Any program that takes its folder from `LOREMESH_DATA`, and ends its first line with its URL.
    pub fn spawn(command: &mut Command) -> Result<Self> {
        let data = super::folder_on_disk()?;
        let process = command.env("LOREMESH_DATA", data.path()).stdout(Stdio::piped()).spawn()?;
        let mut server = Self { process, url: String::new(), data };
        let mut line = String::new();
        BufReader::new(server.process.stdout.as_mut().context("no output")?)
            .read_line(&mut line)?;
        server.url = line.split_whitespace().last().context("the server did not start")?.into();
        Ok(server)
    }

    /// A new connection.
    pub async fn connect(&self) -> Result<Channel> {
        Ok(Endpoint::from_shared(self.url.clone())?.connect().await?)
    }

    /// A new connection, made on first use.
    pub fn peer(&self) -> Result<Peer> {
        Ok(Peer::remote("gateway", &self.url.parse()?)?)
    }

    pub fn folder(&self) -> &Path {
        self.data.path()
    }

    /// One of its sizes in MB, such as `VmRSS`. Not a number where the system is not Linux.
    pub fn memory(&self, figure: &str) -> f64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id()));
        let kilobytes = status.unwrap_or_default().lines().find_map(|line| {
            line.strip_prefix(figure)?.split_whitespace().nth(1)?.parse::<f64>().ok()
        });
        kilobytes.unwrap_or(f64::NAN) * 1024.0 / 1e6
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

//! What the benchmarks of the real binary share.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use tempfile::TempDir;
use tonic::transport::{Channel, Endpoint};

/// `loremesh serve` on a free port and an empty folder. It is killed when it is dropped.
pub struct Server {
    process: Child,
    url: String,
    _data: TempDir,
}

impl Server {
    /// With these environment variables.
    pub fn start(settings: &[(&str, &str)]) -> Result<Self> {
        // Beside the build, since the system's temporary folder may be in memory.
        let data = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
        let mut serve = Command::new(env!("CARGO_BIN_EXE_loremesh"));
        serve.args(["serve", "--listen", "127.0.0.1:0", "--data"]).arg(data.path());
        serve.env("LOREMESH_LOG__LEVEL", "warn").envs(settings.iter().copied());
        let process = serve.stdout(Stdio::piped()).spawn()?;
        let mut server = Self { process, url: String::new(), _data: data };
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

/// The time that `share` in a hundred of `times` are within, in milliseconds.
pub fn percentile(times: &mut [Duration], share: usize) -> f64 {
    times.sort_unstable();
    let at = (times.len() * share / 100).min(times.len().saturating_sub(1));
    times.get(at).map_or(f64::NAN, |time| time.as_secs_f64() * 1e3)
}

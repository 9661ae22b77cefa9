//! A running `loremesh serve`.

use std::io::{BufRead, BufReader};
use std::ops::Deref;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use super::Client;

/// The binary, with none of the developer's own settings. `TEST_BINARY` may name another build's.
pub fn loremesh() -> Command {
    loremesh_under(&[])
}

/// The same, run by a program such as `unshare`, which is given with its arguments.
fn loremesh_under(wrapper: &[&str]) -> Command {
    let binary = std::env::var("TEST_BINARY").unwrap_or(env!("CARGO_BIN_EXE_loremesh").into());
    let words = [wrapper, &[binary.as_str()]].concat();
    let mut command = Command::new(words[0]);
    command.args(&words[1..]);
    for (name, _) in
        std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("LOREMESH_"))
    {
        command.env_remove(name);
    }
    command.env("LOREMESH_LOG__LEVEL", "error");
    command
}

/// Killed when it is dropped.
pub struct Process {
    pub child: Child,
    pub url: String,
}

impl Process {
    /// Runs a `serve` command, and waits until it says where it listens.
    pub fn spawn(command: &mut Command) -> Self {
        let mut process =
            Self { child: command.stdout(Stdio::piped()).spawn().unwrap(), url: String::new() };
        let mut line = String::new();
        BufReader::new(process.child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        process.url = line
            .split_whitespace()
            .last()
            .unwrap_or_else(|| panic!("{command:?} did not start"))
            .into();
        process
    }

    /// Sends a signal, such as "TERM".
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Asks it to stop, and waits until it has.
    pub fn stop(&mut self) {
        self.signal("TERM");
        assert!(self.child.wait().unwrap().success());
    }

    /// As `kill -9`.
    pub fn kill(&mut self) {
        let _ = self.child.kill();
        self.child.wait().unwrap();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// The whole mesh in one process, on a free port and an empty folder.
pub struct Server {
    pub process: Process,
    client: Client,
    pub data: TempDir,
}

impl Server {
    pub fn start() -> Self {
        Self::with(&[])
    }

    /// With these environment variables.
    pub fn with(settings: &[(&str, &str)]) -> Self {
        Self::on(TempDir::new().unwrap(), settings)
    }

    /// Kills the process, and starts another on the same data.
    pub fn crash_and_restart(mut self) -> Self {
        self.process.kill();
        self.revive();
        self
    }

    /// Starts another process on the data of one that has ended.
    pub fn revive(&mut self) {
        self.process = Process::spawn(&mut serve(&[], self.data.path()));
        self.client = Client::new(&self.process.url);
    }

    /// On a folder that may hold data already.
    pub fn on(data: TempDir, settings: &[(&str, &str)]) -> Self {
        let process = Process::spawn(serve(&[], data.path()).envs(settings.iter().copied()));
        Self { client: Client::new(&process.url), process, data }
    }
}

/// Serves the whole mesh on a free port. `wrapper` may be empty.
pub fn serve(wrapper: &[&str], data: &Path) -> Command {
    let mut command = loremesh_under(wrapper);
    command.args(["serve", "--listen", "127.0.0.1:0", "--data"]).arg(data);
    command
}

impl Deref for Server {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

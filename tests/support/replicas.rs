//! The services as processes of their own, in as many replicas as a test likes. They share one
//! folder of SQLite files, so that they need no server.

use std::collections::BTreeMap;

use tempfile::TempDir;

use super::{Client, Process, loremesh};

/// Each needs only the addresses of those before it.
pub const INNER_SERVICES: [&str; 5] = ["catalog", "rules", "story", "world", "game"];

pub struct Replicas {
    pub processes: BTreeMap<&'static str, Vec<Process>>,
    settings: BTreeMap<String, String>,
    data: TempDir,
}

impl Replicas {
    /// `count` of each service behind the gateway, with these environment variables.
    pub fn start(count: usize, settings: &[(&str, &str)]) -> Self {
        let settings = settings.iter().map(|(k, v)| (k.to_string(), v.to_string())).collect();
        let mut all = Self { processes: BTreeMap::new(), settings, data: TempDir::new().unwrap() };
        for service in INNER_SERVICES {
            let replicas: Vec<_> =
                (0..count).map(|_| all.spawn(service, "127.0.0.1:0", &[])).collect();
            let urls: Vec<_> = replicas.iter().map(|replica| replica.url.as_str()).collect();
            all.settings
                .insert(format!("LOREMESH_PEERS__{}", service.to_uppercase()), urls.join(","));
            all.processes.insert(service, replicas);
        }
        all
    }

    /// A gateway in front of them, with these settings in place of theirs.
    pub fn gateway(&self, settings: &[(&str, &str)]) -> (Client, Process) {
        let gateway = self.spawn("gateway", "127.0.0.1:0", settings);
        (Client::new(&gateway.url), gateway)
    }

    pub fn replica(&mut self, service: &str, index: usize) -> &mut Process {
        &mut self.processes.get_mut(service).unwrap()[index]
    }

    /// Starts a replica that has ended again, at its old address.
    pub fn revive(&mut self, service: &str, index: usize) {
        let url = self.replica(service, index).url.clone();
        *self.replica(service, index) = self.spawn(service, url.split_once("//").unwrap().1, &[]);
    }

    fn spawn(&self, service: &str, address: &str, more: &[(&str, &str)]) -> Process {
        let mut command = loremesh();
        command.args(["serve", service, "--listen", address, "--data"]).arg(self.data.path());
        Process::spawn(command.envs(&self.settings).envs(more.iter().copied()))
    }
}

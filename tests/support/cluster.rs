//! Six processes on PostgreSQL and Redis.

use std::collections::BTreeMap;
use std::ops::Deref;

use loremesh_store::testing::empty_postgres_url;

use super::{Client, Process, loremesh};

/// Each needs only the addresses of those before it.
const SERVICES: [&str; 6] = ["catalog", "rules", "story", "world", "game", "gateway"];

pub struct Cluster {
    processes: BTreeMap<&'static str, Process>,
    settings: BTreeMap<String, String>,
    client: Client,
}

impl Cluster {
    /// On an empty schema of `TEST_POSTGRES_URL`, and on `TEST_REDIS_URL`.
    pub async fn start() -> Self {
        Self::with(&[]).await
    }

    /// The same, with these environment variables.
    pub async fn with(variables: &[(&str, &str)]) -> Self {
        let mut settings = BTreeMap::from([
            ("LOREMESH_DATABASE__URL".to_owned(), empty_postgres_url().await),
            ("LOREMESH_REDIS__URL".to_owned(), std::env::var("TEST_REDIS_URL").unwrap()),
        ]);
        settings
            .extend(variables.iter().map(|(name, value)| (name.to_string(), value.to_string())));
        let mut cluster = Self { processes: BTreeMap::new(), settings, client: Client::new("") };
        for service in SERVICES {
            let process = cluster.spawn(service, "127.0.0.1:0");
            if service == "gateway" {
                cluster.client = Client::new(&process.url);
            } else {
                cluster.settings.insert(
                    format!("LOREMESH_PEERS__{}", service.to_uppercase()),
                    process.url.clone(),
                );
            }
            cluster.processes.insert(service, process);
        }
        cluster
    }

    pub fn process(&mut self, service: &str) -> &mut Process {
        self.processes.get_mut(service).unwrap()
    }

    /// As `kill -9`.
    pub fn kill(&mut self, service: &str) {
        self.process(service).kill();
    }

    /// Starts a killed service again, at its old address.
    pub fn revive(&mut self, service: &'static str) {
        let process =
            self.spawn(service, self.processes[service].url.trim_start_matches("http://"));
        self.processes.insert(service, process);
    }

    /// A second game service on the same database, behind a gateway of its own.
    pub fn second_door(&self) -> (Client, [Process; 2]) {
        let game = self.spawn("game", "127.0.0.1:0");
        let mut gateway = loremesh();
        gateway.args(["serve", "gateway", "--listen", "127.0.0.1:0"]).envs(&self.settings);
        let gateway = Process::spawn(gateway.env("LOREMESH_PEERS__GAME", &game.url));
        (Client::new(&gateway.url), [game, gateway])
    }

    fn spawn(&self, service: &str, address: &str) -> Process {
        Process::spawn(
            loremesh().args(["serve", service, "--listen", address]).envs(&self.settings),
        )
    }
}

impl Deref for Cluster {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

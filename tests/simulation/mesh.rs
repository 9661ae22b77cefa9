//! The servers under test.

use super::plan::Restart;
use crate::support::{Client, Cluster, Process, Server};

pub enum Mesh {
    Sqlite(Server),
    /// Two replicas of the game service, each behind a gateway. The first is the one that restarts.
    Postgres {
        cluster: Cluster,
        second_door: Client,
        _second: [Process; 2],
    },
}

impl Mesh {
    pub fn sqlite() -> Self {
        Self::Sqlite(Server::start())
    }

    pub async fn postgres() -> Self {
        let cluster = Cluster::start().await;
        let (second_door, _second) = cluster.second_door();
        Self::Postgres { cluster, second_door, _second }
    }

    pub fn doors(&self) -> [Client; 2] {
        match self {
            Self::Sqlite(server) => [Client::clone(server), Client::clone(server)],
            Self::Postgres { cluster, second_door, .. } => {
                [Client::clone(cluster), second_door.clone()]
            }
        }
    }

    pub async fn restart(&mut self, Restart { graceful, .. }: Restart) {
        let stop = if graceful { Process::stop } else { Process::kill };
        match self {
            Self::Sqlite(server) => {
                stop(&mut server.process);
                server.revive();
            }
            Self::Postgres { cluster, .. } => {
                stop(cluster.process("game"));
                cluster.revive("game");
                cluster.until_readiness_is("ready").await;
            }
        }
    }
}

//! Services that follow a [`Plan`] and do nothing else: bare tonic, with none of the layers, no
//! reads, and one row for all that a commit stores.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result};
use axum::Router;
use axum::extract::Request;
use axum::serve::ListenerExt;
use loremesh_runtime::{Error, Peer};
use loremesh_store::{Db, Location, Schema, Transaction, sql};
use tokio::net::TcpListener;
use tonic::Status;
use tonic_prost::ProstCodec;
use tower::{ServiceExt, service_fn};

use crate::plan::{Hop, Plan};

/// The variable that makes this program a hollow service.
pub const PLAN: &str = "HOLLOW_PLAN";
pub const DATABASE_URL: &str = "LOREMESH_DATABASE__URL";

const SCHEMA: Schema = Schema {
    service: "hollow",
    migrations: &["CREATE TABLE heads (id BIGINT PRIMARY KEY, head BIGINT NOT NULL);
         CREATE TABLE written (id BIGINT PRIMARY KEY, content BYTEA NOT NULL);
         INSERT INTO heads VALUES (1, 0)"],
};

pub fn peer_setting(service: &str) -> String {
    format!("LOREMESH_PEERS__{}", service.to_uppercase())
}

/// What a client does for a turn.
pub async fn turn(gateway: &Peer, plan: &Plan) -> Result<()> {
    for (place, half) in plan.0.iter().enumerate() {
        call(gateway, &half.call, place).await?;
    }
    Ok(())
}

/// Serves the service that the first argument names, or with none all of them.
pub async fn serve(plan: &str) -> Result<()> {
    let plan: Plan = serde_json::from_str(plan)?;
    let remote = |service: &str| {
        anyhow::Ok(Peer::remote("a peer", &std::env::var(peer_setting(service))?.parse()?)?)
    };
    let node = match std::env::args().nth(1).as_deref() {
        None => gateway(Peer::local(game(plan, |_| Ok(Peer::local(evaluator()))).await?)),
        Some("gateway") => gateway(remote("game")?),
        Some("game") => game(plan, remote).await?,
        Some(_) => evaluator(),
    };
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    println!("http://{}", listener.local_addr()?);
    Ok(axum::serve(listener.tap_io(|socket| drop(socket.set_nodelay(true))), node).await?)
}

fn gateway(game: Peer) -> Router {
    Router::new().fallback(async move |request: Request| {
        game.oneshot(request.map(tonic::body::Body::new)).await
    })
}

fn evaluator() -> Router {
    unary(async |response_bytes| Ok(vec![0; response_bytes]))
}

async fn game(plan: Plan, find: impl Fn(&str) -> Result<Peer>) -> Result<Router> {
    let location = match std::env::var(DATABASE_URL) {
        Ok(url) => Location::Postgres { url, max_connections: 10, migrate: true },
        Err(_) => Location::Folder(std::env::var_os("LOREMESH_DATA").context("no folder")?.into()),
    };
    let services = plan.0.iter().flat_map(|half| &half.hops).map(|hop| hop.service.clone());
    let peers = services.map(|it| Ok((it.clone(), find(&it)?))).collect::<Result<_>>()?;
    let db = Db::open(&location, &SCHEMA).await?;
    let game = Arc::new(Game { plan, peers, db, rows: AtomicU64::new(0) });
    Ok(unary(move |place| {
        let game = game.clone();
        async move { game.half(place).await.map_err(|error| Status::internal(error.to_string())) }
    }))
}

struct Game {
    plan: Plan,
    peers: std::collections::BTreeMap<String, Peer>,
    db: Db,
    rows: AtomicU64,
}

impl Game {
    async fn half(&self, place: usize) -> Result<Vec<u8>> {
        let half = self.plan.0.get(place).context("no such half")?;
        for hop in &half.hops {
            call(self.peers.get(&hop.service).context("no peer")?, hop, hop.response_bytes).await?;
        }
        let id = self.rows.fetch_add(1, Ordering::Relaxed);
        let mut transaction = Transaction::<()>::default();
        // A begin only adds a row. A commit also moves the head.
        if place > 0 {
            transaction.write(sql("UPDATE heads SET head = $1 WHERE id = 1").int(id));
        }
        // Noise, which PostgreSQL cannot compress away.
        let noise = std::iter::successors(Some(id | 1), |it| {
            Some(it.wrapping_mul(0x5851_f42d_4c95_7f2d).rotate_left(29))
        });
        let content: Vec<u8> =
            noise.flat_map(u64::to_le_bytes).take(half.committed_bytes).collect();
        transaction.write(sql("INSERT INTO written VALUES ($1, $2)").int(id).bytes(&content));
        self.db.commit(transaction).await?.ok().context("refused")?;
        Ok(vec![0; half.call.response_bytes])
    }
}

/// Sends a message of the hop's size, which starts with a number for the server.
async fn call(peer: &Peer, hop: &Hop, number: usize) -> Result<()> {
    let mut message = number.to_le_bytes().to_vec();
    message.resize(hop.request_bytes.max(message.len()), 0);
    let mut client = tonic::client::Grpc::new(peer.clone());
    let path = "/hollow.Service/Call".try_into()?;
    let codec = ProstCodec::<Vec<u8>, Vec<u8>>::default();
    client.unary(tonic::Request::new(message), path, codec).await.map_err(Error::from)?;
    Ok(())
}

/// Answers each message by the number that it starts with.
fn unary<F>(answer: impl Fn(usize) -> F + Clone + Send + Sync + 'static) -> Router
where
    F: Future<Output = Result<Vec<u8>, Status>> + Send + 'static,
{
    Router::new().fallback(async move |request: Request| {
        let service = service_fn(move |request: tonic::Request<Vec<u8>>| {
            let number = request.get_ref().first_chunk().copied().map_or(0, usize::from_le_bytes);
            let answer = answer(number);
            async { answer.await.map(tonic::Response::new) }
        });
        tonic::server::Grpc::new(ProstCodec::default()).unary(service, request).await
    })
}

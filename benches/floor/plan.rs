//! The hops and commits of a real turn, and their sizes, as seen in a mesh of this process.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};
use axum::Router;
use axum::body::Body;
use axum::extract::Request;
use axum::middleware::{Next, from_fn};
use http_body_util::BodyExt;
use loremesh_runtime::connect::PREFIX_BYTES;
use loremesh_runtime::settings::Settings;
use loremesh_runtime::{Call, DEFAULT_TENANT, Peer};
use loremesh_store::{Db, Location, sql};
use serde::{Deserialize, Serialize};

use crate::support::folder_on_disk;
use crate::support::sample_game::SampleGame;

/// By then nothing is loaded any more, and the story's opening is over.
const TURNS_BEFORE: usize = 20;

/// `BeginTurn` and `CommitTurn`.
#[derive(Serialize, Deserialize)]
pub struct Plan(pub [Half; 2]);

#[derive(Serialize, Deserialize)]
pub struct Half {
    pub call: Hop,
    /// What the game service asks of the others, in order.
    pub hops: Vec<Hop>,
    pub committed_bytes: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Hop {
    pub service: String,
    pub request_bytes: usize,
    pub response_bytes: usize,
}

/// The calls that have ended, in that order.
#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<Hop>>>);

impl Plan {
    pub async fn record() -> Result<Self> {
        let (folder, settings, log) = (folder_on_disk()?, Settings::default(), Log::default());
        let location = Location::Folder(folder.path().into());
        let catalog = loremesh_catalog::start(&location, &settings.fetch).await?;
        let catalog = log.watch("catalog", catalog);
        let peers = loremesh_game::Peers {
            rules: log.watch("rules", loremesh_rules::start(catalog.clone(), None)),
            story: log.watch("story", loremesh_story::start(catalog.clone())),
            world: log.watch("world", loremesh_world::start(catalog.clone())),
            catalog,
        };
        let game = loremesh_game::start(&location, peers, &settings.narrator).await?;
        let db = Db::open(&location, &loremesh_game::SCHEMA).await?;
        let play = async {
            let mut game = SampleGame::create(log.watch("game", game)).await?;
            for _ in 0..TURNS_BEFORE {
                game.turn().await?;
            }
            log.take();
            let before = stored_bytes(&db).await?;
            let token = game.begin().await?;
            let begin = log.half(stored_bytes(&db).await? - before)?;
            game.commit(token).await?;
            Ok(Self([begin, log.half(stored_bytes(&db).await? - before)?]))
        };
        Call::for_tenant(DEFAULT_TENANT).scope(play).await
    }
}

/// The bytes in the rows of all tables, without their indexes.
async fn stored_bytes(db: &Db) -> Result<usize> {
    let sum = sql("SELECT sum(payload) AS bytes FROM dbstat JOIN sqlite_schema USING (name)
         WHERE type = 'table'");
    Ok(db.row(sum).await?.context("no sum")?.int("bytes")?)
}

impl Log {
    fn watch(&self, service: &'static str, node: Router) -> Peer {
        let log = self.clone();
        Peer::local(node.layer(from_fn(move |request: Request, next: Next| {
            let log = log.clone();
            async move {
                let (head, body) = request.into_parts();
                let (request_bytes, body) = measure(body).await;
                let (head, body) = next.run(Request::from_parts(head, body)).await.into_parts();
                let (response_bytes, body) = measure(body).await;
                let hop = Hop { service: service.into(), request_bytes, response_bytes };
                log.0.lock().unwrap_or_else(PoisonError::into_inner).push(hop);
                (head, body)
            }
        })))
    }

    fn take(&self) -> Vec<Hop> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn half(&self, committed_bytes: usize) -> Result<Half> {
        let mut hops = self.take();
        Ok(Half { call: hops.pop().context("no call was seen")?, hops, committed_bytes })
    }
}

/// The size of a body's message, and the body again.
async fn measure(mut body: Body) -> (usize, Body) {
    let mut frames = Vec::new();
    while let Some(frame) = body.frame().await {
        frames.push(frame);
    }
    let bytes: usize = frames.iter().flatten().filter_map(|it| Some(it.data_ref()?.len())).sum();
    let body = http_body_util::StreamBody::new(futures_util::stream::iter(frames));
    (bytes.saturating_sub(PREFIX_BYTES), Body::new(body))
}

impl fmt::Display for Plan {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, Half { call, hops, committed_bytes }) in ["begin", "commit"].iter().zip(&self.0)
        {
            write!(out, "{name}, bytes in and out:")?;
            for Hop { service, request_bytes, response_bytes } in [call].into_iter().chain(hops) {
                write!(out, " {service} {request_bytes}/{response_bytes},")?;
            }
            writeln!(out, " {committed_bytes} committed")?;
        }
        Ok(())
    }
}

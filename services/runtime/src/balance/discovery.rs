//! Which replicas a service has, and which of them should take the next call.

use std::io;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, PoisonError, RwLock, Weak};
use std::time::Duration;

use futures_util::future::{BoxFuture, join_all};
use futures_util::stream::{FuturesUnordered, StreamExt};
use http::Uri;
use http::uri::Scheme;
use tokio::sync::{Mutex, OnceCell};
use tokio::time::{Instant, sleep, timeout};
use tokio_rustls::TlsConnector;

use super::replica::Replica;
use crate::telemetry::metrics;

const INTERVAL: Duration = Duration::from_secs(2);
const LOOKUP_TIME: Duration = Duration::from_secs(1);
/// The many calls that fail together share one lookup.
const FRESH: Duration = Duration::from_millis(40);

type Addresses = BoxFuture<'static, io::Result<Vec<SocketAddr>>>;
type Resolver = Box<dyn Fn(String, u16) -> Addresses + Send + Sync>;

pub(super) struct Discovery {
    pub name: &'static str,
    urls: Vec<Uri>,
    tls: Option<TlsConnector>,
    resolver: Resolver,
    replicas: RwLock<Arc<[Arc<Replica>]>>,
    resolved_at: Mutex<Option<Instant>>,
    started: OnceCell<()>,
    turn: AtomicUsize,
}

pub(super) fn by_dns(host: String, port: u16) -> Addresses {
    Box::pin(async move { Ok(tokio::net::lookup_host((host, port)).await?.collect()) })
}

/// Without the brackets of an IPv6 address.
pub(super) fn host(url: &Uri) -> String {
    url.host().unwrap_or_default().trim_matches(['[', ']']).to_owned()
}

impl Discovery {
    pub fn new(
        name: &'static str,
        urls: Vec<Uri>,
        tls: Option<TlsConnector>,
        resolver: Resolver,
    ) -> Self {
        let (replicas, resolved_at, started, turn) = Default::default();
        Self { name, urls, tls, resolver, replicas, resolved_at, started, turn }
    }

    /// Begins at the first call, so that a service never looks for one that it does not use.
    pub async fn start(self: &Arc<Self>) {
        let start = || async {
            self.resolve().await;
            tokio::spawn(Self::follow(Arc::downgrade(self)));
        };
        self.started.get_or_init(start).await;
    }

    /// The least busy replica not yet `tried`; equals take turns. One that seems down is the last
    /// resort, since it may have come back.
    pub fn pick(&self, tried: &[SocketAddr]) -> Option<Arc<Replica>> {
        let replicas = self.replicas();
        let untried = || replicas.iter().filter(|replica| !tried.contains(&replica.address));
        let mut choice: Vec<_> = untried().filter(|replica| replica.is_up()).collect();
        if choice.is_empty() {
            choice.extend(untried());
        }
        let first = self.turn.fetch_add(1, Ordering::Relaxed).checked_rem(choice.len())?;
        choice.rotate_left(first);
        choice.into_iter().min_by_key(|replica| replica.running()).cloned()
    }

    /// Asks them all, so that one which is on its way out does not speak for the rest.
    pub async fn is_any_ready(self: &Arc<Self>) -> bool {
        self.start().await;
        let mut probes = FuturesUnordered::new();
        for replica in self.replicas().iter() {
            probes.push(replica.clone().probe());
        }
        while let Some(is_ready) = probes.next().await {
            if is_ready {
                return true;
            }
        }
        false
    }

    /// Looks the names up again. One that fails keeps the replicas that it had.
    pub async fn resolve(&self) {
        let mut resolved_at = self.resolved_at.lock().await;
        if resolved_at.is_some_and(|at| at.elapsed() < FRESH) {
            return;
        }
        let known = self.replicas();
        let found = join_all(self.urls.iter().map(|url| self.replicas_at(url, &known))).await;
        *self.replicas.write().unwrap_or_else(PoisonError::into_inner) = found.concat().into();
        *resolved_at = Some(Instant::now());
    }

    async fn replicas_at(&self, url: &Uri, known: &[Arc<Replica>]) -> Vec<Arc<Replica>> {
        let is_tls = url.scheme() == Some(&Scheme::HTTPS);
        let port = url.port_u16().unwrap_or(if is_tls { 443 } else { 80 });
        let lookup = timeout(LOOKUP_TIME, (self.resolver)(host(url), port)).await;
        let known = || known.iter().filter(|replica| replica.origin == *url);
        let Ok(Ok(mut addresses)) = lookup else { return known().cloned().collect() };
        addresses.sort();
        addresses.dedup();
        let replica = |address| {
            known().find(|replica| replica.address == address).cloned().unwrap_or_else(|| {
                Arc::new(Replica::new(address, url.clone(), self.tls.clone().filter(|_| is_tls)))
            })
        };
        addresses.into_iter().map(replica).collect()
    }

    async fn follow(discovery: Weak<Self>) {
        while let Some(discovery) = discovery.upgrade() {
            discovery.resolve().await;
            let replicas = discovery.replicas();
            join_all(replicas.iter().cloned().map(Replica::probe)).await;
            metrics::replicas(discovery.name, replicas.iter().filter(|it| it.is_up()).count());
            drop(discovery);
            sleep(INTERVAL).await;
        }
    }

    fn replicas(&self) -> Arc<[Arc<Replica>]> {
        self.replicas.read().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

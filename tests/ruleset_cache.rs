//! Merged rulesets: computed once, and right whatever Redis does.

use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use axum::extract::Request;
use axum::middleware::map_request;
use futures_util::future::join_all;
use loremesh_proto::catalog::v1::PinSetupRequest;
use loremesh_proto::catalog::v1::content_service_client::ContentServiceClient;
use loremesh_proto::turn::v1::RulesetPin;
use loremesh_rules::{Rulebooks, SharedCache};
use loremesh_runtime::{Call, DEFAULT_TENANT, Peer};
use loremesh_store::testing::Scratch;
use redis::Commands;

use crate::support::{Process, SAMPLE_RULESET};

/// Long enough that no test depends on how fast this machine is.
const PATIENT: Duration = Duration::from_secs(60);
const IMPATIENT: Duration = Duration::from_millis(50);

/// A real catalog that counts its calls. Each computation makes one.
struct Catalog {
    peer: Peer,
    calls: Arc<AtomicUsize>,
    pin: RulesetPin,
    _data: Scratch,
}

impl Catalog {
    async fn start() -> Self {
        let (data, calls) = (Scratch::sqlite(), Arc::new(AtomicUsize::new(0)));
        let counted = calls.clone();
        let count = map_request(move |request: Request| {
            counted.fetch_add(1, Ordering::SeqCst);
            async { request }
        });
        let peer = Peer::local(
            loremesh_catalog::start(&data.location, &Default::default())
                .await
                .unwrap()
                .layer(count),
        );
        let wanted = PinSetupRequest {
            ruleset_id: SAMPLE_RULESET.into(),
            layers: vec!["bedtime".into()],
            ..Default::default()
        };
        let pinned = Call::for_tenant(DEFAULT_TENANT)
            .scope(ContentServiceClient::new(peer.clone()).pin_setup(wanted))
            .await;
        calls.store(0, Ordering::SeqCst);
        Self { peer, calls, pin: pinned.unwrap().into_inner().ruleset.unwrap(), _data: data }
    }

    fn replica(&self, redis: Option<(&Process, Duration)>) -> Rulebooks {
        Rulebooks::new(
            self.peer.clone(),
            redis.map(|(redis, patience)| SharedCache::new(&redis.url, patience).unwrap()),
        )
    }

    /// The merged ruleset, as `replica` gives it.
    async fn resolve(&self, replica: &Rulebooks) -> String {
        let book = Call::for_tenant(DEFAULT_TENANT).scope(replica.get(Some(&self.pin))).await;
        serde_json::to_string(&book.unwrap().unwrap().report()).unwrap()
    }

    /// How many since this was last asked.
    fn computations(&self) -> usize {
        self.calls.swap(0, Ordering::SeqCst)
    }
}

/// A Redis of the test's own, since it will be mistreated.
fn start_redis() -> (Process, redis::Connection) {
    let port = std::net::TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port()
        .to_string();
    let arguments = ["--bind", "127.0.0.1", "--port", &port, "--save", ""];
    let child = Command::new("redis-server").args(arguments).stdout(Stdio::null()).spawn().unwrap();
    let process = Process { child, url: format!("redis://127.0.0.1:{port}") };
    let client = redis::Client::open(process.url.as_str()).unwrap();
    let connect =
        |_| client.get_connection().map_err(|_| std::thread::sleep(Duration::from_millis(20))).ok();
    (process, (0..500).find_map(connect).unwrap())
}

#[tokio::test]
async fn concurrent_misses_share_one_computation_and_tenants_share_none() {
    let catalog = Catalog::start().await;
    let replica = catalog.replica(None);
    join_all((0..16).map(|_| catalog.resolve(&replica))).await;
    assert_eq!(catalog.computations(), 1);
    assert!(Call::for_tenant("other").scope(replica.get(Some(&catalog.pin))).await.is_err());
}

#[tokio::test]
#[ignore = "needs redis-server on the PATH"]
async fn replicas_that_miss_together_compute_once() {
    let (mut catalog, (redis, _)) = (Catalog::start().await, start_redis());
    let replicas: Vec<_> = (0..4).map(|_| catalog.replica(Some((&redis, PATIENT)))).collect();
    let mut seen = Vec::new();
    for layer in ["bedtime", "hard_winter"] {
        catalog.pin.layers = vec![layer.into()];
        let books = join_all(replicas.iter().map(|replica| catalog.resolve(replica))).await;
        assert_eq!(catalog.computations(), 1);
        let right = catalog.resolve(&catalog.replica(None)).await;
        assert!(books.iter().all(|book| *book == right) && !seen.contains(&right));
        catalog.computations();
        seen.push(right);
    }
}

#[tokio::test]
#[ignore = "needs redis-server on the PATH"]
async fn garbage_in_redis_is_passed_over_and_replaced() {
    let (catalog, (redis, mut admin)) = (Catalog::start().await, start_redis());
    let fresh_replica = async || catalog.resolve(&catalog.replica(Some((&redis, PATIENT)))).await;
    let right = fresh_replica().await;
    let keys: Vec<String> = admin.keys("*").unwrap();
    let (claims, keys): (Vec<_>, Vec<_>) =
        keys.into_iter().partition(|key| key.ends_with(":claim"));
    let (key, stored): (_, Vec<u8>) = (&keys[0], admin.get(&keys[0]).unwrap());
    let mut altered = stored.clone();
    altered[stored.windows(7).position(|text| text == b"Lantern").unwrap()] = b'X';

    for garbage in
        [Some(altered), Some(stored[..stored.len() / 2].to_vec()), Some(b"x".to_vec()), None]
    {
        let () = admin.del([key, &claims[0]].as_slice()).unwrap();
        let () = garbage
            .map_or_else(|| redis::Cmd::lpush(key, "a list"), |bytes| redis::Cmd::set(key, bytes))
            .query(&mut admin)
            .unwrap();
        catalog.computations();
        assert_eq!([fresh_replica().await, fresh_replica().await], [right.clone(), right.clone()]);
        assert_eq!(catalog.computations(), 1);
    }
}

#[tokio::test]
#[ignore = "needs redis-server on the PATH"]
async fn a_full_stalled_or_dead_redis_changes_no_answer() {
    let (catalog, (mut redis, mut admin)) = (Catalog::start().await, start_redis());
    let right = catalog.resolve(&catalog.replica(None)).await;
    // The pause outlasts any test run, so a call that waited for it would never end.
    for fault in [["CONFIG", "SET", "maxmemory", "1"], ["CLIENT", "PAUSE", "86400000", "ALL"]] {
        redis::cmd(fault[0]).arg(&fault[1..]).exec(&mut admin).unwrap();
        assert_eq!(catalog.resolve(&catalog.replica(Some((&redis, IMPATIENT)))).await, right);
    }
    redis.kill();
    assert_eq!(catalog.resolve(&catalog.replica(Some((&redis, IMPATIENT)))).await, right);
}

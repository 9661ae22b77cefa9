use std::collections::BTreeSet;
use std::net::SocketAddr;
use std::sync::Mutex;

use axum::Router;
use http_body_util::BodyExt;
use loremesh_proto::game::v1::WalkRequest;
use loremesh_proto::game::v1::game_service_client::GameServiceClient;
use prost::Message;
use tokio::net::TcpListener;

use super::*;
use crate::{Exposure, Peer, Readiness, connect, node};

const READ: &str = "/loremesh.game.v1.GameService/GetGame";
const UNSAFE: &str = "/loremesh.catalog.v1.KeyService/CreateKey";

/// What each replica was sent.
type Seen = Arc<Mutex<Vec<(SocketAddr, bytes::Bytes)>>>;

#[derive(Default)]
struct Fleet {
    dns: Arc<Mutex<Vec<SocketAddr>>>,
    seen: Seen,
}

impl Fleet {
    fn peer(&self) -> Peer {
        let dns = self.dns.clone();
        let resolver = move |_, _| -> futures_util::future::BoxFuture<'static, _> {
            Box::pin(std::future::ready(Ok(dns.lock().unwrap().clone())))
        };
        let url = "http://game:1".parse().unwrap();
        let discovery = Discovery::new("game", vec![url], None, Box::new(resolver));
        Peer::balancing(Replicas::found_by(discovery, None))
    }

    /// Adds a ready replica, which answers each call or else breaks off after its headers.
    async fn add(&self, answers: bool) -> SocketAddr {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (address, seen) = (listener.local_addr().unwrap(), self.seen.clone());
        let serve = move |body: bytes::Bytes| async move {
            seen.lock().unwrap().push((address, body));
            let cut = futures_util::stream::iter([Err::<Vec<u8>, _>("cut")]);
            if answers { axum::body::Body::empty() } else { axum::body::Body::from_stream(cut) }
        };
        let routes = Router::new().route("/{service}/{method}", axum::routing::post(serve));
        let node = node("game", Exposure::Internal, routes, Readiness::always());
        tokio::spawn(axum::serve(listener, node).into_future());
        self.dns.lock().unwrap().push(address);
        address
    }

    fn take_seen(&self) -> Vec<(SocketAddr, bytes::Bytes)> {
        std::mem::take(&mut self.seen.lock().unwrap())
    }

    /// Calls until a run of calls goes to just these replicas.
    async fn settles_on(&self, peer: &Peer, replicas: &[SocketAddr]) {
        for _ in 0..600 {
            for _ in 0..6 {
                assert!(is_answered(peer, READ).await);
            }
            let used: BTreeSet<_> = self.take_seen().into_iter().map(|(it, _)| it).collect();
            if used == replicas.iter().copied().collect() {
                return;
            }
            sleep(Duration::from_millis(100)).await;
        }
        panic!("the calls never went to just {replicas:?}");
    }
}

async fn is_answered(peer: &Peer, path: &str) -> bool {
    let body = Body::new(http_body_util::Full::new(connect::envelope(b"")));
    let request = Request::post(path).body(body).unwrap();
    let Ok(response) = tower::ServiceExt::oneshot(peer.clone(), request).await;
    !response.headers().contains_key("grpc-status") && response.collect().await.is_ok()
}

#[tokio::test]
async fn calls_follow_the_name_as_replicas_come_and_go() {
    let fleet = Fleet::default();
    let (peer, first) = (fleet.peer(), fleet.add(true).await);
    fleet.settles_on(&peer, &[first]).await;
    let (second, third) = (fleet.add(true).await, fleet.add(true).await);
    fleet.settles_on(&peer, &[first, second, third]).await;
    fleet.dns.lock().unwrap().remove(0);
    fleet.settles_on(&peer, &[second, third]).await;
}

#[tokio::test]
async fn any_call_passes_over_an_address_where_nothing_listens() {
    let fleet = Fleet::default();
    fleet.add(true).await;
    // Bound, so that the port stays ours, and not listening.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    fleet.dns.lock().unwrap().push(closed.local_addr().unwrap());
    for _ in 0..8 {
        let peer = fleet.peer();
        let (one, other) = tokio::join!(is_answered(&peer, UNSAFE), is_answered(&peer, UNSAFE));
        assert!(one && other);
    }
    assert_eq!(fleet.take_seen().len(), 16);
}

#[tokio::test]
async fn only_what_is_safe_is_repeated_and_not_for_ever() {
    let fleet = Fleet::default();
    for _ in 0..5 {
        fleet.add(false).await;
    }
    assert!(!is_answered(&fleet.peer(), UNSAFE).await);
    assert_eq!(fleet.take_seen().len(), 1);

    assert!(!is_answered(&fleet.peer(), READ).await);
    let tried: BTreeSet<_> = fleet.take_seen().into_iter().map(|(it, _)| it).collect();
    assert_eq!(tried.len(), 1 + MOST_REPEATS);
}

#[tokio::test]
async fn a_change_is_repeated_under_one_request_id() {
    let fleet = Fleet::default();
    fleet.add(false).await;
    for given in ["", "mine"] {
        let walk = WalkRequest { request_id: given.into(), ..WalkRequest::default() };
        GameServiceClient::new(fleet.peer()).walk(walk).await.unwrap_err();
        let id =
            |body| WalkRequest::decode(connect::only_message(body).unwrap()).unwrap().request_id;
        let seen = fleet.take_seen();
        let ids: Vec<_> = seen.iter().map(|(_, body)| id(body)).collect();
        assert!(!ids[0].is_empty() && ids[0].starts_with(given));
        assert_eq!(ids, vec![ids[0].clone(); 1 + MOST_REPEATS]);
    }
}

#[tokio::test]
async fn a_begin_is_repeated_and_needs_a_request_id_only_if_it_holds_the_game() {
    use loremesh_proto::game::v1::BeginTurnRequest;
    let fleet = Fleet::default();
    fleet.add(false).await;
    for exclusive in [false, true] {
        let begin = BeginTurnRequest { exclusive, ..BeginTurnRequest::default() };
        GameServiceClient::new(fleet.peer()).begin_turn(begin).await.unwrap_err();
        let sent = |body| BeginTurnRequest::decode(connect::only_message(body).unwrap()).unwrap();
        let seen = fleet.take_seen();
        let named: Vec<_> = seen.iter().map(|(_, it)| !sent(it).request_id.is_empty()).collect();
        assert_eq!(named, [exclusive; 1 + MOST_REPEATS]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_name_with_no_address_fails_soon() {
    let start = Instant::now();
    assert!(!is_answered(&Fleet::default().peer(), READ).await);
    assert!(start.elapsed() < Duration::from_secs(1));
}

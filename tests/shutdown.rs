//! How a server stops, and how it sheds what it cannot take.

use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::support::{Client, Replicas, Server, Workshop};

/// A call that the server has begun, and whose body has yet to come.
async fn running_call(server: &Client) -> TcpStream {
    let mut socket = TcpStream::connect(server.url.trim_start_matches("http://")).await.unwrap();
    let head = "POST /loremesh.game.v1.GameService/CreateGame HTTP/1.1\r\nhost: localhost\r\n\
        content-type: application/json\r\ncontent-length: 2\r\nexpect: 100-continue\r\n\r\n";
    socket.write_all(head.as_bytes()).await.unwrap();
    let mut go_on = [0; "HTTP/1.1 100 Continue\r\n\r\n".len()];
    socket.read_exact(&mut go_on).await.unwrap();
    assert!(go_on.starts_with(b"HTTP/1.1 100"));
    socket
}

async fn finish(mut call: TcpStream) -> String {
    call.write_all(b"{}").await.unwrap();
    let mut status = [0; "HTTP/1.1 200".len()];
    call.read_exact(&mut status).await.unwrap();
    String::from_utf8_lossy(&status).into()
}

async fn status(server: &Client, path: &str) -> Option<u16> {
    Some(server.http.get(format!("{}{path}", server.url)).send().await.ok()?.status().as_u16())
}

#[tokio::test]
async fn a_draining_server_is_alive_and_serves_but_is_not_ready() {
    let server = Server::with(&[("LOREMESH_SHUTDOWN__DRAIN_MS", "600000")]);
    let health = |flags: &str| Workshop::new().run(&format!("health {}{flags}", server.url)).exit;
    assert_eq!(health(""), 0);
    server.process.signal("TERM");
    server.until_readiness_is("shutting down").await;
    assert_eq!(status(&server, "/readyz").await, Some(503));
    assert_eq!([health(""), health(" --live")], [1, 0]);
    server.create(json!({})).await;
}

#[tokio::test]
async fn a_running_call_is_finished_after_the_port_has_closed() {
    let mut server = Server::with(&[("LOREMESH_SHUTDOWN__DEADLINE_MS", "600000")]);
    let call = running_call(&server).await;
    server.process.signal("TERM");
    while status(&server, "/healthz").await.is_some() {}
    assert_eq!(finish(call).await, "HTTP/1.1 200");
    assert!(server.process.child.wait().unwrap().success());
}

#[tokio::test]
async fn a_call_that_never_ends_is_cut_off_at_the_deadline() {
    let mut server = Server::with(&[("LOREMESH_SHUTDOWN__DEADLINE_MS", "100")]);
    let mut call = running_call(&server).await;
    server.process.stop();
    // Had the server waited, the call would have been answered with its own deadline.
    assert_eq!(call.read(&mut [0]).await.unwrap_or(0), 0);
}

#[tokio::test]
async fn a_call_past_the_limit_is_shed_and_a_probe_is_not() {
    let server = Server::with(&[("LOREMESH_LIMITS__CALLS_AT_ONCE", "1")]);
    let call = running_call(&server).await;
    let shed = server.try_call("game/ListGames", json!({})).await.unwrap_err();
    assert_eq!(shed.kind(), ("resource_exhausted", "busy"));
    assert_eq!(status(&server, "/healthz").await, Some(200));
    assert_eq!(finish(call).await, "HTTP/1.1 200");
    server.call("game/ListGames", json!({})).await;
}

#[tokio::test]
async fn watchers_hold_no_calls_slot_are_bounded_and_are_told_of_a_stop() {
    let mesh = Replicas::start(1, &[]);
    let (client, mut gateway) = mesh.gateway(&[
        ("LOREMESH_LIMITS__CALLS_AT_ONCE", "1"),
        ("LOREMESH_LIMITS__STREAMS", "210"),
        ("LOREMESH_SHUTDOWN__DEADLINE_MS", "600000"),
    ]);
    let game = client.create(json!({})).await;
    let watch = || client.stream("game/WatchGame", json!({ "gameId": game.id }));
    let mut watchers = Vec::new();
    // More than the 200 streams that hyper allows a connection by default.
    for _ in 0..210 {
        watchers.push(watch().await);
    }
    assert_eq!(watch().await.rest().await.1, "busy");
    game.get().await;
    gateway.stop();
    for mut watcher in watchers {
        assert_eq!(watcher.rest().await.1, "unavailable");
    }
}

#[tokio::test]
async fn a_gateway_is_ready_while_any_replica_of_each_service_is() {
    let mut mesh = Replicas::start(2, &[("LOREMESH_SHUTDOWN__DRAIN_MS", "600000")]);
    let (client, _gateway) = mesh.gateway(&[]);
    for (index, gateway_says) in [(0, "ready"), (1, "waiting for world")] {
        let replica = mesh.replica("world", index);
        replica.signal("TERM");
        Client::new(&replica.url).until_readiness_is("shutting down").await;
        client.until_readiness_is(gateway_says).await;
    }
}

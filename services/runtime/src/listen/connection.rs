//! One accepted connection: its handshake, its HTTP, and its graceful end.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use hyper::body::Incoming;
use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use hyper_util::server::conn::auto::Builder;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;

use super::door::{Door, Privacy};
use crate::shutdown::{self, Hold};

/// The first byte of a TLS handshake. No HTTP request starts with it.
const TLS_HANDSHAKE: u8 = 0x16;
/// Also how long an HTTP/1.1 connection may rest between requests.
const SILENCE: Duration = Duration::from_secs(120);
const HANDSHAKE_TIME: Duration = Duration::from_secs(10);
const PING_INTERVAL: Duration = Duration::from_secs(30);
/// All of a gateway's watchers share one connection, and hyper's own limit is 200.
const STREAMS: u32 = 16_384;
/// Many times a stream's own window, so that an upload that waits its turn holds up no other call.
const CONNECTION_WINDOW_BYTES: u32 = 16 << 20;

enum Greeted {
    Plain(TcpStream, Privacy),
    Tls(Box<TlsStream<TcpStream>>),
}

pub(super) async fn serve(
    socket: TcpStream,
    tls: Option<TlsAcceptor>,
    door: Arc<Door>,
    node: Router,
    _hold: Hold,
) {
    let greeted = tokio::select! {
        biased;
        greeted = greet(socket, tls) => greeted,
        () = shutdown::stopping() => return,
    };
    match greeted {
        Ok(Greeted::Plain(socket, privacy)) => speak(socket, privacy, door, node).await,
        Ok(Greeted::Tls(socket)) => speak(socket, Privacy::AsRequired, door, node).await,
        Err(error) => tracing::debug!(%error, "a connection failed before its first call"),
    }
}

/// A port with TLS also takes plain text, for probes: those of Kubernetes speak no TLS.
async fn greet(socket: TcpStream, tls: Option<TlsAcceptor>) -> io::Result<Greeted> {
    // With Nagle's algorithm on, every gRPC call waits about 40 ms for a delayed ACK.
    socket.set_nodelay(true)?;
    let mut first = [0];
    timeout(SILENCE, socket.peek(&mut first)).await??;
    Ok(match tls {
        None => Greeted::Plain(socket, Privacy::AsRequired),
        Some(tls) if first == [TLS_HANDSHAKE] => {
            Greeted::Tls(Box::new(timeout(HANDSHAKE_TIME, tls.accept(socket)).await??))
        }
        Some(_) => Greeted::Plain(socket, Privacy::Lacking),
    })
}

async fn speak(
    socket: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    privacy: Privacy,
    door: Arc<Door>,
    node: Router,
) {
    let service = service_fn(move |request: http::Request<Incoming>| {
        let answer = door.clone().admit(privacy, request.map(Body::new), node.clone());
        async { Ok::<_, Infallible>(answer.await) }
    });
    let mut http = Builder::new(TokioExecutor::new());
    http.http1().timer(TokioTimer::new()).header_read_timeout(SILENCE);
    http.http2()
        .timer(TokioTimer::new())
        .keep_alive_interval(PING_INTERVAL)
        .max_concurrent_streams(STREAMS)
        .initial_connection_window_size(CONNECTION_WINDOW_BYTES);
    let connection = http.serve_connection(TokioIo::new(socket), service);
    tokio::pin!(connection);
    tokio::select! {
        biased;
        _ = &mut connection => return,
        () = shutdown::stopping() => connection.as_mut().graceful_shutdown(),
    }
    // How a client leaves is not the server's fault.
    let _ = connection.await;
}

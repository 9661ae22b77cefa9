//! One replica, and the connection to it.

use std::error::Error;
use std::io;
use std::net::SocketAddr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use futures_util::future::{BoxFuture, Shared};
use futures_util::{FutureExt, stream};
use http::{Request, Response, Uri};
use http_body_util::{BodyExt, StreamBody};
use hyper::body::Frame;
use hyper::client::conn::http2::{Builder, SendRequest};
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::pki_types::ServerName;
use tonic::Status;
use tonic::body::Body;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;
use tower::service_fn;

use super::outgoing::Outgoing;

const CONNECT_TIME: Duration = Duration::from_secs(2);
const PROBE_TIME: Duration = Duration::from_secs(2);
/// A replica that is cut off without a word is found in the sum of these, which leaves a call
/// half of its ten seconds to try another.
const PING_INTERVAL: Duration = Duration::from_secs(1);
const PING_TIME: Duration = Duration::from_secs(4);
/// Streams whose readers have stalled cannot fill the connection's window and hold up the rest.
const STREAM_WINDOW_BYTES: u32 = 256 << 10;
const CONNECTION_WINDOW_BYTES: u32 = i32::MAX as u32;

type Cause = Arc<dyn Error + Send + Sync>;
/// All who need the connection wait for the same attempt to make it.
type Link = Shared<BoxFuture<'static, Result<SendRequest<Body>, Cause>>>;

pub(super) struct Replica {
    pub address: SocketAddr,
    /// The URL whose host led here.
    pub origin: Uri,
    tls: Option<TlsConnector>,
    link: Mutex<Option<Link>>,
    running: AtomicUsize,
    is_up: AtomicBool,
}

/// Why a replica gave no answer.
pub(super) struct Failure {
    pub cause: Cause,
    /// False if it is certain that the replica did not act on the call.
    pub was_sent: bool,
}

impl Replica {
    pub fn new(address: SocketAddr, origin: Uri, tls: Option<TlsConnector>) -> Self {
        let (link, running, is_up) = Default::default();
        Self { address, origin, tls, link, running, is_up }
    }

    pub fn is_up(&self) -> bool {
        self.is_up.load(Relaxed)
    }

    pub fn running(&self) -> usize {
        self.running.load(Relaxed)
    }

    /// Asks whether it is ready. Only this brings it into use, at first or after a failure.
    pub async fn probe(self: Arc<Self>) -> bool {
        let transport = service_fn(|request: Request<Body>| {
            let replica = self.clone();
            async move {
                let answer = replica.exchange(&mut Outgoing::read(request).await?).await;
                answer.map_err(|failure| Status::unavailable(failure.cause.to_string()))
            }
        });
        let mut health = HealthClient::new(transport);
        let answer = timeout(PROBE_TIME, health.check(HealthCheckRequest::default())).await;
        let is_up = matches!(answer, Ok(Ok(it)) if it.get_ref().status() == ServingStatus::Serving);
        self.is_up.store(is_up, Relaxed);
        is_up
    }

    pub async fn send(&self, outgoing: &mut Outgoing) -> Result<Response<Body>, Failure> {
        let _running = Running::on(&self.running);
        self.exchange(outgoing).await.inspect_err(|_| self.is_up.store(false, Relaxed))
    }

    async fn exchange(&self, outgoing: &mut Outgoing) -> Result<Response<Body>, Failure> {
        let mut sender = self.link().await.map_err(|cause| Failure { cause, was_sent: false })?;
        let response = match sender.try_send_request(outgoing.to(&self.origin)).await {
            Ok(response) => response,
            Err(mut error) => {
                let unsent = error.take_message().map(|request| outgoing.take_back(request));
                let error = error.into_error();
                let was_sent = unsent.is_none() && !was_turned_away(&error);
                return Err(Failure { cause: Arc::new(error), was_sent });
            }
        };
        if outgoing.is_answered_by_stream {
            return Ok(response.map(Body::new));
        }
        // Read whole, since a replica may also die between its headers and its trailers.
        let (head, body) = response.into_parts();
        let body = body.collect().await;
        let body = body.map_err(|error| Failure { cause: Arc::new(error), was_sent: true })?;
        let Some(trailers) = body.trailers().cloned() else {
            return Ok(Response::from_parts(head, Body::empty()));
        };
        let frames = [Frame::data(body.to_bytes()), Frame::trailers(trailers)].map(Ok::<_, Status>);
        Ok(Response::from_parts(head, Body::new(StreamBody::new(stream::iter(frames)))))
    }

    fn link(&self) -> Link {
        let mut link = self.link.lock().unwrap_or_else(PoisonError::into_inner);
        let is_lost = |link: &mut Link| {
            link.peek().is_some_and(|made| made.as_ref().ok().is_none_or(SendRequest::is_closed))
        };
        link.take_if(is_lost);
        let connect = || {
            let connecting = connect(self.address, self.origin.clone(), self.tls.clone());
            let in_time = async { timeout(CONNECT_TIME, connecting).await? };
            in_time.map(|made| made.map_err(|error| Arc::new(error) as Cause)).boxed().shared()
        };
        link.get_or_insert_with(connect).clone()
    }
}

/// A server that is shutting down says which calls it has not taken.
fn was_turned_away(error: &hyper::Error) -> bool {
    error.source().and_then(|cause| cause.downcast_ref::<h2::Error>()).is_some_and(|error| {
        error.reason() == Some(h2::Reason::REFUSED_STREAM)
            || error.is_go_away() && error.reason() == Some(h2::Reason::NO_ERROR)
    })
}

async fn connect(
    address: SocketAddr,
    origin: Uri,
    tls: Option<TlsConnector>,
) -> io::Result<SendRequest<Body>> {
    let socket = TcpStream::connect(address).await?;
    socket.set_nodelay(true)?;
    let Some(tls) = tls else { return shake_hands(socket).await };
    let name = ServerName::try_from(super::discovery::host(&origin)).map_err(io::Error::other)?;
    shake_hands(tls.connect(name, socket).await?).await
}

async fn shake_hands(
    socket: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
) -> io::Result<SendRequest<Body>> {
    let mut http = Builder::new(TokioExecutor::new());
    http.timer(TokioTimer::new())
        .keep_alive_interval(PING_INTERVAL)
        .keep_alive_timeout(PING_TIME)
        .keep_alive_while_idle(true)
        .initial_stream_window_size(STREAM_WINDOW_BYTES)
        .initial_connection_window_size(CONNECTION_WINDOW_BYTES);
    let (sender, connection) =
        http.handshake(TokioIo::new(socket)).await.map_err(io::Error::other)?;
    tokio::spawn(connection);
    Ok(sender)
}

/// Counts a call until it ends or is dropped.
struct Running<'a>(&'a AtomicUsize);

impl<'a> Running<'a> {
    fn on(count: &'a AtomicUsize) -> Self {
        count.fetch_add(1, Relaxed);
        Self(count)
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

//! A local endpoint that answers from a script.

#![expect(clippy::expect_used, reason = "only tests call this, and should fail here")]

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard};

use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, Response};
use axum::routing::post;
use axum::serve::ListenerExt;
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;

/// An OpenAI-compatible endpoint on loopback. It stops when it is dropped.
pub struct Endpoint {
    /// For `narrator.url`.
    pub url: String,
    script: Arc<Mutex<Script>>,
    server: JoinHandle<io::Result<()>>,
}

#[derive(Default)]
struct Script {
    answers: VecDeque<Response<Body>>,
    requests: Vec<(HeaderMap, Value)>,
}

/// The body of an answer, which ends when this is dropped.
pub struct Pen(mpsc::UnboundedSender<io::Result<Bytes>>);

impl Endpoint {
    pub async fn start() -> Self {
        let script = Arc::<Mutex<Script>>::default();
        let routes = Router::new().route("/v1/chat/completions", post(answer));
        let routes = routes.layer(DefaultBodyLimit::disable()).with_state(script.clone());
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.expect("a free port");
        let url = format!("http://{}/v1", listener.local_addr().expect("an address"));
        let listener = listener.tap_io(|socket| drop(socket.set_nodelay(true)));
        Self { url, script, server: tokio::spawn(axum::serve(listener, routes).into_future()) }
    }

    /// Queues an answer with this status and these headers, whose body is still to be written.
    pub fn answer(&self, status: u16, headers: &[(&str, &str)]) -> Pen {
        let (pen, mut parts) = mpsc::unbounded_channel();
        let body = Body::from_stream(futures_util::stream::poll_fn(move |cx| parts.poll_recv(cx)));
        let head = Response::builder().status(status);
        let head = headers.iter().fold(head, |head, (name, value)| head.header(*name, *value));
        lock(&self.script).answers.push_back(head.body(body).expect("a valid answer"));
        Pen(pen)
    }

    /// Queues a stream of events.
    pub fn stream(&self) -> Pen {
        self.answer(200, &[("content-type", "text/event-stream")])
    }

    /// Queues a whole reply.
    pub fn reply(&self, text: &str) {
        self.stream().text(text).finish("stop");
    }

    /// The headers and the body of each request so far.
    pub fn requests(&self) -> Vec<(HeaderMap, Value)> {
        lock(&self.script).requests.clone()
    }
}

impl Drop for Endpoint {
    fn drop(&mut self) {
        self.server.abort();
    }
}

impl Pen {
    pub fn bytes(&self, bytes: impl AsRef<[u8]>) -> &Self {
        // A test that cares whether the reader is still there asks `hung_up`.
        let _ = self.0.send(Ok(Bytes::copy_from_slice(bytes.as_ref())));
        self
    }

    pub fn event(&self, data: Value) -> &Self {
        self.bytes(format!("data: {data}\n\n"))
    }

    pub fn delta(&self, delta: Value) -> &Self {
        self.event(json!({ "choices": [{ "delta": delta, "finish_reason": null }], "usage": null }))
    }

    pub fn text(&self, text: &str) -> &Self {
        self.delta(json!({ "content": text }))
    }

    /// Ends the reply, with a usage of 100 and 20 tokens.
    pub fn finish(&self, reason: &str) {
        let usage = json!({ "prompt_tokens": 100, "completion_tokens": 20 });
        self.event(json!({ "choices": [{ "delta": {}, "finish_reason": reason }] }))
            .event(json!({ "choices": [], "usage": usage }))
            .bytes("data: [DONE]\n\n");
    }

    /// Breaks the connection.
    pub fn cut(&self) {
        let _ = self.0.send(Err(io::ErrorKind::ConnectionReset.into()));
    }

    /// Resolves when the reader has gone.
    pub async fn hung_up(&self) {
        self.0.closed().await;
    }
}

async fn answer(
    State(script): State<Arc<Mutex<Script>>>,
    headers: HeaderMap,
    Json(request): Json<Value>,
) -> Response<Body> {
    let mut script = lock(&script);
    script.requests.push((headers, request));
    let unscripted = || Response::builder().status(418).body("no answer is scripted".into());
    script.answers.pop_front().unwrap_or_else(|| unscripted().expect("a valid answer"))
}

fn lock(script: &Mutex<Script>) -> MutexGuard<'_, Script> {
    script.lock().expect("no test failed while it held the script")
}

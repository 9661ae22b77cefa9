//! Refuses a message by the size that it announces, before it is buffered.

use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::middleware::Next;
use axum::response::Response;
use futures_util::{StreamExt, stream};
use loremesh_diagnostics::Code;

use super::Protocol;
use crate::Error;
use crate::connect::PREFIX_BYTES;
use crate::limits::Allowance;

const DRAIN_TIME: Duration = Duration::from_secs(5);
/// How tonic words a request that is not the protobuf that the call takes.
const UNDECODABLE: [&str; 4] =
    ["failed to decode Protobuf", "Missing request message", "Unexpected EOF", "protocol error"];

pub(super) async fn limit(request: Request, next: Next) -> Response {
    let allowance = Allowance::of(request.uri().path());
    let protocol = Protocol::of(request.headers());
    let (request, announced, allowed) = match protocol {
        Protocol::Json | Protocol::JsonStream => {
            let announced = request.body().size_hint().lower();
            (request, announced, allowance.json_bytes())
        }
        Protocol::Grpc => {
            let (head, body) = request.into_parts();
            let (body, announced) = peek_message_length(body).await;
            (Request::from_parts(head, body), announced, allowance.bytes)
        }
    };
    if announced > allowed as u64 {
        return refuse_unread(request, allowance.exceeded().into());
    }
    let response = next.run(request).await;
    // tonic calls that an internal error, though the fault is the caller's.
    match tonic::Status::from_header_map(response.headers()) {
        Some(status) if UNDECODABLE.iter().any(|words| status.message().starts_with(words)) => {
            protocol.refuse(Error::new(Code::MalformedRequest, status.message()))
        }
        _ => response,
    }
}

/// Refuses a request whose body is still on its way. Many clients read no answer until they have
/// sent it all, so for a while it is taken and thrown away.
pub fn refuse_unread(request: Request, error: Error) -> Response {
    let response = Protocol::of(request.headers()).refuse(error);
    let mut chunks = request.into_body().into_data_stream();
    let drain = async move { while let Some(Ok(_)) = chunks.next().await {} };
    tokio::spawn(tokio::time::timeout(DRAIN_TIME, drain));
    response
}

/// The body, whole, and the length that its first message announces.
async fn peek_message_length(body: Body) -> (Body, u64) {
    let mut rest = body.into_data_stream().fuse();
    let mut read = Vec::new();
    let mut prefix = Vec::with_capacity(PREFIX_BYTES);
    while prefix.len() < PREFIX_BYTES && read.last().is_none_or(Result::is_ok) {
        let Some(chunk) = rest.next().await else { break };
        prefix.extend(chunk.iter().flatten().copied().take(PREFIX_BYTES - prefix.len()));
        read.push(chunk);
    }
    let length = match prefix.as_slice() {
        &[_, a, b, c, d] => u32::from_be_bytes([a, b, c, d]),
        _ => 0,
    };
    (Body::from_stream(stream::iter(read).chain(rest)), length.into())
}

//! Gives a call its tenant, its request id and its span.

use std::panic::AssertUnwindSafe;

use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use futures_util::FutureExt;
use http::{HeaderMap, HeaderValue};
use tracing::Instrument;

use super::{Exposure, Protocol, deadline};
use crate::call::REQUEST_ID;
use crate::{Call, Caller, DEFAULT_TENANT, Error, telemetry};

const LONGEST_REQUEST_ID: usize = 128;

pub(super) async fn enter(
    State((service, exposure)): State<(&'static str, Exposure)>,
    request: Request,
    next: Next,
) -> Response {
    let headers = request.headers();
    let protocol = Protocol::of(headers);
    let request_id = request_id(headers);
    let caller = match exposure {
        Exposure::Public => Some(Caller::admin_of(DEFAULT_TENANT)),
        Exposure::Internal => Caller::read(headers),
    };
    let call = Call {
        caller: caller.map(Into::into),
        request_id: request_id.clone(),
        deadline: Some(deadline::of(&request)),
    };
    let span = tracing::info_span!(
        "call",
        service,
        otel.name = request.uri().path().trim_start_matches('/'),
        otel.kind = "server",
        request_id = request_id.as_ref().and_then(|id| id.to_str().ok()),
    );
    telemetry::continue_trace(&span, headers);

    let answer = async move {
        let answered = AssertUnwindSafe(next.run(request)).catch_unwind().await;
        answered.unwrap_or_else(|_| protocol.refuse(Error::internal("a call panicked")))
    };
    let mut response = call.scope(answer).instrument(span).await;
    if let Some(id) = request_id {
        response.headers_mut().insert(REQUEST_ID, id);
    }
    response
}

/// The caller's id if it is fit for a log, or a new one.
fn request_id(headers: &HeaderMap) -> Option<HeaderValue> {
    let is_fit = |id: &&HeaderValue| {
        (1..=LONGEST_REQUEST_ID).contains(&id.len())
            && id.as_bytes().iter().all(u8::is_ascii_graphic)
    };
    let given = headers.get(REQUEST_ID).filter(is_fit).cloned();
    given.or_else(|| uuid::Uuid::new_v4().simple().to_string().try_into().ok())
}

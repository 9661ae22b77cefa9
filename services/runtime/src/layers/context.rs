//! Gives a call its caller, its request id, its deadline and its span, and records how it ended.

use std::panic::AssertUnwindSafe;

use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use futures_util::FutureExt;
use http::{HeaderMap, HeaderValue};
use tokio::time::Instant;
use tracing::field::Empty;
use tracing::{Instrument, Span};

use super::{Exposure, Protocol, deadline};
use crate::call::REQUEST_ID;
use crate::{Call, Caller, Error, api, telemetry};

const LONGEST_REQUEST_ID: usize = 128;

pub(super) async fn enter(
    State((service, exposure)): State<(&'static str, Exposure)>,
    request: Request,
    next: Next,
) -> Response {
    let (start, deadline, headers) = (Instant::now(), deadline::of(&request), request.headers());
    let protocol = Protocol::of(headers);
    let request_id = request_id(headers);
    let caller = match exposure {
        Exposure::Public => None,
        Exposure::Internal => Caller::read(headers).map(Into::into),
    };
    let call = Call { caller, request_id: request_id.clone(), deadline: Some(deadline) };
    // Any other path is a client's own text, and has no end of values.
    let name = api::find(request.uri().path()).map_or("other", api::Rpc::name);
    // A hop within the process has the span of its call, and one of its own only if that is read.
    let span = if Call::is_current() && !telemetry::shows_every_hop() {
        Span::none()
    } else {
        tracing::info_span!(
            telemetry::CALL_SPAN,
            service,
            otel.name = name,
            otel.kind = "server",
            otel.status_code = Empty,
            request_id = request_id.as_ref().and_then(|id| id.to_str().ok()),
            trace_id = Empty,
            code = Empty,
        )
    };
    let trace = telemetry::continue_trace(&span, headers);

    let answer = async {
        let answer = AssertUnwindSafe(next.run(request)).catch_unwind();
        let answered = deadline::enforce(deadline, answer)
            .await
            .and_then(|answered| answered.map_err(|_| Error::internal("a call panicked")));
        let response = answered.unwrap_or_else(|error| protocol.refuse(error));
        telemetry::answered(&span, service, name, &response, start.elapsed());
        response
    };
    let mut response = call.scope(answer).instrument(span.clone()).await;
    if let Some(id) = request_id {
        response.headers_mut().insert(REQUEST_ID, id);
    }
    if let (Exposure::Public, Some(trace)) = (exposure, trace) {
        telemetry::name_trace(&trace, response.headers_mut());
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

//! The cross-cutting work of every service, as tower layers.

mod admission;
mod context;
mod deadline;
mod size;

use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::Request;
use axum::middleware::from_fn_with_state;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Router};
use http::HeaderMap;
use http::header::CONTENT_TYPE;
use loremesh_diagnostics::Code;
use tokio::sync::Semaphore;
use tonic::Status;
use tower::{Layer, Service};

pub use self::size::refuse_unread;
use crate::{Error, Readiness, api, connect, health, limits};

/// Who can reach a service.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exposure {
    /// Anyone. A request's claim to be someone is ignored: the routes find out whose it is, and
    /// only then let it on to calls that they have made [`bounded`].
    Public,
    /// Only the other services, which say whose call they are passing on.
    Internal,
}

/// Makes a service of `routes`: adds its health checks, and wraps its calls in the layers.
pub fn node(
    name: &'static str,
    exposure: Exposure,
    routes: Router,
    readiness: Readiness,
) -> Router {
    api::load();
    let (health, enter) =
        (health::routes(readiness), from_fn_with_state((name, exposure), context::enter));
    match exposure {
        Exposure::Public => health.fallback_service(enter.layer(routes)),
        Exposure::Internal => health.fallback_service(enter.layer(bounded(routes))),
    }
}

/// Holds `routes` to the limits on sizes and on imports, and refuses any other path.
pub fn bounded(
    routes: Router,
) -> impl Service<Request, Response = Response, Error = Infallible, Future: Send + 'static>
+ Clone
+ Send
+ Sync
+ 'static {
    let import_slots = Arc::new(Semaphore::new(limits::IMPORTS_AT_ONCE));
    let routes = routes.fallback(async |request: Request| {
        let message = format!("there is no call at {}", request.uri().path());
        Protocol::of(request.headers()).refuse(Error::new(Code::UnknownCall, message))
    });
    from_fn_with_state(import_slots, admission::admit).layer(routes)
}

/// How a caller speaks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    Grpc,
    Json,
    JsonStream,
}

impl Protocol {
    /// The protocol of a request with these headers.
    pub fn of(headers: &HeaderMap) -> Self {
        let content_type = headers.get(CONTENT_TYPE).map_or(&[][..], |it| it.as_bytes());
        if content_type.starts_with(b"application/grpc") {
            Self::Grpc
        } else if content_type.starts_with(connect::STREAM_TYPE.as_bytes()) {
            Self::JsonStream
        } else {
            Self::Json
        }
    }

    /// The response that refuses a call.
    pub fn refuse(self, error: Error) -> Response {
        match self {
            Self::Grpc => Status::from(error).into_http(),
            Self::Json => error.into_response(),
            Self::JsonStream => {
                let end = connect::end_of_stream(Some(&error));
                ([(CONTENT_TYPE, connect::STREAM_TYPE)], Extension(error), end).into_response()
            }
        }
    }
}

#[cfg(test)]
mod tests;

//! The cross-cutting work of every service, as tower layers.

mod admission;
mod context;
mod deadline;
mod size;

use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use axum::middleware::{from_fn, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use http::HeaderMap;
use http::header::CONTENT_TYPE;
use loremesh_diagnostics::Code;
use tokio::sync::Semaphore;
use tonic::Status;
use tower::ServiceBuilder;

use crate::{Error, Readiness, health, limits};

/// Who can reach a service.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exposure {
    /// Anyone: a request's claim to a tenant is ignored.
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
    let import_slots = Arc::new(Semaphore::new(limits::IMPORTS_AT_ONCE));
    let layers = ServiceBuilder::new()
        .layer(from_fn_with_state((name, exposure), context::enter))
        .layer(from_fn(deadline::enforce))
        .layer(from_fn_with_state(import_slots, admission::admit))
        .layer(from_fn(size::limit));
    let routes = routes.fallback(async |request: Request| {
        let message = format!("there is no call at {}", request.uri().path());
        Protocol::of(request.headers()).refuse(Error::new(Code::UnknownCall, message))
    });
    health::routes(readiness).fallback_service(layers.service(routes))
}

/// How a caller speaks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    Grpc,
    Json,
}

impl Protocol {
    /// The protocol of a request with these headers.
    pub fn of(headers: &HeaderMap) -> Self {
        let is_grpc = headers
            .get(CONTENT_TYPE)
            .is_some_and(|it| it.as_bytes().starts_with(b"application/grpc"));
        if is_grpc { Self::Grpc } else { Self::Json }
    }

    /// The response that refuses a call.
    pub fn refuse(self, error: Error) -> Response {
        match self {
            Self::Grpc => Status::from(error).into_http(),
            Self::Json => error.into_response(),
        }
    }
}

#[cfg(test)]
mod tests;

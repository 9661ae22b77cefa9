//! What a call from the network must pass. A call within the process pays for none of it.

use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use axum::response::Response;
use http::HeaderName;
use http::header::CONTENT_TYPE;
use loremesh_diagnostics::Code;
use subtle::ConstantTimeEq;
use tokio::sync::{Semaphore, SemaphorePermit};
use tower::ServiceExt;

use crate::telemetry::metrics;
use crate::{Error, health, refuse_unread};

pub(crate) const MESH_SECRET: HeaderName = HeaderName::from_static("x-loremesh-secret");

/// Whether a connection has the TLS that its port requires.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Privacy {
    AsRequired,
    Lacking,
}

pub(super) struct Door {
    service: &'static str,
    secret: Option<String>,
    slots: Semaphore,
}

impl Door {
    pub fn new(service: &'static str, secret: Option<String>, calls_at_once: u32) -> Self {
        Self { service, secret, slots: Semaphore::new(calls_at_once as usize) }
    }

    /// A call holds its slot until its answer starts, so a long stream holds none.
    pub async fn admit(
        self: Arc<Self>,
        privacy: Privacy,
        request: Request,
        node: Router,
    ) -> Response {
        let _slot = match self.judge(privacy, &request) {
            Ok(slot) => slot,
            Err((code, message)) => {
                metrics::refusal(self.service, code.as_str());
                let asked = request.headers().get(CONTENT_TYPE);
                let web = asked.filter(|it| it.as_bytes().starts_with(b"application/grpc-web"));
                let web = web.map(|it| (CONTENT_TYPE, it.clone()));
                let mut refusal = refuse_unread(request, Error::new(code, message));
                refusal.headers_mut().extend(web);
                return refusal;
            }
        };
        let Ok(response) = node.oneshot(request).await;
        response
    }

    fn judge(
        &self,
        privacy: Privacy,
        request: &Request,
    ) -> Result<Option<SemaphorePermit<'_>>, (Code, String)> {
        let service = self.service;
        if health::is_probe(request.uri().path()) {
            return Ok(None);
        }
        if privacy == Privacy::Lacking {
            let message = format!("{service} takes calls only over TLS: use an https URL");
            return Err((Code::Untrusted, message));
        }
        let sent = request.headers().get(MESH_SECRET).map_or(&[][..], |it| it.as_bytes());
        if self.secret.as_ref().is_some_and(|secret| (!secret.as_bytes().ct_eq(sent)).into()) {
            let message = format!("{service} takes calls only from services with its mesh.secret");
            return Err((Code::Untrusted, message));
        }
        self.slots.try_acquire().map(Some).map_err(|_| {
            (
                Code::Busy,
                format!("{service} is running as many calls as limits.calls_at_once allows"),
            )
        })
    }
}

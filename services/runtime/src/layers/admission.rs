//! Lets only a few imports in at a time, before any of a file is buffered.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use loremesh_diagnostics::Code;
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::size::{self, refuse_unread};
use crate::Error;
use crate::limits::{Allowance, IMPORTS_AT_ONCE};

/// Most imports take milliseconds, so a short wait spares a burst of small files a refusal.
const PATIENCE: Duration = Duration::from_secs(2);

/// What it lets in is then held to its size.
pub(super) async fn admit(
    State(slots): State<Arc<Semaphore>>,
    request: Request,
    next: Next,
) -> Response {
    if !Allowance::of(request.uri().path()).is_import {
        return size::limit(request, next).await;
    }
    match timeout(PATIENCE, slots.acquire()).await {
        Ok(_slot) => size::limit(request, next).await,
        Err(_) => {
            let message = format!("{IMPORTS_AT_ONCE} imports are running, which is the limit");
            refuse_unread(request, Error::new(Code::Busy, message))
        }
    }
}
